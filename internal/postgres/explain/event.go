package explain

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mc/mc/internal/postgres/pglog"
)

// An event is something that a run must give: a line of the log, a line that the
// log implies, or a silence.
type event struct {
	// text is "SEVERITY: message", and empty for a silence.
	text string
	// record is the line in the log, or for a silence the one before it. It is nil if the event is implied.
	record *pglog.Record
	// pid is who wrote it; 0 lets any of the model's processes do so.
	pid int
	// start is true for a worker's first line.
	start bool
	// silence is how long the log was silent: the run must come to rest.
	silence time.Duration
}

func logged(r *pglog.Record) event {
	return event{text: r.Severity + ": " + r.Message, record: r, pid: r.PID}
}

// exitOf stands for the end of a worker, whatever its cause.
func exitOf(w *worker) event {
	return event{text: "EXIT: " + w.end.Message, record: w.end, pid: w.pid}
}

func (e *event) isExit() bool { return strings.HasPrefix(e.text, "EXIT: ") }

// details gives each line of a record's DETAIL that keep accepts as an event.
func details(r *pglog.Record, keep func(string) bool) (events []event) {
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

func quote(r *pglog.Record, text string) string {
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

// gap is the time from a to b, and 0 if the log does not tell.
func gap(a, b *pglog.Record) time.Duration {
	if a == nil || b == nil || a.Time.IsZero() || b.Time.IsZero() || a.Zone != b.Zone {
		return 0
	}
	return b.Time.Sub(a.Time)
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
	return a.record.PID == b.record.PID || gap(a.record, b.record) > 0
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

// withSilences adds an event for each gap of at least settle, up to end, that no
// record of noise falls into.
func withSilences(events []event, noise []*pglog.Record, end *pglog.Record, settle time.Duration) (out []event) {
	var last *pglog.Record
	at := 0 // where a silence after last goes
	pause := func(next *pglog.Record) {
		noisy := func(r *pglog.Record) bool { return last.Line < r.Line && r.Line < next.Line }
		if span := gap(last, next); span >= settle && span > 0 && !slices.ContainsFunc(noise, noisy) {
			out = slices.Insert(out, at, event{record: last, silence: span})
		}
	}
	for _, e := range events {
		if e.record != nil {
			pause(e.record)
			last, at = e.record, len(out)+1
		}
		out = append(out, e)
	}
	pause(end)
	return out
}
