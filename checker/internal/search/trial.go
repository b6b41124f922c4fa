package search

import (
	"cmp"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/mc/mc/checker/internal/steps"
	"github.com/mc/mc/checker/internal/walk"
)

// After this many states, or steps, a search decides whether merging pays and looks for
// dead cells. A smaller one is over before either could save any time.
const trialStates, trialSteps = 100_000, 1_000_000

// Bounds on the random runs, along merged edges, that show which cells are dead where.
const (
	surveyStates, surveySteps = 30_000, 800_000
	// A run is long, since a cell that would be read after its end looks dead.
	surveyLength = 1000
	// surveyCells bounds the memory of the samples, which have 4 bytes for each slot.
	surveyCells = 8 << 20
)

func (s *search) trialIsOver() bool {
	return s.states.Len() >= cmp.Or(s.SurveyAt, trialStates) || s.Transitions+s.Merged >= trialSteps
}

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
	if s.SurveyAt > 0 {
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
	stepsPerState := 1 + int(s.Transitions+s.Merged)/max(1, s.Levels[len(s.Levels)-2])
	left := cmp.Or(max(0, s.Walks), min(100*s.SurveyAt, surveyStates), min(surveyStates, surveySteps/stepsPerState+1, surveyCells/s.table.Slots()))
	for ; left > 0; w.merger.EndRun() {
		stroll := s.newStroll()
		for length := 0; length < surveyLength && left > 0 && !stroll.over && !w.merger.GoesRound(); length, left = length+1, left-1 {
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
	search *search
	// codes is the state, in a form that outlasts a change of layout.
	codes  []uint32
	speeds walk.Speeds
	// over is set where there is no way on. Faults are left for the search to meet in order.
	over bool
}

func (s *search) newStroll() *stroll {
	return &stroll{worker: s.workers[0], search: s, codes: make([]uint32, s.table.Slots()), speeds: make([]int, len(s.Sys.Processes))}
}

// advance takes an edge, merged or not. visit, if it is not nil, is shown the state and
// the edge's place in the worker's successors, which is negative if there are none.
func (r *stroll) advance(merged bool, visit func(state []uint64, taken int)) error {
	if r.search.ctx.Err() != nil {
		r.search.walksCut = true
		return errReplan
	}
	r.speeds.Vary(r.search.random, spell)
	for luck := r.search.random.Uint32(); ; {
		state := r.table.Pack(r.codes)
		r.cursor.Err = nil
		r.expandStates(state)
		if merged {
			r.extend(len(r.Levels))
		}
		if r.cursor.Err == nil && r.out.Summaries[0]&steps.Surprises != 0 {
			r.checkAssumptions(0)
		}
		taken := r.speeds.Pick(luck, len(r.out.Edges), func(i int) int { return r.out.Edges[i].Process() })
		if r.cursor.Err == nil && visit != nil {
			visit(state, taken)
		}
		if !errors.Is(r.cursor.Err, steps.ErrNeedsRoom) {
			r.over = r.cursor.Err != nil || taken < 0
			if !r.over {
				r.codes = r.table.Codes(r.out.States[taken*len(state):])
			}
			return nil
		}
		if err := r.search.widen(); err != nil {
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
