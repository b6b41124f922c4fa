package steps

import (
	"sync/atomic"

	"github.com/mc/mc/checker/internal/interp"
)

// A step that pauses at a Choose has a tree for each value, so a state has several
// leaves. Looking up one state joins them into one record, in a part of the flat array
// that is the cursor's own, and from then on the step looks like any other. A batch
// goes another way, in spread.go.

// scratch is a cursor's part of the flat array. It is used afresh for each batch.
type scratch struct {
	from, next, to uint64
	// generation is the flat array's. After a reset the scratch is gone.
	generation uint32
}

func (s *scratch) check(f *flat) {
	if s.generation != f.generation {
		*s = scratch{generation: f.generation}
	}
}

// grow leaves the old part where it is, since records in it may be in use. It needs the table's lock.
func (s *scratch) grow(f *flat, need uint64) bool {
	size := max(2*(s.to-s.from), need, 1<<8)
	from, ok := f.allocate(int(size))
	if ok {
		s.from, s.next, s.to = uint64(from), uint64(from), uint64(from)+size
	}
	return ok
}

// takeScratch is flat.allocate, for a record that need not outlast the batch.
func (c *Cursor) takeScratch(n int) (at int, ok bool) {
	s := &c.scratch
	s.check(&c.table.flat)
	if s.next+uint64(n) > s.to && !s.grow(&c.table.flat, uint64(n)) {
		return 0, false
	}
	s.next += uint64(n)
	return int(s.next) - n, true
}

// joint is a record in the making.
type joint struct {
	entries, state *uint64
	// way is nil unless the reads are wanted.
	way *trail
	// size is that of one successor's part of a record, which next and to have room for or not.
	size, next, to       uint64
	successors, outcomes uint64
	summary              Summary
}

// join turns the entry of a fork into that of the whole step, or 0 if it sets Err.
// The record lasts until the cursor next expands.
func (c *Cursor) join(process int, state []uint64, fork uint64, way *trail) uint64 {
	f, s := &c.table.flat, &c.scratch
	s.check(f)
	for c.Err == nil {
		j := joint{entries: &f.entries[0], state: &state[0], way: way, size: uint64(1 + 2*len(state)), next: s.next + 1, to: s.to}
		switch {
		case !j.add(fork):
			c.miss(process, state)
		case j.outcomes > interp.MaxBranches:
			c.refuseBranches(process, state)
		case j.successors > 0 && j.next > s.to:
			c.growScratch(j.next - s.next)
		default:
			return c.keep(&j)
		}
	}
	return 0
}

// add takes in the leaves beyond a fork. It reports false if one is missing.
func (j *joint) add(fork uint64) bool {
	first := fork>>32 + 1
	for tree := range *at(j.entries, first-1) {
		e := atomic.LoadUint64(at(j.entries, first+tree))
		if j.way == nil {
			e = follow(j.entries, j.state, e)
		} else {
			e = j.way.follow(j.entries, j.state, e)
		}
		switch {
		case e == 0:
			return false
		case Summary(e)&forks != 0:
			if !j.add(e) {
				return false
			}
		case e>>32 == 0:
			j.summary, j.outcomes = j.summary|Summary(e), j.outcomes+1
		default:
			j.addLeaf(e)
		}
	}
	return true
}

func (j *joint) addLeaf(e uint64) {
	header, from := *at(j.entries, e>>32), e>>32+1
	for range uint32(header) {
		if j.next+j.size <= j.to {
			*at(j.entries, j.next) = *at(j.entries, from) + j.outcomes<<branchShift
			for w := uint64(1); w < j.size; w++ {
				*at(j.entries, j.next+w) = *at(j.entries, from+w)
			}
		}
		from, j.next = from+j.size, j.next+j.size
	}
	j.summary |= Summary(e)
	j.successors, j.outcomes = j.successors+uint64(uint32(header)), j.outcomes+1+header>>outcomesShift
}

func (c *Cursor) keep(j *joint) uint64 {
	summary, record := j.summary, c.scratch.next
	if summary&Ordinary != 0 {
		summary &^= Awaits
	}
	if j.successors == 0 {
		return uint64(summary)
	}
	c.table.noteBranches(uint32(j.successors))
	*at(j.entries, record), c.scratch.next = j.successors, j.next
	return record<<32 | uint64(summary)
}

func (c *Cursor) growScratch(need uint64) {
	t := c.table
	t.mu.Lock()
	defer t.mu.Unlock()
	if !c.scratch.grow(&t.flat, need) {
		t.needsRoom, c.Err = true, ErrNeedsRoom
	}
}

func (t *Table) noteBranches(n uint32) {
	for most := t.mostBranches.Load(); n > most && !t.mostBranches.CompareAndSwap(most, n); {
		most = t.mostBranches.Load()
	}
}
