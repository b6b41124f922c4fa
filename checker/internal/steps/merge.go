package steps

import (
	"sync/atomic"

	"github.com/mc/mc/checker/internal/interp"
)

// maxMerged ends a run of merged steps, so that a process which could go on for
// ever does not keep the others from moving.
const maxMerged = 64

// Step is a leaf as a Reducer sees it.
type Step struct {
	Process int
	// Position is where the process stands.
	Position int32
	// Reads is in the order of first reading.
	Reads    []Value
	Outcomes []Outcome
	// Next lists where the outcomes leave this process, and any that they restart.
	Next []int32
}

// Reducer decides which steps may be merged with the same process's step before.
// Its methods are called under the table's lock.
type Reducer interface {
	// ObserveStep and ObserveCondition are told of all that is interpreted.
	ObserveStep(Step)
	ObserveCondition(condition int, reads []Value)
	// MayMergeAt reports whether it is worth looking at a step from this position.
	MayMergeAt(position int32) bool
	// Classify returns when a step commutes with all that others could do first.
	Classify(Step) Class
}

// Class lists the circumstances, any one of which lets a step be merged.
type Class []*Permit

// Permit holds in a state if Guard has one of Values and no watched process stands
// at a threat. Codes and positions past the ends of the lists do not qualify.
type Permit struct {
	// Guard is a slot, or negative for none.
	Guard  int32
	Values []bool
	Watch  []Watch
	Used   atomic.Bool
}

// Watch marks the positions from which a process cannot interfere.
type Watch struct {
	Process  int
	Harmless []bool
}

// SetReducer changes the reducer, or tells the table that its answers have changed.
func (t *Table) SetReducer(r Reducer) {
	t.reducer, t.classes = r, []Class{nil}
	for _, c := range t.cursors {
		c.classes = nil
	}
	t.flat.reset(t.roots())
}

func (t *Table) step(process int, reads []Value, leaf *Leaf) Step {
	step := Step{Process: process, Position: t.slots[reads[0].Slot].positions[reads[0].Code], Reads: reads, Outcomes: leaf.Outcomes}
	for _, outcome := range leaf.Outcomes {
		for _, w := range outcome.Writes {
			if t.isProcess(w.Slot) {
				step.Next = append(step.Next, t.slots[w.Slot].positions[w.Code])
			}
		}
	}
	return step
}

func (t *Table) observe(root int, reads []Value, leaf *Leaf) {
	switch processes := len(t.sys.Processes); {
	case t.reducer == nil:
	case root < processes:
		t.reducer.ObserveStep(t.step(root, reads, leaf))
	default:
		t.reducer.ObserveCondition(root-processes, reads)
	}
}

// classify returns the number of a leaf's class, or 0.
func (t *Table) classify(process int, reads []Value, leaf *Leaf) int {
	if t.reducer == nil {
		return 0
	}
	class := t.reducer.Classify(t.step(process, reads, leaf))
	if len(class) == 0 {
		return 0
	}
	for i, known := range t.classes {
		if len(known) > 0 && &known[0] == &class[0] {
			return i
		}
	}
	t.classes = append(t.classes, class)
	return len(t.classes) - 1
}

// merge takes, in place, the further steps that an edge's process may take at once.
func (c *Cursor) merge(state []uint64, edge *Edge) {
	for last := *edge; last&goesOn != 0 && edge.Merged() < maxMerged; {
		e := c.lookup(edge.Process(), state)
		if Summary(e)&mergeable == 0 {
			return
		}
		record := c.table.flat.entries[e>>32:]
		if !c.permitted(int(record[0]>>32), state) {
			return
		}
		for w := range state {
			state[w] = state[w]&record[2+2*w] | record[3+2*w]
		}
		last = Edge(record[1])
		*edge = (*edge + 1<<mergedShift) | last&Edge(interp.Waited)
	}
}

func (c *Cursor) permitted(class int, state []uint64) bool {
	if class >= len(c.classes) {
		c.table.mu.Lock()
		c.classes = c.table.classes
		c.table.mu.Unlock()
	}
	for _, permit := range c.classes[class] {
		if c.allows(permit, state) {
			if !permit.Used.Load() {
				permit.Used.Store(true)
			}
			return true
		}
	}
	return false
}

func (c *Cursor) allows(permit *Permit, state []uint64) bool {
	t := c.table
	if permit.Guard >= 0 {
		if code := t.layout.get(state, int(permit.Guard)); int(code) >= len(permit.Values) || !permit.Values[code] {
			return false
		}
	}
	for _, watch := range permit.Watch {
		slot := 1 + watch.Process
		code := t.layout.get(state, slot)
		if int(code) >= len(c.positions[slot]) {
			t.mu.Lock()
			c.positions[slot] = t.slots[slot].positions
			t.mu.Unlock()
		}
		if position := c.positions[slot][code]; int(position) >= len(watch.Harmless) || !watch.Harmless[position] {
			return false
		}
	}
	return true
}
