package graph

import (
	"context"

	"github.com/mc/mc/checker/internal/vocab"
)

// Spin looks for a cycle without a pause: one in which no step waits, or one that
// a single process goes round, whose waits are then all satisfied at once.
func (g *Graph) Spin(ctx context.Context) (lasso *Lasso, err error) {
	err = g.analyse(ctx, func(a *analysis) {
		// Most models have no cycle at all without a pause, and one search shows that.
		suspects := a.onCycles(without(vocab.Pausing))
		if suspects.empty() {
			return
		}
		kinds := []edges{without(vocab.Pausing | vocab.Waited)}
		for process := range g.Processes {
			kinds = append(kinds, without(vocab.Pausing).of(process))
		}
		for _, kind := range kinds {
			a.openWhere(suspects.has)
			if spinning := a.onCycles(kind); !spinning.empty() {
				lasso = a.lassoRound(spinning, kind)
				return
			}
		}
	})
	return lasso, err
}

// onCycles returns the open states that lie on a cycle of some edges.
func (a *analysis) onCycles(along edges) bitset {
	wayOn := func(state uint32) uint32 {
		var out fan
		out.load(a.Graph, state)
		for e := range out.len {
			if next := out.target(e); !a.isClosed(next) && along.include(state, out.label(e)) {
				return next
			}
		}
		return closed
	}
	a.sweep(wayOn)
	cyclic := newBitset(a.States)
	a.allComponents(everyState, along, func(members []uint32) {
		if wayOn(members[0]) != closed {
			cyclic.addShared(members...)
		}
	})
	return cyclic
}

func (a *analysis) lassoRound(cyclic bitset, along edges) *Lasso {
	stem, start := a.nearest(cyclic)
	cycle, _, _ := a.shortest(route{
		from: start,
		may: func(from uint32, e edge, _ bool) bool {
			return along.include(from, e.label) && cyclic.has(e.target)
		},
		ends: func(e edge) bool { return e.target == start },
	})
	return &Lasso{Stem: stem, Cycle: cycle}
}
