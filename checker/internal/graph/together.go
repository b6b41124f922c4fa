package graph

import "sync/atomic"

// Threads search for components together, each from roots of its own. A state belongs to the
// search that marked it. One that meets a state of another's gives way: it opens its unfinished
// states again, and goes on with its next root. So a search only ever completes a component
// whose every edge it has followed to a state of its own or to a closed one, and that is the
// component that a search on its own would find. Nobody waits, and little is lost while
// components are small. One thread then searches from whichever roots are still open.

// piecesHeld limits the unfinished states of a search that is not alone, in pieces.
const piecesHeld = 32

func everyState(uint32) bool { return true }

// components visits the components that can be reached from root, as searcher.search does.
func (a *analysis) components(root uint32, along edges, visit func(members []uint32)) {
	must(a.alone.search(root, along, visit))
}

// allComponents does that for every open state that is a root. It calls isRoot and visit concurrently.
func (a *analysis) allComponents(isRoot func(state uint32) bool, along edges, visit func(members []uint32)) {
	marks := a.marks.Items
	// Late levels first: most edges lead forwards, so their targets are then done.
	for level := len(a.levels) - 1; level > 0; level-- {
		from, to := a.levels[level-1], a.levels[level]
		if a.threadsFor(to-from, a.piece()) > 1 {
			a.searchTogether(from, to, isRoot, along, visit)
		}
		for state := to - 1; state >= from; state-- {
			if marks[state] == 0 && isRoot(uint32(state)) {
				a.components(uint32(state), along, visit)
			}
		}
		a.heed()
	}
}

// rootsFrom returns the open states that are starts, and most of those that they lead to through
// open states. The same can be reached from them all, and the threads have more roots to share.
func (a *analysis) rootsFrom(isStart func(state uint32) bool) bitset {
	roots := newBitset(a.States)
	for level := 1; level < len(a.levels); level++ {
		a.share(a.levels[level-1], a.levels[level], a.piece(), func(_, from, to int) {
			var out fan
			for state := uint32(from); state < uint32(to); state++ {
				if a.isClosed(state) || !roots.hasShared(state) && !isStart(state) {
					continue
				}
				roots.addShared(state)
				out.load(a.Graph, state)
				for e := range out.len {
					if next := out.target(e); !a.isClosed(next) {
						roots.addShared(next)
					}
				}
			}
		})
		a.heed()
	}
	return roots
}

// searchTogether searches from most of the roots in a range of states.
func (a *analysis) searchTogether(from, to int, isRoot func(state uint32) bool, along edges, visit func(members []uint32)) {
	held := min(piecesHeld*a.piece(), int(closed-1)/a.Workers)
	for thread := len(a.team); thread < a.Workers; thread++ {
		a.team = append(a.team, a.newSearcher(uint32(thread*held+1), uint32((thread+1)*held)))
	}
	for _, s := range a.team {
		s.met, s.wasted = 0, 0
	}
	a.share(from, to, a.piece(), func(thread, from, to int) {
		// In a large component nearly all is wasted, and the thread stops.
		for s, state := a.team[thread], to-1; state >= from && s.wasted < held+s.met/2 && a.ctx.Err() == nil; state-- {
			if atomic.LoadUint32(&s.marks[state]) == 0 && isRoot(uint32(state)) {
				_ = s.search(uint32(state), along, visit) // the root stays open, and a lasting failure comes again
			}
		}
	})
}

func (a *analysis) newSearcher(first, last uint32) *searcher {
	return &searcher{Graph: a.Graph, ctx: a.ctx, marks: a.marks.Items, first: first, last: last}
}
