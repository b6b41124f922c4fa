package graph

import (
	"context"
	"slices"

	"github.com/mc/mc/checker/internal/vocab"
)

// Restless looks for states from which no run without Maybe steps comes to rest.
// It returns the processes that keep busy in the nearest that the system never
// leaves, or nil if there is none.
func (g *Graph) Restless(ctx context.Context) (busy []int, err error) {
	err = g.analyse(ctx, func(a *analysis) {
		// A closed state can come to rest, or leads to a component that is already known not to.
		settled := func(state uint32) bool {
			atRest := true
			var out fan
			out.load(g, state)
			for e := range out.len {
				label := out.label(e)
				if !label.has(vocab.Optional) && a.isClosed(out.target(e)) {
					return true
				}
				atRest = atRest && label.has(vocab.Restful)
			}
			return atRest
		}
		a.sweep(func(state uint32) uint32 {
			if settled(state) {
				return closed
			}
			return unexplained
		})
		restless := newBitset(g.States)
		a.allComponents(everyState, without(vocab.Optional), func(members []uint32) {
			if !slices.ContainsFunc(members, settled) {
				restless.addShared(members...)
			}
		})
		if restless.empty() {
			return
		}
		_, state := a.nearest(restless)
		var out fan
		out.load(g, state)
		for e := range out.len {
			if label := out.label(e); !label.has(vocab.Restful) {
				busy = append(busy, label.Process())
			}
		}
	})
	return slices.Compact(busy), err
}
