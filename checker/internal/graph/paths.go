package graph

import (
	"slices"

	"github.com/mc/mc/checker/internal/offheap"
)

// route describes a breadth-first search. A run may be in one of two phases, and
// never goes back from the second to the first.
type route struct {
	from uint32
	// may reports whether an edge can be taken; nil allows all.
	may func(from uint32, e edge, late bool) bool
	// turns reports whether the run may enter the second phase at a state.
	turns func(state uint32) bool
	// The run ends at a state that arrives accepts, or with an edge that ends accepts.
	arrives func(state uint32, late bool) bool
	ends    func(e edge) bool
}

// shortest returns a shortest run along a route, and the state that it ends in.
func (a *analysis) shortest(r route) (hops []Hop, end uint32, ok bool) {
	// The queue holds a state, the entry that it was reached from, and its edge there
	// with the phase in the low bit.
	var queue offheap.Array[uint32]
	defer queue.Free()
	seen := [2]bitset{newBitset(a.States), newBitset(a.States)}
	entries := 0
	push := func(state uint32, parent, edge int, phase uint32) {
		for ; phase < 2; phase++ {
			if !seen[phase].has(state) {
				seen[phase].add(state)
				must(queue.Reserve(3*entries + 3))
				copy(queue.Items[3*entries:], []uint32{state, uint32(parent), uint32(edge)<<1 | phase})
				entries++
			}
			if r.turns == nil || !r.turns(state) {
				break
			}
		}
	}
	back := func(entry int, hops []Hop) []Hop {
		for parent := queue.Items[3*entry+1]; parent != closed; parent = queue.Items[3*entry+1] {
			hops = append(hops, Hop{queue.Items[3*parent], int(queue.Items[3*entry+2] >> 1)})
			entry = int(parent)
		}
		slices.Reverse(hops)
		return hops
	}
	push(r.from, -1, 0, 0)
	for entry := 0; entry < entries; entry++ {
		a.tick()
		state, phase := queue.Items[3*entry], queue.Items[3*entry+2]&1
		if r.arrives != nil && r.arrives(state, phase == 1) {
			return back(entry, nil), state, true
		}
		var out fan
		out.load(a.Graph, state)
		for i := range out.len {
			e := out.edge(i)
			if r.may != nil && !r.may(state, e, phase == 1) {
				continue
			}
			if r.ends != nil && r.ends(e) {
				return back(entry, []Hop{{state, i}}), e.target, true
			}
			push(e.target, entry, i, phase)
		}
	}
	return nil, 0, false
}

// nearest returns a shortest run from the first state into a set.
func (a *analysis) nearest(set bitset) ([]Hop, uint32) {
	hops, end, _ := a.shortest(route{arrives: func(state uint32, _ bool) bool { return set.has(state) }})
	return hops, end
}
