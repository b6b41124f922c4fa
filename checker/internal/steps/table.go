package steps

import (
	"cmp"
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/mc/mc/checker/internal/fault"
	"github.com/mc/mc/checker/internal/interp"
)

// Table is what the search's threads share. Cursors use it concurrently; its own
// methods are for when no cursor is at work.
type Table struct {
	sys        *interp.System
	variable   []bool
	conditions []interp.Condition

	// Slots are numbered densely here: the heap, the processes, the variable cells, and
	// from annexes on the annexes of those.
	slots   []slot
	dense   []int32
	annexes int
	// positions numbers the places where processes stand, whatever their data.
	positions map[uint64]int32
	layout    *Layout
	bitOwners []int32
	// windows holds each slot's, or one of no width.
	windows []Fragment
	// laidOutAt is the number of states at the last fresh layout.
	laidOutAt int

	// mostBranches is the greatest number of successors of one leaf.
	mostBranches atomic.Uint32
	// expanded counts the states that cursors have expanded.
	expanded atomic.Int64
	// epoch advances when the layout changes, or conditionReads grows.
	epoch atomic.Uint64

	mu             sync.Mutex
	known          known
	flat           flat
	conditionReads map[conditionRead]bool
	needsRoom      bool
	// forms holds each root's, and trial is the number of misses that it is judged on.
	forms []form
	trial int64
	// wholeSteps keeps steps from being cut into pieces.
	wholeSteps bool
	// probed is set while the trees must ask for just what steps read.
	probed   bool
	observer Observer
	// missed marks the cells that have been read while forgotten.
	missed map[int32]bool
	// Moved marks the processes that have been seen to take a step.
	Moved   []bool
	cursors []*Cursor
}

// absent is the dense number of a slot that is not in a state.
const absent = -1

// slot is a dictionary of one slot's encodings.
type slot struct {
	system int
	values []string
	codes  map[string]uint32
	// positions is parallel to values, for a process.
	positions []int32
}

// New returns a table whose all-zero state is the model's first, and what each
// process did on its way there. Only the cells that variable marks are in a state.
func New(sys *interp.System, variable []bool, conditions []interp.Condition) (*Table, []interp.Outcome, error) {
	t := &Table{
		sys: sys, variable: variable, conditions: conditions,
		dense: slices.Repeat([]int32{absent}, 2*sys.CellSlot(sys.Cells())), positions: map[uint64]int32{}, Moved: make([]bool, len(sys.Processes)),
		conditionReads: map[conditionRead]bool{}, missed: map[int32]bool{},
	}
	machine := sys.NewMachine(variable, false)
	t.cursors = []*Cursor{{machine: machine}} // for its coverage
	t.addSlot(interp.Write{Slot: interp.HeapSlot})
	_, starts, err := machine.First()
	if err != nil {
		return nil, nil, err
	}
	for _, start := range starts {
		t.addSlot(start.Writes[0])
	}
	for cell, isVariable := range variable {
		if !isVariable {
			continue
		}
		value, err := machine.Initial(cell)
		if err != nil {
			return nil, nil, err
		}
		t.addSlot(interp.Write{Slot: sys.CellSlot(cell), Value: value})
	}
	t.annexes, t.forms, t.trial = len(t.slots), make([]form, t.roots()), trialMisses
	for _, s := range t.slots[:t.annexes] {
		if annex, ok := sys.AnnexOf(s.system); ok {
			t.addSlot(interp.Write{Slot: annex})
		}
	}
	t.flat.wanted = t.roots() + 1<<10
	if err := t.flat.makeRoom(); err != nil {
		return nil, nil, err
	}
	t.dropTrees()
	return t, starts, t.layOut(1)
}

// Free releases the table's memory.
func (t *Table) Free() {
	if t != nil {
		t.flat.memory.Free()
		t.flat.entries = nil
	}
}

func (t *Table) addSlot(first interp.Write) {
	t.dense[first.Slot] = int32(len(t.slots))
	t.slots = append(t.slots, slot{system: first.Slot, codes: map[string]uint32{}})
	t.intern(int32(len(t.slots)-1), first)
}

func (t *Table) isProcess(slot int32) bool { return slot >= 1 && int(slot) <= len(t.sys.Processes) }

// IsCell reports whether a slot, as the table numbers it, is a cell's.
func (t *Table) IsCell(slot int32) bool {
	return int(slot) > len(t.sys.Processes) && int(slot) < t.annexes
}

func (t *Table) intern(index int32, w interp.Write) uint32 {
	s := &t.slots[index]
	code, ok := s.codes[w.Value]
	if ok {
		return code
	}
	code = uint32(len(s.values))
	s.codes[w.Value], s.values = code, append(s.values, w.Value)
	if t.isProcess(index) {
		if _, ok := t.positions[w.Position]; !ok {
			t.positions[w.Position] = int32(len(t.positions))
		}
		s.positions = append(s.positions, t.positions[w.Position])
	}
	return code
}

// Words is the length of a packed state.
func (t *Table) Words() int { return t.layout.Words() }

// Slots is the number of slots in a state.
func (t *Table) Slots() int { return len(t.slots) }

// Positions is the number of places where a process has been seen to stand.
func (t *Table) Positions() int { return len(t.positions) }

// NeedsRoom reports whether a cursor has stopped for MakeRoom.
func (t *Table) NeedsRoom() bool { return t.needsRoom }

// Recoder rewrites a packed state for a new layout.
type Recoder func(to, from []uint64)

// MakeRoom gives slots the bits that their codes need, and the trees space. If
// that moves any bits, it returns how to rewrite the states, which number states.
func (t *Table) MakeRoom(states int) (Recoder, error) {
	t.needsRoom = false
	if t.known.size > maxKnownBytes || t.flat.used > maxEntries {
		t.dropTrees()
	}
	old, grown, fits, widened := t.layout, t.layout.clone(), true, false
	for i := range t.slots {
		if missing := bitsFor(len(t.slots[i].values)) - old.width(i); missing > 0 {
			fits, widened = fits && grown.extend(i, missing), true
		}
	}
	if !widened {
		return nil, t.flat.makeRoom()
	}
	// A fresh layout has fewer fragments to test, but costs a pass over the states.
	const always, never = 1 << 6, 1 << 18
	if fits && states > always && (states > never || states < 8*t.laidOutAt) {
		t.setLayout(t.anticipate(grown))
		return nil, nil
	}
	t.laidOutAt = states
	if err := t.layOut(old.Words()); err != nil {
		return nil, err
	}
	return recoder(old, t.layout), nil
}

// anticipate widens the slots that are nearly full too, while there are bits to spare:
// each change of layout has the flat trees filled in again.
func (t *Table) anticipate(layout *Layout) *Layout {
	const leastWidth, reserve = 5, 8
	for i := range t.slots {
		values, width := len(t.slots[i].values), layout.width(i)
		if width >= leastWidth && bitsFor(values+values/2) > width && layout.spare() > reserve {
			layout.extend(i, 1)
		}
	}
	return layout
}

func (t *Table) layOut(words int) error {
	widths := make([]int, len(t.slots))
	for i := range widths {
		// A variable cell will need a bit. An annex often stays empty, and a process may always stand at one Atomic.
		widths[i] = max(bitsFor(len(t.slots[i].values)), bit(t.IsCell(int32(i))))
	}
	layout := t.anticipate(newLayout(widths, words))
	for i := range widths {
		widths[i] = layout.width(i)
	}
	layout = newLayout(widths, layout.Words()) // in fewer fragments
	if layout.Words() > maxWords {
		return fault.New("a state of this model takes more than %d KiB, the limit: %d variables are written", 8*maxWords>>10, t.annexes-1-len(t.sys.Processes))
	}
	t.setLayout(layout)
	return nil
}

func (t *Table) setLayout(layout *Layout) {
	t.layout, t.bitOwners = layout, layout.bitOwners()
	t.findWindows()
	t.flat.reset(t.roots())
	t.epoch.Add(1)
}

func (t *Table) roots() int { return len(t.sys.Processes) + len(t.conditions) }

// Latest returns the one of some states in which a slot, as the interpreter
// numbers it, has its newest value.
func (t *Table) Latest(slot int, states []uint64) []uint64 {
	code := func(state []uint64) uint32 { return t.layout.get(state, int(t.dense[slot])) }
	return slices.MaxFunc(slices.Collect(slices.Chunk(states, t.Words())), func(a, b []uint64) int { return cmp.Compare(code(a), code(b)) })
}

// Values yields each slot, as the interpreter numbers it, and how many values it has had.
func (t *Table) Values() iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for i := 0; i < len(t.slots) && yield(t.slots[i].system, len(t.slots[i].values)); i++ {
		}
	}
}

// Encodings lists the values of a slot, as the interpreter numbers it, by their codes.
func (t *Table) Encodings(slot int) []string { return t.slots[t.dense[slot]].values }

// Covered marks the statements that any cursor has run.
func (t *Table) Covered(covered []bool) {
	for _, c := range t.cursors {
		for i, ran := range c.machine.Covered {
			covered[i] = covered[i] || ran
		}
	}
}
