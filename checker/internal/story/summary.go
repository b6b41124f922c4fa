package story

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/vocab"
	"github.com/mc/mc/checker/internal/walk"
	"github.com/mc/mc/traces"
)

func where(place interp.Place) string {
	return fmt.Sprintf("%s:%d", place.Position.Filename, place.Position.Line)
}

// summary says in a sentence how the run violates its property.
func (t *Teller) summary(c walk.Counterexample, verdict walk.Verdict) string {
	p := t.run.Sys.Properties[c.Property]
	condition := "the condition at " + where(interp.Place{Position: p.Position})
	var stuck []string
	for _, process := range verdict.Stuck {
		stuck = append(stuck, t.trace.Processes[process])
	}
	ending := "the run can end"
	if c.Loop > 0 {
		ending = "a fair run can go round for ever"
	}
	switch p.Kind {
	case vocab.Always:
		if len(c.Moves) == 0 {
			return "In the first state, " + condition + " is false."
		}
		return "After the last step, " + condition + " is false."
	case vocab.AtRest:
		return "The system comes to rest, with only timers and optional steps left, while " + condition + " is false."
	case vocab.Deadlock:
		return "The system comes to rest with " + list(stuck) + " blocked."
	case vocab.Eventually:
		return "Without " + condition + " ever being true, " + ending + "."
	case vocab.LeadsTo:
		if verdict.Since == 0 {
			return "The first state calls for " + condition + ", but " + ending + " without it."
		}
		return fmt.Sprintf("Step %d calls for %s, but %s without it.", verdict.Since, condition, ending)
	case vocab.Settles:
		if c.Loop > 0 {
			return "A fair run can go round for ever, and " + condition + " is false again each time."
		}
		return "The run can end while " + condition + " is false."
	case vocab.Recoverable:
		return "From the last state, no run without optional steps makes " + condition + " true."
	case vocab.NeverStuck:
		return "From the last state, no run without optional steps unblocks " + list(stuck) + "."
	case vocab.NoSpin:
		return "The steps of the cycle can repeat for ever, and none of them has to wait."
	}
	return t.failure(c)
}

func (t *Teller) failure(c walk.Counterexample) string {
	process, told := c.Moves[len(c.Moves)-1].Process, t.last.Story
	name := t.trace.Processes[process]
	if place, ok := told.Violations[c.Property]; ok {
		return fmt.Sprintf("In the last step, %s finds the assertion at %s false.", name, where(place))
	}
	place := told.End
	if t.panicked[process] != nil && strings.HasPrefix(told.Failure, "panic") {
		place = *t.panicked[process]
	}
	if !place.Position.IsValid() {
		return fmt.Sprintf("The last step fails: %s.", told.Failure)
	}
	return fmt.Sprintf("The last step, of %s, fails at %s: %s.", name, where(place), told.Failure)
}

func list(names []string) string {
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}

// markIncidental marks the steps that nothing the violation rests on has read or
// overwritten. Where it rests on processes standing still, that includes each
// unfinished process.
func markIncidental(trace *traces.Trace, run *walk.Run, c walk.Counterexample) {
	p, prints := run.Sys.Properties[c.Property], walk.Footprints(run, c.Moves)
	needed, kept := map[int]bool{}, c.Loop
	need := func(slots []int) {
		for _, slot := range slots {
			needed[slot] = true
		}
	}
	switch {
	case p.Kind.OfFairRuns():
		return // every state on the way counts
	case p.Kind.OfSteps():
		kept = 1
	case p.Kind.OfRest(), p.Kind.OfWaysOut():
		for process := range run.Sys.Processes {
			if len(run.Outcomes(process)) > 0 {
				need(run.Reads(process))
			}
		}
	}
	if p.Condition.Exists() {
		_, reads := run.Holds(p.Condition)
		need(reads)
	}
	for i, step := range slices.Backward(prints) {
		if i >= len(prints)-kept || slices.ContainsFunc(step.Writes, func(slot int) bool { return needed[slot] }) {
			need(step.Reads)
			need(step.Writes)
		} else {
			trace.Steps[i].Incidental = true
		}
	}
}
