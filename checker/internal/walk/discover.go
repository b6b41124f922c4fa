package walk

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/mc/mc/checker/internal/interp"
)

// Discover marks the cells that a few random runs write, so that the search
// seldom has to start again. The runs begin at from, or else at the first state,
// and are the same every time. Faults are left for the search to meet in order.
func Discover(ctx context.Context, sys *interp.System, variable []bool, from []interp.Write) {
	const leastSteps, mostSteps, runLength, mostInstructions = 100, 20_000, 300, 50_000_000
	machine, random := sys.NewMachine(variable, false), rand.New(rand.NewPCG(1, 2))
	var moves []interp.Move
	for steps, patience := 0, leastSteps; steps < patience; steps++ {
		run := From(sys, machine, sys.NewPlain(from))
		if from == nil {
			run = Begin(sys, machine)
		}
		last := -1
		for range runLength {
			if ctx.Err() != nil || machine.Spent > mostInstructions {
				return
			}
			steps++
			if run.MarkWritten(variable) {
				patience = min(leastSteps+3*steps, mostSteps)
			}
			moves = run.Moves(moves[:0])
			if len(moves) == 0 {
				break
			}
			move := moves[Pick(random, len(moves), func(i int) bool { return moves[i].Process == last })]
			if outcome := run.Take(move); outcome == nil || outcome.Status == interp.Failed || outcome.Endless != nil {
				break
			}
			last = move.Process
		}
		if run.Err != nil || slices.ContainsFunc(run.Starts, func(o interp.Outcome) bool { return o.Status == interp.Failed }) {
			return
		}
	}
}

// Pick chooses among n moves, favouring the process that moved last: runs in which
// one process gets far ahead reach corners that evenly mixed ones do not.
func Pick(random *rand.Rand, n int, sameProcess func(i int) bool) int {
	i := random.IntN(n)
	for tries := n; tries > 0 && !sameProcess(i); tries-- {
		i = random.IntN(n)
	}
	return i
}
