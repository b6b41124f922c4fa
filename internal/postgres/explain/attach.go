package explain

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/postgres/history"
	"github.com/mc/mc/traces"
)

// attach replaces the model's lines in the trace with the log's own.
func (e *Episode) attach(a *attempt) {
	trace, w := a.found.Trace, a.watcher
	written := make([][]string, len(trace.Steps))
	for i := range trace.Steps {
		written[i], trace.Steps[i].Logs = trace.Steps[i].Logs, nil
	}
	e.Trace, e.Deadlock, e.Failures = trace, nil, nil
	show := func(step *traces.Step, event *event) {
		step.Logs, step.Incidental = append(step.Logs, event.String()), false
	}
	for i, mark := range a.found.Marks {
		if len(written[i]) > 0 {
			moves := w.movesAfter(mark.Before, slices.Index(trace.Processes, trace.Steps[i].Process), written[i])
			for _, m := range moves[slices.IndexFunc(moves, func(m move) bool { return m.to == mark.After })].matches {
				cause, event := i, &w.events[m.event]
				for !slices.Contains(written[cause], m.line.text) {
					cause--
				}
				if event.record != nil {
					show(&trace.Steps[cause], event)
				}
				if history.CycleEdge.MatchString(strings.TrimPrefix(event.text, "DETAIL: ")) {
					e.Deadlock = append(e.Deadlock, m.line.gloss(event, trace.Processes))
				} else if event.isExit() && event.record != nil {
					e.Failures = append(e.Failures, event.String())
				}
			}
		}
		after := w.positions[mark.After].next
		if after < len(w.events) && w.events[after].silence != 0 && (i+1 == len(a.found.Marks) || a.found.Marks[i+1].Before != mark.After) {
			show(&trace.Steps[i], &w.events[after])
		}
	}
	if len(e.Violates) == 0 {
		trace.Summary = fmt.Sprintf("This run gives %s of the log.", words.Count(w.logged(), "line", "lines"))
	}
	if marks := a.found.Marks; len(marks) > 0 {
		e.Legend = legend(w.positions[marks[len(marks)-1].After].names)
		trace.Summary = strings.TrimSpace(trace.Summary + " " + e.Legend)
	}
}

// legend says what the model's numbers stand for.
func legend(names map[hole]string) string {
	var pairs []string
	for h, name := range names {
		pairs = append(pairs, fmt.Sprintf("%s %s is %s", h.kind, h.key, serial.ReplaceAllString(name, "")))
	}
	slices.Sort(pairs)
	if len(pairs) == 0 {
		return ""
	}
	return "In it, " + strings.Join(pairs, ", ") + "."
}

// serial is what an episode adds to a name to make it unique.
var serial = regexp.MustCompile(`#\d+$`)

func (w *watcher) logged() (n int) {
	for _, e := range w.events {
		if e.record != nil && e.silence == 0 && !strings.HasPrefix(e.text, "DETAIL: ") {
			n++
		}
	}
	return n
}
