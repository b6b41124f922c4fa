package search

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/steps"
	"github.com/mc/mc/checker/internal/vocab"
	"github.com/mc/mc/checker/internal/walk"
)

// Bounds on the random walks through the step table.
const (
	leastWalk, mostWalk = 200, 100_000
	walkLength          = 400
	// A key that the walks miss costs a new start.
	walkPerKey = 30
	// So does a cell, and where one has been missed there are often more.
	waryWalk = 5000
	// A walk looks at the maps this often, and is given up if they have more strays than a few.
	checkEvery, fewStrays = 16, 6
)

// prepare takes random walks, which settle most of the layout, meet most of the
// Sometimes properties and teach the reducer. Then it begins the search.
func (s *search) prepare() error {
	s.source = rand.NewPCG(3, 4+uint64(s.Splits+s.Restarts))
	s.random = rand.New(s.source)
	if err := s.begin(); err != nil {
		return err
	}
	if slices.ContainsFunc(s.starts, func(start interp.Outcome) bool { return start.Status == vocab.Failed }) {
		return nil
	}
	if !s.Reduce {
		return s.wander(mostWalk, s.landmarks)
	}
	s.newReducer(nil)
	err := s.wander(mostWalk, func() int { return s.landmarks() + len(s.reducer.Facts) })
	s.reducer.Plan()
	return err
}

// landmarks counts what the walks are there to find: places, and keys of split maps.
func (s *search) landmarks() int { return s.table.Positions() + s.strayValues() }

// wander walks until known has stopped growing for as long as it took to grow.
// Faults are left for the search to meet in order.
func (s *search) wander(most int, known func() int) error {
	w := s.workers[0]
	defer s.resetWorkers()
	var state []uint64
	last, length, seen := -1, 0, known()
	least := leastWalk + walkPerKey*len(s.Keys) + waryWalk*min(s.Restarts, 1)
	for taken, patience := 0, least; taken < patience && (s.Walks == 0 || taken < s.Walks) && s.ctx.Err() == nil; taken++ {
		if length%walkLength == 0 {
			state, length = make([]uint64, s.table.Words()), 0
		}
		for w.visit(state); errors.Is(w.cursor.Err, steps.ErrNeedsRoom); w.visit(state) {
			recode, err := s.table.MakeRoom(0)
			if err != nil {
				return err
			}
			if old := state; recode != nil {
				state = make([]uint64, s.table.Words())
				recode(state, old)
			}
		}
		if w.cursor.Err != nil || w.looping != nil {
			break
		}
		if now := known(); now > seen {
			seen, patience = now, min(least+2*taken, most)
		}
		if taken%checkEvery == checkEvery-1 && (len(s.Keys) == 0 || s.strayValues() > fewStrays) {
			if err := s.checkMaps(); err != nil {
				return err
			}
		}
		length++
		if len(w.out.Edges) == 0 {
			length = 0
			continue
		}
		i := walk.Pick(s.random, len(w.out.Edges), func(i int) bool { return w.out.Edges[i].Process() == last })
		last = w.out.Edges[i].Process()
		next := w.out.States[i*len(state):][:len(state)]
		if len(s.Keys) > 0 && slices.Equal(state, next) {
			// A set soon fills up, and then nothing more is to be found on this walk.
			last, length = -1, min(length+walkLength/16, walkLength)
		}
		copy(state, next)
	}
	// The walks go on after a write to a constant cell, so that one restart serves for many.
	if len(w.rewrite.cells) > 0 {
		return new(w.rewrite)
	}
	if err := s.checkMaps(); err != nil {
		return err
	}
	s.walksCut = s.ctx.Err() != nil
	for _, g := range s.goals.all {
		if g.kind == vocab.Sometimes && w.found[g.index] {
			s.FoundAt[g.index] = beforeSearch
		}
	}
	return s.begin()
}

// visit expands one state of a walk, and evaluates all that the search would.
func (w *worker) visit(state []uint64) {
	w.cursor.Err = nil
	w.goals.open(func(g goal) bool {
		return g.kind == vocab.Always || g.kind == vocab.Sometimes && w.FoundAt[g.index] == notFound
	})
	w.expandStates(state)
	w.examine()
}
