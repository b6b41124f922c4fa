package steps

import (
	"slices"

	"github.com/mc/mc/checker/internal/interp"
)

// A search that keeps no edges needs only the set of successors. Then nothing has to be
// numbered or put in order. A successor that equals its state is left out too: where
// messages are sent again to a set, most do.

// ExpandLoosely is Expand without Edges and Ends. It returns the number of transitions.
func (c *Cursor) ExpandLoosely(states []uint64, out *Successors) (transitions int) {
	n := c.beginBatch(states)
	out.Summaries, out.Edges, out.Ends, c.moving = resize(out.Summaries, n), out.Edges[:0], out.Ends[:0], c.moving[:0]
	summaries := out.Summaries
	clear(summaries)
	for process := range c.processes {
		leaves := c.Steps(process)
		if c.descend(process, states, leaves)&forks == 0 {
			c.listLeaves(leaves)
		} else {
			c.spreadLoosely(process, states)
		}
		for i, e := range leaves[:len(summaries)] {
			summaries[i] |= Summary(e)
		}
	}
	c.spreading.perState = len(c.moving) / n
	out.States = resize(out.States, (c.mostSuccessors(c.moving)+1)*c.table.Words())
	return c.applyLoosely(states, out)
}

// extendMoving lengthens the list of moving leaves by more, and returns its old length.
func (c *Cursor) extendMoving(more int) (list *uint64, n uint64) {
	n = uint64(len(c.moving))
	c.moving = slices.Grow(c.moving, more+1)[:int(n)+more+1]
	return &c.moving[0], n
}

// listLeaves adds those that have successors to moving.
func (c *Cursor) listLeaves(leaves Leaves) {
	list, n := c.extendMoving(len(leaves))
	for i, e := range leaves {
		*at(list, n) = e>>32<<32 | uint64(i)
		n += nonZero(e >> 32)
	}
	c.moving = c.moving[:n]
}

// spreadLoosely takes a process's entries through their forks. It leaves the summaries of the whole steps in their place.
func (c *Cursor) spreadLoosely(process int, states []uint64) {
	leaves := c.Steps(process)
	all := c.beginTwigs(leaves)
	for Summary(all)&forks != 0 && c.Err == nil {
		c.branchOut()
		all = c.descendTwigs(process, states)
	}
	if Summary(all)&several != 0 {
		c.checkBreadth(process, states)
	}
	if c.Err != nil {
		return
	}
	clear(leaves)
	c.harvest(leaves)
	for i, all := range leaves {
		leaves[i] = uint64(Summary(all)) &^ (nonZero(all&uint64(Ordinary)) * uint64(Awaits))
	}
}

// checkBreadth has the branches counted of each step that might have too many.
func (c *Cursor) checkBreadth(process int, states []uint64) {
	t, entries, words := &c.spreading.now, &c.table.flat.entries[0], c.table.Words()
	for i, e := range t.entries {
		if Summary(e)&several != 0 && *at(entries, e>>32)>>outcomesShift >= interp.MaxBranches/interp.MaxSpread {
			c.lookup(process, states[firstWordOf(t.origins[i]):][:words])
		}
	}
}

// harvest puts the twigs, which are all leaves, into moving and the summaries of their states.
func (c *Cursor) harvest(summaries Leaves) {
	t := &c.spreading.now
	list, n := c.extendMoving(len(t.entries))
	origins, sums := t.origins[:len(t.entries)], &summaries[0]
	for i, e := range t.entries {
		state := stateOf(origins[i])
		*at(sums, state) |= e
		*at(list, n) = e>>32<<32 | state
		n += nonZero(e >> 32)
	}
	c.moving = c.moving[:n]
}

// applyLoosely writes the successors that differ from their states, and returns the number of all.
func (c *Cursor) applyLoosely(states []uint64, out *Successors) (transitions int) {
	entries, first, words := &c.table.flat.entries[0], &states[0], uint64(c.table.Words())
	to, n := &out.States[0], uint64(0)
	for _, m := range c.moving {
		from, masks := at(first, uint64(uint16(m))*words), m>>32+2
		successors := uint32(*at(entries, m>>32))
		for range successors {
			var difference uint64
			for w := range words {
				word := *at(from, w)
				next := word&*at(entries, masks+2*w) | *at(entries, masks+2*w+1)
				*at(to, n+w), difference = next, difference|(word^next)
			}
			n, masks = n+words*((difference|-difference)>>63), masks+1+2*words
		}
		transitions += int(successors)
	}
	out.States = out.States[:n]
	return transitions
}
