package graph

import (
	"context"
	"math"

	"github.com/mc/mc/checker/internal/vocab"
)

// Range is the least and greatest total of a counter over all complete runs.
type Range struct {
	Min, Max  int64
	Unbounded bool
}

// Ranges totals counters over the runs that end at rest where timers can only go
// round: in a component that nothing but Maybe steps leave. weights[c][event] is
// what an edge adds to counter c. It returns nil if there is no such run.
func (g *Graph) Ranges(ctx context.Context, weights [][]int64) (ranges []Range, err error) {
	err = g.analyse(ctx, func(a *analysis) {
		_, bottom := a.spreadFacts(make([]uint32, g.States*g.factWords()))
		ends := a.restingIn(bottom)
		for _, weight := range weights {
			least, ok := a.least(ends, weight)
			if !ok {
				return
			}
			most := a.most(ends, weight)
			ranges = append(ranges, Range{Min: least, Max: most, Unbounded: most == math.MaxInt64})
		}
	})
	return ranges, err
}

// restingIn returns the states of a set that are at rest.
func (a *analysis) restingIn(set bitset) bitset {
	resting := newBitset(a.States)
	var out fan
	for state := range set.all {
		out.load(a.Graph, state)
		atRest := true
		for e := range out.len {
			atRest = atRest && out.label(e).has(vocab.Restful)
		}
		if atRest {
			resting.add(state)
		}
	}
	return resting
}

// least is Dijkstra's algorithm, with a bucket for each total.
func (a *analysis) least(ends bitset, weight []int64) (int64, bool) {
	done, buckets := newBitset(a.States), map[int64][]uint32{0: {0}}
	for total := int64(0); len(buckets) > 0; total++ {
		for stack := buckets[total]; len(stack) > 0; {
			a.tick()
			state := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if done.has(state) {
				continue
			}
			done.add(state)
			if ends.has(state) {
				return total, true
			}
			var out fan
			out.load(a.Graph, state)
			for e := range out.len {
				switch next, cost := out.target(e), weight[out.event(e)]; {
				case done.has(next):
				case cost == 0:
					stack = append(stack, next)
				default:
					buckets[total+cost] = append(buckets[total+cost], next)
				}
			}
		}
		delete(buckets, total)
	}
	return 0, false
}

// most is the longest way to an end, or MaxInt64 if a cycle on the way counts.
func (a *analysis) most(ends bitset, weight []int64) int64 {
	const noEnd = -1
	clear(a.marks.Items)
	longest := make([]int64, a.States)
	counted := edges{stopAt: ends}
	a.components(0, counted, func(members []uint32) {
		best, counts := int64(noEnd), false
		for _, state := range members {
			if ends.has(state) {
				best = max(best, 0)
			}
			var out fan
			out.load(a.Graph, state)
			for e := range out.len {
				switch next, cost := out.target(e), weight[out.event(e)]; {
				case !counted.include(state, out.label(e)):
				case a.marks.Items[next] != closed:
					counts = counts || cost > 0
				case longest[next] != noEnd:
					best = max(best, longest[next]+min(cost, math.MaxInt64-longest[next]))
				}
			}
		}
		if counts && best != noEnd {
			best = math.MaxInt64
		}
		for _, state := range members {
			longest[state] = best
		}
	})
	return longest[0]
}
