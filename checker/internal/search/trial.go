package search

import (
	"cmp"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/mc/mc/checker/internal/steps"
)

// trialStates is the size at which a search decides whether merging pays, and looks for
// dead cells. A smaller one is over before either could save any time.
const trialStates = 30_000

// Bounds on the random runs, along merged edges, that show which cells are dead where.
const (
	surveyStates = 30_000
	surveyLength = 150
	// surveyCells bounds the memory of the samples, which have 4 bytes for each slot.
	surveyCells = 8 << 20
)

// endTrial decides which reductions pay, and returns errReplan if that changes the plan.
func (s *search) endTrial() error {
	defer s.resetWorkers()
	s.reducer.Surveyed = true
	pays, err := s.mergingPays()
	if err != nil {
		return err
	}
	if !pays {
		s.reducer.StopMerging()
	}
	forgets, err := s.survey()
	s.table.SetProbed(s.reducer.Merging)
	if err == nil && (!pays || forgets) {
		return errReplan
	}
	return err
}

// mergingPays takes random runs that end with single steps, and sees how many of the
// states that they come to have been stored. Merging pays if a good part have not.
func (s *search) mergingPays() (bool, error) {
	const runs, mostSteps = 400, 40
	if s.states.Len() < trialStates {
		return true, nil
	}
	var ends [][]uint32
	for range runs {
		depth := len(s.Levels) - 2
		singles := min(1+depth/2, mostSteps)
		stroll := s.newStroll()
		for i := max(0, depth-4*mostSteps); i < depth && !stroll.over; i++ {
			if err := stroll.advance(i < depth-singles, nil); err != nil {
				return false, err
			}
		}
		if !stroll.over {
			ends = append(ends, stroll.codes)
		}
	}
	missing := map[string]int{}
	for _, codes := range ends {
		missing[wordsKey(s.table.Pack(codes))]++
	}
	hidden := len(ends)
	for from, unfolded := 0, []uint64(nil); from < s.states.Len(); from += chunkStates {
		for state := range slices.Chunk(s.states.States(from, min(from+chunkStates, s.states.Len()), &unfolded), s.table.Words()) {
			hidden -= missing[wordsKey(state)]
		}
	}
	return 4*hidden >= len(ends), nil
}

func wordsKey(state []uint64) string {
	key, _ := binary.Append(nil, binary.LittleEndian, state) // words always can be
	return string(key)
}

// survey takes the runs that show which cells are dead, and reports whether any will be forgotten.
func (s *search) survey() (bool, error) {
	w := s.workers[0]
	w.merger.BeginSurvey()
	sample := func(state []uint64, taken int) { w.merger.Sample(state, w.conditionsAsked(), &w.out, taken) }
	left := cmp.Or(max(0, s.Walks), 100*s.SurveyAt, min(surveyStates, surveyCells/s.table.Slots()))
	for ; left > 0; w.merger.EndRun() {
		stroll := s.newStroll()
		for length := 0; length < surveyLength && left > 0 && !stroll.over; length, left = length+1, left-1 {
			if err := stroll.advance(true, sample); err != nil {
				return false, err
			}
		}
	}
	if len(w.rewrite.cells) > 0 {
		return false, new(w.rewrite)
	}
	return w.merger.EndSurvey(), nil
}

// stroll is a random run that is taken between two levels of a search.
type stroll struct {
	*worker
	// codes is the state, in a form that outlasts a change of layout.
	codes []uint32
	// Processes go at very different speeds, and change them, so that rare orders come up.
	speeds []int
	// over is set where there is no way on. Faults are left for the search to meet in order.
	over bool
}

func (s *search) newStroll() *stroll {
	return &stroll{worker: s.workers[0], codes: make([]uint32, s.table.Slots()), speeds: make([]int, len(s.Sys.Processes))}
}

// advance takes an edge, merged or not. visit, if it is not nil, is shown the state and
// the edge's place in the worker's successors, which is negative if there are none.
func (r *stroll) advance(merged bool, visit func(state []uint64, taken int)) error {
	if r.ctx.Err() != nil {
		r.unbegun = true
		return errReplan
	}
	for p, speed := range r.speeds {
		if speed == 0 || r.random.IntN(surveyLength/4) == 0 {
			r.speeds[p] = 1 << r.random.IntN(8)
		}
	}
	for luck := r.random.Uint32(); ; {
		state := r.table.Pack(r.codes)
		r.cursor.Err = nil
		r.expandStates(state)
		if merged {
			r.extend(len(r.Levels))
		}
		if r.cursor.Err == nil && r.out.Summaries[0]&steps.Surprises != 0 {
			r.checkAssumptions(0)
		}
		taken := weightedEdge(r.out.Edges, r.speeds, luck)
		if r.cursor.Err == nil && visit != nil {
			visit(state, taken)
		}
		if !errors.Is(r.cursor.Err, steps.ErrCramped) {
			r.over = r.cursor.Err != nil || taken < 0
			if !r.over {
				r.codes = r.table.Codes(r.out.States[taken*len(state):])
			}
			return nil
		}
		if err := r.widen(); err != nil {
			return err
		}
	}
}

// conditionsAsked lists the conditions that a search from the start might ask the one current state.
func (w *worker) conditionsAsked() []int {
	conditions := w.conditionsAt(0, nil)
	for _, g := range w.goals.all {
		if g.kind.OfRest() && g.condition >= 0 && w.out.Summaries[0]&steps.Ordinary == 0 {
			conditions = append(conditions, g.condition)
		}
	}
	return conditions
}

// weightedEdge picks an edge by its process's weight, or returns -1 if there is none.
func weightedEdge(edges []steps.Edge, weights []int, luck uint32) int {
	total := 0
	for _, edge := range edges {
		total += weights[edge.Process()]
	}
	left := int(uint64(luck) * uint64(total) >> 32)
	for i, edge := range edges {
		if left -= weights[edge.Process()]; left < 0 {
			return i
		}
	}
	return -1
}
