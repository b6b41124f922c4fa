package explain

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mc/mc/internal/postgres/history"
)

// An event is something that a run must give: a line of the log, a line that the
// log implies, or a silence.
type event struct {
	// text is "SEVERITY: message", and empty for a silence.
	text string
	// record is the line in the log, or for a silence the one before it. It is nil if the event is implied.
	record *history.Entry
	// pid is who wrote it; 0 lets any of the model's processes do so.
	pid int
	// start is true for a worker's first line.
	start bool
	// silence is how long the log was silent: the run must come to rest.
	silence time.Duration
}

func logged(r *history.Entry) event {
	return event{text: r.Severity + ": " + r.Message, record: r, pid: r.PID}
}

// exitOf stands for the end of a worker, whatever its cause.
func exitOf(w *history.Worker) event {
	return event{text: "EXIT: " + w.End.Message, record: w.End, pid: w.PID}
}

func (e *event) isExit() bool { return strings.HasPrefix(e.text, "EXIT: ") }

// details gives each line of a record's DETAIL that keep accepts as an event.
func details(r *history.Entry, keep func(string) bool) (events []event) {
	for text := range strings.SplitSeq(r.Detail, "\n") {
		if keep(text) {
			events = append(events, event{text: "DETAIL: " + text, record: r, pid: r.PID})
		}
	}
	return events
}

// String quotes the event as the log has it.
func (e *event) String() string {
	r := e.record
	switch {
	case r == nil:
		return "(not in the log) " + e.text
	case e.silence != 0:
		return fmt.Sprintf("the silence of %v after line %d", e.silence.Round(100*time.Millisecond), r.Line)
	case strings.HasPrefix(e.text, "DETAIL: "):
		return quote(r, e.text)
	}
	return quote(r, r.Severity+": "+r.Message)
}

func quote(r *history.Entry, text string) string {
	const longest = 300
	if runes := []rune(strings.Join(strings.Fields(text), " ")); len(runes) > longest {
		text = string(runes[:longest]) + "..."
	} else {
		text = string(runes)
	}
	at := ""
	if !r.Time.IsZero() {
		at = r.Time.Format("15:04:05.000 ")
	}
	return fmt.Sprintf("line %d: %s[%d] %s", r.Line, at, r.PID, text)
}

// precedes reports whether a, which is earlier in the list, must have happened
// before b. The order of two processes' lines in a file proves nothing by itself.
func precedes(a, b *event) bool {
	switch {
	case a.silence != 0 || b.silence != 0:
		return true
	case a.pid != 0 && a.pid == b.pid:
		return true
	case a.record == nil || b.record == nil:
		// Commands that are only implied can be taken in their order without loss.
		return a.record == b.record && a.pid == 0 && b.pid == 0
	}
	return a.record.PID == b.record.PID || history.Gap(a.record, b.record) > 0
}

// A placed event knows the line by which it is sorted, even if it is only implied.
type placed struct {
	event
	line int
}

func place(e event) placed { return placed{e, e.record.Line} }

func inOrder(list []placed) []event {
	slices.SortStableFunc(list, func(a, b placed) int { return a.line - b.line })
	events := make([]event, len(list))
	for i, p := range list {
		events[i] = p.event
	}
	return events
}

// startOf is a worker's first line, which is implied if the log begins later.
func startOf(w *history.Worker, subscription string) placed {
	text := `LOG: logical replication apply worker for subscription "` + subscription + `" has started`
	if w.Role == history.Sync {
		text = `LOG: logical replication table synchronization worker for subscription "` + subscription + `", table "` + w.Table + `" has started`
	}
	if w.Start == nil {
		return placed{event: event{text: text, pid: w.PID, start: true}}
	}
	return place(event{text: text, record: w.Start, pid: w.PID, start: true})
}
