package walk

import "github.com/mc/mc/checker/internal/interp"

// These bound the bytes that a memo keeps. The search that follows a discovery may be short of memory.
const mostRemembered, mostDiscovered = 64 << 20, 8 << 20

// memo keeps the steps and conditions that some runs have worked out, while the same cells are
// marked as written. Each is a pure function of the slots that it reads, so it has a tree that
// asks for them in the interpreter's order.
type memo struct {
	steps      []branching
	conditions map[interp.Condition]*branching
	// It is emptied when bytes passes most.
	bytes, most int
}

// branching asks for a slot, or is a leaf with a known attempt.
type branching struct {
	slot int
	next map[string]*branching
	attempt
}

func newMemo(sys *interp.System, most int) *memo {
	return &memo{steps: make([]branching, len(sys.Processes)), conditions: map[interp.Condition]*branching{}, most: most}
}

// Remembering returns a clone that shares, with its own clones, the steps that they work
// out. It suits many tries at nearly the same run.
func (r *Run) Remembering() *Run {
	c := r.Clone()
	c.memo = newMemo(r.Sys, mostRemembered)
	return c
}

func (m *memo) empty() {
	clear(m.steps)
	clear(m.conditions)
	m.bytes = 0
}

func (m *memo) treeOf(condition interp.Condition) *branching {
	if m.conditions[condition] == nil {
		m.conditions[condition] = &branching{}
	}
	return m.conditions[condition]
}

// find returns an attempt that is not known if no state like this has been met.
func (b *branching) find(state interp.Plain) attempt {
	for b != nil && b.next != nil {
		b = b.next[state.Slot(b.slot)]
	}
	if b == nil {
		return attempt{}
	}
	return b.attempt
}

func (m *memo) add(at *branching, state interp.Plain, a attempt) {
	const bytesPerBranching = 300
	for _, slot := range a.reads {
		value := state.Slot(slot)
		if at.next == nil {
			at.slot, at.next = slot, map[string]*branching{}
		}
		if at.next[value] == nil {
			at.next[value] = &branching{}
			m.bytes += bytesPerBranching
		}
		at = at.next[value]
	}
	at.attempt = a
	for _, outcome := range a.outcomes {
		for _, w := range outcome.Writes {
			m.bytes += len(w.Value)
		}
	}
	if m.bytes > m.most {
		m.empty()
	}
}
