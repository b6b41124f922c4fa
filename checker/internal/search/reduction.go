package search

import (
	"slices"
	"sort"

	"github.com/mc/mc/checker/internal/reduce"
)

// trialStates is the size at which a search decides whether reduction pays.
const trialStates = 30_000

func (s *search) newReducer() {
	config := reduce.Config{Table: s.table, Processes: len(s.Sys.Processes), Flaw: s.Flaw}
	for _, g := range s.goals.all {
		for _, condition := range []int{g.condition, g.trigger} {
			if g.kind.OfFairRuns() && condition >= 0 {
				config.Goals = append(config.Goals, condition)
			}
		}
	}
	s.reducer = reduce.New(config)
	for _, w := range s.workers {
		w.merger = s.reducer.NewMerger(w.cursor)
	}
}

// merge lengthens the edges of the current states, the first of which has an index.
// They depend on its level, so that a trace finds the edges that the search did.
func (w *worker) merge(first int) {
	level := sort.SearchInts(w.Levels, first+1) - 1
	w.watching = append(w.watching[:0], w.goals.facts...)
	for _, g := range w.goals.all {
		if found := w.FoundAt[g.index]; g.kind.OfStates() && (found == notFound || found >= level) {
			w.watching = append(w.watching, g.condition)
		}
	}
	w.watching = slices.DeleteFunc(w.watching, w.reducer.Covers)
	w.merger.Extend(w.current, w.watching, &w.out)
}

// replan learns some more, makes a new plan and begins the search again.
func (s *search) replan() error {
	effort := max(mostWalk, s.states.Len()/8)
	s.resetWorkers()
	if s.mergesTooLittle() {
		s.reducer = nil
		s.table.SetObserver(nil)
		return s.begin()
	}
	if err := s.begin(); err != nil {
		return err
	}
	err := s.wander(effort, s.reducer.Learned)
	s.reducer.Plan()
	return err
}

// mergesTooLittle reports whether merging costs more than it saves.
func (s *search) mergesTooLittle() bool {
	return s.states.Len() >= trialStates && s.Merged*12 < s.Transitions
}

// checkPlan asks for a new plan if this one has proved wrong. It first lets the
// search double, to learn more for the same cost.
func (s *search) checkPlan() error {
	if s.reducer == nil {
		return nil
	}
	if s.ReplanAt == 0 && !s.reducer.Stands() {
		s.ReplanAt = 2 * s.states.Len()
	}
	if onTrial := s.Levels[len(s.Levels)-2] < trialStates; onTrial && !s.exhausted() && s.mergesTooLittle() {
		s.ReplanAt = 1
	}
	if s.ReplanAt > 0 && (s.exhausted() || s.states.Len() >= s.ReplanAt) && (s.All || !s.violated() || s.exhausted()) {
		return errReplan
	}
	return nil
}
