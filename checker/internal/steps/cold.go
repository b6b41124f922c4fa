package steps

import (
	"errors"
	"sync/atomic"

	"github.com/mc/mc/checker/internal/interp"
)

// Some steps depend on something that is new in nearly every state, such as one long
// log, and nothing learned of them is ever used again. A root that misses that often
// goes cold: for a while its step is interpreted whole and thrown away, which saves the
// memory and a good part of the time. Then it is given another trial. Either way the
// successors are the same, so none of this shows in a result.

const (
	// trialMisses is the length of a trial. A cold spell lasts twice as long as the last, up to longestSpell trials.
	trialMisses  = 1 << 13
	longestSpell = 32
	// Recording a piece costs about as much as this many instructions.
	recordingCosts = 200
	// A batch of cold steps cannot be interrupted, so they must be short.
	longestColdStep = 20_000
)

// form is how a root has fared since its trial, or its cold spell, began.
type form struct {
	cold atomic.Bool
	// since is the number of states that had been expanded by then.
	since int64
	// misses counts the states that needed the interpreter, and spent its instructions.
	misses, spent int64
	// budget is what a cold step may cost before its pieces, of which some hit, are the better way.
	budget int64
	// spell is the length of the last cold spell, in misses.
	spell int64
}

// noteMiss is told of each state for which a root needed the interpreter.
func (t *Table) noteMiss(root int, spent int64) {
	r := &t.forms[root]
	r.misses, r.spent = r.misses+1, r.spent+spent
	switch expanded := t.expanded.Load() - r.since; {
	case r.cold.Load() && (r.misses >= r.spell || r.spent > (r.misses+t.trial/16)*r.budget):
		r.cold.Store(false)
	case !r.cold.Load() && r.misses >= t.trial:
		r.budget = r.spent/r.misses + recordingCosts
		if !t.probed && t.observer == nil && 4*r.misses > 3*expanded && r.budget < longestColdStep {
			r.spell = min(2*max(r.spell, t.trial), longestSpell*t.trial)
			r.cold.Store(true)
		}
	default:
		return
	}
	r.since, r.misses, r.spent = t.expanded.Load(), 0, 0
}

// SetTrial changes the number of misses after which a root may go cold, for tests.
func (t *Table) SetTrial(misses int) { t.trial = int64(misses) }

// improvise interprets a root's whole step or condition, and returns an entry for it
// that lasts until the cursor next expands, or 0 if it sets Err.
func (c *Cursor) improvise(root int, state []uint64) (entry uint64) {
	t, before := c.table, c.machine.Spent
	var outcomes []interp.Outcome
	var holds bool
	c.beginReading(state)
	if root < c.processes {
		outcomes, c.Err = c.machine.Step(c, root)
	} else {
		holds, c.Err = c.machine.Holds(c, t.conditions[root-c.processes])
	}
	if errors.Is(c.Err, errForgotten) {
		c.Err = nil
		return c.miss(root, state)
	}
	if c.Err != nil {
		return 0
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.noteMiss(root, c.machine.Spent-before)
	// What is left of the tree would lead to forks, whose misses are recorded.
	atomic.StoreUint64(&t.flat.entries[root], 0)
	if root >= c.processes {
		t.noteReads(root-c.processes, c.reads)
		return uint64(filled | t.known.truths[bit(holds)].summary)
	}
	t.translate(&c.draft, root, outcomes)
	entry = t.writeRecord(root, &c.draft, c.draft.summary, c.takeScratch)
	if entry == 0 {
		t.needsRoom, c.Err = true, ErrNeedsRoom
	}
	return entry
}
