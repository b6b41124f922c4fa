package story

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/traces"
)

// findRounds notices a cycle whose later part only goes through the same lines again,
// as when two slots are used in turn.
func findRounds(trace *traces.Trace) {
	type site struct {
		process, file, call string
		line                int
	}
	start, repeats := *trace.LoopStart, 0
	met := map[site]bool{}
	for i, step := range trace.Steps[start:] {
		kind, _, _ := strings.Cut(step.Process, "[")
		if at := (site{kind, step.File, step.Call, step.Line}); !met[at] {
			met[at], repeats = true, start+i+1
		}
	}
	if left := len(trace.Steps) - repeats; left > 1 && 3*left >= len(trace.Steps)-start {
		trace.Repeats = &repeats
	}
}

// tellCycle says what happens again and again.
func (a *analysis) tellCycle() {
	start, end := *a.trace.LoopStart, len(a.seen)
	if a.trace.Repeats != nil {
		end = *a.trace.Repeats
	}
	var events, idle, blocked []string
	var steps []int
	for p, name := range a.trace.Processes {
		if !slices.ContainsFunc(a.trace.Steps[start:end], func(s traces.Step) bool { return s.Process == name }) {
			if a.trace.Final[p].Status == traces.Blocked && !slices.ContainsFunc(a.moves[end:], func(m interp.Move) bool { return m.Process == p }) {
				blocked = append(blocked, name)
			}
			continue
		}
		if event, at := a.event(p, start, end); event != "" {
			events, steps = append(events, name+" "+event), append(steps, at)
		} else {
			idle = append(idle, name)
		}
	}
	if len(idle) > 0 {
		verb := " go round"
		if len(idle) == 1 {
			verb = " goes round"
		}
		events = append(events, list(idle)+verb+a.churn(idle, start, end))
	}
	text := fmt.Sprintf("What repeats, from step %d: %s.", start+1, strings.Join(events, "; "))
	if len(blocked) > 0 {
		text += " All the while, nothing unblocks " + list(blocked) + "."
	}
	a.point("cycle", text, steps...)
}

// event is the most striking thing that a process does in a round.
func (a *analysis) event(p, start, end int) (text string, index int) {
	timer, noted := -1, -1
	for i := start; i < end; i++ {
		step, seen := a.trace.Steps[i], a.seen[i]
		switch {
		case a.moves[i].Process != p:
		case seen.Raised != 0:
			what := cmp.Or(strings.TrimSpace(step.Note[strings.LastIndexByte(step.Note, ';')+1:]), "at "+where(seen.Deciding[0].Place))
			return fmt.Sprintf("raises an error in step %d (%s), unwinds, and starts over", i+1, what), i
		case len(seen.Signalled) > 0:
			return fmt.Sprintf("stops %s in step %d, which starts over", a.trace.Processes[seen.Signalled[0]], i+1), i
		case step.Timer && timer < 0:
			timer = i
		case step.Note != "" && len(step.Changes) > 0 && (noted < 0 || a.worth[i] > a.worth[noted]):
			noted = i
		}
	}
	switch {
	case noted >= 0:
		return fmt.Sprintf("%s (step %d)", a.trace.Steps[noted].Note, noted+1), noted
	case timer >= 0:
		return fmt.Sprintf("times out in step %d and tries again", timer+1), timer
	}
	return "", 0
}

// churn names what some processes change in a round, and so change back.
func (a *analysis) churn(processes []string, start, end int) string {
	const most = 3
	var names []string
	changes := false
	for _, step := range a.trace.Steps[start:end] {
		for _, c := range step.Changes {
			mine := slices.Contains(processes, step.Process)
			changes = changes || mine
			if mine && len(names) < most && !slices.Contains(step.Inner, c.Name) && !slices.Contains(names, c.Name) {
				names = append(names, c.Name)
			}
		}
	}
	switch {
	case !changes:
		return " and nothing changes by it"
	case len(names) == 0:
		return ""
	}
	return ", changing " + list(names) + " to and fro"
}
