package search

import (
	"slices"
	"sort"

	"github.com/mc/mc/checker/internal/reduce"
)

func (s *search) newReducer(saved *reduce.Saved) {
	config := reduce.Config{Table: s.table, Processes: len(s.Sys.Processes), Flaw: s.Flaw}
	for _, g := range s.goals.all {
		switch {
		case !g.kind.OfFairRuns() || g.condition < 0:
		case g.trigger < 0:
			config.Goals = append(config.Goals, []int{g.condition})
		default:
			config.Goals = append(config.Goals, []int{g.condition, g.trigger})
		}
	}
	s.reducer = reduce.New(config, saved)
	for _, w := range s.workers {
		w.merger = s.reducer.NewMerger(w.cursor)
	}
}

func (s *search) forgets() bool { return s.reducer != nil && len(s.reducer.Rules) > 0 }

// reduceEdges lengthens the edges of the current states, the first of which has an index,
// and forgets what is dead at their ends. That depends on the level, so that a trace
// finds the edges that the search did.
func (w *worker) reduceEdges(first int) {
	w.extend(sort.SearchInts(w.Levels, first+1) - 1)
	w.merger.Forget(&w.out)
}

func (w *worker) extend(level int) {
	w.watching = slices.DeleteFunc(w.conditionsAt(level, w.watching[:0]), w.reducer.IsGoal)
	w.merger.Extend(w.current, w.watching, &w.out)
}

// conditionsAt appends the conditions that every state of a level is asked.
func (s *space) conditionsAt(level int, conditions []int) []int {
	conditions = append(conditions, s.goals.facts...)
	for _, g := range s.goals.all {
		if found := s.FoundAt[g.index]; g.kind.OfStates() && (found == notFound || found >= level) {
			conditions = append(conditions, g.condition)
		}
	}
	return conditions
}

// replan makes a new plan, after learning some more if the order was not enough, and
// begins the search again.
func (s *search) replan() error {
	effort, ordered := max(mostWalk, s.states.Len()/8), s.reducer.Ordered()
	s.resetWorkers()
	if err := s.begin(); err != nil {
		return err
	}
	if !ordered {
		if err := s.wander(effort, func() int { return len(s.reducer.Facts) }); err != nil {
			return err
		}
	}
	s.reducer.Plan()
	if _, err := s.table.MakeRoom(0); err != nil {
		return err
	}
	return s.begin()
}

// checkPlan asks for a new plan if this one has proved wrong, or could be better. If
// its order is wrong, it first lets the search double, to learn more for the same cost.
func (s *search) checkPlan() error {
	if s.reducer == nil || !s.exhausted() && !s.All && s.violated() {
		return nil
	}
	if !s.reducer.Surveyed && !s.exhausted() {
		judge := s.giveUpIfBarren
		if s.trialIsOver() {
			judge = s.endTrial
		}
		if err := judge(); err != nil {
			return err
		}
	}
	if s.ReplanAt == 0 && !s.reducer.Ordered() {
		s.ReplanAt = 2 * s.states.Len()
	}
	if s.ReplanAt > 0 && (s.exhausted() || s.states.Len() >= s.ReplanAt) {
		return errReplan
	}
	return nil
}
