package story

import (
	"slices"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/vocab"
	"github.com/mc/mc/checker/internal/walk"
	"github.com/mc/mc/traces"
)

// judge decides whether a run that was followed to its end still violates the
// saved property, letting it come to rest first if that is what the property is about.
func judge(first *walk.Run, c walk.Counterexample, saved *traces.Trace, result *Replayed) walk.Counterexample {
	sys, name := first.Sys, saved.Property.Name
	property := slices.IndexFunc(sys.Properties, func(p interp.Property) bool { return p.Name == name })
	harmless := walk.Counterexample{Property: NoProperty, Moves: c.Moves}
	if property < 0 {
		result.Reason = "the model follows every step"
		if name != "" {
			result.Reason += ", but has no property " + name
		}
		return harmless
	}
	c.Property = property
	end := first.Clone()
	verdict := walk.Judge(end, c)
	if !verdict.Violates {
		if steps, broken := firstBreak(first.Clone(), c); broken {
			c.Moves, c.Loop, verdict.Violates = c.Moves[:steps], 0, true
		}
	}
	for extra := 0; !verdict.Violates && c.Loop == 0 && extra < mostEpilogue; extra++ {
		move, busy := end.Runnable()
		if !busy || len(c.Moves) > 0 && c.Moves[0].Branch == interp.AtStart {
			break
		}
		if kind := sys.Properties[property].Kind; extra == 0 && kind != vocab.Always && !kind.OfSteps() {
			verdict.Why = "it no longer stops there, because " + sys.Processes[move.Process].Name + " can go on"
		}
		outcome := end.Take(move)
		c.Moves = append(slices.Clip(c.Moves), move)
		if _, busy := end.Runnable(); !busy || end.Breaks(property) || end.StepBreaks(property, outcome) {
			verdict.Violates = walk.Judge(first.Clone(), c).Violates
		}
		if outcome.Status == vocab.Failed {
			break
		}
	}
	result.Violated = verdict.Violates
	if !verdict.Violates {
		result.Reason = "the model follows every step, but the run no longer violates " + name + ": " + verdict.Why
		return harmless
	}
	result.Reason = "the model follows every step, and the run still violates " + name
	return c
}

// firstBreak returns after how many moves a safety property first breaks. A run from
// a log goes on past that point, and an edit may bring it forward.
func firstBreak(run *walk.Run, c walk.Counterexample) (steps int, broken bool) {
	if run.Breaks(c.Property) {
		return 0, true
	}
	for i, move := range c.Moves {
		outcome := run.Take(move)
		if outcome == nil {
			break
		}
		if run.StepBreaks(c.Property, outcome) || outcome.Status != vocab.Failed && run.Breaks(c.Property) {
			return i + 1, true
		}
	}
	return 0, false
}
