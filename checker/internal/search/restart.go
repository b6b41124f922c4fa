package search

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/steps"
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
	// A process keeps its speed for a spell of about this many steps.
	spell = 40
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
	w, random, speeds := s.workers[0], rand.New(rand.NewPCG(9, uint64(size))), make(walk.Speeds, len(s.Sys.Processes))
	defer s.resetWorkers()
	var codes []uint32
	for length := 0; left > 0 && s.ctx.Err() == nil; length, left = length+1, left-1 {
		if codes == nil || length == walkLength {
			codes, length = make([]uint32, s.table.Slots()), 0
		}
		speeds.Vary(random, spell)
		var err error
		if codes, err = s.stepAhead(w, codes, speeds, random.Uint32()); err != nil {
			return err
		}
	}
	if len(w.rewrite.cells) > 0 {
		return new(w.rewrite)
	}
	return nil
}

// stepAhead notes what is written in a state, and returns the next, or nil if the run ends.
// States are held as codes, which outlast a change of layout. Faults are left for the search.
func (s *search) stepAhead(w *worker, codes []uint32, speeds walk.Speeds, luck uint32) ([]uint32, error) {
	for {
		state := w.table.Pack(codes)
		w.cursor.Err = nil
		w.expandStates(state)
		if w.cursor.Err == nil && w.out.Summaries[0]&steps.Surprises != 0 {
			w.checkAssumptions(0)
		}
		if !errors.Is(w.cursor.Err, steps.ErrNeedsRoom) {
			taken := speeds.Pick(luck, len(w.out.Edges), func(i int) int { return w.out.Edges[i].Process() })
			if w.cursor.Err != nil || taken < 0 {
				return nil, nil //nolint:nilerr // the search meets it in its turn
			}
			return w.table.Codes(w.out.States[taken*len(state):]), nil
		}
		if err := s.widen(); err != nil {
			return nil, err
		}
	}
}

// variableAfter adds a restart's cells to the variable ones, and those that walks from its state write.
func (s *search) variableAfter(again *restart) []bool {
	variable := s.fine.Variable(s.variable)
	for _, cell := range again.cells {
		variable[cell] = true
	}
	if s.Walks >= 0 && again.at != nil {
		walk.Discover(s.ctx, s.fine, variable, again.at)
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
