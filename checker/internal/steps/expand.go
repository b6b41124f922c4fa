package steps

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/vocab"
)

// Edge describes how a successor is reached: by one branch of a process's step,
// and then by as many of its further steps as were merged with it.
type Edge uint64

const (
	processShift = 8
	branchShift  = 16
	mergedShift  = 32
)

// Flags are those of the first step, with Waited and Paused if any step has them.
func (e Edge) Flags() vocab.Flags { return vocab.Flags(e) }

// Process is the process that moves.
func (e Edge) Process() int { return int(uint8(e >> processShift)) }

// Branch is the outcome of the first step.
func (e Edge) Branch() int { return int(uint16(e >> branchShift)) }

// Merged is the number of further steps.
func (e Edge) Merged() int { return int(e >> mergedShift) }

// Moves appends the edge's steps to a run.
func (e Edge) Moves(run []interp.Move) []interp.Move {
	run = append(run, interp.Move{Process: e.Process(), Branch: e.Branch()})
	for range e.Merged() {
		run = append(run, interp.Move{Process: e.Process()})
	}
	return run
}

// Successors is the result of expanding some states.
type Successors struct {
	// States holds the successors end to end, and Edges how each is reached.
	States []uint64
	Edges  []Edge
	// For each state expanded: where its successors end, and the union of its
	// processes' summaries.
	Ends      []uint32
	Summaries []Summary
}

func resize[T uint64 | uint32 | Edge | Summary](buffer []T, n int) []T {
	return slices.Grow(buffer[:0], n)[:n]
}

// at indexes without a bounds check. The hot loops use it on indexes that the
// table itself wrote.
func at(base *uint64, i uint64) *uint64 { return (*uint64)(unsafe.Add(unsafe.Pointer(base), 8*i)) }

// child follows a node for a state.
func child(entries, state *uint64, node uint64) uint64 {
	return atomic.LoadUint64(at(entries, node>>32+*at(state, node>>6&(maxWords-1))>>(node&63)&uint64(uint16(node>>16))))
}

// nonZero is 1 if a number below 2^63 is not 0, without a branch.
func nonZero(n uint64) uint64 { return -n >> 63 }

// follow takes a state from an entry to the end of its way, which may be 0.
func follow(entries, state *uint64, e uint64) uint64 {
	for e&maskBits != 0 {
		e = child(entries, state, e)
	}
	return e
}

// reach returns the leaf or the fork that one state comes to in a tree.
func (c *Cursor) reach(root int, state []uint64) uint64 {
	entries := &c.table.flat.entries[0]
	if e := follow(entries, &state[0], atomic.LoadUint64(at(entries, uint64(root)))); e != 0 {
		return e
	}
	if c.Err == nil && c.table.forms[root].cold.Load() {
		return c.improvise(root, state)
	}
	return c.miss(root, state)
}

// lookup returns one state's leaf entry in a tree.
func (c *Cursor) lookup(root int, state []uint64) uint64 {
	e := c.reach(root, state)
	if Summary(e)&forks != 0 {
		return c.join(root, state, e, nil)
	}
	return e
}

// descend finds many states' leaves or forks in a tree, and returns their union. It
// takes 64 at a time down one level at a time, so that no branch depends on how deep a leaf is, and the
// loads overlap.
func (c *Cursor) descend(root int, states, leaves []uint64) Summary {
	entries, words := &c.table.flat.entries[0], c.table.Words()
	top, origins := atomic.LoadUint64(at(entries, uint64(root))), &c.originsOfBatch()[0]
	for from := 0; from < len(leaves); from += 64 {
		some, first := leaves[from:min(from+64, len(leaves))], &states[from*words]
		if top&maskBits == 0 {
			for i := range some {
				some[i] = top
			}
			continue
		}
		for inside := firstLevel(entries, first, uint64(words), top, some); inside != 0; {
			inside = nextLevel(entries, first, inside, &some[0], origins)
		}
	}
	var all uint64
	for i, e := range leaves {
		if e == 0 {
			e = c.reach(root, states[i*words:][:words])
			leaves[i] = e
		}
		all |= e
	}
	return Summary(all)
}

// firstLevel takes states past the top node, and returns those that are still at a
// node. They are a mask, not a list: a store whose address depends on a slow load
// would hold up the loads after it.
//
//go:noinline
func firstLevel(entries, states *uint64, words, top uint64, found []uint64) (inside uint64) {
	children, word, shift, mask := at(entries, top>>32), at(states, top>>6&(maxWords-1)), top&63, uint64(uint16(top>>16))
	for i := len(found) - 1; i >= 0; i-- {
		e := atomic.LoadUint64(at(children, *at(word, uint64(i)*words)>>shift&mask))
		found[i], inside = e, 2*inside+nonZero(e&maskBits)
	}
	return inside
}

// Holds evaluates one of the table's conditions.
func (c *Cursor) Holds(condition int, state []uint64) bool {
	return c.lookup(c.processes+condition, state)&uint64(True) != 0
}

// Leaves holds a leaf for each of some states.
type Leaves []uint64

// Has is 1 if the leaf of state i has a bit of the summary, and otherwise 0.
func (l Leaves) Has(i int, summary Summary) uint8 { return uint8(nonZero(l[i] & uint64(summary))) }

// Steps returns a process's leaves for the states last expanded.
func (c *Cursor) Steps(process int) Leaves {
	n := len(c.leaves) / c.processes
	return c.leaves[process*n:][:n]
}

// BatchSize is how many states to expand at once, for a batch of moderate size.
func (c *Cursor) BatchSize() int {
	const mostSuccessors = 1 << 16
	return min(mostStates, 1+mostSuccessors/max(1+int(c.table.mostBranches.Load())*c.processes, c.spreading.perState))
}

// Expand finds the successors of some states: of each in turn, in order of process and branch.
func (c *Cursor) Expand(states []uint64, out *Successors) {
	words, n := c.table.Words(), c.beginBatch(states)
	c.moving = resize(c.moving, n*c.processes+1)
	var all Summary
	for process := range c.processes {
		all |= c.descend(process, states, c.Steps(process))
	}
	out.Ends, out.Summaries = resize(out.Ends, n), resize(out.Summaries, n)
	var moving []uint64
	if all&forks == 0 {
		moving = c.listMoving(out.Summaries)
	} else {
		moving = c.listForked(states, out.Summaries)
	}
	room := c.mostSuccessors(moving)
	out.Edges, out.States = resize(out.Edges, room+1), resize(out.States, (room+1)*words)
	total := c.apply(moving, states, out)
	out.Edges, out.States = out.Edges[:total], out.States[:total*words]
}

// beginBatch returns the number of states.
func (c *Cursor) beginBatch(states []uint64) int {
	n := len(states) / c.table.Words()
	c.scratch.next, c.leaves = c.scratch.from, resize(c.leaves, n*c.processes)
	c.table.expanded.Add(int64(n))
	return n
}

// mostSuccessors bounds the successors of some leaves, and counts them if a bound would be too loose.
func (c *Cursor) mostSuccessors(moving []uint64) (n int) {
	if most := int(c.table.mostBranches.Load()); most <= 8 {
		return most * len(moving)
	}
	for _, m := range moving {
		n += int(uint32(c.table.flat.entries[m>>32]))
	}
	return n
}

// listMoving returns the leaves that have successors, as record<<32|state. Between
// those, listForked puts the number of the leaf's first branch.
func (c *Cursor) listMoving(summaries []Summary) []uint64 {
	leaves, moving, n := &c.leaves[0], &c.moving[0], uint64(0)
	stride, end := uint64(len(summaries)), uint64(len(c.leaves))
	for i := range summaries {
		var all uint64
		for k := uint64(i); k < end; k += stride {
			e := *at(leaves, k)
			all |= e
			*at(moving, n) = e>>32<<32 | uint64(i)
			n += nonZero(e >> 32)
		}
		summaries[i] = Summary(all)
	}
	return c.moving[:n]
}

// apply writes the successors, and returns their number.
func (c *Cursor) apply(moving, states []uint64, out *Successors) int {
	entries, first, words := &c.table.flat.entries[0], &states[0], uint64(c.table.Words())
	to, edges, ends := &out.States[0], (*uint64)(&out.Edges[0]), out.Ends
	clear(ends)
	var n uint64
	for _, m := range moving {
		from, next := at(first, uint64(uint16(m))*words), m>>32+1
		for left := uint32(*at(entries, m>>32)); left > 0; left-- {
			*at(edges, n) = *at(entries, next) + m&(0xFFFF<<branchShift)
			masks, successor := at(entries, next+1), at(to, n*words)
			*successor = *from&*masks | *at(masks, 1)
			for w := uint64(1); w < words; w++ {
				*at(successor, w) = *at(from, w)&*at(masks, 2*w) | *at(masks, 2*w+1)
			}
			n, next = n+1, next+1+2*words
		}
		ends[uint16(m)] = uint32(n)
	}
	for i := 1; i < len(ends); i++ {
		ends[i] = max(ends[i], ends[i-1])
	}
	return int(n)
}
