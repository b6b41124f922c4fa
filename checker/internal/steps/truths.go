package steps

import "slices"

// Truths evaluates up to 64 conditions together, for one cursor. Conditions read
// a small part of a state, which many states share, so it remembers their values
// by that part.
type Truths struct {
	cursor     *Cursor
	conditions []int
	// mask covers all that the conditions were known to read at the table's epoch.
	mask  []uint64
	epoch uint64
	// An entry is the masked state, the truths and a word that marks it filled.
	entries []uint64

	results, missed, found, leaves []uint64
	misses                         []miss
}

type miss struct{ state, entry int }

const (
	// MaxTruths is how many conditions one Truths can take.
	MaxTruths = 64
	// Fewer conditions than worthRemembering are as quick to evaluate as to look up.
	worthRemembering = 4
	widestRemembered = 32
	entryBits        = 12
)

// NewTruths returns an evaluator that uses the cursor, and sets its Err.
func (c *Cursor) NewTruths() *Truths { return &Truths{cursor: c} }

// Of returns a word for each state, with a bit for each condition, until it is next called.
func (r *Truths) Of(conditions []int, states []uint64) []uint64 {
	words := r.cursor.table.Words()
	if len(conditions) < worthRemembering || words > widestRemembered {
		r.results = r.evaluate(r.results, conditions, states)
		return r.results
	}
	r.refresh(conditions)
	r.lookUp(states, words)
	if len(r.misses) == 0 {
		return r.results
	}
	r.found = r.evaluate(r.found, conditions, r.missed)
	// A condition may just have been seen to read more than the mask covers.
	sound := r.cursor.Err == nil && r.cursor.table.epoch.Load() == r.epoch
	for i, m := range r.misses {
		r.results[m.state] = r.found[i]
		if sound {
			entry := r.entries[m.entry:][:words+2]
			for w, mask := range r.mask {
				entry[w] = r.missed[i*words+w] & mask
			}
			entry[words], entry[words+1] = r.found[i], 1
		}
	}
	return r.results
}

// refresh forgets everything if the conditions, their reads or the layout have changed.
func (r *Truths) refresh(conditions []int) {
	t := r.cursor.table
	if t.epoch.Load() == r.epoch && slices.Equal(conditions, r.conditions) {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	r.epoch, r.conditions = t.epoch.Load(), append(r.conditions[:0], conditions...)
	r.mask, r.entries = resize(r.mask, t.Words()), resize(r.entries, (t.Words()+2)<<entryBits)
	clear(r.mask)
	clear(r.entries)
	for read := range t.conditionReads {
		if slices.Contains(conditions, read.condition) {
			t.layout.set(r.mask, int(read.slot), ^uint32(0))
		}
	}
}

func (r *Truths) lookUp(states []uint64, words int) {
	r.results, r.misses, r.missed = resize(r.results, len(states)/words), r.misses[:0], r.missed[:0]
	for i := range r.results {
		state, hash := states[i*words:][:len(r.mask)], uint64(0)
		for w, mask := range r.mask {
			hash = (hash ^ hash>>32 ^ state[w]&mask) * 0x9E3779B97F4A7C15
		}
		at := int(hash>>(64-entryBits)) * (words + 2)
		entry := r.entries[at:][:words+2]
		difference := entry[words+1] ^ 1
		for w, mask := range r.mask {
			difference |= entry[w] ^ state[w]&mask
		}
		r.results[i] = entry[words]
		if difference != 0 {
			r.misses, r.missed = append(r.misses, miss{i, at}), append(r.missed, state...)
		}
	}
}

func (r *Truths) evaluate(buffer []uint64, conditions []int, states []uint64) []uint64 {
	n := len(states) / r.cursor.table.Words()
	truths := resize(buffer, n)
	clear(truths)
	r.leaves = resize(r.leaves, n)
	for bit, condition := range conditions {
		r.cursor.descend(r.cursor.processes+condition, states, r.leaves)
		for i, leaf := range r.leaves {
			truths[i] |= nonZero(leaf&uint64(True)) << (bit & 63)
		}
	}
	return truths
}

// conditionRead is a slot that a condition has read.
type conditionRead struct {
	condition int
	slot      int32
}

// noteReads comes before the leaf that made them is published.
func (t *Table) noteReads(condition int, reads []Value) {
	for _, value := range reads {
		if read := (conditionRead{condition, value.Slot}); !t.conditionReads[read] {
			t.conditionReads[read] = true
			t.epoch.Add(1)
		}
	}
}
