package graph

import (
	"context"
	"slices"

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
		var reach offheap.Array[uint8]
		defer reach.Free()
		must(reach.Grow(g.States * g.Stride()))
		factsOf := func(goal int) (from, to int) {
			if goal == Unblocked {
				return 0, g.Processes
			}
			return g.Processes + goal, g.Processes + goal + 1
		}
		unwanted := slices.Repeat([]uint8{0xFF}, g.Stride())
		for _, goal := range goals {
			for fact, to := factsOf(goal); fact < to; fact++ {
				unwanted[fact>>3] &^= 1 << (fact & 7)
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

func (a *analysis) blockedFacts() []uint8 {
	facts := make([]uint8, a.Stride())
	for p := range a.Processes {
		facts[p>>3] |= 1 << (p & 7)
	}
	return facts
}

// sweepFacts closes the states that are seen to reach every wanted fact.
func (a *analysis) sweepFacts(reach, unwanted []uint8) {
	stride, flip := a.Stride(), a.blockedFacts()
	facts, targets, labels := a.Facts.Items, a.Targets.Items, a.Labels.Items
	a.sweep(func(state uint32) uint32 {
		first, end := a.span(state)
		all := uint8(0xFF)
		for i := range stride {
			known := facts[int(state)*stride+i] ^ flip[i] | unwanted[i]
			for e := first; e < end && known != 0xFF; e++ {
				if !labels[e].has(vocab.NoCure) {
					known |= reach[int(targets[e])*stride+i]
				}
			}
			reach[int(state)*stride+i] = known
			all &= known
		}
		if all == 0xFF {
			return closed
		}
		return unexplained
	})
}

// spreadFacts gives each state the facts that it can reach, with "blocked" turned
// into "not blocked". It returns the facts that some state cannot reach, and the
// states in components that only Maybe steps leave.
func (a *analysis) spreadFacts(reach []uint8) (missed []uint8, bottom bitset) {
	stride := a.Stride()
	missed, bottom = make([]uint8, stride), newBitset(a.States)
	flip, union := a.blockedFacts(), make([]uint8, stride)
	facts, targets, labels := a.Facts.Items, a.Targets.Items, a.Labels.Items
	visit := func(members []uint32) {
		clear(union)
		leaves := false
		for _, state := range members {
			for i := range union {
				union[i] |= facts[int(state)*stride+i] ^ flip[i]
			}
			for e, end := a.span(state); e < end; e++ {
				if next := targets[e]; !labels[e].has(vocab.NoCure) && a.marks.Items[next] == closed {
					leaves = true
					for i := range union {
						union[i] |= reach[int(next)*stride+i]
					}
				}
			}
		}
		for _, state := range members {
			for i, known := range union {
				reach[int(state)*stride+i] = known
				missed[i] |= ^known
			}
			if !leaves {
				bottom.add(state)
			}
		}
	}
	// Late states first: most edges lead forwards, so their targets are then done.
	for state := uint32(a.States); state > 0; state-- {
		a.components(state-1, without(vocab.NoCure), visit)
	}
	return missed, bottom
}

// deadEnd returns a run to a state that cannot reach one of a range of facts. It
// ends where the system has settled, since that shows who waits for whom.
func (a *analysis) deadEnd(reach, missed []uint8, bottom bitset, from, to int) *Lasso {
	lacks := func(facts []uint8) int {
		for fact := from; fact < to; fact++ {
			if facts[fact>>3]>>(fact&7)&1 == 0 {
				return fact
			}
		}
		return -1
	}
	reached := make([]uint8, len(missed))
	for i := range missed {
		reached[i] = ^missed[i]
	}
	if lacks(reached) < 0 {
		return nil
	}
	stem, end, _ := a.shortest(route{arrives: func(state uint32, _ bool) bool {
		return bottom.has(state) && lacks(reach[int(state)*a.Stride():]) >= 0
	}})
	return &Lasso{Stem: stem, Process: lacks(reach[int(end)*a.Stride():])}
}
