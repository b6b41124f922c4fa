package search

import (
	"cmp"
	"errors"

	"github.com/mc/mc/checker/internal/steps"
)

// Bounds on the random runs, along merged edges, that show which cells are dead where.
const (
	surveyStates = 30_000
	surveyLength = 150
)

// survey takes those runs. Faults are left for the search to meet in order.
func (s *search) survey() error {
	w, weights := s.workers[0], make([]int, len(s.Sys.Processes))
	defer s.resetWorkers()
	s.reducer.BeginSurvey()
	for left := cmp.Or(max(0, s.Walks), s.SurveyAt*100, surveyStates); left > 0; w.merger.EndRun() {
		codes := make([]uint32, s.table.Slots())
		for length := 0; length < surveyLength && left > 0 && codes != nil; length, left = length+1, left-1 {
			// Processes go at very different speeds, and change them, so that rare orders come up.
			for p := range weights {
				if length == 0 || s.random.IntN(surveyLength/4) == 0 {
					weights[p] = 1 << s.random.IntN(8)
				}
			}
			if s.ctx.Err() != nil {
				s.unbegun = true
				return errReplan
			}
			var err error
			if codes, err = w.sample(codes, weights); err != nil {
				return err
			}
		}
	}
	if len(w.rewrite.cells) > 0 {
		return new(w.rewrite)
	}
	return nil
}

// sample adds a state to the survey, and returns the next, or nil if the run ends.
// States are held as codes, which outlast a change of layout.
func (w *worker) sample(codes []uint32, weights []int) ([]uint32, error) {
	for luck := w.random.Uint32(); ; {
		state := w.table.Pack(codes)
		w.cursor.Err = nil
		w.expandStates(state)
		w.extend(len(w.Levels))
		if w.cursor.Err == nil && w.out.Summaries[0]&steps.Surprises != 0 {
			w.checkAssumptions(0)
		}
		taken := weightedEdge(w.out.Edges, weights, luck)
		if w.cursor.Err == nil {
			w.merger.Sample(state, w.conditionsAsked(), &w.out, taken)
		}
		switch {
		case errors.Is(w.cursor.Err, steps.ErrCramped):
			if err := w.widen(); err != nil {
				return nil, err
			}
		case w.cursor.Err != nil || taken < 0:
			return nil, nil
		default:
			return w.table.Codes(w.out.States[taken*len(state):]), nil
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
