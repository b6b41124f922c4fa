package search_test

import (
	"slices"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/search"
	"github.com/mc/mc/checker/internal/vocab"
)

// reference is the plain explorer that the search is compared with: a map of whole
// states, the interpreter for every step, and liveness by naive fixed points. It
// shares nothing with the search but the interpreter.
type reference struct {
	sys     *interp.System
	machine *interp.Machine
	starts  []interp.Outcome
	states  []*refState
}

type refState struct {
	plain    interp.Plain
	depth    int
	outcomes [][]interp.Outcome
	edges    []refEdge
}

type refEdge struct {
	to, process int
	flags       vocab.Flags
}

// expected is a property's verdict, and the length of a shortest safety counterexample.
type expected struct {
	verdict search.Verdict
	length  int
}

// explore returns nil for a model with more than limit states.
func explore(sys *interp.System, limit int) (*reference, error) {
	variable := make([]bool, sys.Cells())
	for {
		r := &reference{sys: sys, machine: sys.NewMachine(variable, false)}
		written, err := r.visitAll(variable, limit)
		if err != nil || len(r.states) > limit {
			return nil, err
		}
		if len(written) == 0 {
			return r, nil
		}
		for _, cell := range written {
			variable[cell] = true
		}
	}
}

func (r *reference) visitAll(variable []bool, limit int) (written []int, err error) {
	first, starts, err := r.machine.First()
	if err != nil {
		return nil, err
	}
	r.starts, r.states = starts, []*refState{{plain: first}}
	if slices.ContainsFunc(starts, func(o interp.Outcome) bool { return o.Status == vocab.Failed }) {
		r.states[0].outcomes = make([][]interp.Outcome, len(starts))
		return nil, nil
	}
	index := map[string]int{first.Key(): 0}
	for i := 0; i < len(r.states) && len(r.states) <= limit; i++ {
		s := r.states[i]
		for p := range r.sys.Processes {
			outcomes, err := r.machine.Step(s.plain, p)
			if err != nil {
				return nil, err
			}
			s.outcomes = append(s.outcomes, outcomes)
			for _, o := range outcomes {
				before := len(written)
				written = append(written, o.Unmarked...)
				if o.Status != vocab.Moved {
					continue
				}
				for _, w := range o.Writes {
					if cell := r.sys.CellOf(w.Slot); cell >= 0 && !variable[cell] {
						written = append(written, cell)
					}
				}
				if len(written) > before {
					continue // the machine would go on reading the old value
				}
				next := s.plain.Clone()
				next.Apply(o.Writes)
				key := next.Key()
				if _, ok := index[key]; !ok {
					index[key], r.states = len(r.states), append(r.states, &refState{plain: next, depth: s.depth + 1})
				}
				s.edges = append(s.edges, refEdge{index[key], p, o.Flags})
			}
		}
	}
	return written, nil
}

func (r *reference) transitions() (n int) {
	for _, s := range r.states {
		n += len(s.edges)
	}
	return n
}

func (r *reference) holds(s *refState, c interp.Condition) bool {
	holds, err := r.machine.Holds(s.plain, c)
	if err != nil {
		panic(err)
	}
	return holds
}

func (s *refState) any(test func(interp.Outcome) bool) bool {
	return slices.ContainsFunc(slices.Concat(s.outcomes...), test)
}

func moves(o interp.Outcome) bool { return o.Status == vocab.Moved || o.Status == vocab.Failed }
func urgent(o interp.Outcome) bool {
	return moves(o) && o.Flags&(vocab.Optional|vocab.Timer) == 0
}

func (s *refState) blocked(p int) bool {
	return !slices.ContainsFunc(s.outcomes[p], func(o interp.Outcome) bool { return urgent(o) && o.Flags&vocab.HeldUp == 0 }) &&
		slices.ContainsFunc(s.outcomes[p], func(o interp.Outcome) bool { return o.Status == vocab.Blocked })
}

// fails reports whether some run ends at a failed assertion or a trap.
func (r *reference) fails() bool {
	failed := func(o interp.Outcome) bool { return o.Status == vocab.Failed }
	return slices.ContainsFunc(r.starts, failed) || slices.ContainsFunc(r.states, func(s *refState) bool { return s.any(failed) })
}

func (r *reference) judge(property int) expected {
	p := r.sys.Properties[property]
	if length := r.safety(property); length >= 0 {
		return expected{search.Violated, length}
	}
	switch {
	case r.fails():
		return expected{search.Unknown, -1}
	case r.violatesLiveness(p):
		return expected{search.Violated, -1}
	}
	return expected{search.Holds, -1}
}

// safety returns the length of a shortest counterexample, or -1.
func (r *reference) safety(property int) int {
	p := r.sys.Properties[property]
	breaks := func(o interp.Outcome) bool {
		return p.Kind == vocab.Assertions && o.Status == vocab.Failed && o.Trap == nil || slices.Contains(o.Violates, property)
	}
	if slices.ContainsFunc(r.starts, breaks) {
		return 1
	}
	if slices.ContainsFunc(r.starts, func(o interp.Outcome) bool { return o.Status == vocab.Failed }) {
		return -1
	}
	for _, s := range r.states {
		switch {
		case p.Kind == vocab.Always && !r.holds(s, p.Condition),
			p.Kind == vocab.AtRest && !s.any(urgent) && !r.holds(s, p.Condition),
			p.Kind == vocab.Deadlock && !s.any(urgent) && s.any(func(o interp.Outcome) bool { return o.Status == vocab.Blocked }):
			return s.depth
		case s.any(breaks):
			return s.depth + 1
		}
	}
	return -1
}

type stateSet []bool

func (r *reference) where(test func(i int, s *refState) bool) stateSet {
	set := make(stateSet, len(r.states))
	for i, s := range r.states {
		set[i] = test(i, s)
	}
	return set
}

// canReach returns the states with a way to the targets by edges that may accepts.
func (r *reference) canReach(targets stateSet, may func(from int, e refEdge) bool) stateSet {
	set := slices.Clone(targets)
	for grew := true; grew; {
		grew = false
		for i, s := range slices.Backward(r.states) {
			if !set[i] && slices.ContainsFunc(s.edges, func(e refEdge) bool { return set[e.to] && may(i, e) }) {
				set[i], grew = true, true
			}
		}
	}
	return set
}

func (r *reference) violatesLiveness(p interp.Property) bool {
	mandatory := func(_ int, e refEdge) bool { return e.flags&(vocab.Optional|vocab.HeldUp) == 0 }
	satisfying := func(c interp.Condition) stateSet {
		return r.where(func(_ int, s *refState) bool { return r.holds(s, c) })
	}
	switch p.Kind {
	case vocab.Sometimes:
		return !slices.Contains(satisfying(p.Condition), true)
	case vocab.Recoverable:
		return slices.Contains(r.canReach(satisfying(p.Condition), mandatory), false)
	case vocab.NeverStuck:
		for process := range r.sys.Processes {
			if slices.Contains(r.canReach(r.where(func(_ int, s *refState) bool { return !s.blocked(process) }), mandatory), false) {
				return true
			}
		}
	case vocab.NoSpin:
		for process := range r.sys.Processes {
			if r.cycles(func(e refEdge) bool {
				return e.process == process && e.flags&(vocab.Optional|vocab.Timer|vocab.Paused) == 0
			}) {
				return true
			}
		}
		return r.cycles(func(e refEdge) bool { return e.flags&(vocab.Waited|vocab.Optional) == 0 })
	case vocab.Settles:
		good := satisfying(p.Condition)
		return slices.Contains(r.fairRuns(r.where(func(int, *refState) bool { return false }), good), true)
	case vocab.Eventually:
		return r.avoids(satisfying(p.Condition))[0]
	case vocab.LeadsTo:
		avoids, triggers := r.avoids(satisfying(p.Condition)), satisfying(p.Trigger)
		return slices.Contains(r.where(func(i int, _ *refState) bool { return avoids[i] && triggers[i] }), true)
	}
	return false
}

// restless reports whether some state can never come to rest without a Maybe step.
func (r *reference) restless() bool {
	atRest := r.where(func(_ int, s *refState) bool { return !s.any(urgent) })
	return slices.Contains(r.canReach(atRest, func(_ int, e refEdge) bool { return e.flags&vocab.Optional == 0 }), false)
}

func (r *reference) cycles(along func(refEdge) bool) bool {
	for set := r.where(func(int, *refState) bool { return true }); ; {
		next := r.where(func(_ int, s *refState) bool {
			return slices.ContainsFunc(s.edges, func(e refEdge) bool { return set[e.to] && along(e) })
		})
		if slices.Equal(next, set) {
			return slices.Contains(set, true)
		}
		set = next
	}
}

// avoids returns the states from which a fair run never meets the goal.
func (r *reference) avoids(goal stateSet) stateSet { return r.fairRuns(goal, goal) }

// fairRuns returns the states from which a fair run never meets the goal, and does
// not end up among the good states for ever, by the fixed point of Emerson and Lei.
func (r *reference) fairRuns(goal, good stateSet) stateSet {
	able := func(s *refState, process int, flags vocab.Flags) bool {
		return slices.ContainsFunc(s.edges, func(e refEdge) bool {
			return (process < 0 || e.process == process) && e.flags&vocab.Optional == 0 && e.flags&flags == flags
		})
	}
	owedFairly := func(s *refState, process int) bool {
		return able(s, process, vocab.FairBranch) || able(s, process, vocab.Fair) && !slices.ContainsFunc(s.edges, func(e refEdge) bool {
			return e.process == process && e.flags&(vocab.Optional|vocab.Fair) == 0
		})
	}
	fair := r.where(func(i int, _ *refState) bool { return !goal[i] })
	inside := func(from int, e refEdge) bool { return fair[from] && fair[e.to] }
	for before := stateSet(nil); !slices.Equal(before, fair); {
		before = fair
		fair = r.canReach(r.where(func(i int, _ *refState) bool { return fair[i] && !good[i] }), inside)
		for p := range r.sys.Processes {
			served := r.canReach(r.where(func(i int, s *refState) bool {
				return slices.ContainsFunc(s.edges, func(e refEdge) bool { return inside(i, e) && (e.process == p || !able(s, p, 0)) })
			}), inside)
			servedFairly := r.canReach(r.where(func(i int, s *refState) bool {
				return slices.ContainsFunc(s.edges, func(e refEdge) bool { return inside(i, e) && e.process == p && e.flags&vocab.Fair != 0 })
			}), inside)
			fair = r.where(func(i int, s *refState) bool { return served[i] && (servedFairly[i] || !owedFairly(s, p)) })
		}
	}
	traps := r.where(func(i int, s *refState) bool { return fair[i] || !good[i] && !able(s, -1, 0) })
	return r.canReach(traps, func(from int, _ refEdge) bool { return !goal[from] })
}
