package walk

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/vocab"
)

// Sought is the outcome of Seek.
type Sought struct {
	// Found's Property is negative if no violation was met. Exhausted is then true if there is none.
	Found     Counterexample
	Exhausted bool
	// Grew is true if a cell proved to be written, which changes what a step is. Nothing else is then valid.
	Grew bool
}

// Seek looks for a violation of some safety properties from any state: breadth first for a
// while, and then by seeded random runs until the context ends. It marks the written cells in variable.
func Seek(ctx context.Context, from *Run, variable []bool, properties []int) (Sought, error) {
	const mostStates = 20_000
	type node struct {
		run    *Run
		parent int
		move   interp.Move
	}
	nodes, seen := []node{{run: from.Clone()}}, map[string]bool{from.State.Key(): true}
	for i := 0; len(nodes) < mostStates && ctx.Err() == nil; i++ {
		if i == len(nodes) {
			return Sought{Found: Counterexample{Property: -1}, Exhausted: true}, nil
		}
		at := nodes[i].run
		nodes[i].run = nil
		if at.MarkWritten(variable) || at.Err != nil {
			return Sought{Grew: true}, at.Err
		}
		for _, move := range at.Moves(nil) {
			next := at.Clone()
			outcome := next.Take(move)
			if property := next.Broken(properties, outcome); property >= 0 {
				moves := []interp.Move{move}
				for n := i; n > 0; n = nodes[n].parent {
					moves = append(moves, nodes[n].move)
				}
				slices.Reverse(moves)
				return Sought{Found: Counterexample{Property: property, Moves: moves}}, nil
			}
			if key := next.State.Key(); outcome.Status == vocab.Moved && !seen[key] {
				seen[key], nodes = true, append(nodes, node{next, i, move})
			}
		}
	}
	return seekAtRandom(ctx, from, variable, properties)
}

func seekAtRandom(ctx context.Context, from *Run, variable []bool, properties []int) (Sought, error) {
	const longest = 2000
	random := rand.New(rand.NewPCG(9, 10))
	for ctx.Err() == nil {
		r, s := from.Clone(), newScheduler(&Hunter{Sys: from.Sys}, random.Uint64())
		var moves []interp.Move
		for len(moves) < longest && ctx.Err() == nil {
			if r.MarkWritten(variable) || r.Err != nil {
				return Sought{Grew: true}, r.Err
			}
			possible := r.Moves(nil)
			if len(possible) == 0 {
				break
			}
			moves = append(moves, s.pick(r, possible))
			outcome := r.Take(moves[len(moves)-1])
			if property := r.Broken(properties, outcome); property >= 0 {
				return Sought{Found: Shorten(from, Counterexample{Property: property, Moves: moves})}, nil
			} else if outcome.Status == vocab.Failed {
				break
			}
		}
	}
	return Sought{Found: Counterexample{Property: -1}}, nil
}

// Broken returns the first of some properties that the state violates, or the step that
// led to it if there is one; or else -1.
func (r *Run) Broken(properties []int, last *interp.Outcome) int {
	for _, property := range properties {
		if last != nil && r.StepBreaks(property, last) || (last == nil || last.Status != vocab.Failed) && r.Breaks(property) {
			return property
		}
	}
	return -1
}
