package interp

import (
	"go/token"
	"slices"
	"strings"

	"github.com/mc/mc/checker/internal/code"
	"github.com/mc/mc/checker/internal/fault"
)

// Frame is a call in progress, of the model's own code or a library's.
type Frame struct {
	Position token.Position
	Function string
	Library  bool
	// Locals holds the named values that the call can still use.
	Locals []Local
}

// Stack returns a process's calls, outermost first, with their locals.
func (m *Machine) Stack(state State, process int) (_ []Frame, err error) {
	defer fault.Catch(&err)
	m.begin(state)
	m.loadThread(process)
	m.self = -1 // looking is no access
	return m.stack(true), nil
}

func (m *Machine) stack(withLocals bool) (stack []Frame) {
	for i, f := range m.frames {
		if f.fn.Origin > code.Library {
			continue
		}
		frame := Frame{Position: m.sys.Program.Position(m.lineOf(f, true)), Function: f.fn.Name, Library: f.fn.Origin == code.Library}
		if withLocals {
			frame.Locals = m.liveLocals(i)
		}
		stack = append(stack, frame)
	}
	return stack
}

func (m *Machine) liveLocals(i int) (locals []Local) {
	f, live := m.frames[i], m.live(i)
	for at, reg := range live {
		local, named := f.fn.Locals[reg]
		if !named || local.Type.Class == code.Function {
			continue
		}
		leaves, size := m.regs[f.base+int(reg):], local.Type.Size
		if local.Address {
			// What cannot be reached of a variable is not kept, so it may be there only in part.
			if leaves[0].Extent() < size {
				continue
			}
			leaves = m.read(leaves[0], size)
		} else if at+size > len(live) || live[at+size-1] != reg+int32(size-1) {
			continue
		}
		locals = withLocal(locals, Local{Name: local.Name, Value: m.show(leaves, local.Type)})
	}
	return locals
}

// withLocal adds a local to a list that others may share, in place of its namesake.
func withLocal(locals []Local, local Local) []Local {
	if i := slices.IndexFunc(locals, func(l Local) bool { return l.Name == local.Name }); i >= 0 {
		return slices.Concat(locals[:i], []Local{local}, locals[i+1:])
	}
	return append(slices.Clip(locals), local)
}

// line is the source line that a frame is running, and the locals that it has used.
type line struct {
	fn     *code.Func
	number int
	locals []Local
	shared bool
}

func (t *Tracker) useLocals(at frame, in *code.Instr) {
	if at.fn.Origin != code.Own || in.Op == code.OpMove || in.Op == code.OpJump {
		return
	}
	depth, number := len(t.m.frames), t.m.sys.Program.Position(in.Pos).Line
	t.lines = append(t.lines[:min(depth, len(t.lines))], make([]line, max(0, depth-len(t.lines)))...)
	if current := &t.lines[depth-1]; current.fn != at.fn || current.number != number {
		*current = line{fn: at.fn, number: number}
	}
	for _, arg := range in.Args {
		if local, named := at.fn.Locals[arg.Reg]; named && !local.Loaded && !local.Address {
			t.use(local, at.base+int(arg.Reg))
		}
	}
}

// useLoaded counts a value that was read from private memory as a local.
func (t *Tracker) useLoaded(at frame, in *code.Instr) {
	if at.fn.Origin != code.Own || len(t.loaded) == 0 {
		return
	}
	from := t.loaded[0]
	if t.m.isVolatile(from, from.Extent()) {
		t.lines[len(t.m.frames)-1].shared = true
	} else if local, named := at.fn.Locals[in.Dst]; named && local.Loaded && !t.m.isShared(from) {
		t.use(local, at.base+int(in.Dst))
	}
}

// use notes a local if it is short to show: a number, a bool, a string, or a pointer with a name.
func (t *Tracker) use(local code.Local, reg int) {
	v := t.m.regs[reg]
	if local.Type.Class > code.Pointer || local.Type.Class == code.Pointer && v.Kind == code.Ref {
		return
	}
	current := &t.lines[len(t.m.frames)-1]
	current.locals = withLocal(current.locals, Local{local.Name, t.m.show(t.m.regs[reg:], local.Type), t.regs[reg].copy})
}

// moment is where the process is now.
func (t *Tracker) moment() Moment {
	now := Moment{Place: t.m.place()}
	for i := min(len(t.lines), len(t.m.frames)) - 1; i >= 0; i-- {
		if fn := t.m.frames[i].fn; fn.Origin == code.Own {
			if t.lines[i].fn == fn {
				now.Locals, now.Shared = t.lines[i].locals, t.lines[i].shared
			}
			break
		}
	}
	return now
}

// action is the moment of an access, as its step is to be shown. In an Atomic block that
// is the block's own line, and not a line of some function that it calls.
func (t *Tracker) action() Moment {
	m, all := t.m, t.m.frames
	began := all[:min(t.began, len(all))]
	if len(began) == 0 {
		return t.moment()
	}
	origin := slices.MinFunc(began, func(a, b frame) int { return int(a.fn.Origin) - int(b.fn.Origin) }).fn.Origin
	end := len(all)
	for i := len(all) - 1; i >= len(began); i-- {
		fn := all[i].fn
		if fn.Origin > origin {
			continue
		}
		if slices.ContainsFunc(began, func(f frame) bool { return strings.HasPrefix(fn.Name, f.fn.Name+".") }) {
			break
		}
		end = i
	}
	m.frames = all[:end]
	defer func() { m.frames = all }()
	return t.moment()
}

// deciding returns, for a condition's function that is about to return a bool, the
// lines that settle it: the test before a constant, or else the return, and then those
// of a call made there.
func (t *Tracker) deciding(at frame, in *code.Instr) []Moment {
	if in.Op != code.OpReturn || !t.m.observing || at.fn.Origin != code.Own || sizeOf(in.Args) != 1 {
		return nil
	}
	here := t.moment()
	if n := len(t.scopes); in.A < 0 && n > 0 && t.scopes[n-1].depth == len(t.m.frames) && t.scopes[n-1].test != nil {
		here = *t.scopes[n-1].test
	}
	if t.calledFrom.Filename == here.Position.Filename && t.calledFrom.Line == here.Position.Line {
		return append([]Moment{here}, t.returned...)
	}
	return []Moment{here}
}
