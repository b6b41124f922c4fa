package interp

import (
	"go/types"
	"slices"

	"github.com/mc/mc/checker/internal/code"
)

// thread is the stack of the process, condition or note being run.
type thread struct {
	frames []frame
	regs   []code.Value
	// self is the running process, or -1.
	self int
	// endless marks a process that is caught in a loop without steps.
	endless bool
	// outer holds the frames that a quiet call was made from, for errors.
	outer []frame

	results    []code.Value
	escaped    code.Value
	panickedAt Place
}

// frame is a call in progress. A caller's pc stays at its call.
type frame struct {
	fn   *code.Func
	pc   int32
	base int
}

// push starts a call, and returns the zeroed registers for its inputs.
func (m *Machine) push(fn *code.Func) []code.Value {
	if len(m.frames) == maxCallDepth {
		m.refuse("calls are nested more than %d deep: does this recursion never end?", maxCallDepth)
	}
	base := len(m.regs)
	if base+fn.Regs > maxAllocated {
		m.refuse("the stack holds more than %d cells: does this recursion never end?", maxAllocated)
	}
	m.fuel -= fn.Regs / 16
	m.checkFuel()
	m.regs = slices.Grow(m.regs, fn.Regs)[:base+fn.Regs]
	clear(m.regs[base:])
	m.frames = append(m.frames, frame{fn: fn, base: base})
	return m.regs[base+code.RegInputs:]
}

// pushValue starts a call of a function value, and returns the registers for its
// parameters.
func (m *Machine) pushValue(fn code.Value) []code.Value {
	inputs := m.push(m.sys.Program.Funcs[notNil(fn).N])
	return inputs[copy(inputs, m.unbox(fn)):]
}

// pop ends the innermost call, and any Atomic or wait that it began.
func (m *Machine) pop() {
	depth := len(m.frames)
	m.regs, m.frames = m.regs[:m.frames[depth-1].base], m.frames[:depth-1]
	if m.quiet > 0 || m.setUp != nil {
		return
	}
	if len(m.sections) > 0 {
		m.leaveSections(depth)
	}
	if m.atomicAt == depth {
		m.atomicAt = 0
	}
	if m.conditionAt == depth {
		m.conditionAt = 0
	}
}

// control carries out the instructions that concern interfaces, calls and panics.
func (m *Machine) control(f *frame, in *code.Instr, r []code.Value) stop {
	switch in.Op {
	case code.OpCall:
		m.gather(m.push(in.Func), r, in.Args)
		return running
	case code.OpCallValue:
		m.gather(m.pushValue(m.get(r, in.A)), r, in.Args[1:])
		return running
	case code.OpReturn:
		return m.leave(in, r)
	case code.OpRunDefers:
		if m.callDeferred(r) {
			return running
		}
	case code.OpUnwind:
		return m.unwind(f, r)
	case code.OpPanic:
		m.raise(m.get(r, in.A))
		return running
	case code.OpDefer:
		m.pushDeferred(f, in, r)
	case code.OpFrame:
		r[in.Dst] = code.Int(len(m.frames) - 1)
	case code.OpRecover:
		r[in.Dst] = m.recoverPanic()
	case code.OpMethod:
		receiver := notNil(m.get(r, in.A))
		receiver.N = int64(m.typeOf(receiver).Methods[in.N].ID)
		r[in.Dst] = receiver
	case code.OpNotNil:
		r[in.Dst] = notNil(m.get(r, in.A))
	case code.OpAssert:
		m.assertType(in, m.get(r, in.A), r[in.Dst:][:in.Size])
	}
	f.pc++
	return running
}

func (m *Machine) leave(in *code.Instr, r []code.Value) stop {
	m.pop()
	if len(m.frames) == 0 {
		m.results = slices.Grow(m.results[:0], sizeOf(in.Args))[:sizeOf(in.Args)]
		m.gather(m.results, r, in.Args)
		return finished
	}
	caller := &m.frames[len(m.frames)-1]
	if call := &caller.fn.Code[caller.pc]; call.Op != code.OpRunDefers && call.Op != code.OpUnwind {
		m.gather(m.regs[caller.base+int(call.Dst):], r, in.Args)
		caller.pc++
	}
	return running
}

// pushDeferred links a box of (older calls, function, arguments) into a frame.
func (m *Machine) pushDeferred(f *frame, in *code.Instr, r []code.Value) {
	owner := f
	if index := m.get(r, in.A).N; index >= 0 {
		owner = &m.frames[index]
	}
	id, leaves := m.allocate(sizeOf(in.Args))
	m.gather(leaves, r, in.Args)
	list := &m.regs[owner.base+code.RegDefers]
	leaves[0], *list = *list, code.Value{Kind: code.Box, Obj: id}
	if m.narrate && owner == f {
		list.N = int64(f.pc) + 1
	}
}

// callDeferred starts the frame's newest deferred call, if it has one.
func (m *Machine) callDeferred(r []code.Value) bool {
	call := m.unbox(r[code.RegDefers])
	r[code.RegDeferSite] = code.Value{N: r[code.RegDefers].N}
	if call == nil {
		return false
	}
	r[code.RegDefers] = call[0]
	copy(m.pushValue(call[1]), call[2:])
	return true
}

// raise starts a panic in the innermost frame.
func (m *Machine) raise(v code.Value) {
	if v.IsZero() {
		v = m.runtimeError("panic called with nil argument")
	}
	if m.narrate || m.observing {
		m.panickedAt = m.place()
		if story := m.outcome.Story; story != nil && story.Panicked == nil && m.quiet == 0 {
			story.Panicked = new(m.panickedAt)
		}
	}
	m.propagate(v)
}

func (m *Machine) propagate(v code.Value) {
	f := &m.frames[len(m.frames)-1]
	f.pc, m.regs[f.base+code.RegPanic] = f.fn.UnwindPC, v
}

// unwind runs a panicking frame's deferred calls, and then resumes it if one has
// recovered, or passes the panic to its caller.
func (m *Machine) unwind(f *frame, r []code.Value) stop {
	if m.callDeferred(r) {
		return running
	}
	v := r[code.RegPanic]
	if v.IsZero() {
		f.pc = f.fn.RecoverPC
		return running
	}
	m.pop()
	if len(m.frames) == 0 {
		m.escaped = v
		return panicked
	}
	m.propagate(v)
	return running
}

// recoverPanic takes the panic of the frame that deferred the running function.
func (m *Machine) recoverPanic() code.Value {
	i := len(m.frames) - 2
	for i >= 0 && m.frames[i].fn.Origin == code.Wrapper {
		i--
	}
	if i < 0 {
		return code.Value{}
	}
	slot := &m.regs[m.frames[i].base+code.RegPanic]
	v := *slot
	*slot = code.Value{}
	return v
}

func (vs *values) assertType(in *code.Instr, v code.Value, result []code.Value) {
	have, want := vs.typeOf(v), in.Type
	ok := have == want
	if want.Class == code.Interface && have != nil {
		ok = true
		for key := range want.Methods {
			ok = ok && have.Methods[key] != nil
		}
	}
	switch {
	case !ok && in.N == 0:
		panic("interface conversion: " + mismatch(in.Name, have, want))
	case !ok:
		clear(result)
	case want.Class == code.Interface:
		result[0] = v
	default:
		copy(result, vs.unbox(v))
	}
	if in.N == 1 {
		result[want.Size] = code.Bool(ok)
	}
}

// mismatch words a failed assertion, on the interface named from, as Go does.
func mismatch(from string, have, want *code.Type) runtimeFault {
	wanted, toInterface := want.Go.Underlying().(*types.Interface)
	switch {
	case have == nil && toInterface:
		return runtimeFault("interface is nil, not " + typeName(want))
	case have == nil:
		return runtimeFault(from + " is nil, not " + typeName(want))
	case toInterface:
		if missing, _ := types.MissingMethod(have.Go, wanted, true); missing != nil {
			return runtimeFault(typeName(have) + " is not " + typeName(want) + ": missing method " + missing.Name())
		}
	}
	return runtimeFault(from + " is " + typeName(have) + ", not " + typeName(want))
}
