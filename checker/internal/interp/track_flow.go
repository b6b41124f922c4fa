package interp

import (
	"go/token"
	"slices"

	"github.com/mc/mc/checker/internal/cause"
	"github.com/mc/mc/checker/internal/code"
	"github.com/mc/mc/checker/internal/vocab"
)

// How strongly a value depends on each of its sources. Data that is copied or
// computed with has strength 1.
const (
	byWriter      = 0.92 // a read, on the write that it sees
	byAddress     = 0.4  // a value, on the pointer or index that led to it
	byBranch      = 0.9  // an effect, on the innermost branch that it lies under
	byOuterBranch = 0.85 // a branch, on the one that it lies under
	byLibrary     = 0.7  // a library's branch, on what it tests
	byDeciding    = 0.6  // a branch on private data, on the step that takes it
	byMood        = 0.4  // an effect, on the wait or the panic that the process last came out of
)

// shade is where a private value comes from.
type shade struct {
	node cause.Node
	copy *Copy
}

// scope is a branch whose two ways have not met again.
type scope struct {
	depth int
	until int32
	node  cause.Node
	step  int
	// test is set for a branch of the model's own code on shared state.
	test *Moment
}

// shadow runs beside a machine for one step.
type shadow struct {
	regs   []shade
	memory map[*code.Value]shade
	scopes []scope
	lines  []line
	mood   cause.Node
	kept   trail

	// began is the depth of the stack at the start of the step, and lowest its least since.
	began, lowest int
	// reads and writes index the sighting's accesses by slot.
	reads, writes map[int]int
	// loaded and stored hold the windows that the running instruction has touched.
	loaded, stored []code.Value
	// given is what the last instruction's operands depend on.
	given cause.Node
	// returned holds the deciding lines of the last call that returned a bool, and
	// calledFrom where that call was made.
	returned   []Moment
	calledFrom token.Position
	// waited is all that the conditions of the step's waits have read.
	waited cause.Node
	over   bool
}

// touch is told of each read and write of memory.
func (t *Tracker) touch(windows *[]code.Value, p code.Value, size int) {
	if t.m.quiet == 0 && size > 0 {
		*windows = append(*windows, p.Window(p.Offset(), size, 0))
	}
}

// execute carries out an instruction, and moves the shades as it moves the values.
func (t *Tracker) execute(f *frame, in *code.Instr) stop {
	m := t.m
	t.spent++
	if t.over || m.quiet > 0 || t.spent > mostTracked {
		return m.execute(f, in)
	}
	at, depth, violations, flags := *f, len(m.frames), len(m.outcome.Violates), m.outcome.Flags
	t.arrive(at, depth)
	t.useLocals(at, in)
	args := t.operands(at, in.Args)
	t.given, t.loaded, t.stored = t.join(args), t.loaded[:0], t.stored[:0]
	decided := t.deciding(at, in)

	s := m.execute(f, in)
	t.fit()
	switch {
	case s == yielded:
	case in.Op == code.OpReturn:
		t.leave(depth, args, decided)
	case len(m.frames) > depth:
		t.enter(in, args)
	case len(m.frames) == depth:
		next := f.pc
		f.pc = at.pc // what is seen is placed at this instruction
		if in.Op == code.OpIf {
			t.branch(at, next == at.pc+1)
		} else {
			t.result(at, in, args)
		}
		f.pc = next
	}
	if s == abandoned || len(m.outcome.Violates) > violations || m.outcome.Flags&^flags&(vocab.Timer|vocab.Paused) != 0 {
		t.end()
	}
	if s != running {
		t.over = true // what follows is other processes, which this one has signalled
		t.keep()
	}
	return s
}

// arrive closes the scopes that end at an instruction, and notices a panic.
func (t *Tracker) arrive(at frame, depth int) {
	t.fit()
	if depth < t.lowest {
		t.seen.Kept, t.lowest = len(t.m.stack(false)), depth
	}
	if story := t.m.outcome.Story; story != nil && story.Panicked != nil && t.seen.Raised == 0 {
		t.seen.Raised = t.effect(t.given)
		t.mood, t.seen.Deciding = t.seen.Raised, []Moment{{Place: *story.Panicked, Locals: t.moment().Locals}}
	}
	t.scopes = slices.DeleteFunc(t.scopes, func(s scope) bool { return s.depth > depth || s.depth == depth && s.until == at.pc })
	if t.m.conditionAt > 0 && t.seen.Wait == nil {
		t.seen.Wait = new(t.action())
	}
}

// fit gives the shadow as many registers as the machine has. New ones are clear.
func (t *Tracker) fit() {
	n := len(t.m.regs)
	t.regs = append(t.regs[:min(n, len(t.regs))], make([]shade, max(0, n-len(t.regs)))...)
}

// operands returns a shade for each leaf of the operands, one after another.
func (t *Tracker) operands(at frame, args []code.Span) (shades []shade) {
	for _, arg := range args {
		if arg.Reg < 0 {
			shades = append(shades, make([]shade, arg.Size)...)
		} else {
			shades = append(shades, t.regs[at.base+int(arg.Reg):][:arg.Size]...)
		}
	}
	return shades
}

func (t *Tracker) join(shades []shade) (node cause.Node) {
	for _, s := range shades {
		node = t.Graph.Join(node, cause.Link{To: s.node, Strength: 1})
	}
	return node
}

// control is the innermost open branch, if it is in a frame at least that deep.
func (t *Tracker) control(depth int) cause.Link {
	if n := len(t.scopes); n > 0 && t.scopes[n-1].depth >= depth {
		return cause.Link{To: t.scopes[n-1].node, Strength: byBranch}
	}
	return cause.Link{}
}

// effect is a new node for something that the process does with a value.
func (t *Tracker) effect(value cause.Node) cause.Node {
	return t.Graph.Add(cause.Link{To: value, Strength: 1}, t.control(0), cause.Link{To: t.mood, Strength: byMood})
}

func (t *Tracker) under(s shade, link cause.Link) shade {
	return shade{t.Graph.Join(s.node, link), s.copy}
}

func (t *Tracker) branch(at frame, taken bool) {
	depth, own := len(t.m.frames), at.fn.Origin == code.Own
	opened := scope{depth: depth, step: t.index}
	tested := cause.Link{To: t.given, Strength: 1}
	switch n := len(t.scopes); {
	case t.given == 0 && (!own || n > 0 && t.scopes[n-1].step == t.index):
		return
	case t.given == 0:
		tested = cause.Link{To: t.seen.Step, Strength: byDeciding}
	case at.fn.Origin == code.Library:
		tested.Strength = byLibrary
	}
	opened.node = t.Graph.Add(tested, cause.Link{To: t.control(0).To, Strength: byOuterBranch})
	if own && t.given != 0 {
		opened.test = new(t.moment())
		t.seen.Tests = append(t.seen.Tests, Test{*opened.test, opened.node, taken})
	}
	if t.rejoins[at.fn] == nil {
		t.rejoins[at.fn] = at.fn.Rejoins()
	}
	opened.until = t.rejoins[at.fn][at.pc]
	// Two scopes that end together need one entry, which keeps loops from piling them up.
	if n := len(t.scopes); n > 0 && t.scopes[n-1].depth == depth && t.scopes[n-1].until == opened.until {
		t.scopes = t.scopes[:n-1]
	}
	t.scopes = append(t.scopes, opened)
}

// enter hands a call's arguments to the new frame.
func (t *Tracker) enter(in *code.Instr, args []shade) {
	callee := t.m.frames[len(t.m.frames)-1]
	inputs := t.regs[callee.base+code.RegInputs:]
	if in.Op == code.OpCallValue {
		captured := len(t.m.unbox(t.m.get(t.m.regs[t.m.frames[len(t.m.frames)-2].base:], in.A)))
		fill(inputs[:captured], shade{node: args[0].node})
		inputs, args = inputs[captured:], args[1:]
	}
	copy(inputs, args)
}

// leave hands a frame's results to its caller. They depend on the branches that chose this return.
func (t *Tracker) leave(depth int, results []shade, decided []Moment) {
	for i := range results {
		results[i] = t.under(results[i], t.control(depth))
	}
	t.scopes = slices.DeleteFunc(t.scopes, func(s scope) bool { return s.depth >= depth })
	t.lines = t.lines[:min(len(t.lines), depth-1)]
	if decided != nil {
		t.returned, t.calledFrom = decided, t.m.place().Position
	}
	if depth == 1 {
		if t.m.observing {
			t.seen.End, t.seen.Deciding = t.join(results), t.returned
		}
		return
	}
	caller := t.m.frames[depth-2]
	if caller.pc == 0 || len(results) == 0 {
		return
	}
	// The caller of a deferred call has not moved on, and takes no results.
	call, next := &caller.fn.Code[caller.pc-1], caller.fn.Code[caller.pc].Op
	if (call.Op == code.OpCall || call.Op == code.OpCallValue) && next != code.OpUnwind {
		copy(t.regs[caller.base+int(call.Dst):][:call.Size], results)
	}
}

// result shades what an ordinary instruction has computed, loaded or stored.
func (t *Tracker) result(at frame, in *code.Instr, args []shade) {
	result := t.regs[at.base+int(in.Dst):][:in.Size]
	var loaded []shade
	for _, window := range t.loaded {
		loaded = append(loaded, t.load(window)...)
	}
	switch in.Op {
	case code.OpMove, code.OpConvert:
		for i := range min(len(result), len(args)) {
			result[i] = t.under(args[i], t.chooser(at, in))
		}
	case code.OpLoad:
		for i := range min(len(result), len(loaded)) {
			result[i] = t.under(loaded[i], cause.Link{To: t.given, Strength: byAddress})
		}
		t.useLoaded(at, in)
	case code.OpStore:
		for _, window := range t.stored {
			t.store(window, args[1:], args[0].node)
		}
	default:
		whole := shade{node: t.Graph.Join(t.given, cause.Link{To: t.join(loaded), Strength: 1})}
		if in.Op == code.OpIntrinsic && code.Intrinsic(in.N) == code.InChoose {
			whole.node = t.seen.Step
		}
		if i := slices.IndexFunc(args, func(s shade) bool { return s.copy != nil }); i >= 0 && in.Op <= code.OpSame {
			whole.copy = args[i].copy
		}
		fill(result, whole)
		for _, window := range t.stored {
			t.store(window, slices.Repeat([]shade{whole}, window.Extent()), 0)
		}
	}
}

// chooser is the branch that picks a variable's value, for a move at the end of a block.
func (t *Tracker) chooser(at frame, in *code.Instr) cause.Link {
	pc := at.pc
	for in.Op == code.OpMove && at.fn.Code[pc].Op == code.OpMove {
		pc++
	}
	if at.fn.Code[pc].Op != code.OpJump {
		return cause.Link{}
	}
	return t.control(len(t.m.frames))
}

func fill(shades []shade, s shade) {
	for i := range shades {
		shades[i] = s
	}
}

// end records why the step blocks, fails or violates an assertion.
func (t *Tracker) end() {
	because := t.given
	for _, read := range t.seen.Reads {
		if read.Waits {
			because = t.Graph.Join(because, cause.Link{To: read.Node, Strength: byLibrary})
		}
	}
	t.seen.End, t.seen.Deciding = t.effect(because), []Moment{t.moment()}
}
