package story

import (
	"cmp"
	"context"
	"slices"

	"github.com/mc/mc/checker/internal/cause"
	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/walk"
	"github.com/mc/mc/traces"
)

const (
	// mostKey is the size of a story, and mostRanked of the longer account round it.
	mostKey, mostRanked = 12, 100
	// mostPoints bounds the sentences on races and faults.
	mostPoints = 2
	// keyShare is the least weight of a key step, and leastWeight of any that counts.
	keyShare, leastWeight = 0.45, 0.05
	// mustTell is the weight of a step that is in the story whatever its size.
	mustTell = 2
)

// analysis works out which steps of a counterexample matter.
type analysis struct {
	*observer
	// stage is nil if the run is too long to experiment with.
	stage *stage
	// weights is indexed by node, and worth by step.
	weights, worth []float32
	// decisive marks the slots that the failed condition reads.
	decisive map[int]bool
	// These hold the slots' roles (roles.go).
	locks, stages, allowances map[int]bool
	readsPerChange            map[int]float32
}

func newAnalysis(ctx context.Context, o *observer, first *walk.Run, c walk.Counterexample) *analysis {
	a := &analysis{observer: o, decisive: map[int]bool{}, worth: make([]float32, len(o.seen))}
	if len(c.Moves) <= longestRehearsed && (len(c.Moves) == 0 || c.Moves[0].Branch != interp.AtStart) {
		a.stage = newStage(ctx, first, c)
	}
	return a
}

// weigh finds how much the violation depends on each step.
func (a *analysis) weigh(c walk.Counterexample, verdict walk.Verdict) error {
	p := a.run.Sys.Properties[c.Property]
	seeds, err := a.seeds(p, c)
	a.weights = a.tracker.Graph.Weigh(seeds...)
	a.findLocks()
	a.findStages()
	a.weighSteps(p, verdict)
	return err
}

// explain gives a finished trace its condition, its points and its key steps.
func (a *analysis) explain(c walk.Counterexample, verdict walk.Verdict) error {
	if err := a.weigh(c, verdict); err != nil {
		return err
	}
	p := a.run.Sys.Properties[c.Property]
	if a.stage != nil {
		a.experiment(p, c)
		a.inferWaits()
	}
	if c.Loop > 0 {
		findRounds(a.trace)
		a.tellCycle()
	} else if !atAMoment(p) && !a.hasLostWakeup() {
		a.tellTurns()
	}
	a.rank()
	return nil
}

func (a *analysis) experiment(p interp.Property, c walk.Counterexample) {
	switch {
	case c.Loop > 0 && a.stage.endsWell(a.stage.end().clone()):
		// Any change would seem to help, since the cycle needs its own order of steps each time round.
	case c.Loop == 0 && !atAMoment(p) && a.tellLostWakeup():
	default:
		a.tellFault()
		a.tellRaces(mostPoints - len(a.trace.Points))
	}
}

// atAMoment reports whether a property breaks in the last step, not by what fails to follow it.
func atAMoment(p interp.Property) bool { return p.Kind.OfStates() || p.Kind.OfSteps() }

// seeds returns what the violation rests on directly.
func (a *analysis) seeds(p interp.Property, c walk.Counterexample) (seeds []cause.Link, err error) {
	const napping = 0.3
	switch {
	case p.Kind.OfSteps():
		seeds = a.explainFailure(len(c.Moves) - 1)
	case p.Condition.Exists():
		if seeds, err = a.explainCondition(p.Condition); err != nil {
			return nil, err
		}
	}
	for process, held := range a.waits {
		switch status := a.trace.Final[process].Status; {
		case atAMoment(p):
		case status == traces.Blocked:
			seeds = append(seeds, cause.Link{To: held.End, Strength: 1})
		case status == traces.Napping:
			seeds = append(seeds, cause.Link{To: held.End, Strength: napping})
		}
	}
	if c.Loop > 0 {
		seeds = append(seeds, a.cycleSeeds(len(a.seen)-c.Loop)...)
	}
	return seeds, nil
}

// cycleSeeds returns what a cycle rests on: its first error, if it has one, and else all its tests.
func (a *analysis) cycleSeeds(start int) (seeds []cause.Link) {
	const beforeError, anyTest = 0.8, 0.5
	for i := start; i < len(a.seen); i++ {
		seen := a.seen[i]
		if seen.Raised == 0 {
			for _, test := range seen.Tests {
				seeds = append(seeds, cause.Link{To: test.Node, Strength: anyTest})
			}
			continue
		}
		seeds = []cause.Link{{To: seen.Raised, Strength: 1}}
		for _, read := range seen.Reads {
			if read.Inner && a.lastChange(read.Slot, i) >= start {
				a.decisive[read.Slot], seeds = true, append(seeds, cause.Link{To: read.Node, Strength: beforeError})
			}
		}
		break
	}
	return seeds
}

// weighSteps gives each step the weight of the weightiest thing that it does. A read
// counts if it learns something from another process, and then less than the write.
func (a *analysis) weighSteps(p interp.Property, verdict walk.Verdict) {
	const learning, rereading, unexplained, stoppedHere, chosen = 0.8, 0.3, 0.5, 0.8, 0.6
	type reading struct{ process, slot, written int }
	changedAt, lastStep, learned := map[int]int{}, map[int]int{}, map[reading]float32{}
	for i, seen := range a.seen {
		step, process := &a.trace.Steps[i], a.moves[i].Process
		worth := max(a.weights[seen.Step], a.weights[seen.Raised])
		for _, read := range seen.Reads {
			share := float32(rereading)
			if at, changed := changedAt[read.Slot]; changed && a.moves[at].Process != process {
				// What a process has learned once is news again only if more rests on it.
				if news := (reading{process, read.Slot, at}); a.weightOf(read) > learned[news] {
					share, learned[news] = learning, a.weightOf(read)
				}
			}
			worth = max(worth, share*a.weightOf(read))
		}
		for _, write := range seen.Writes {
			worth = max(worth, a.weightOf(write))
			if write.Changes {
				changedAt[write.Slot] = i
			}
		}
		if len(seen.Stack) > 0 && len(step.Stack) == 0 && step.Note == "" {
			worth *= unexplained // it is all a library's, and has nothing to say
		}
		if slices.ContainsFunc(step.Choices, func(choice int) bool { return choice > 0 }) && !step.Incidental && step.Note != "" {
			worth = max(worth, chosen)
		}
		if step.Optional && !step.Incidental && seen != unseen {
			worth = max(worth, 1)
		}
		a.worth[i], lastStep[process] = worth, i
		a.focusHeaviest(i)
	}
	for i, step := range slices.Backward(a.trace.Steps) {
		for _, local := range step.Locals {
			if stale := local.Stale; stale != nil && a.worth[i] > a.worth[stale.Step] {
				a.worth[stale.Step] = a.worth[i]
				a.trace.Steps[stale.Step].Focus = append(a.trace.Steps[stale.Step].Focus, stale.Variable)
			}
		}
	}
	for process, at := range lastStep {
		if a.trace.Final[process].Status == traces.Blocked && !atAMoment(p) {
			a.worth[at] = max(a.worth[at], stoppedHere)
		}
	}
	if n := len(a.worth); n > 0 && atAMoment(p) {
		a.worth[n-1] = mustTell
	}
	if verdict.Since > 0 {
		a.worth[verdict.Since-1] = mustTell
	}
}

// focusHeaviest picks the few accesses that a step is in the story for.
func (a *analysis) focusHeaviest(index int) {
	const most, share = 3, 0.7
	seen, step := a.seen[index], &a.trace.Steps[index]
	accesses := slices.DeleteFunc(slices.Concat(seen.Writes, seen.Reads), func(access interp.Access) bool {
		// Beside a note or a call, a value that nobody has written yet is no news.
		news := step.Note == "" && !access.Inner || find(seen.Writes, access.Slot) != nil || a.lastChange(access.Slot, index) >= 0
		hidden := access.Inner && a.hasNote(index) && !a.isShown(access.Slot) && !a.stages[access.Slot]
		return !news || hidden || a.locks[access.Slot] || a.weightOf(access) < max(leastWeight, share*min(a.worth[index], keyShare))
	})
	slices.SortStableFunc(accesses, func(x, y interp.Access) int { return cmp.Compare(a.weightOf(y), a.weightOf(x)) })
	if len(accesses) > 0 && accesses[0].Changes && !accesses[0].Inner && len(step.Locals) == 0 {
		moveTo(step, accesses[0].Place)
	}
	for _, access := range accesses[:min(most, len(accesses))] {
		if a.weightOf(access) >= share*a.weightOf(accesses[0]) {
			a.focus(index, access.Slot)
		}
	}
}

// hasNote reports whether a step has a note, or an earlier one of the same primitive has.
func (a *analysis) hasNote(index int) bool {
	steps := a.trace.Steps
	for steps[index].Note == "" && steps[index].Joined && steps[index].Call != "" && steps[index].Line == steps[index-1].Line {
		index--
	}
	return steps[index].Note != ""
}

// isShown reports whether the failed condition is shown with a slot's value.
func (a *analysis) isShown(slot int) bool {
	c, name := a.trace.Condition, a.name(slot)
	return c != nil && slices.ContainsFunc(c.Values, func(v traces.Value) bool { return v.Name == name })
}

func (a *analysis) focus(index, slot int) {
	step, name := &a.trace.Steps[index], a.name(slot)
	if name != "" && !slices.Contains(step.Focus, name) {
		step.Focus = append(step.Focus, name)
	}
}

func (a *analysis) promote(index int) { a.worth[index] = mustTell }

// point adds a finding, whose steps belong in the story.
func (a *analysis) point(kind, text string, steps ...int) {
	for _, index := range steps {
		a.promote(index)
	}
	steps = append([]int{}, slices.Compact(slices.Sorted(slices.Values(steps)))...)
	a.trace.Points = append(a.trace.Points, traces.Point{Kind: kind, Text: text, Steps: steps})
}

func (a *analysis) hasLostWakeup() bool {
	return slices.ContainsFunc(a.trace.Points, func(p traces.Point) bool { return p.Kind == "lost-wakeup" })
}

// rank orders the steps by worth, and marks the first few. The steps of one locked
// section or primitive take up one place in the story between them.
func (a *analysis) rank() {
	const justTold, worthALine = 0.01, 0.25
	steps := a.trace.Steps
	var order []int
	section := make([]int, len(steps))
	for i := range steps {
		section[i] = i
		if steps[i].Joined {
			section[i] = section[i-1]
		}
		if steps[i].Note != "" && !steps[i].Incidental && !a.onlyLocks(i) {
			a.worth[i] = max(a.worth[i], justTold)
		} else if a.worth[i] < worthALine || a.worth[i] < keyShare && len(steps[i].Focus) == 0 {
			continue
		}
		if a.worth[i] >= justTold && (a.trace.Repeats == nil || i < *a.trace.Repeats || a.worth[i] == mustTell) {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Or(cmp.Compare(a.worth[j], a.worth[i]), j-i) })
	size := min(mostKey, max(4, (len(steps)+2)/3))
	if a.hasLostWakeup() {
		size = 0 // that is the whole story
	}
	told := map[int]bool{}
	for rank, i := range order[:min(len(order), mostRanked)] {
		steps[i].Rank = rank + 1
		if a.worth[i] == mustTell || a.worth[i] >= keyShare && len(told) < size {
			steps[i].Key, steps[i].Incidental, told[section[i]] = true, false, true
		}
	}
}
