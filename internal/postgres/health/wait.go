package health

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mc/mc/internal/postgres/history"
	"github.com/mc/mc/internal/postgres/sqltext"
)

const (
	// nap is how long the launcher sleeps if nothing wakes it, and napSlack how late its worker may then be.
	nap      = 180 * time.Second
	napSlack = 3 * time.Second
	// defaultRetry is the default of wal_retrieve_retry_interval.
	defaultRetry = 5 * time.Second
	// attachSlack is how long the launcher may still wait for a worker that has announced itself.
	attachSlack = time.Second
)

// A Wait is the time from a reason to launch a subscription's worker to that worker's start.
type Wait struct {
	Subscription string
	Life         *history.Life
	// Cause is a command, the end of the Previous worker, or the server's start.
	Cause    *history.Entry
	Previous *history.Worker
	// Launches are logged only at debug1.
	Launches []*history.Entry
	// Next is nil if no worker came.
	Next *history.Worker

	// Lost is true if the log shows that the launcher slept through the wait, granted the Assumptions.
	Lost        bool
	Assumptions []string
	// Rival is the worker that was being launched when the wait began. It may be Previous.
	Rival *history.Worker
	// Nothing happened for the time Silence, after the line Quiet.
	Quiet   *history.Entry
	Silence time.Duration

	of *subscription
	// uncertain is true if the subscription may not be owed a worker after all.
	uncertain bool
	lastStart *history.Entry
	// from is where the wait begins in the life's activity.
	from int
	// obstacle is the last launch that failed meanwhile.
	obstacle *history.Entry
	// ending says what ended a long wait, and doubt why the log cannot explain it.
	ending, doubt string
}

// launches is what the launcher did and was told in one life of the server.
type launches struct {
	activity     []act
	retryChanges []*history.Entry
	// quickestRetry is the least time between two starts of a failing subscription, or 0.
	quickestRetry time.Duration
}

type act struct {
	*history.Entry
	kind actKind
}

type actKind int

const (
	launch actKind = iota
	wakeup
	obstacle
)

func (l *launches) note(e *history.Entry, kind actKind) {
	l.activity = append(l.activity, act{e, kind})
}

func (l *launches) retried(after time.Duration) {
	if after > 0 && (l.quickestRetry == 0 || after < l.quickestRetry) {
		l.quickestRetry = after
	}
}

func (w *Wait) end() *history.Entry {
	if w.Next != nil {
		return w.Next.Start
	}
	return w.Life.End
}

// answer is the first sign of the launch that ended the wait, or nil.
func (w *Wait) answer() *history.Entry {
	switch {
	case len(w.Launches) > 0:
		return w.Launches[len(w.Launches)-1]
	case w.Next != nil:
		return w.Next.Start
	}
	return nil
}

// length leaves out the time that a command is known to have taken.
func (w *Wait) length() time.Duration {
	length := history.Gap(w.Cause, w.end())
	if c := w.Cause.Command; c != nil && !c.Done.IsZero() && (w.Cause.Statement.Finished || c.Outcome == history.Committed && c.Verb == sqltext.Create) {
		length -= c.Done.Sub(w.Cause.Time)
	}
	return length
}

// judge decides whether a wait was ordinary, lost or in doubt.
func (t *tracker) judge(w *Wait) {
	during := t.activity[w.from:]
	for i, a := range during {
		if w.Next != nil && a.Entry == w.Next.Start {
			during = during[:i]
			break
		}
		if a.kind == obstacle {
			w.obstacle = a.Entry
		}
	}
	for answer := w.answer(); answer != nil && len(during) > 0 && during[len(during)-1].Line > answer.Line; {
		during = during[:len(during)-1]
	}
	// A wait that only a wakeup ended counts from a tenth of the time to settle.
	shortest := max(t.settle/10, min(t.settle, 3*time.Second))
	if w.length() < shortest {
		return
	}
	if w.obstacle == nil && w.Cause != w.Life.Start && !t.throttled(w) {
		t.weigh(w, during, shortest)
	}
	switch {
	case w.Next == nil:
	case w.doubt != "":
		w.of.doubtful = w
	case w.Lost || w.length() >= t.settle && (w.of.late == nil || !w.of.late.Lost):
		w.of.late = w
	}
}

// weigh judges a wait that neither a failed launch nor the retry interval is known to explain.
func (t *tracker) weigh(w *Wait, during []act, shortest time.Duration) {
	before, after := w.split(during, shortest)
	var waker *history.Entry
	answered := w.answer() != nil
	napped := answered && w.Silence >= nap-attachSlack && w.Silence <= nap+napSlack
	if len(after) > 0 && after[0].kind == wakeup && !napped {
		waker = after[0].Entry
	}
	w.ending = describeEnding(napped, waker)
	w.Rival = t.rival(w, before)
	possible := w.Life.Release.MayLoseWakeups() && w.Rival != nil
	long := w.length() >= t.settle
	byCommand := w.Cause.Command != nil
	switch {
	case w.Silence < shortest:
	case !possible:
		if byCommand && (napped || long && waker != nil && waker.Kind == history.Reload) {
			w.doubt = "a launch may have failed without a warning in the log"
		}
	case !napped && waker == nil && answered:
		if long && (byCommand || t.retryBound(w) > 0) {
			w.doubt = "a slow command or a late commit would look like a lost wakeup"
		}
	case !answered && (!long || w.Silence > nap+napSlack):
	case !byCommand && waker != nil && waker.Worker != nil && !long:
		// Subscriptions that fail together are retried together.
	default:
		w.doubt = t.ordinaryCause(w, before, waker)
		if w.Lost = w.doubt == ""; w.Lost {
			w.Assumptions = t.assumptions(w)
		}
	}
}

// split finds the wait's last silence, and returns what happened on either side of it.
func (w *Wait) split(during []act, shortest time.Duration) (before, after []act) {
	next, i := cmp.Or(w.answer(), w.Life.End), len(during)
	for w.answer() != nil && i > 0 && history.Gap(during[i-1].Entry, next) < shortest {
		i--
		next = during[i].Entry
	}
	w.Quiet = w.Cause
	if i > 0 {
		w.Quiet = during[i-1].Entry
	}
	w.Silence = history.Gap(w.Quiet, next)
	return during[:i], during[i:]
}

func describeEnding(napped bool, waker *history.Entry) string {
	switch {
	case napped:
		return "when the launcher's 180 s nap ended"
	case waker == nil:
		return ""
	case waker.Kind == history.Reload:
		return fmt.Sprintf("when the reload at line %d woke the launcher", waker.Line)
	}
	return fmt.Sprintf("when line %d woke the launcher", waker.Line)
}

// rival finds a worker for which the launcher may have been waiting when the wait began.
func (t *tracker) rival(w *Wait, before []act) *history.Worker {
	for _, a := range before {
		if a.kind == launch && history.Gap(w.Cause, a.Entry) < t.settle {
			return a.Worker
		}
	}
	for _, a := range slices.Backward(t.activity[:w.from]) {
		if history.Gap(a.Entry, w.Cause) > attachSlack {
			break
		}
		if a.kind == launch && (a.Worker == w.Previous || t.owners[a.Worker] != w.of) {
			return a.Worker
		}
	}
	return nil
}

// ordinaryCause names a cause, other than a lost wakeup, that the log cannot exclude.
func (t *tracker) ordinaryCause(w *Wait, before []act, waker *history.Entry) string {
	c := w.Cause.Command
	lastLaunch, open := w.Rival.Start, w.answer() == nil
	for _, a := range before {
		if a.kind == launch && history.Gap(w.Cause, a.Entry) < t.settle {
			lastLaunch = a.Entry
		}
	}
	switch {
	case history.Gap(lastLaunch, w.Quiet) > attachSlack && w.Quiet != w.Cause:
		return fmt.Sprintf("the launcher was awake at line %d, so the subscription may not have been enabled yet", w.Quiet.Line)
	case len(w.Launches) > 1:
		return fmt.Sprintf("the launch at line %d failed", w.Launches[0].Line)
	case c == nil && !t.log.Commands:
		return "it may have been disabled meanwhile; log_statement = ddl would show that"
	case c != nil && (c.Outcome == history.Doubtful || w.uncertain && open):
		return "the command may not have been committed; log_statement = all would show that"
	case c != nil && waker != nil && waker.Subscription == w.Subscription && c.Outcome != history.Committed:
		return "the first command may have been rolled back; log_statement = all would show that"
	case c != nil && c.Verb == sqltext.Create && waker != nil && waker.PID == w.Cause.PID && (c.Done.IsZero() || !c.Done.Before(waker.Time)):
		return "the command may have waited for the publisher; log_min_duration_statement would show that"
	case !t.log.Warnings && (open || waker != nil && waker.Worker != nil):
		return "there may have been no free slot; log_min_messages = warning would show that"
	case w.lastStart != nil && t.retryBound(w) == 0 && waker == nil && (open || history.Gap(w.lastStart, w.Quiet) < napSlack):
		return "wal_retrieve_retry_interval may be that long"
	}
	return ""
}

func (t *tracker) assumptions(w *Wait) (list []string) {
	if c := w.Cause.Command; c != nil && c.Outcome != history.Committed {
		list = append(list, fmt.Sprintf("the command at line %d was committed at once", w.Cause.Line))
	}
	if w.lastStart != nil && t.retryBound(w) == 0 {
		list = append(list, "wal_retrieve_retry_interval is shorter than the wait")
	}
	if !t.log.Warnings {
		list = append(list, "a worker slot was free, as no warning says otherwise")
	}
	if w.Life.Release.Major == 0 {
		list = append(list, "the server, whose version is not in the log, is older than 16.10 or 17.6")
	}
	return append(list, "no line is missing from the log")
}

// throttled reports whether the wait may be only the pause between two starts of one subscription.
func (t *tracker) throttled(w *Wait) bool {
	if w.lastStart == nil {
		return false
	}
	for _, change := range t.retryChanges {
		if history.Gap(w.Cause, change) >= 0 && history.Gap(w.end(), change) < napSlack {
			return true
		}
	}
	return history.Gap(w.lastStart, w.end()) <= max(t.retryBound(w), defaultRetry)+napSlack
}

// retryBound is the most that wal_retrieve_retry_interval can be in a wait, or 0 if the log does not tell.
func (t *tracker) retryBound(w *Wait) time.Duration {
	for _, change := range slices.Backward(t.retryChanges) {
		if change.Line < w.Cause.Line {
			return parseInterval(change.Value)
		}
	}
	if len(t.retryChanges) > 0 || t.quickestRetry >= history.Gap(w.lastStart, w.end()) {
		return 0
	}
	return t.quickestRetry
}

func parseInterval(setting string) time.Duration {
	if setting == "" {
		return defaultRetry
	}
	if _, err := strconv.ParseFloat(setting, 64); err == nil {
		setting += "ms"
	}
	interval, _ := time.ParseDuration(strings.NewReplacer(" ", "", "min", "m").Replace(setting))
	return interval
}
