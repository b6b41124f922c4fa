package graph

import (
	"context"
	"slices"

	"github.com/mc/mc/checker/internal/vocab"
)

// FromStart is the trigger of an Eventually: the first state, and no other.
const FromStart = -1

// Response asks that a state with Trigger be followed by one with Goal. Both are
// conditions, or Trigger is FromStart.
type Response struct{ Trigger, Goal int }

func (g *Graph) opens(state uint32, r Response) bool {
	return !g.holds(state, r.Goal) && (r.Trigger == FromStart && state == 0 || r.Trigger != FromStart && g.holds(state, r.Trigger))
}

// LeadsTo returns, for each response, nil or a fair run that breaks it.
//
// A run that is trapped without one goal is trapped without all of them together.
// So one search clears every response whose goal holds in all such traps, and
// only the others need a search of their own.
func (g *Graph) LeadsTo(ctx context.Context, responses []Response) (lassos []*Lasso, err error) {
	lassos = make([]*Lasso, len(responses))
	err = g.analyse(ctx, func(a *analysis) {
		all := a.fairTraps(responses)
		for i, r := range responses {
			lacksGoal := func(state uint32) bool { return !g.holds(state, r.Goal) }
			if !all.ends.contains(lacksGoal) && !all.cycles.contains(lacksGoal) {
				continue
			}
			own := all
			if len(responses) > 1 {
				own = a.fairTraps([]Response{r})
			}
			if !own.ends.empty() || !own.cycles.empty() {
				lassos[i] = a.lassoInto(own, r)
			}
		}
	})
	return lassos, err
}

// Settles returns, for each condition, nil or a fair run in which it is not in the
// end true for good: one that ends without it, or comes back for ever to a state without it.
func (g *Graph) Settles(ctx context.Context, conditions []int) (lassos []*Lasso, err error) {
	lassos = make([]*Lasso, len(conditions))
	err = g.analyse(ctx, func(a *analysis) {
		t := a.fairTraps([]Response{{Trigger: FromStart, Goal: never}})
		for i, condition := range conditions {
			lacks := func(state uint32) bool { return !g.holds(state, condition) }
			if !t.ends.contains(lacks) && !t.cycles.contains(lacks) {
				continue
			}
			stem, end, _ := a.shortest(route{arrives: func(state uint32, _ bool) bool { return t.has(state) && lacks(state) }})
			lassos[i] = a.lassoFrom(stem, end, t)
		}
	})
	return lassos, err
}

func (a *analysis) lassoInto(t traps, r Response) *Lasso {
	stem, end, _ := a.shortest(route{
		may: func(_ uint32, e edge, late bool) bool {
			return !late && r.Trigger != FromStart || late && !a.holds(e.target, r.Goal)
		},
		turns:   func(state uint32) bool { return a.opens(state, r) },
		arrives: func(state uint32, late bool) bool { return late && t.has(state) },
	})
	return a.lassoFrom(stem, end, t)
}

func (a *analysis) lassoFrom(stem []Hop, end uint32, t traps) *Lasso {
	if t.ends.has(end) {
		return &Lasso{Stem: stem}
	}
	return &Lasso{Stem: stem, Cycle: a.fairCycle(end, t.cycles)}
}

// traps holds the states in which a run can end, and those that a fair run can visit for ever.
type traps struct{ ends, cycles bitset }

func (t traps) has(state uint32) bool { return t.ends.has(state) || t.cycles.has(state) }

// fairTraps finds the traps that a run can reach from where some response opens,
// through states that lack some goal.
func (a *analysis) fairTraps(responses []Response) traps {
	found, doubtful := traps{newBitset(a.States), newBitset(a.States)}, newBitset(a.States)
	judge := func(members []uint32) { a.judge(members, found, doubtful) }
	a.openWhere(func(state uint32) bool {
		return slices.ContainsFunc(responses, func(r Response) bool { return !a.holds(state, r.Goal) })
	})
	a.sweep(a.wayOn)
	roots := a.rootsFrom(func(state uint32) bool {
		return slices.ContainsFunc(responses, func(r Response) bool { return a.opens(state, r) })
	})
	a.allComponents(roots.has, allEdges, judge)
	// No cycle passes through two components, so what is left of them all is split at once.
	for !doubtful.empty() {
		a.openWhere(doubtful.has)
		clear(doubtful)
		a.allComponents(everyState, allEdges, judge)
	}
	return found
}

// judge adds a component's traps to those found. If a Fairly step is possible in it but never
// taken, the states in which that step is not possible are added to doubtful.
func (a *analysis) judge(members []uint32, found traps, doubtful bitset) {
	if len(members) == 1 && a.wayOn(members[0]) == closed {
		return
	}
	t := newTurns()
	for _, state := range members {
		weakly, strongly := a.able(state)
		t.always, t.sometimes = t.always.and(weakly), t.sometimes.or(strongly)
		if weakly.empty() {
			found.ends.addShared(state)
		}
		var out fan
		out.load(a.Graph, state)
		for e := range out.len {
			if !a.isClosed(out.target(e)) {
				t.take(out.label(e))
			}
		}
	}
	switch weakly, strongly := t.owed(); {
	case t.moved.empty() || !weakly.empty():
	case strongly.empty():
		found.cycles.addShared(members...)
	default:
		for _, state := range members {
			if _, able := a.able(state); able.and(strongly).empty() {
				doubtful.addShared(state)
			}
		}
	}
}

// wayOn returns an open state in which a fair run may be next, or else closed.
func (a *analysis) wayOn(state uint32) uint32 {
	mustMove := false
	var out fan
	out.load(a.Graph, state)
	for e := range out.len {
		if next := out.target(e); !a.isClosed(next) {
			return next
		}
		mustMove = mustMove || !out.label(e).has(vocab.Optional)
	}
	if !mustMove {
		return state
	}
	return closed
}

// componentOf returns the strongly connected part of a set that a state is in.
func (a *analysis) componentOf(start uint32, set bitset) bitset {
	a.openWhere(set.has)
	component := newBitset(a.States)
	a.components(start, allEdges, func(members []uint32) {
		if slices.Contains(members, start) {
			for _, state := range members {
				component.add(state)
			}
		}
	})
	return component
}

// fairCycle builds a cycle from start that is fair to every process. It goes each time to
// the nearest step of a process that has had none, or to a state in which that process cannot move.
func (a *analysis) fairCycle(start uint32, cycles bitset) (cycle []Hop) {
	component := a.componentOf(start, cycles)
	inside := func(_ uint32, e edge, _ bool) bool { return component.has(e.target) }
	t, at := newTurns(), start
	t.visit(a.Graph, start)
	for {
		weakly, strongly := t.owed()
		r := route{from: at, may: inside, ends: func(e edge) bool {
			label := e.label
			able, _ := a.able(e.target)
			return weakly.has(label.Process()) || strongly.has(label.Process()) && label.has(vocab.Fair) || !weakly.without(able).empty()
		}}
		if weakly.empty() && strongly.empty() {
			if at == start && len(cycle) > 0 {
				return cycle
			}
			r.ends = func(e edge) bool { return e.target == start }
		}
		hops, end, ok := a.shortest(r)
		if !ok {
			panic("graph: a fair component has no fair cycle")
		}
		for _, hop := range hops {
			t.take(a.edge(hop).label)
			t.visit(a.Graph, a.edge(hop).target)
		}
		cycle, at = append(cycle, hops...), end
	}
}
