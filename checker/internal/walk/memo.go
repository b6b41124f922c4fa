package walk

import "github.com/mc/mc/checker/internal/interp"

// mostRemembered bounds the bytes of encodings that a memo keeps.
const mostRemembered = 64 << 20

// memo keeps the steps that the clones of a run have worked out. A step is a pure
// function of the slots that it reads, so each process has a tree that asks for them in
// the interpreter's order.
type memo struct {
	trees []branching
	bytes int
}

// branching asks for a slot, or is a leaf with a known attempt.
type branching struct {
	slot int
	next map[string]*branching
	attempt
}

// Remembering returns a clone that shares, with its own clones, the steps that they work
// out. It suits many tries at nearly the same run, while no more cells are marked as written.
func (r *Run) Remembering() *Run {
	c := r.Clone()
	c.memo = &memo{trees: make([]branching, len(r.next))}
	return c
}

// find returns an attempt that is not known if no state like this has been met.
func (m *memo) find(state interp.Plain, process int) attempt {
	at := &m.trees[process]
	for at != nil && at.next != nil {
		at = at.next[state.Slot(at.slot)]
	}
	if at == nil {
		return attempt{}
	}
	return at.attempt
}

func (m *memo) add(state interp.Plain, process int, a attempt) {
	const bytesPerBranching = 300
	if m.bytes > mostRemembered {
		clear(m.trees)
		m.bytes = 0
	}
	at := &m.trees[process]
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
}
