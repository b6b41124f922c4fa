package graph

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/mc/mc/checker/internal/offheap"
	"github.com/mc/mc/checker/internal/vocab"
)

// Unblocked stands, among the goals of Reaches, for every process getting past its Await.
const Unblocked = -1

// Reaches checks that from every state some run without Maybe steps reaches each
// goal, a condition or Unblocked. It returns, for each, nil or a run to a state
// from which none does.
func (g *Graph) Reaches(ctx context.Context, goals []int) (lassos []*Lasso, err error) {
	lassos = make([]*Lasso, len(goals))
	err = g.analyse(ctx, func(a *analysis) {
		var reach offheap.Array[uint32]
		defer reach.Free()
		must(reach.Grow(g.States * g.factWords()))
		factsOf := func(goal int) (from, to int) {
			if goal == Unblocked {
				return 0, g.Processes
			}
			return g.Processes + goal, g.Processes + goal + 1
		}
		unwanted := slices.Repeat([]uint32{everyFact}, g.factWords())
		for _, goal := range goals {
			for fact, to := factsOf(goal); fact < to; fact++ {
				unwanted[fact>>5] &^= 1 << (fact & 31)
			}
		}
		a.sweepFacts(reach.Items, unwanted)
		missed, bottom := a.spreadFacts(reach.Items)
		for i, goal := range goals {
			from, to := factsOf(goal)
			lassos[i] = a.deadEnd(reach.Items, missed, bottom, from, to)
		}
	})
	return lassos, err
}

const everyFact = ^uint32(0)

// factWords is the number of words that hold a state's facts, and at least one.
func (g *Graph) factWords() int { return max(1, (g.Stride()+3)/4) }

// ownFacts returns the i-th word of a state's facts, with "blocked" turned into "not blocked".
func (g *Graph) ownFacts(state uint32, i int) (word uint32) {
	stride := g.Stride()
	for k, facts := range g.facts.Items[int(state)*stride:][4*i : min(4*i+4, stride)] {
		word |= uint32(facts) << (8 * k)
	}
	return word ^ uint32(uint64(1)<<min(max(g.Processes-32*i, 0), 32)-1)
}

// sweepFacts closes the states that are seen to reach every wanted fact.
func (a *analysis) sweepFacts(reach, unwanted []uint32) {
	stride := a.factWords()
	a.sweep(func(state uint32) uint32 {
		var out fan
		out.load(a.Graph, state)
		all := everyFact
		for i := range stride {
			known := a.ownFacts(state, i) | unwanted[i]
			for e := 0; e < out.len && known != everyFact; e++ {
				if !out.label(e).has(vocab.NoCure) {
					known |= atomic.LoadUint32(&reach[int(out.target(e))*stride+i])
				}
			}
			if own := &reach[int(state)*stride+i]; *own != known {
				atomic.StoreUint32(own, known)
			}
			all &= known
		}
		if all == everyFact {
			return closed
		}
		return unexplained
	})
}

// spreadFacts gives each state the facts that it can reach, with "blocked" turned
// into "not blocked". It returns the facts that some state cannot reach, and the
// states in components that only Maybe steps leave.
func (a *analysis) spreadFacts(reach []uint32) (missed []uint32, bottom bitset) {
	stride := a.factWords()
	missed, bottom = make([]uint32, stride), newBitset(a.States)
	a.allComponents(everyState, without(vocab.NoCure), func(members []uint32) {
		leaves := false
		var out fan
		for i := range stride {
			var known uint32
			for _, state := range members {
				known |= a.ownFacts(state, i)
				out.load(a.Graph, state)
				for e := range out.len {
					if next := out.target(e); a.isClosed(next) && !out.label(e).has(vocab.NoCure) {
						leaves, known = true, known|reach[int(next)*stride+i]
					}
				}
			}
			for _, state := range members {
				reach[int(state)*stride+i] = known
			}
			if ^known&^atomic.LoadUint32(&missed[i]) != 0 {
				atomic.OrUint32(&missed[i], ^known)
			}
		}
		if !leaves {
			bottom.addShared(members...)
		}
	})
	return missed, bottom
}

// deadEnd returns a run to a state that cannot reach one of a range of facts. It
// ends where the system has settled, since that shows who waits for whom.
func (a *analysis) deadEnd(reach, missed []uint32, bottom bitset, from, to int) *Lasso {
	lacks := func(facts []uint32) int {
		for fact := from; fact < to; fact++ {
			if facts[fact>>5]>>(fact&31)&1 == 0 {
				return fact
			}
		}
		return -1
	}
	reached := make([]uint32, len(missed))
	for i := range missed {
		reached[i] = ^missed[i]
	}
	if lacks(reached) < 0 {
		return nil
	}
	stem, end, _ := a.shortest(route{arrives: func(state uint32, _ bool) bool {
		return bottom.has(state) && lacks(reach[int(state)*a.factWords():]) >= 0
	}})
	return &Lasso{Stem: stem, Process: lacks(reach[int(end)*a.factWords():])}
}
