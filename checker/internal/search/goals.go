package search

import (
	"iter"
	"slices"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/steps"
	"github.com/mc/mc/checker/internal/vocab"
)

// goal is a checked property, with the numbers of its conditions in the table.
type goal struct {
	// index is its place among the checked properties, and property among all.
	index, property    int
	kind               vocab.Kind
	condition, trigger int
}

type goals struct {
	all        []goal
	conditions []interp.Condition
	// facts lists the conditions that the graph records for each state.
	facts     []int
	needGraph bool

	// These hold the goals that are still open, by when they are looked at.
	everywhere, atRest, onSteps []goal
	// watched lists the conditions that every state is asked: facts, then those of everywhere.
	watched []int
}

func newGoals(sys *interp.System, properties []int, liveness bool) (g goals) {
	for index, property := range properties {
		p := sys.Properties[property]
		number := func(c interp.Condition) int {
			if !c.Exists() || p.Kind.IsLiveness() && !liveness {
				return -1
			}
			g.conditions = append(g.conditions, c)
			if p.Kind.IsLiveness() {
				g.facts = append(g.facts, len(g.conditions)-1)
			}
			return len(g.conditions) - 1
		}
		g.all = append(g.all, goal{index: index, property: property, kind: p.Kind, condition: number(p.Condition), trigger: number(p.Trigger)})
		g.needGraph = g.needGraph || p.Kind.IsLiveness() && liveness
	}
	return g
}

func (g *goals) include(kind vocab.Kind) bool {
	return slices.ContainsFunc(g.all, func(one goal) bool { return one.kind == kind })
}

// open keeps only the goals for which keep is true.
func (g *goals) open(keep func(goal) bool) {
	g.everywhere, g.atRest, g.onSteps = g.everywhere[:0], g.atRest[:0], g.onSteps[:0]
	g.watched = append(g.watched[:0], g.facts...)
	for _, goal := range g.all {
		if !keep(goal) {
			continue
		}
		switch {
		case goal.kind.OfStates():
			g.everywhere, g.watched = append(g.everywhere, goal), append(g.watched, goal.condition)
		case goal.kind.OfRest():
			g.atRest = append(g.atRest, goal)
		case goal.kind.OfSteps():
			g.onSteps = append(g.onSteps, goal)
		}
	}
}

// metIn reports whether state i of those just expanded violates the goal or, for a
// Sometimes, satisfies it.
func (g goal) metIn(w *worker, i int) bool {
	c, state, summary := w.cursor, w.state(i), w.out.Summaries[i]
	atRest := summary&steps.Ordinary == 0
	switch g.kind {
	case vocab.Always:
		return !c.Holds(g.condition, state)
	case vocab.Sometimes:
		return c.Holds(g.condition, state)
	case vocab.AtRest:
		return atRest && !c.Holds(g.condition, state)
	case vocab.Deadlock:
		return atRest && summary&steps.Awaits != 0
	}
	_, ok := g.failingMove(w, i)
	return ok
}

// failingMove returns the first step that violates the goal in state i.
func (g goal) failingMove(w *worker, i int) (interp.Move, bool) {
	sign := steps.MayViolate(g.property)
	if g.kind == vocab.Assertions {
		sign |= steps.Fails
	}
	if w.out.Summaries[i]&sign == 0 {
		return interp.Move{}, false
	}
	for process, outcomes := range w.notable(i, sign) {
		for branch, o := range outcomes {
			if g.kind == vocab.Assertions && o.Fails() || o.Rare != nil && slices.Contains(o.Rare.Violates, g.property) {
				return interp.Move{Process: process, Branch: branch}, true
			}
		}
	}
	return interp.Move{}, false
}

// notable yields the processes whose steps have a sign in state i.
func (w *worker) notable(i int, sign steps.Summary) iter.Seq2[int, []steps.Outcome] {
	return func(yield func(int, []steps.Outcome) bool) {
		for process := range w.processes {
			if w.cursor.Steps(process).Has(i, sign) == 0 {
				continue
			}
			if outcomes := w.cursor.Outcomes(process, w.state(i)); outcomes == nil || !yield(process, outcomes) {
				return
			}
		}
	}
}
