package walk

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/vocab"
)

// Discover marks the cells that a few random runs write, so that the search
// seldom has to start again. The runs are the same every time. Faults are left for
// the search to meet in order.
func Discover(ctx context.Context, sys *interp.System, variable []bool) {
	DiscoverFrom(ctx, sys, variable, nil, 0)
}

// DiscoverFrom is Discover for a search that has found more cells in some state, and has lost
// that many steps by it. That is a sign of more to come, so there are more runs, at varied speeds:
// some long ones from the start, and many short ones from there and from wherever they find another cell.
func DiscoverFrom(ctx context.Context, sys *interp.System, variable []bool, from []interp.Write, lost int64) {
	const mostSteps, mostInstructions, lostPerStep = 20_000, 50_000_000, 16
	leastSteps, runLength := 100, 300
	var origins []interp.Plain
	if from != nil {
		size := 0
		for _, isVariable := range variable {
			if isVariable {
				size++
			}
		}
		leastSteps, runLength, origins = 100+8*size+int(min(lost/lostPerStep, mostSteps)), 300+3*size, append(origins, sys.NewPlain(from))
	}
	machine, random := sys.NewMachine(variable, false), rand.New(rand.NewPCG(1, 2))
	var moves []interp.Move
	known := newMemo(sys, mostDiscovered)
	for steps, patience, runs := 0, min(leastSteps, mostSteps), 0; steps < patience; steps, runs = steps+1, runs+1 {
		var run *Run
		length := runLength
		if from == nil || runs%10 == 9 {
			run = Begin(sys, machine)
		} else {
			// The later origins are the less explored.
			run, length = From(sys, machine, origins[max(random.IntN(len(origins)), random.IntN(len(origins)))].Clone()), 16<<(runs%5)
		}
		run.memo = known
		last, speeds := -1, make(Speeds, len(sys.Processes))
		for range length {
			if ctx.Err() != nil || machine.Spent > mostInstructions {
				return
			}
			steps++
			if run.MarkWritten(variable) {
				patience, origins = min(leastSteps+3*steps, mostSteps), append(origins, run.State.Clone())
				known.empty()
				run.memo = known
			}
			moves = run.Moves(moves[:0])
			if len(moves) == 0 {
				break
			}
			i := Pick(random, len(moves), func(i int) bool { return moves[i].Process == last })
			if from != nil {
				speeds.Vary(random, runLength/4)
				i = speeds.Pick(random.Uint32(), len(moves), func(i int) int { return moves[i].Process })
			}
			if outcome := run.Take(moves[i]); outcome == nil || outcome.Status == vocab.Failed || outcome.Endless != nil {
				break
			}
			last = moves[i].Process
		}
		if run.Err != nil || slices.ContainsFunc(run.Starts, func(o interp.Outcome) bool { return o.Status == vocab.Failed }) {
			return
		}
	}
}

// Speeds says how likely each process is to move. They differ widely, and change in
// the course of a run, so that rare orders come up.
type Speeds []int

// Vary gives each process a new speed about once in that many calls, and in the first.
func (s Speeds) Vary(random *rand.Rand, every int) {
	for p, speed := range s {
		if speed == 0 || random.IntN(every) == 0 {
			s[p] = 1 << random.IntN(8)
		}
	}
}

// Pick turns a random number into one of n moves, or returns -1 if there are none.
func (s Speeds) Pick(luck uint32, n int, process func(i int) int) int {
	total := 0
	for i := range n {
		total += s[process(i)]
	}
	left := int(uint64(luck) * uint64(total) >> 32)
	for i := range n {
		if left -= s[process(i)]; left < 0 {
			return i
		}
	}
	return -1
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
