package health

import (
	"strings"
	"time"

	"github.com/mc/mc/internal/postgres/history"
)

const (
	// shortestProof is the least time for which a worker must run to count as recovered.
	shortestProof = 250 * time.Millisecond
	// longestRetry is the longest life after which the same error is still the same trouble.
	longestRetry = 10 * time.Minute
)

// A track follows the workers that do one job, one after another.
type track struct {
	// worker is the one that runs, or nil.
	worker *history.Worker
	// proven is true if that worker has got past the point at which the last one failed.
	proven bool

	// streak counts the failures since the last recovery, from first to last, and failures all.
	streak, failures int
	first, last      *history.Entry
	// longest is the longest time that a worker of the streak took to fail.
	longest time.Duration
}

func (t *track) start(w *history.Worker) { t.worker, t.proven = w, false }

// fail ends a worker with the message that gives the cause.
func (t *track) fail(w *history.Worker, cause *history.Entry, settle time.Duration) {
	lived := history.Gap(w.Start, cause)
	sinceLast := lived
	if w.Start == nil {
		sinceLast = history.Gap(t.last, cause)
	}
	repeats := t.streak > 0 && cause.Message == t.last.Message &&
		(sinceLast < longestRetry || cause.Context == t.last.Context && strings.Contains(cause.Context, "finished at"))
	if t.streak == 0 || sinceLast >= settle && !repeats {
		t.streak, t.first, t.longest = 0, cause, 0
	}
	// A leader's first failure may come after any time at all, but a copy takes as long again.
	if t.streak > 0 || w.Role == history.Sync {
		t.longest = max(t.longest, lived)
	}
	t.worker, t.last = nil, cause
	t.streak++
	t.failures++
}

// leave ends a worker that did not fail.
func (t *track) leave(at *history.Entry, settle time.Duration) {
	if t.worker != nil && t.recovered(at, settle) {
		t.streak = 0
	}
	t.worker = nil
}

// recovered reports whether the running worker has, by the time of at, left the streak behind.
func (t *track) recovered(at *history.Entry, settle time.Duration) bool {
	if t.streak == 0 || t.proven || t.streak == 1 && !causeOf(t.last).lasts {
		return true
	}
	needed := max(min(3*t.longest, t.longest+settle), shortestProof)
	if t.worker.First.Time.Nanosecond() == 0 && at.Time.Nanosecond() == 0 { // the log has whole seconds
		needed += time.Second
	}
	return history.Gap(t.worker.First, at) >= needed
}

// connected notes that the worker holds its origin and has reached the publisher.
func (t *track) connected() {
	t.proven = t.proven || t.streak > 0 && causeOf(t.last).atStart
}

// inherit takes over the failures of workers that no line named.
func (t *track) inherit(other *track) {
	t.streak, t.first, t.last, t.longest = other.streak, other.first, other.last, other.longest
	t.failures += other.failures
}
