package story

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/vocab"
	"github.com/mc/mc/checker/internal/walk"
	"github.com/mc/mc/traces"
)

// writers holds who has been seen to give each slot each value.
type writers map[int]map[string][]int

// inferWaits gives an edge to each blocked process whose wait the model does not
// explain: to the processes that, in some run, write a value which would end it.
func (a *analysis) inferWaits() {
	var known writers
	for p := range a.trace.Final {
		s := &a.trace.Final[p]
		if s.Status != traces.Blocked || len(s.WaitsOn) > 0 {
			continue
		}
		if known == nil {
			known = findWriters(a.stage.ctx, a.stage.before[0].Run, a.moves)
		}
		on, slot := a.helpers(p, known, true)
		if len(on) == 0 { // it may take several writes
			on, slot = a.helpers(p, known, false)
		}
		for _, other := range on {
			s.WaitsOn, s.WaitsAt = append(s.WaitsOn, a.trace.Processes[other]), a.name(slot)
		}
	}
}

// helpers returns the unfinished processes that write the first slot which holds p
// back: if proven, only with a value that is seen to let it go on.
func (a *analysis) helpers(p int, known writers, proven bool) (on []int, slot int) {
	const mostValues = 16
	end := a.stage.end()
	for _, slot := range end.Reads(p) {
		values := slices.Sorted(maps.Keys(known[slot]))
		for _, value := range values[:min(len(values), mostValues)] {
			if value == end.State.Slot(slot) || a.name(slot) == "" {
				continue
			}
			if other := a.stage.with(end, slot, value); proven && (other == nil || interp.Awaits(other.Outcomes(p)) || other.Err != nil) {
				continue
			}
			on = append(on, known[slot][value]...)
		}
		on = slices.DeleteFunc(on, func(other int) bool { return other == p || a.trace.Final[other].Status == traces.Finished })
		// Many may release a lock, but now only the one that took it will.
		if last := a.lastChange(slot, len(a.seen)); last >= 0 && slices.Contains(on, a.moves[last].Process) {
			return []int{a.moves[last].Process}, slot
		}
		if len(on) > 0 {
			return slices.Compact(slices.Sorted(slices.Values(on))), slot
		}
	}
	return nil, 0
}

// findWriters watches the run itself, and some seeded random ones.
func findWriters(ctx context.Context, first *walk.Run, moves []interp.Move) writers {
	const runs, mostSteps = 30, 4000
	known, random := writers{}, rand.New(rand.NewPCG(5, 6))
	take := func(r *walk.Run, move interp.Move) bool {
		outcome := r.Take(move)
		for _, w := range outcome.Writes {
			if r.Sys.CellOf(w.Slot) < 0 {
				continue
			}
			if known[w.Slot] == nil {
				known[w.Slot] = map[string][]int{}
			}
			if !slices.Contains(known[w.Slot][w.Value], move.Process) {
				known[w.Slot][w.Value] = append(known[w.Slot][w.Value], move.Process)
			}
		}
		return outcome.Status == vocab.Moved && outcome.Endless == nil
	}
	own := first.Clone()
	for _, move := range moves {
		take(own, move)
	}
	for run, steps := 0, 0; run < runs && steps < mostSteps; run++ {
		r, last := first.Clone(), -1
		for length := 0; length < 100+2*len(moves) && ctx.Err() == nil; length++ {
			possible := r.Moves(nil)
			if len(possible) == 0 {
				break
			}
			move := possible[walk.Pick(random, len(possible), func(i int) bool { return possible[i].Process == last })]
			last, steps = move.Process, steps+1
			if !take(r, move) {
				break
			}
		}
	}
	return known
}
