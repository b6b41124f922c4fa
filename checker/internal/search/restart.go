package search

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/walk"
)

// Which cells are written is learned, and a search that meets a write to one that it took
// for constant has to start again. The later that comes, the more it costs, so the search
// looks ahead for such writes as it grows, with an effort in proportion to its size.

const (
	// The search looks ahead at firstLookAhead states, and whenever it has grown by lookAheadFactor.
	firstLookAhead, lookAheadFactor = 1 << 16, 4
	// It then takes a step for each so many states, or more if this model has surprised it before.
	statesPerStep, statesPerWaryStep = 256, 16
)

// restart asks for a new attempt, in which more cells are variable or more keys have slots.
type restart struct {
	cells []int
	// at is a state in which one of them is written.
	at   []interp.Write
	keys []interp.MapKey
}

func (*restart) Error() string { return "states need other slots" }

// lookAhead asks for a restart if the level just finished has passed one of the sizes
// for it, and random runs find writes that the search has yet to meet.
func (s *search) lookAhead() error {
	size := firstLookAhead
	for size <= s.Levels[len(s.Levels)-2] {
		size *= lookAheadFactor
	}
	if s.Walks != 0 || s.states.Len() < size {
		return nil
	}
	left := size / statesPerStep
	if s.Restarts > 0 {
		left = size / statesPerWaryStep
	}
	w, random := s.workers[0], rand.New(rand.NewPCG(9, uint64(size)))
	defer s.resetWorkers()
	for left > 0 && s.ctx.Err() == nil {
		stroll := s.newStroll(random)
		for length := 0; length < walkLength && left > 0 && !stroll.over && s.ctx.Err() == nil; length, left = length+1, left-1 {
			if err := stroll.advance(false, nil); err != nil {
				return err
			}
		}
	}
	if len(w.rewrite.cells) > 0 {
		return new(w.rewrite)
	}
	return nil
}

// variableAfter adds a restart's cells to the variable ones, and those that walks from its state write.
func (s *search) variableAfter(again *restart) []bool {
	variable := s.fine.Variable(s.variable)
	for _, cell := range again.cells {
		variable[cell] = true
	}
	if s.Walks >= 0 && again.at != nil {
		walk.DiscoverFrom(s.ctx, s.fine, variable, again.at, s.Transitions+s.Merged)
	}
	return variable[:len(s.variable)]
}

// include joins two restarts. The state kept is the least by its encodings, which
// do not depend on the threads.
func (r *restart) include(other restart) {
	for _, cell := range other.cells {
		if !slices.Contains(r.cells, cell) {
			r.cells = append(r.cells, cell)
		}
	}
	byValue := func(a, b interp.Write) int { return cmp.Compare(a.Value, b.Value) }
	if other.at != nil && (r.at == nil || slices.CompareFunc(other.at, r.at, byValue) < 0) {
		r.at = other.at
	}
}
