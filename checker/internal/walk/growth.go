package walk

import (
	"math/rand/v2"

	"github.com/mc/mc/checker/internal/fault"
	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/vocab"
)

// KeepsGrowing reports whether random runs can make what a slot holds larger again
// and again, each round starting from the largest so far. What merely has many
// values soon reaches its bound.
func KeepsGrowing(from *Run, slot int) bool {
	const rounds, runs, runLength = 8, 4, 150
	// Effort is counted in instructions, so that the answer is the same on every machine.
	const mostEffort, branchEffort = 10_000_000, 200
	var effort int64
	random := rand.New(rand.NewPCG(5, 6))
	size := func(r *Run) uint64 {
		_, size, _ := r.Machine.Growing(r.State, slot) // a slot that cannot be read does not grow
		return size
	}
	best, most := from, size(from)
	var moves []interp.Move
	for round := range rounds {
		before := most
		for range runs {
			run, last := best.Clone(), -1
			for range runLength {
				moves = run.Moves(moves[:0])
				if bad := fault.All(run.Err); len(bad) > 0 {
					return bad[0].Outgrown && most > size(from)
				}
				effort += branchEffort * int64(len(moves))
				if run.Machine.Spent+effort > mostEffort {
					return round > 0 && most > before
				}
				if len(moves) == 0 {
					break
				}
				move := moves[Pick(random, len(moves), func(i int) bool { return moves[i].Process == last })]
				last = move.Process
				outcome := run.Take(move)
				if outcome.Status == vocab.Failed {
					break
				}
				for _, w := range outcome.Writes {
					effort += int64(len(w.Value))
				}
				if now := size(run); now > most {
					best, most = run.Clone(), now
				}
			}
		}
		if most == before {
			return false
		}
	}
	return true
}
