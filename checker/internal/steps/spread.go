package steps

import (
	"slices"
	"sync/atomic"

	"github.com/mc/mc/checker/internal/interp"
)

// Expand takes a batch through its forks together, as it does through nodes. Each
// fork is replaced by a twig for each of its trees, in order, and all the twigs go
// down a level at a time, until only leaves are left.

// twigs holds, for each, an entry and an origin. From its low end, that is the index of its state
// in the batch (8 bits), the index of that state's first word (24), and of its tree's top (32).
type twigs struct{ entries, origins []uint64 }

// mostStates is the size of the largest batch.
const mostStates = 1 << 8

func stateOf(origin uint64) uint64     { return uint64(uint8(origin)) }
func firstWordOf(origin uint64) uint64 { return uint64(uint32(origin) >> 8) }

func (t *twigs) resize(n int) { t.entries, t.origins = resize(t.entries, n), resize(t.origins, n) }

// spreading is a cursor's buffers for a batch with forks.
type spreading struct {
	now, next twigs
	// unsorted lists the leaves that have successors, process by process, and starts
	// counts them for each state.
	unsorted []uint64
	starts   []uint32
	// perState is how many there were for each state of the last batch.
	perState int
}

// beginTwigs makes a twig of each state's entry, and returns their union.
func (c *Cursor) beginTwigs(leaves Leaves) (all uint64) {
	t := &c.spreading.now
	t.entries, t.origins = append(t.entries[:0], leaves...), append(t.origins[:0], c.originsOfBatch()[:len(leaves)]...)
	for _, e := range leaves {
		all |= e
	}
	return all
}

// originsOfBatch returns an origin for each place in a batch.
func (c *Cursor) originsOfBatch() *[mostStates]uint64 {
	if words := uint64(c.table.Words()); firstWordOf(c.origins[1]) != words {
		for i := range uint64(mostStates) {
			c.origins[i] = i*words<<8 | i
		}
	}
	return &c.origins
}

// listForked is listMoving for a batch in which some processes' entries are forks.
// It leaves the summaries of the whole steps in their place.
func (c *Cursor) listForked(states []uint64, summaries []Summary) []uint64 {
	s := &c.spreading
	s.unsorted, s.starts = s.unsorted[:0], resize(s.starts, len(summaries)+1)
	clear(s.starts)
	clear(summaries)
	for process := range c.processes {
		for all := c.beginTwigs(c.Steps(process)); Summary(all)&forks != 0 && c.Err == nil; {
			c.branchOut()
			all = c.descendTwigs(process, states)
		}
		if c.Err == nil {
			c.gather(process, states, summaries)
		}
		if c.Err != nil {
			return nil
		}
	}
	for i := range summaries {
		s.starts[i+1] += s.starts[i]
	}
	c.moving, s.perState = resize(c.moving, len(s.unsorted)), len(s.unsorted)/len(summaries)
	for _, m := range s.unsorted {
		c.moving[s.starts[uint16(m)]] = m
		s.starts[uint16(m)]++
	}
	return c.moving
}

// branchOut replaces each fork by the tops of its trees.
func (c *Cursor) branchOut() {
	s, entries, total := &c.spreading, &c.table.flat.entries[0], 0
	for _, e := range s.now.entries {
		if Summary(e)&forks != 0 {
			total += int(*at(entries, e>>32)) - 1
		}
	}
	s.next.resize(total + len(s.now.entries))
	to, origins, n := &s.next.entries[0], &s.next.origins[0], uint64(0)
	for i, e := range s.now.entries {
		state := uint64(uint32(s.now.origins[i]))
		if Summary(e)&forks == 0 {
			*at(to, n), *at(origins, n) = e, state
			n++
			continue
		}
		for top, last := e>>32+1, e>>32+*at(entries, e>>32); top <= last; top++ {
			*at(to, n), *at(origins, n) = atomic.LoadUint64(at(entries, top)), top<<32|state
			n++
		}
	}
	s.now, s.next = s.next, s.now
}

// descendTwigs takes the twigs to their leaves or forks, and returns the union of those.
func (c *Cursor) descendTwigs(process int, states []uint64) (all uint64) {
	t, entries, words := &c.spreading.now, &c.table.flat.entries[0], c.table.Words()
	for from := 0; from < len(t.entries); from += 64 {
		some, inside := t.entries[from:min(from+64, len(t.entries))], uint64(0)
		for _, e := range slices.Backward(some) {
			inside = 2*inside + nonZero(e&maskBits)
		}
		for inside != 0 {
			inside = nextLevel(entries, &states[0], inside, &some[0], &t.origins[from])
		}
	}
	for i, e := range t.entries {
		if e == 0 {
			state, top := states[firstWordOf(t.origins[i]):][:words], at(entries, t.origins[i]>>32)
			if e = follow(entries, &state[0], atomic.LoadUint64(top)); e == 0 {
				c.miss(process, state)
				e = follow(entries, &state[0], atomic.LoadUint64(top))
			}
			t.entries[i] = e
		}
		all |= e
	}
	return all
}

// gather numbers a process's branches in each state, lists those that have
// successors, and puts together the summary of its whole step.
func (c *Cursor) gather(process int, states []uint64, summaries []Summary) {
	s, entries, leaves := &c.spreading, &c.table.flat.entries[0], c.Steps(process)
	n := uint64(len(s.unsorted))
	s.unsorted = slices.Grow(s.unsorted, len(s.now.entries)+1)
	list := &s.unsorted[:n+1][0]
	twigs, origins, starts := &s.now.entries[0], &s.now.origins[0], s.starts[1:][:len(leaves)]
	next, end := uint64(0), uint64(len(s.now.entries))
	for state := range uint64(len(leaves)) {
		first, place, summary := n, state, uint64(0)
		for ; next < end && stateOf(*at(origins, next)) == state; next++ {
			e := *at(twigs, next)
			*at(list, n) = e>>32<<32 | place
			n, place, summary = n+nonZero(e>>32), place+1<<branchShift, summary|e
			if Summary(e)&several != 0 {
				place += *at(entries, e>>32) >> outcomesShift << branchShift
			}
		}
		if place>>branchShift > interp.MaxBranches {
			c.refuseBranches(process, states[int(state)*c.table.Words():][:c.table.Words()])
			return
		}
		summary &^= nonZero(summary&uint64(Ordinary)) * uint64(Awaits)
		leaves[state], summaries[state] = uint64(Summary(summary)), summaries[state]|Summary(summary)
		starts[state] += uint32(n - first)
	}
	s.unsorted = s.unsorted[:n]
}
