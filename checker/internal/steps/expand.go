package steps

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/mc/mc/checker/internal/interp"
)

// Edge describes how a successor is reached: by one branch of a process's step,
// and then by as many of its further steps as were merged with it.
type Edge uint64

const (
	goesOn       Edge = 1 << 4 // the process's next step may be mergeable
	processShift      = 8
	branchShift       = 16
	mergedShift       = 32
)

// Flags are those of the first step, with Waited if any step waited.
func (e Edge) Flags() interp.Flags { return interp.Flags(e & (goesOn - 1)) }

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

// Successors collects states, end to end, and the edges that lead to them.
type Successors struct {
	States []uint64
	Edges  []Edge
}

// Reset empties the collection.
func (s *Successors) Reset() { s.States, s.Edges = s.States[:0], s.Edges[:0] }

// at indexes without a bounds check. The hot loops use it on indexes that the
// table itself wrote.
func at(base *uint64, i uint64) *uint64 { return (*uint64)(unsafe.Add(unsafe.Pointer(base), 8*i)) }

// descend returns a state's leaf entry in a tree, or 0.
func descend(entries, state *uint64, root int) uint64 {
	e := atomic.LoadUint64(at(entries, uint64(root)))
	for e&maskBits != 0 {
		e = atomic.LoadUint64(at(entries, e>>32+*at(state, e>>6&(maxWords-1))>>(e&63)&uint64(uint16(e>>16))))
	}
	return e
}

func (c *Cursor) lookup(root int, state []uint64) uint64 {
	if e := descend(&c.table.flat.entries[0], &state[0], root); e != 0 {
		return e
	}
	return c.miss(root, state)
}

// Holds evaluates one of the table's conditions.
func (c *Cursor) Holds(condition int, state []uint64) bool {
	return Summary(c.lookup(len(c.Summaries)+condition, state))&isTrue != 0
}

// Expand appends a state's successors, in order of process and branch. It returns
// the union of the processes' summaries.
func (c *Cursor) Expand(state []uint64, out *Successors) Summary {
	entries, words := &c.table.flat.entries[0], uint64(len(state))
	first, summaries := len(out.Edges), c.Summaries
	var all, edges uint64
	for process := range summaries {
		e := descend(entries, &state[0], process)
		if e == 0 {
			e = c.miss(process, state)
		}
		summaries[process] = Summary(e)
		all |= e
		if e>>32 == 0 {
			continue
		}
		record := at(entries, e>>32)
		for n, next := uint32(*record), uint64(1); n > 0; n, next = n-1, next+1+2*words {
			edge, masks := *at(record, next), at(record, next+1)
			edges |= edge
			out.Edges = append(out.Edges, Edge(edge))
			end := len(out.States)
			if end+int(words) > cap(out.States) {
				out.States = slices.Grow(out.States, int(words))
			}
			out.States = out.States[:end+int(words)]
			to := &out.States[end]
			for w, word := range state {
				*at(to, uint64(w)) = word&*at(masks, 2*uint64(w)) | *at(masks, 2*uint64(w)+1)
			}
		}
	}
	if Edge(edges)&goesOn != 0 {
		for i := first; i < len(out.Edges); i++ {
			c.merge(out.States[i*int(words):][:words], &out.Edges[i])
		}
	}
	return Summary(all)
}
