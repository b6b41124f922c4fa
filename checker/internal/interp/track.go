package interp

import (
	"slices"

	"github.com/mc/mc/checker/internal/cause"
	"github.com/mc/mc/checker/internal/code"
	"github.com/mc/mc/checker/internal/fault"
	"github.com/mc/mc/checker/internal/vocab"
)

// Tracker takes the steps of one run a second time, instruction by instruction, to
// see what each reads and writes and where its values come from. It changes no state.
type Tracker struct {
	// Graph links the nodes that the sightings name.
	Graph cause.Graph
	// Constants makes reads of cells that nothing writes count too.
	Constants bool

	m *Machine
	// trails holds what each process carries from one of its steps to the next.
	trails []trail
	// written and changed hold each slot's last write, and its last that altered it.
	written, changed map[int]cause.Node
	rejoins          map[*code.Func][]int32
	index, spent     int

	seen *Sighting
	shadow
}

// Sighting is what a tracker sees of a step, of a wait that fails or of a condition.
type Sighting struct {
	// Reads and Writes have each slot once. A step's reads of its own writes are left out.
	Reads, Writes []Access
	// Tests lists the branches of the model's own code that depend on shared state.
	Tests []Test
	// Stack is where the step begins, and Kept how many of those calls outlast it.
	Stack []Frame
	Kept  int
	// Wait is the step's first wait, if it has one.
	Wait *Moment
	// Signalled lists the processes that the step restarts or interrupts.
	Signalled []int
	// Step stands for the step as a whole, Raised for its first panic, and End for why
	// it blocks, fails or violates an assertion, or for the value of a condition.
	Step, Raised, End cause.Node
	// Deciding holds the lines that gave End, from the outermost call inwards, or else Raised.
	Deciding []Moment
}

// Moment is a line of the model's own code, and the locals that it has used so far.
type Moment struct {
	Place
	Locals []Local
	// Shared is true if the line has itself read a shared variable.
	Shared bool
}

// Access is a read or a write of a slot.
type Access struct {
	Moment
	Slot int
	Node cause.Node
	// Inner is true if only a library touched the slot, Waits if a wait's condition read
	// it, and Changes if the step leaves another value there.
	Inner, Waits, Changes bool
}

// Test is a branch that was taken one way.
type Test struct {
	Moment
	Node  cause.Node
	Taken bool
}

// Local is a private value under its source name, which is empty for a value on its way to a write.
type Local struct {
	Name, Value string
	// Copy is the read of shared state that the value is copied or computed from, if there is one.
	Copy *Copy
}

// Copy names a read: a cell's slot, and the index of the step that read it.
type Copy struct{ Slot, Step int }

// trail is a process's shadow between its steps.
type trail struct {
	// shades is parallel to the process's private leaves.
	shades []shade
	scopes []scope
	lines  []line
	mood   cause.Node
}

// mostTracked bounds the instructions that a tracker follows, and so its memory.
const mostTracked = 4_000_000

// NewTracker returns a tracker for a run of a narrating machine with these variable cells.
func (s *System) NewTracker(variable []bool) *Tracker {
	t := &Tracker{
		m: s.NewMachine(variable, true), trails: make([]trail, len(s.Processes)),
		written: map[int]cause.Node{}, changed: map[int]cause.Node{}, rejoins: map[*code.Func][]int32{},
	}
	t.m.tracker = t
	return t
}

// Step follows the branch of a process's step that makes these choices, as the step
// of the run with that index.
func (t *Tracker) Step(index int, state State, process int, choices []int) (_ *Sighting, err error) {
	defer fault.Catch(&err)
	t.index = index
	seen := t.follow(state, process, choices)
	t.index++
	if t.m.outcome.Status != vocab.Moved {
		return seen, nil
	}
	for i := range seen.Writes {
		w := &seen.Writes[i]
		now := t.m.written(w.Slot)
		w.Changes = now != nil && now.Value != state.Slot(w.Slot)
		t.written[w.Slot] = w.Node
		if w.Changes {
			t.changed[w.Slot] = w.Node
		}
	}
	t.trails[process] = t.kept
	for _, other := range seen.Signalled {
		t.trails[other] = trail{mood: seen.Step}
	}
	return seen, nil
}

// Attempt is Step for a step that the run does not take, such as a wait that fails.
func (t *Tracker) Attempt(state State, process int, choices []int) (_ *Sighting, err error) {
	defer fault.Catch(&err)
	return t.follow(state, process, choices), nil
}

// Condition follows the evaluation of a property's condition.
func (t *Tracker) Condition(state State, condition Condition) (*Sighting, error) {
	t.begin(trail{})
	_, err := t.m.Holds(state, condition)
	return t.seen, err
}

func (t *Tracker) begin(from trail) {
	t.seen = &Sighting{Step: t.Graph.Add()}
	t.shadow = shadow{
		memory: map[*code.Value]shade{}, reads: map[int]int{}, writes: map[int]int{},
		scopes: slices.Clone(from.scopes), lines: slices.Clone(from.lines), mood: from.mood,
	}
}

func (t *Tracker) follow(state State, process int, choices []int) *Sighting {
	m, from := t.m, t.trails[process]
	t.begin(from)
	m.begin(state)
	m.loadThread(process)
	if len(m.frames) == 0 {
		return t.seen
	}
	t.seen.Stack, t.began = m.stack(false), len(m.frames)
	t.seen.Kept, t.lowest = len(t.seen.Stack), t.began
	t.restore(from.shades)
	m.choices = m.choices[:0]
	for _, taken := range choices {
		m.choices = append(m.choices, choice{taken: taken})
	}
	m.branch()
	if m.outcome.Status == vocab.Failed && t.seen.End == 0 && m.outcome.Story.End.Position.IsValid() {
		t.end() // a guard has stopped the instruction halfway
	}
	for _, s := range m.signals {
		t.seen.Signalled = append(t.seen.Signalled, s.process)
	}
	return t.seen
}

// restore gives the leaves of a process that has just been loaded their shades.
func (t *Tracker) restore(shades []shade) {
	registers, leaves := t.m.privateLeaves()
	t.regs = make([]shade, len(t.m.regs))
	if len(shades) != len(registers)+len(leaves) {
		return
	}
	for i, reg := range registers {
		t.regs[reg] = shades[i]
	}
	for i, leaf := range leaves {
		t.memory[leaf] = shades[len(registers)+i]
	}
}

// keep saves the shadow of a process that has come to the end of its step.
func (t *Tracker) keep() {
	t.m.settleStatics()
	registers, leaves := t.m.privateLeaves()
	t.kept = trail{scopes: t.scopes, lines: t.lines, mood: t.mood}
	for _, reg := range registers {
		t.kept.shades = append(t.kept.shades, t.regs[reg])
	}
	for _, leaf := range leaves {
		t.kept.shades = append(t.kept.shades, t.memory[leaf])
	}
}

// privateLeaves lists the running process's live registers, and its statics and the
// private leaves that they all reach.
// The order depends only on the shape of the data, so it is the same
// before the process is encoded and after it is decoded.
func (m *Machine) privateLeaves() (registers []int, leaves []*code.Value) {
	seen := map[*code.Value]bool{}
	var visit func(v code.Value)
	visit = func(v code.Value) {
		var reached []code.Value
		switch {
		case v.Kind == code.Box:
			// Encoding does not keep a box's identity, so its own leaves are not listed.
			for _, leaf := range m.unbox(v) {
				visit(leaf)
			}
		case v.Kind == code.Ref && !m.objects[v.Obj].shared:
			reached = m.objects[v.Obj].leaves[v.Offset():][:v.Extent()]
		}
		for i := range reached {
			if leaf := &reached[i]; !seen[leaf] {
				seen[leaf], leaves = true, append(leaves, leaf)
				visit(*leaf)
			}
		}
	}
	for i, f := range m.frames {
		for _, reg := range m.live(i) {
			registers = append(registers, f.base+int(reg))
			visit(m.regs[f.base+int(reg)])
		}
	}
	for _, cell := range m.changedStatics {
		leaves = append(leaves, &m.cells[cell])
		visit(m.cells[cell])
	}
	return registers, leaves
}
