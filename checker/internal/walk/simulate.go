package walk

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/vocab"
)

// Hunter takes numbered random runs. A run depends only on the seed and its number.
type Hunter struct {
	Sys *interp.System
	// Variable marks the cells known to be written. Only Scout changes it.
	Variable   []bool
	Properties []int
	Seed       uint64
	MaxSteps   int

	// Traps collects those that the runs have reached.
	Traps interp.Traps

	marked  []bool
	machine *interp.Machine
	// known holds the steps under Variable.
	known *memo
	// taken is the last run.
	taken []interp.Move
}

// Catch is a violation, and the cells whose reads were steps on the way to it.
type Catch struct {
	Counterexample
	Variable []bool
}

// Hunt takes one run, and returns its violation, if any, and its length.
func (h *Hunter) Hunt(ctx context.Context, number uint64) (*Catch, int, error) {
	// A machine keeps the values of the cells that it has taken for written, so it cannot go back to fewer.
	if h.machine == nil || !slices.Equal(h.marked, h.Variable) {
		h.marked = slices.Clone(h.Variable)
		h.machine = h.Sys.NewMachine(h.marked, false)
	}
	if h.known == nil {
		h.known = newMemo(h.Sys, mostRemembered)
	}
	for known := h.known; ; known = nil {
		run := Begin(h.Sys, h.machine)
		run.memo = known
		c, again := h.follow(ctx, run, newScheduler(h, number))
		h.taken = c.Moves
		switch {
		case run.Err != nil:
			return nil, 0, run.Err
		case again:
		case c.Property < 0:
			return nil, len(c.Moves), nil
		default:
			return &Catch{c, slices.Clone(h.marked)}, len(c.Moves), nil
		}
	}
}

// Scout adds to Variable the cells that a few runs write, the same for every seed. A run
// that meets a new cell has to be taken again, and cannot use the steps that others have worked out.
func (h *Hunter) Scout(ctx context.Context) {
	const patience, mostRuns, mostSteps = 16, 128, 2000
	scout := Hunter{Sys: h.Sys, Variable: h.Variable, MaxSteps: min(h.MaxSteps, mostSteps)}
	for number, last := uint64(0), uint64(0); number < min(last+patience, mostRuns) && ctx.Err() == nil; number++ {
		if _, _, err := scout.Hunt(ctx, number); err != nil {
			return // it is left for a numbered run to meet
		}
		if !slices.Equal(scout.marked, h.Variable) {
			copy(h.Variable, scout.marked)
			scout.known.empty()
			last = number
		}
	}
}

// follow reports again if it met a write that changes what a step is.
func (h *Hunter) follow(ctx context.Context, run *Run, s *scheduler) (c Counterexample, again bool) {
	broken := func(breaks func(property int) bool) bool {
		i := slices.IndexFunc(h.Properties, breaks)
		c.Property = -1
		if i >= 0 {
			c.Property = h.Properties[i]
		}
		return i >= 0
	}
	for p := range run.Starts {
		if broken(func(property int) bool { return run.StepBreaks(property, &run.Starts[p]) }) {
			c.Moves = []interp.Move{{Process: p, Branch: interp.AtStart}}
			return c, false
		}
	}
	for _, start := range run.Starts {
		if h.trapped(&start) {
			return c, false
		}
	}
	var moves []interp.Move
	var rests rests
	for !run.MarkWritten(h.marked) {
		moves = run.Moves(moves[:0])
		if broken(run.Breaks) || len(c.Moves) == h.MaxSteps || ctx.Err() != nil {
			return c, false
		}
		if !slices.ContainsFunc(moves, func(m interp.Move) bool { return obliges(*run.Outcome(m)) }) && h.endsOwing(run, &c) || len(moves) == 0 {
			return c, false
		}
		if _, busy := run.Runnable(); !busy && rests.repeat(run.State.Key()) {
			return c, false
		}
		move := s.pick(run, moves)
		outcome := run.Take(move)
		c.Moves = append(c.Moves, move)
		if broken(func(property int) bool { return run.StepBreaks(property, outcome) }) || h.trapped(outcome) {
			return c, false
		}
	}
	return c, true
}

func (h *Hunter) trapped(outcome *interp.Outcome) bool {
	if outcome.Trap != nil {
		h.Traps.Add(*outcome.Trap)
	}
	return outcome.Trap != nil
}

// rests holds the states in which a run has been at rest.
type rests struct {
	seen    map[string]bool
	repeats int
}

// repeat reports whether timers have only led back to such states for so long that
// a new run is the better bet.
func (r *rests) repeat(state string) bool {
	const patience = 32
	if r.seen == nil {
		r.seen = map[string]bool{}
	}
	r.repeats++
	if !r.seen[state] {
		r.seen[state], r.repeats = true, 0
	}
	return r.repeats >= patience
}

// endsOwing reports whether a run that may end here breaks a liveness property by it.
func (h *Hunter) endsOwing(run *Run, c *Counterexample) bool {
	for _, property := range h.Properties {
		switch p := h.Sys.Properties[property]; {
		case p.Kind.IsLiveness() && p.Kind.HasCondition():
			if met, _ := run.Holds(p.Condition); met {
				continue
			}
		case p.Kind == vocab.NeverStuck:
			if len(run.awaiting()) == 0 {
				continue
			}
		default:
			continue
		}
		if Judge(Begin(h.Sys, h.machine), Counterexample{Property: property, Moves: c.Moves}).Violates {
			c.Property = property
			return true
		}
	}
	return false
}

// scheduler picks moves. Odd runs follow priorities that change at a few random
// points, after Burckhardt et al., "A Randomized Scheduler with Probabilistic
// Guarantees of Finding Bugs" (2010); even runs pick at random.
type scheduler struct {
	random *rand.Rand
	// order lists the processes from the highest priority, or is nil.
	order []int
	// The chances that a step demotes its process, and that a timer or an optional
	// step competes with ordinary ones.
	demotion, eagerness float64
	last                int
}

func newScheduler(h *Hunter, number uint64) *scheduler {
	s := &scheduler{random: rand.New(rand.NewPCG(h.Seed, number)), last: -1}
	s.demotion, s.eagerness = 1/float64(int(4)<<s.random.IntN(7)), 1/float64(int(1)<<s.random.IntN(8))
	if number%2 == 1 {
		s.order = s.random.Perm(len(h.Sys.Processes))
	}
	return s
}

func (s *scheduler) pick(run *Run, moves []interp.Move) interp.Move {
	if _, busy := run.Runnable(); busy && s.random.Float64() > s.eagerness {
		moves = slices.DeleteFunc(moves, func(m interp.Move) bool { return !run.Outcome(m).Ordinary() })
	} else if !busy || s.order == nil {
		return moves[s.random.IntN(len(moves))] // by priority, one timer would fire for ever
	}
	if s.order != nil {
		moves = s.highest(moves)
	}
	move := moves[Pick(s.random, len(moves), func(i int) bool { return moves[i].Process == s.last })]
	s.last = move.Process
	return move
}

// highest keeps the moves of the first process, by priority, that has any.
func (s *scheduler) highest(moves []interp.Move) []interp.Move {
	rank := slices.IndexFunc(s.order, func(p int) bool {
		return slices.ContainsFunc(moves, func(m interp.Move) bool { return m.Process == p })
	})
	process := s.order[rank]
	if s.random.Float64() < s.demotion {
		s.order = append(slices.Delete(s.order, rank, rank+1), process)
	}
	return slices.DeleteFunc(moves, func(m interp.Move) bool { return m.Process != process })
}
