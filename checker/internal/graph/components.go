package graph

import "slices"

// A state's mark is 0 until the component search meets it, then the lowest number
// that it is known to reach, and closed once its component is complete.
const closed = ^uint32(0)

// components finds the strongly connected components that can be reached from
// root, over the states that are not closed and some of the edges.
// It visits each after all that it leads to. During a visit, the members
// are the only targets of their edges that are not closed.
//
// This is Pearce's variant of Tarjan's algorithm, with one number per state
// ("A space-efficient algorithm for finding strongly connected components", 2016).
func (a *analysis) components(root uint32, along edges, visit func(members []uint32)) {
	marks := a.marks.Items
	if marks[root] != 0 {
		return
	}
	// A frame is a state and its next edge, with the low bit set once it is no root.
	const lowered = 1
	depth, pending, number := 0, 0, uint32(1)
	state, progress := root, uint32(0)
	marks[root] = number
	var out fan
search:
	for {
		out.load(a.Graph, state)
		for e := int(progress >> 1); e < out.len; e++ {
			switch next := out.target(e); {
			case marks[next] == closed || !along.include(state, out.label(e)):
			case marks[next] == 0:
				a.tick()
				must(a.frames.Reserve(depth + 2))
				a.frames.Items[depth], a.frames.Items[depth+1] = state, uint32(e)<<1|progress&lowered
				depth, number = depth+2, number+1
				state, progress, marks[next] = next, 0, number
				continue search
			case marks[next] < marks[state]:
				marks[state], progress = marks[next], progress|lowered
			}
		}
		must(a.pending.Reserve(pending + 1))
		a.pending.Items[pending] = state
		pending++
		if progress&lowered == 0 {
			from := pending - 1
			for from > 0 && marks[a.pending.Items[from-1]] >= marks[state] {
				from--
			}
			members := a.inOrder(a.pending.Items[from:pending])
			visit(members)
			for _, member := range members {
				marks[member] = closed
			}
			pending = from
		}
		if depth == 0 {
			return
		}
		depth -= 2
		state, progress = a.frames.Items[depth], a.frames.Items[depth+1]
	}
}

// openOnly closes every state that is not in a set, and opens the rest.
func (a *analysis) openOnly(set bitset) {
	for state := range uint32(a.States) {
		a.marks.Items[state] = closed
	}
	for state := range set.all {
		a.marks.Items[state] = 0
	}
}

// inOrder returns a large component's members by index, which is much faster to go through.
func (a *analysis) inOrder(members []uint32) []uint32 {
	if len(members) < 1<<10+a.States/256 {
		return members
	}
	set := newBitset(a.States)
	for _, state := range members {
		set.add(state)
	}
	return slices.AppendSeq(members[:0], set.all)
}
