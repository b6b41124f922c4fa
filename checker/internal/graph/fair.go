package graph

import (
	"context"
	"slices"

	"github.com/mc/mc/checker/internal/interp"
)

// FromStart is the trigger of an Eventually: the first state, and no other.
const FromStart = -1

// processes is a set of processes.
type processes [4]uint64

func (s *processes) add(p int)     { s[p>>6&3] |= 1 << (p & 63) }
func (s processes) has(p int) bool { return s[p>>6&3]>>(p&63)&1 != 0 }
func (s processes) empty() bool    { return s[0]|s[1]|s[2]|s[3] == 0 }

func (s processes) and(t processes) processes {
	return processes{s[0] & t[0], s[1] & t[1], s[2] & t[2], s[3] & t[3]}
}

func (s processes) or(t processes) processes {
	return processes{s[0] | t[0], s[1] | t[1], s[2] | t[2], s[3] | t[3]}
}

func (s processes) without(t processes) processes {
	return processes{s[0] &^ t[0], s[1] &^ t[1], s[2] &^ t[2], s[3] &^ t[3]}
}

// able returns the processes that can take a step other than a Maybe step, and
// those that can take a Fairly step.
func (g *Graph) able(state uint32) (weakly, strongly processes) {
	first, end := g.span(state)
	for _, label := range g.Labels.Items[first:end] {
		if !label.has(interp.Optional) {
			if weakly.add(label.Process()); label.has(interp.Fair) {
				strongly.add(label.Process())
			}
		}
	}
	return weakly, strongly
}

// turns is what fairness asks of a set of states and edges that a run repeats for ever.
type turns struct {
	// always and sometimes are the processes owed a step, and a Fairly step.
	always, sometimes  processes
	moved, movedFairly processes
}

func newTurns() turns {
	return turns{always: processes{^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0)}}
}

func (t *turns) visit(g *Graph, state uint32) {
	weakly, strongly := g.able(state)
	t.always, t.sometimes = t.always.and(weakly), t.sometimes.or(strongly)
}

func (t *turns) take(label Label) {
	if t.moved.add(label.Process()); label.has(interp.Fair) {
		t.movedFairly.add(label.Process())
	}
}

func (t *turns) owed() (weakly, strongly processes) {
	return t.always.without(t.moved), t.sometimes.without(t.movedFairly)
}

// LeadsTo looks for a fair run on which a state with trigger is never followed by
// one with goal. Both are conditions, or trigger is FromStart.
func (g *Graph) LeadsTo(ctx context.Context, trigger, goal int) (lasso *Lasso, err error) {
	err = g.analyse(ctx, func(a *analysis) {
		triggers := func(state uint32) bool {
			return !g.holds(state, goal) && (trigger == FromStart && state == 0 || trigger != FromStart && g.holds(state, trigger))
		}
		ends, cycles, found := a.fairTraps(triggers, goal)
		if !found {
			return
		}
		stem, end, _ := a.shortest(route{
			may: func(edge int, late bool) bool {
				return !late && trigger != FromStart || late && !g.holds(g.Targets.Items[edge], goal)
			},
			turns:   triggers,
			arrives: func(state uint32, late bool) bool { return late && (ends.has(state) || cycles.has(state)) },
		})
		lasso = &Lasso{Stem: stem}
		if !ends.has(end) {
			lasso.Cycle = a.fairCycle(end, cycles)
		}
	})
	return lasso, err
}

// fairTraps returns the states without goal, reached from a trigger, in which a
// run can end, and those that a fair run can visit for ever.
func (a *analysis) fairTraps(triggers func(uint32) bool, goal int) (ends, cycles bitset, found bool) {
	ends, cycles = newBitset(a.States), newBitset(a.States)
	trap := func(set bitset, states ...uint32) {
		for _, state := range states {
			set.add(state)
		}
		found = true
	}
	// doubtful holds what is left of components once the states are taken out in
	// which a Fairly step is possible that the component never takes.
	var doubtful [][]uint32
	judge := func(members []uint32) {
		if len(members) == 1 && a.wayOn(members[0]) == closed {
			return
		}
		t := newTurns()
		for _, state := range members {
			a.tick()
			weakly, strongly := a.able(state)
			if t.always, t.sometimes = t.always.and(weakly), t.sometimes.or(strongly); weakly.empty() {
				trap(ends, state)
			}
			for e, end := a.span(state); e < end; e++ {
				if a.marks.Items[a.Targets.Items[e]] != closed {
					t.take(a.Labels.Items[e])
				}
			}
		}
		switch weakly, strongly := t.owed(); {
		case t.moved.empty() || !weakly.empty():
		case strongly.empty():
			trap(cycles, members...)
		default:
			doubtful = append(doubtful, slices.DeleteFunc(slices.Clone(members), func(state uint32) bool {
				_, able := a.able(state)
				return !able.and(strongly).empty()
			}))
		}
	}
	for state := range uint32(a.States) {
		if a.holds(state, goal) {
			a.marks.Items[state] = closed
		}
	}
	a.sweep(a.wayOn)
	for state := uint32(a.States); state > 0; state-- {
		if a.marks.Items[state-1] == 0 && triggers(state-1) {
			a.components(state-1, 0, judge)
		}
	}
	for len(doubtful) > 0 {
		part := doubtful[len(doubtful)-1]
		doubtful = doubtful[:len(doubtful)-1]
		a.reopen(part)
		for _, state := range part {
			a.components(state, 0, judge)
		}
	}
	return ends, cycles, found
}

// wayOn returns an open state in which a fair run may be next, or else closed.
func (a *analysis) wayOn(state uint32) uint32 {
	mustMove := false
	for e, end := a.span(state); e < end; e++ {
		if next := a.Targets.Items[e]; a.marks.Items[next] != closed {
			return next
		}
		mustMove = mustMove || !a.Labels.Items[e].has(interp.Optional)
	}
	if !mustMove {
		return state
	}
	return closed
}

func (a *analysis) reopen(states []uint32) {
	for _, state := range states {
		a.marks.Items[state] = 0
	}
}

// componentOf returns the strongly connected part of a set that a state is in.
func (a *analysis) componentOf(start uint32, set bitset, skip interp.Flags) bitset {
	for state := range uint32(a.States) {
		if a.marks.Items[state] = closed; set.has(state) {
			a.marks.Items[state] = 0
		}
	}
	component := newBitset(a.States)
	a.components(start, skip, func(members []uint32) {
		if slices.Contains(members, start) {
			for _, state := range members {
				component.add(state)
			}
		}
	})
	return component
}

// fairCycle builds a cycle from start that gives every process its due, by going
// each time to the nearest step or state that settles a debt.
func (a *analysis) fairCycle(start uint32, cycles bitset) (cycle []Hop) {
	component := a.componentOf(start, cycles, 0)
	inside := func(edge int, _ bool) bool { return component.has(a.Targets.Items[edge]) }
	t, at := newTurns(), start
	t.visit(a.Graph, start)
	for {
		weakly, strongly := t.owed()
		r := route{from: at, may: inside, ends: func(edge int) bool {
			label := a.Labels.Items[edge]
			able, _ := a.able(a.Targets.Items[edge])
			return weakly.has(label.Process()) || strongly.has(label.Process()) && label.has(interp.Fair) || !weakly.without(able).empty()
		}}
		if weakly.empty() && strongly.empty() {
			if at == start && len(cycle) > 0 {
				return cycle
			}
			r.ends = func(edge int) bool { return a.Targets.Items[edge] == start }
		}
		hops, end, ok := a.shortest(r)
		if !ok {
			panic("graph: a fair component has no fair cycle")
		}
		for _, hop := range hops {
			t.take(a.Labels.Items[a.edge(hop)])
			t.visit(a.Graph, a.Targets.Items[a.edge(hop)])
		}
		cycle, at = append(cycle, hops...), end
	}
}
