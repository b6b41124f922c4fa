package interp

import (
	"github.com/mc/mc/checker/internal/code"
)

// stop is why a run ends.
type stop uint8

const (
	running   stop = iota
	yielded        // before another step
	finished       // the outermost function has returned
	panicked       // out of the outermost function
	abandoned      // by a wait or an Assert; the outcome's status says which
)

// run executes the current thread until it stops.
func (m *Machine) run() stop {
	for {
		if s := m.runToFault(); s != running {
			return s
		}
	}
}

func (m *Machine) runToFault() (why stop) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case runtimeFault:
			m.raise(m.runtimeError(r))
		case unguarded:
			why = m.fail(string(r))
		default:
			panic(r)
		}
	}()
	for {
		f := &m.frames[len(m.frames)-1]
		in := &f.fn.Code[f.pc]
		m.fuel--
		if m.tracker != nil && !in.Ghost {
			if s := m.tracker.execute(f, in); s != running {
				return s
			}
		} else if !in.Ghost || m.quiet > 0 && m.narrate {
			if s := m.execute(f, in); s != running {
				return s
			}
		} else if m.narrate {
			m.executeGhost(f, in)
		} else {
			f.pc++
		}
	}
}

func (vs *values) runtimeError(f runtimeFault) code.Value {
	return vs.newBox(int64(vs.sys.Program.RuntimeError.ID), vs.newString(string(f)))
}

// get returns a one-leaf operand of the frame with registers r.
func (vs *values) get(r []code.Value, reg int32) code.Value {
	if reg < 0 {
		return vs.constants[^reg]
	}
	return r[reg]
}

func (vs *values) span(r []code.Value, s code.Span) []code.Value {
	if s.Reg < 0 {
		return vs.constants[^s.Reg:][:s.Size]
	}
	return r[s.Reg:][:s.Size]
}

// gather copies operands into zeroed leaves, one after another.
func (m *Machine) gather(to, r []code.Value, args []code.Span) {
	for _, arg := range args {
		if !arg.Ghost || m.narrate {
			copy(to, m.span(r, arg))
		}
		to = to[arg.Size:]
	}
}

func sizeOf(args []code.Span) int {
	size := 0
	for _, arg := range args {
		size += int(arg.Size)
	}
	return size
}

// execute carries out the instructions that nearly every step is made of.
func (m *Machine) execute(f *frame, in *code.Instr) stop {
	r := m.regs[f.base:]
	switch in.Op {
	case code.OpMove:
		if in.Size == 1 {
			r[in.Dst] = m.get(r, in.A)
		} else {
			m.fuel -= copy(r[in.Dst:], m.span(r, in.Args[0])) / 8
		}
	case code.OpJump:
		backward := in.N <= f.pc
		f.pc = in.N
		if backward {
			m.piece.limit = min(m.piece.limit, m.piece.patience.Looping)
			if m.fuel < m.watch.at {
				return m.watchLoop()
			}
		}
		return running
	case code.OpIf:
		if m.get(r, in.A).N == 0 {
			f.pc = in.N
			return running
		}
	case code.OpSame:
		r[in.Dst] = code.Bool(m.get(r, in.A) == m.get(r, in.B))
	case code.OpNot:
		r[in.Dst] = code.Value{N: m.get(r, in.A).N ^ 1}
	case code.OpLoad:
		p := notNil(m.get(r, in.A))
		if in.Size > 1 && m.defers(f, in, p, r) {
			break
		}
		if m.isVolatile(p, int(in.Size)) && !m.mayStep() {
			return yielded
		}
		m.fuel -= copy(r[in.Dst:], m.read(p, int(in.Size))) / 8
	case code.OpStore:
		p := notNil(m.get(r, in.A))
		if m.isShared(p) && !m.mayStep() {
			return yielded
		}
		m.fuel -= int(in.Args[1].Size) / 8
		m.store(p, m.span(r, in.Args[1]))
	case code.OpField:
		p := notNil(m.get(r, in.A))
		r[in.Dst] = p.Window(p.Offset()+int(in.N), in.Type.Size, 0)
	case code.OpElement:
		r[in.Dst] = element(m.get(r, in.A), m.get(r, in.B).N, in.Type)
	case code.OpAlloc:
		r[in.Dst], _ = m.newObject(in.Type.Size, in.Type, single)
		if m.setUp != nil {
			m.setUp.name(r[in.Dst], in.Name, f.fn)
		}
	case code.OpBox:
		id, leaves := m.allocate(sizeOf(in.Args))
		m.gather(leaves, r, in.Args)
		r[in.Dst] = code.Value{Kind: code.Box, N: int64(in.N), Obj: id}
	case code.OpCover:
		m.Covered[in.N] = true
		if m.sys.Program.Forbidden != nil {
			m.reachStatement(int(in.N))
		}
	case code.OpIntrinsic:
		return m.intrinsic(f, in, r)
	default:
		switch {
		case in.Op >= code.OpAssert:
			return m.control(f, in, r)
		case in.Op >= code.OpMakeMap:
			if !m.mapOperation(in, r) {
				return yielded
			}
		case in.Op >= code.OpIndex:
			if !m.sliceOperation(in, r) {
				return yielded
			}
		default:
			r[in.Dst] = m.compute(in, r)
		}
	}
	f.pc++
	return running
}

func notNil(p code.Value) code.Value {
	if p.IsZero() {
		panic(nilDereference)
	}
	return p
}
