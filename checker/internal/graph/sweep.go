package graph

import (
	"cmp"
	"sync"
	"sync/atomic"
)

// unexplained is the obstacle of a state that should simply be tried again.
const unexplained = 0

// isClosed may be called while a sweep is closing states.
func (a *analysis) isClosed(state uint32) bool {
	return atomic.LoadUint32(&a.marks.Items[state]) == closed
}

// sweep closes states, going from the last level to the first for as long as that pays.
// Most edges lead to the next level, so this settles most of a graph while reading it in
// order. obstacle returns closed if a state is settled, and otherwise a state that must be
// closed first. It is called concurrently.
func (a *analysis) sweep(obstacle func(state uint32) uint32) {
	const mostSweeps = 40
	marks := a.marks.Items[:a.States]
	for round := range mostSweeps {
		var allSettled, allOpen atomic.Int64
		sweepPiece := func(_, from, to int) {
			var settled, open int64
			for state := to - 1; state >= from; state-- {
				mark := marks[state]
				if mark == closed {
					continue
				}
				open++
				if mark != unexplained && !a.isClosed(mark) {
					continue
				}
				if next := obstacle(uint32(state)); next != mark {
					atomic.StoreUint32(&marks[state], next)
				}
				if marks[state] == closed {
					settled++
				}
			}
			allSettled.Add(settled)
			allOpen.Add(open)
		}
		for level := len(a.levels) - 1; level > 0; level-- {
			a.share(a.levels[level-1], a.levels[level], a.piece(), sweepPiece)
			a.heed()
		}
		if settled, open := allSettled.Load(), allOpen.Load(); settled == open || settled <= open/16 && round >= 2 {
			break
		}
	}
	a.openWhere(func(state uint32) bool { return marks[state] != closed })
}

// piece is how many states a thread takes at a time.
func (g *Graph) piece() int { return cmp.Or(g.Piece, 2048) }

// threadsFor is how many threads are worth starting for n things that are taken in pieces.
func (g *Graph) threadsFor(n, piece int) int { return min(g.Workers, 1+n/piece/2) }

// share gives out a range to the threads in pieces, the last first.
func (g *Graph) share(from, to, piece int, work func(thread, from, to int)) {
	if to-from <= piece {
		work(0, from, to)
		return
	}
	var taken atomic.Int64
	loop := func(thread int) {
		for {
			end := to - int(taken.Add(int64(piece))) + piece
			if end <= from {
				return
			}
			work(thread, max(from, end-piece), end)
		}
	}
	var others sync.WaitGroup
	for thread := range g.threadsFor(to-from, piece) - 1 {
		others.Go(func() { loop(1 + thread) })
	}
	loop(0)
	others.Wait()
}
