package graph

import (
	"context"
	"math/bits"
	"sync/atomic"

	"github.com/mc/mc/checker/internal/offheap"
	"github.com/mc/mc/checker/internal/vocab"
)

// Label is an edge's process, in the high byte, and its vocab.Flags.
type Label uint16

// Process is the process that moves.
func (l Label) Process() int { return int(l >> 8) }

func (l Label) has(flags vocab.Flags) bool { return vocab.Flags(l)&flags != 0 }

// edges picks out edges by their labels.
type edges struct {
	mask, want Label
	// stopAt, if set, holds the states that only Maybe steps may leave.
	stopAt bitset
}

var allEdges edges

func without(flags vocab.Flags) edges { return edges{mask: Label(flags)} }

func (e edges) of(process int) edges {
	return edges{e.mask | 0xFF<<8, e.want | Label(process)<<8, e.stopAt}
}

func (e *edges) include(from uint32, l Label) bool {
	return l&e.mask == e.want && (e.stopAt == nil || l.has(vocab.Optional) || !e.stopAt.has(from))
}

// Graph is the edges, and some facts about each state. State 0 is the first.
type Graph struct {
	// Processes and Conditions give the facts: one per process for being blocked in
	// Await, then one per condition.
	Processes, Conditions int
	// Counting keeps an event number for each edge.
	Counting bool

	// Workers is the number of threads that pack, sweep and search.
	Workers int
	// Piece, if not 0, is how many states a thread takes at a time. Tests use it to share out small graphs.
	Piece  int
	States int

	facts offheap.Array[uint8]
	// The edges of the first size.Blocks blocks are in packed, and the later ones in recorded.
	packed   offheap.Array[uint8]
	blocks   offheap.Array[uint64]
	recorded recorded
	size     Size
	packers  []packer
	// levels holds the index of each level's first state, and the end of the last.
	levels []int
}

// Stride is the number of bytes of facts for each state.
func (g *Graph) Stride() int { return (g.Processes + g.Conditions + 7) / 8 }

func (g *Graph) fact(state uint32, fact int) bool {
	return g.facts.Items[int(state)*g.Stride()+fact>>3]>>(fact&7)&1 != 0
}

// never is the condition that holds in no state.
const never = -2

func (g *Graph) holds(state uint32, condition int) bool {
	return condition != never && g.fact(state, g.Processes+condition)
}

// Ever reports whether a condition holds in some state.
func (g *Graph) Ever(condition int) bool {
	for state := range uint32(g.States) {
		if g.holds(state, condition) {
			return true
		}
	}
	return false
}

// Free releases the graph's memory.
func (g *Graph) Free() {
	g.facts.Free()
	g.packed.Free()
	g.blocks.Free()
	g.recorded.free()
}

// Hop is an edge, as a state and the edge's place among those that leave it.
type Hop struct {
	State uint32
	Edge  int
}

func (g *Graph) edge(h Hop) edge {
	var out fan
	out.load(g, h.State)
	return out.edge(h.Edge)
}

// Lasso is a counterexample: a run from the first state, and then perhaps a cycle.
type Lasso struct {
	Stem, Cycle []Hop
	// Process is the one that is stuck, for NeverStuck.
	Process int
}

// analysis is the scratch space of one question about a graph.
type analysis struct {
	*Graph
	ctx   context.Context
	ticks int
	marks offheap.Array[uint32]
	// alone searches for components while no other does, and team has a searcher for each thread.
	alone *searcher
	team  []*searcher
}

// stopped unwinds an analysis that is cancelled or out of memory.
type stopped struct{ err error }

// analyse runs a question, and frees what it used.
func (g *Graph) analyse(ctx context.Context, question func(*analysis)) (err error) {
	a := &analysis{Graph: g, ctx: ctx}
	if err := a.marks.Grow(g.States); err != nil {
		return err
	}
	a.alone = a.newSearcher(1, closed-1)
	defer func() {
		a.marks.Free()
		a.alone.free()
		for _, s := range a.team {
			s.free()
		}
		switch r := recover().(type) {
		case nil:
		case stopped:
			err = r.err
		default:
			panic(r)
		}
	}()
	question(a)
	return nil
}

func must(err error) {
	if err != nil {
		panic(stopped{err})
	}
}

func (a *analysis) tick() {
	a.ticks++
	if a.ticks&0xFFFF == 0 {
		a.heed()
	}
}

// heed unwinds an analysis that has been cancelled.
func (a *analysis) heed() { must(context.Cause(a.ctx)) }

// openWhere opens the states that pass a test, which is called concurrently, and closes the rest.
func (a *analysis) openWhere(test func(state uint32) bool) {
	a.share(0, a.States, a.piece(), func(_, from, to int) {
		for state := from; state < to; state++ {
			mark := closed
			if test(uint32(state)) {
				mark = 0
			}
			a.marks.Items[state] = mark
		}
	})
}

// bitset is a set of small numbers.
type bitset []uint64

func newBitset(n int) bitset       { return make(bitset, (n+63)/64) }
func (b bitset) has(i uint32) bool { return b[i>>6]>>(i&63)&1 != 0 }
func (b bitset) add(i uint32)      { b[i>>6] |= 1 << (i & 63) }

// hasShared and addShared are for a set to which several threads add.
func (b bitset) hasShared(i uint32) bool { return atomic.LoadUint64(&b[i>>6])>>(i&63)&1 != 0 }

func (b bitset) addShared(members ...uint32) {
	for _, i := range members {
		if !b.hasShared(i) {
			atomic.OrUint64(&b[i>>6], 1<<(i&63))
		}
	}
}

func (b bitset) empty() bool { return !b.contains(everyState) }

// all yields the members in order.
func (b bitset) all(yield func(uint32) bool) {
	for i, word := range b {
		for ; word != 0; word &= word - 1 {
			if !yield(uint32(64*i + bits.TrailingZeros64(word))) {
				return
			}
		}
	}
}

// contains reports whether some member passes a test.
func (b bitset) contains(test func(uint32) bool) bool {
	for member := range b.all {
		if test(member) {
			return true
		}
	}
	return false
}
