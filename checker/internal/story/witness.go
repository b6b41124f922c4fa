package story

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/vocab"
	"github.com/mc/mc/checker/internal/walk"
	"github.com/mc/mc/traces"
)

// TellWitness is Tell for a counterexample to the claim that something never happens,
// followed by some more moves. Nothing is wrong with the run, so nothing is tried in
// another order. The caller says what it reaches.
func TellWitness(ctx context.Context, sys *interp.System, variable []bool, c walk.Counterexample, more []interp.Move) (*traces.Trace, error) {
	plain := walk.Begin(sys, sys.NewMachine(variable, false))
	o, err := observe(ctx, plain, variable, slices.Concat(c.Moves, more))
	if err != nil {
		return nil, err
	}
	a := newAnalysis(ctx, o, plain, c)
	if err := a.weigh(c, walk.Verdict{}); err != nil {
		return nil, err
	}
	if sys.Properties[c.Property].Kind.OfSteps() {
		o.trace.Condition = nil // it would only be the line again
	}
	a.rank()
	return o.trace, nil
}

// Approach is how near some seeded random runs come to meeting a condition.
type Approach struct {
	// Trace is a short run to the state in which the condition gets through the most of its tests.
	Trace *traces.Trace
	// Cells lists what may hold the condition back: the last that it reads there, and
	// those that it has only ever been seen to read with one value.
	Cells []int
}

// TellApproach looks at a condition that no state meets.
func TellApproach(ctx context.Context, sys *interp.System, variable []bool, condition interp.Condition) (*Approach, error) {
	const runs, longest, mostLooks = 40, 300, 400
	first, random := walk.Begin(sys, sys.NewMachine(variable, false)).Until(ctx), rand.New(rand.NewPCG(7, 8))
	looked, values := map[string]bool{}, map[int]map[string]bool{}
	var best []interp.Move
	var furthest []int
	for range runs {
		r, moves := first.Clone(), []interp.Move{}
		for alive := true; alive && len(moves) < longest && len(looked) < mostLooks; {
			if key := viewOf(r, condition); r.Err == nil && (!looked[key] || len(moves) < len(best)) {
				looked[key] = true
				cells, err := cellsRead(r, variable, condition, values)
				if err != nil {
					return nil, err
				}
				if len(cells) > len(furthest) || len(cells) == len(furthest) && len(moves) < len(best) {
					best, furthest = slices.Clone(moves), cells
				}
			}
			moves, alive = wander(r, random, moves)
		}
	}
	o, err := observe(ctx, first, variable, best)
	if err != nil {
		return nil, err
	}
	approach := &Approach{Trace: o.trace}
	for i, cell := range slices.Backward(furthest) {
		if i == len(furthest)-1 || len(values[cell]) == 1 {
			approach.Cells = append(approach.Cells, cell)
		}
	}
	_, err = (&analysis{observer: o, decisive: map[int]bool{}}).explainCondition(condition)
	return approach, err
}

// viewOf is all that a condition sees of a state.
func viewOf(r *walk.Run, condition interp.Condition) (view string) {
	_, reads := r.Holds(condition)
	for _, slot := range reads {
		view += r.State.Slot(slot) + "\x00"
	}
	return view
}

// cellsRead lists the cells that a condition reads, written or not, and adds to the values seen in each.
func cellsRead(r *walk.Run, variable []bool, condition interp.Condition, values map[int]map[string]bool) (cells []int, _ error) {
	tracker := r.Sys.NewTracker(variable)
	tracker.Constants = true
	seen, err := tracker.Condition(r.State, condition)
	for _, read := range seen.Reads {
		cell := r.Sys.CellOf(read.Slot)
		if cell < 0 {
			continue
		}
		if values[cell] == nil {
			values[cell] = map[string]bool{}
		}
		cells, values[cell][r.State.Slot(read.Slot)] = append(cells, cell), true
	}
	return cells, err
}

// wander takes one random move, and reports whether the run can go on.
func wander(r *walk.Run, random *rand.Rand, moves []interp.Move) ([]interp.Move, bool) {
	possible := r.Moves(nil)
	if len(possible) == 0 {
		return moves, false
	}
	move := possible[walk.Pick(random, len(possible), func(i int) bool { return len(moves) > 0 && possible[i].Process == moves[len(moves)-1].Process })]
	outcome := r.Take(move)
	return append(moves, move), outcome != nil && outcome.Status == vocab.Moved && outcome.Endless == nil
}
