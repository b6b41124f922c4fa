package walk

import (
	"math/rand/v2"

	"github.com/mc/mc/checker/internal/interp"
)

// Rehearse takes a few random runs with narration, which the search never runs, and
// returns the fault if some note writes or fails an assertion, however indirectly.
func Rehearse(sys *interp.System, variable []bool) error {
	const runs, runLength, mostInstructions = 8, 100, 1_000_000
	machine, random := sys.NewMachine(variable, true), rand.New(rand.NewPCG(7, 8))
	var moves []interp.Move
	for i := 0; i < runs && machine.Spent < mostInstructions; i++ {
		run := Begin(sys, machine)
		for range runLength {
			moves = run.Moves(moves[:0])
			if len(moves) == 0 || machine.Spent > mostInstructions {
				break
			}
			run.Take(moves[random.IntN(len(moves))])
		}
		if machine.InNarration() && run.Err != nil {
			return run.Err
		}
	}
	return nil
}
