package story

import (
	"slices"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/traces"
)

// The most steps of a locked section that begins and ends in one function, and of any other.
const longestSection, longestLooseSection = 30, 8

// joinSteps marks the steps that a reader takes for one: those of a primitive, and
// those of a locked section that no other process interrupts.
func joinSteps(trace *traces.Trace, seen []*interp.Sighting) {
	steps := trace.Steps
	for i := 1; i < len(steps); i++ {
		a, b := &steps[i-1], &steps[i]
		b.Joined = a.Process == b.Process && b.Call != "" && a.Call == b.Call && a.File == b.File && a.Line == b.Line &&
			slices.EqualFunc(a.Stack, b.Stack, func(f, g traces.Frame) bool { return f.File == g.File && f.Line == g.Line })
	}
	initial := map[string]string{}
	for _, v := range trace.Variables {
		initial[v.Name] = v.Value
	}
	for i := 0; i < len(steps); i++ {
		// A wait that puts something back as it was at first takes a wakeup, not a lock.
		if seen[i].Wait == nil || slices.ContainsFunc(steps[i].Changes, func(c traces.Change) bool { return c.To == initial[c.Name] }) {
			continue
		}
		for end := sectionEnd(steps, i); i < end; i++ {
			steps[i+1].Joined = true
		}
	}
}

// sectionEnd returns the step that undoes all that the one at from has changed, or
// from. Taking a lock is a wait that changes something, and releasing it changes that back.
func sectionEnd(steps []traces.Step, from int) int {
	const mostNotes = 2
	first := steps[from]
	held, notes := slices.Clone(first.Changes), 0
	for i := from + 1; len(held) > 0 && i < min(len(steps), from+longestSection) && steps[i].Process == first.Process; i++ {
		held = slices.DeleteFunc(held, func(c traces.Change) bool {
			return slices.Contains(steps[i].Changes, traces.Change{Name: c.Name, From: c.To, To: c.From})
		})
		if len(held) == 0 && (steps[i].Function == first.Function || i-from < longestLooseSection) {
			return i
		}
		if steps[i].Note != "" {
			notes++
		}
		// A section of which the model has much to say is better told step by step.
		if notes > mostNotes || steps[i].Optional || steps[i].Timer {
			break
		}
	}
	return from
}
