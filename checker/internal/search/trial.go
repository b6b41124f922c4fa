package search

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/mc/mc/checker/internal/steps"
)

// After this many states, or steps, a search decides whether merging pays and looks for
// dead cells. A smaller one is over before either could save any time.
const trialStates, trialSteps = 100_000, 1_000_000

// The trial of a search whose levels are dwindling is put off until it is this many times as large.
const dwindlingFactor = 4

// A search that has merged none of this many steps looks whether it ever will.
const barrenSteps = 20_000

// Bounds on the random runs, along merged edges, that show which cells are dead where.
const (
	surveyStates, surveySteps = 30_000, 800_000
	// A run is long, since a cell that would be read after its end looks dead.
	surveyLength = 1000
	// surveyCells bounds the memory of the samples, which have 4 bytes for each slot.
	surveyCells = 8 << 20
	pilotShare  = 8
)

func (s *search) trialIsOver() bool {
	if s.SurveyAt > 0 {
		return s.states.Len() >= s.SurveyAt
	}
	reached := func(factor int) bool {
		return s.states.Len() >= factor*trialStates || s.Transitions+s.Merged >= int64(factor*trialSteps)
	}
	// This is asked after each level, and dwindling looks at them all, so it comes last.
	return reached(dwindlingFactor) || reached(1) && !s.dwindling()
}

// dwindling reports whether the newest level is narrower than some earlier one. Such a search is often half done.
func (s *search) dwindling() bool {
	last := len(s.Levels) - 1
	for level := 1; level < last; level++ {
		if s.Levels[level]-s.Levels[level-1] > s.Levels[last]-s.Levels[last-1] {
			return true
		}
	}
	return false
}

// giveUpIfBarren stops the merging, and returns errReplan, if neither the search so far nor
// some random runs have had a step to merge. Models made of large atomic steps are like that.
func (s *search) giveUpIfBarren() error {
	const runs = 10
	if !s.reducer.Merging || s.reducer.Fertile || s.Transitions < barrenSteps {
		return nil
	}
	defer s.resetWorkers()
	s.reducer.Fertile = s.Merged > 0
	for range runs {
		stroll := s.newStroll(s.random)
		look := func(int) {
			s.reducer.Fertile = slices.ContainsFunc(stroll.out.Edges, func(e steps.Edge) bool { return e.Merged() > 0 })
		}
		for length := 0; length < walkLength && !stroll.over && !s.reducer.Fertile; length++ {
			if err := s.advanceTrial(stroll, true, look); err != nil {
				return err
			}
		}
	}
	if s.reducer.Fertile {
		return nil
	}
	s.reducer.StopMerging()
	s.table.SetProbed(false)
	return errReplan
}

// endTrial decides which reductions pay, and returns errReplan if that changes the plan.
func (s *search) endTrial() error {
	defer s.resetWorkers()
	s.reducer.Surveyed = true
	pays, err := s.mergingPays()
	if err != nil {
		return err
	}
	stops := s.reducer.Merging && !pays
	if stops {
		s.reducer.StopMerging()
	}
	s.table.SetProbed(true)
	forgets, err := s.survey()
	s.table.SetProbed(s.reducer.Merging)
	if err == nil && (stops || forgets) {
		return errReplan
	}
	return err
}

// mergingPays takes random runs that end with single steps, and sees how many of the
// states that they come to have been stored. Merging pays if at least half have not.
func (s *search) mergingPays() (bool, error) {
	const runs, mostSteps = 400, 40
	if s.SurveyAt > 0 || !s.reducer.Merging {
		return s.reducer.Merging, nil
	}
	var ends [][]uint32
	for range runs {
		depth := len(s.Levels) - 2
		singles := min(1+depth/2, mostSteps)
		stroll := s.newStroll(s.random)
		for i := max(0, depth-4*mostSteps); i < depth && !stroll.over; i++ {
			if err := s.advanceTrial(stroll, i < depth-singles, nil); err != nil {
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
	return 2*hidden >= len(ends), nil
}

func wordsKey(state []uint64) string {
	key, _ := binary.Append(nil, binary.LittleEndian, state) // words always can be
	return string(key)
}

// survey takes the runs that show which cells are dead, and reports whether any will be forgotten.
func (s *search) survey() (bool, error) {
	w := s.workers[0]
	w.merger.BeginSurvey()
	stepsPerState := 1 + int(s.Transitions+s.Merged)/max(1, s.Levels[len(s.Levels)-2])
	left := cmp.Or(max(0, s.Walks), min(100*s.SurveyAt, surveyStates), min(surveyStates, surveySteps/stepsPerState+1, surveyCells/s.table.Slots()))
	// If the first of the runs show nothing, the rest are not taken.
	for pilot := left - left/pilotShare; left > 0 && (left > pilot || w.merger.Promising()); w.merger.EndRun() {
		stroll := s.newStroll(s.random)
		sample := func(taken int) { w.merger.Sample(stroll.packed, stroll.codes, w.conditionsAsked(), &w.out, taken) }
		for length := 0; length < surveyLength && left > 0 && !stroll.over && !w.merger.GoesRound(); length, left = length+1, left-1 {
			if err := s.advanceTrial(stroll, true, sample); err != nil {
				return false, err
			}
		}
	}
	if len(w.rewrite.cells) > 0 {
		return false, new(w.rewrite)
	}
	return w.merger.EndSurvey(), nil
}

// advanceTrial is stroll.advance, but gives the trial up if the search is interrupted.
func (s *search) advanceTrial(r *stroll, merged bool, visit func(taken int)) error {
	if s.ctx.Err() != nil {
		s.walksCut = true
		return errReplan
	}
	return r.advance(merged, visit)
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
