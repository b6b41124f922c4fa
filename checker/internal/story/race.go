package story

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mc/mc/checker/internal/interp"
)

// race is two steps of different processes that touch one slot, and not only to read it.
type race struct {
	slot, first, second int
	score               float32
}

// tellRaces tries the weightiest races in the other order, and tells of those that then end well.
func (a *analysis) tellRaces(most int) {
	var told []race
	for _, r := range a.races() {
		if len(told) == most || a.stage.spent() {
			return
		}
		overlaps := func(t race) bool { return t.slot == r.slot || t.first == r.first || t.second == r.second }
		if slices.ContainsFunc(told, overlaps) || len(told) > 0 && r.score < told[0].score*keyShare {
			continue
		}
		if other := a.reverse(r); other != nil {
			a.tellRace(r, other)
			told = append(told, r)
		}
	}
}

// races lists the candidates, the most telling first: a read that comes just too early
// for a write that the violation rests on.
func (a *analysis) races() (races []race) {
	const mostEarlier, lessFor, writeFirst, direct, leastScore = 3, 0.9, 0.6, 0.8, 0.3
	for second, seen := range a.seen {
		process := a.moves[second].Process
		for i, late := range slices.Concat(seen.Writes, seen.Reads) {
			writes := i < len(seen.Writes)
			if a.name(late.Slot) == "" || late.Waits || !writes && find(seen.Writes, late.Slot) != nil {
				continue
			}
			share, found, heaviest := float32(1), 0, float32(0)
			for first, earliest := second-1, max(0, a.lastChange(late.Slot, second)); first >= earliest; first-- {
				early := cmp.Or(find(a.seen[first].Writes, late.Slot), find(a.seen[first].Reads, late.Slot))
				wrote := find(a.seen[first].Writes, late.Slot) != nil
				if early == nil || early.Waits || a.moves[first].Process == process || !late.Changes && !early.Changes {
					continue
				}
				// A process may look many times, and the look that counts need not be among its last.
				if found >= mostEarlier && a.weightOf(*early) <= heaviest {
					continue
				}
				heaviest = max(heaviest, a.weightOf(*early))
				score := share * max(a.weightOf(late), a.weightOf(*early))
				if a.stages[late.Slot] && !wrote {
					score = max(score, share) // the reader has missed a stage
				}
				score *= a.nearness(first, second)
				// That something could not be read before it was written is seldom news.
				if wrote && !writes && (a.weights[late.Node] < direct || a.trace.LoopStart != nil) {
					continue
				} else if wrote {
					score *= writeFirst
				}
				races, share, found = append(races, race{late.Slot, first, second, score}), share*lessFor, found+1
			}
		}
	}
	races = slices.DeleteFunc(races, func(r race) bool { return r.score < leastScore })
	slices.SortStableFunc(races, func(x, y race) int { return cmp.Or(cmp.Compare(y.score, x.score), y.second-x.second) })
	return races
}

// nearness is less the more that a race's first process does that counts before the second step:
// holding back all of that makes another run altogether.
func (a *analysis) nearness(first, second int) float32 {
	const halfAt = 6
	changes := 0
	for i := first + 1; i < second; i++ {
		acts := slices.ContainsFunc(a.seen[i].Writes, func(w interp.Access) bool { return w.Changes && a.weightOf(w) >= leastWeight })
		if acts && a.moves[i].Process == a.moves[first].Process {
			changes++
		}
	}
	return halfAt / float32(halfAt+changes)
}

// reverse holds a race's first process back until the second step is taken, and
// returns that take if it ends well. If the process holds a lock that the other needs,
// it is held back from an earlier wait.
func (a *analysis) reverse(r race) *take {
	const mostWaits = 3
	s, held := a.stage, a.moves[r.first].Process
	for from, waits := r.first, 0; from >= 0 && waits < mostWaits; from-- {
		if a.moves[from].Process != held || from < r.first && a.seen[from].Wait == nil {
			continue
		}
		waits++
		t := s.before[from].clone()
		cues := s.perform(t, slices.Clone(s.script[from:]), func(c cue) bool { return c.Process != held && c.index <= r.second })
		if t.spoilt {
			return nil
		}
		if !slices.Contains(t.answered, r.second) {
			continue
		}
		s.perform(t, cues, func(cue) bool { return true })
		// A run that escapes because a fault is left out, or strikes elsewhere, says nothing about the order.
		alike := includes(t.chosen, s.end().chosen) && includes(t.struck, s.end().struck)
		if !alike || !s.endsWell(t) {
			return nil
		}
		return t
	}
	return nil
}

func includes(all, some []uint64) bool {
	return len(all) >= len(some) && !slices.ContainsFunc(some, func(n uint64) bool { return !slices.Contains(all, n) })
}

func (a *analysis) tellRace(r race, other *take) {
	text := fmt.Sprintf("A race: in step %d %s %s, before %s %s in step %d. In the other order ",
		r.first+1, a.trace.Steps[r.first].Process, a.touches(r.first, r.slot, a.name(r.slot)),
		a.trace.Steps[r.second].Process, a.touches(r.second, r.slot, "it"), r.second+1)
	steps := []int{r.first, r.second}
	if at, test := a.parting(r, other); test != nil {
		text += fmt.Sprintf("%s goes the other way at %s, and ", a.trace.Steps[r.first].Process, where(test.Place))
		a.promote(at)
	}
	a.point("race", text+"the run ends well.", steps...)
	a.focus(r.first, r.slot)
	a.focus(r.second, r.slot)
}

// touches says what a step does to a slot.
func (a *analysis) touches(index, slot int, object string) string {
	step, name := a.trace.Steps[index], a.name(slot)
	for _, change := range step.Changes {
		if change.Name == name {
			return fmt.Sprintf("sets %s to %s", object, change.To)
		}
	}
	if find(a.seen[index].Writes, slot) != nil {
		return "writes " + object
	}
	for _, read := range step.Reads {
		if read.Name == name {
			return fmt.Sprintf("reads %s as %s", object, read.Value)
		}
	}
	return "reads " + object
}

// parting finds a test that a race's first process takes the other way in the
// other order, and the step of the counterexample that has it.
func (a *analysis) parting(r race, other *take) (int, *interp.Test) {
	process := a.moves[r.first].Process
	replay := newObserver(a.run.Sys, a.variable, len(other.moves))
	var theirs []interp.Test
	for _, move := range other.moves {
		if a.stage.ctx.Err() != nil || replay.take(move) == nil {
			return 0, nil
		}
		if move.Process == process {
			theirs = append(theirs, replay.seen[len(replay.seen)-1].Tests...)
		}
	}
	var ours []stepTest
	for i, seen := range a.seen {
		for _, test := range seen.Tests {
			if a.moves[i].Process == process {
				ours = append(ours, stepTest{test, i})
			}
		}
	}
	for i := range min(len(ours), len(theirs)) {
		if theirs[i].Position != ours[i].Position {
			break
		}
		if theirs[i].Taken != ours[i].Taken {
			test := a.weightiestParting(ours[i:], theirs[i:])
			return test.step, &test.Test
		}
	}
	return 0, nil
}

type stepTest struct {
	interp.Test
	step int
}

// weightiestParting looks a little way on from where two runs part, since the first test
// to differ may only fetch a value that a later one acts on.
func (a *analysis) weightiestParting(ours []stepTest, theirs []interp.Test) stepTest {
	const reach = 20
	best := ours[0]
	for _, test := range ours[:min(len(ours), reach)] {
		same := slices.IndexFunc(theirs[:min(len(theirs), reach)], func(t interp.Test) bool { return t.Position == test.Position })
		if same >= 0 && theirs[same].Taken != test.Taken && a.weights[test.Node] > a.weights[best.Node] {
			best = test
		}
	}
	return best
}
