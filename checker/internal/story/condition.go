package story

import (
	"cmp"
	"slices"

	"github.com/mc/mc/checker/internal/cause"
	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/traces"
)

// The most lines and values that a condition is shown with.
const mostLines, mostValues = 2, 6

// explainCondition shows a property's condition in the last state, and returns what
// it rests on. That is above all each variable whose last change tips it.
func (a *analysis) explainCondition(condition interp.Condition) ([]cause.Link, error) {
	const untipping = 0.7
	seen, err := a.tracker.Condition(a.run.State, condition)
	if err != nil {
		return nil, err
	}
	seeds := []cause.Link{{To: seen.End, Strength: untipping}}
	for _, read := range seen.Reads {
		if a.tips(condition, read.Slot) {
			seeds = append(seeds, cause.Link{To: read.Node, Strength: 1})
		}
	}
	weights := a.tracker.Graph.Weigh(seeds...)
	reads := slices.DeleteFunc(slices.Clone(seen.Reads), func(read interp.Access) bool { return weights[read.Node] < keyShare*untipping })
	slices.SortStableFunc(reads, func(x, y interp.Access) int { return cmp.Compare(weights[y.Node], weights[x.Node]) })
	for _, read := range reads {
		a.decisive[read.Slot] = true
	}
	values, err := a.withConstants(reads)
	a.showCondition(withoutWrappers(seen), values)
	return seeds, err
}

// withoutWrappers leaves out the deciding lines that only pass on what a call returns.
func withoutWrappers(seen *interp.Sighting) []interp.Moment {
	lines := slices.DeleteFunc(slices.Clone(seen.Deciding), func(line interp.Moment) bool { return !line.Shared })
	if len(lines) == 0 {
		return seen.Deciding[max(0, len(seen.Deciding)-1):]
	}
	return lines
}

// tips reports whether a condition would come out the other way with a slot's previous value.
func (a *analysis) tips(condition interp.Condition, slot int) bool {
	changed := a.lastChange(slot, len(a.seen))
	if a.stage == nil || changed < 0 {
		return false
	}
	other := a.stage.with(a.stage.end(), slot, a.stage.before[changed].State.Slot(slot))
	if other == nil {
		return false
	}
	holds, _ := other.Holds(condition)
	return holds
}

// explainFailure shows the assertion that a step fails, or the panic that has
// come out by then, and returns what that rests on.
func (a *analysis) explainFailure(last int) []cause.Link {
	if last < 0 {
		return nil
	}
	at, node := last, a.seen[last].End
	for i := last; node == 0 && i >= 0; i-- {
		if a.moves[i].Process == a.moves[last].Process {
			at, node = i, a.seen[i].Raised
		}
	}
	if node == 0 {
		return nil
	}
	seeds := []cause.Link{{To: node, Strength: 1}}
	weights := a.tracker.Graph.Weigh(seeds...)
	var values []traces.Value
	for i := at; i >= 0 && len(values) < mostValues; i-- {
		for _, read := range a.seen[i].Reads {
			// Only what flows straight into the test, or into the branch that it lies under.
			if name := a.name(read.Slot); weights[read.Node] >= 0.75 && a.moves[i].Process == a.moves[at].Process && !a.decisive[read.Slot] && name != "" {
				a.decisive[read.Slot] = true
				values = append(values, traces.Value{Name: name, Value: a.copied[interp.Copy{Slot: read.Slot, Step: i}]})
			}
		}
	}
	a.showCondition(a.seen[at].Deciding, values)
	return seeds
}

func (a *analysis) showCondition(deciding []interp.Moment, shared []traces.Value) {
	if len(deciding) == 0 {
		return
	}
	c := &traces.Condition{Values: []traces.Value{}}
	add := func(v traces.Value) {
		if len(c.Values) < mostValues && !slices.ContainsFunc(c.Values, func(shown traces.Value) bool { return shown.Name == v.Name }) {
			c.Values = append(c.Values, v)
		}
	}
	for _, v := range shared[:min(len(shared), mostValues-2)] {
		add(v)
	}
	for _, moment := range deciding[:min(len(deciding), mostLines)] {
		if line := (traces.Line{File: moment.Position.Filename, Line: moment.Position.Line}); !slices.Contains(c.Lines, line) {
			c.Lines = append(c.Lines, line)
		}
		for _, local := range moment.Locals {
			add(traces.Value{Name: local.Name, Value: local.Value})
		}
	}
	for _, v := range shared {
		add(v)
	}
	a.trace.Condition = c
}
