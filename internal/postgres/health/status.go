package health

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/postgres/history"
)

// statuses describes the end of the last life.
func (t *tracker) statuses() (list []Status) {
	blocked := t.lockWaits()
	starved := false
	for _, s := range t.all {
		list = append(list, t.subscriptionStatus(s, blocked[&s.track]))
		starved = starved || s.wait != nil && s.wait.obstacle != nil
		for _, table := range s.tables {
			if s.exists() {
				list = append(list, t.tableStatus(s, table, blocked[&table.track]))
			}
		}
		if s.refusals.count > 0 && s.runs() {
			list = append(list, t.refusalStatus("a table of subscription "+s.name, s, s.refusals))
		}
	}
	if t.refusals.count > 0 && !starved && t.since(t.refusals.last) < nap+t.settle {
		list = append(list, t.refusalStatus("an unnamed subscription", nil, t.refusals))
	}
	for _, u := range t.unnamed {
		status := Status{Subject: "an unnamed subscription", Failures: u.failures}
		if u.sync {
			status.Subject = "an unnamed table"
		} else if u.origin != "" {
			status.Subject = "the subscription with OID " + strings.TrimPrefix(u.origin, "pg_")
		}
		t.setDown(&status, &u.track)
		list = append(list, status)
	}
	if wait := blocked[nil]; wait != nil {
		status := Status{Subject: "a worker that began before the log"}
		t.setBlocked(&status, wait)
		list = append(list, status)
	}
	return append(list, t.serverStatuses(len(list) > 0)...)
}

// since is the time from an entry to the end.
func (t *tracker) since(e *history.Entry) time.Duration { return history.Gap(e, t.life.End) }

// faultIfSettled is Fault if there has been time enough for something else to happen.
func (t *tracker) faultIfSettled(d time.Duration) Concern {
	if d >= t.settle {
		return Fault
	}
	return Unsure
}

// ending says for how long the log goes on after an entry.
func (t *tracker) ending(e *history.Entry) string {
	what := "the log ends"
	if t.life.Stop != nil {
		what = "the server stops"
	}
	if t.since(e) <= 0 {
		return what + " there"
	}
	return what + " " + span(t.since(e)) + " later"
}

func (t *tracker) subscriptionStatus(s *subscription, blocked *history.Entry) Status {
	status := Status{Subject: "subscription " + s.name, Subscription: s.name, Failures: s.failures}
	switch {
	case blocked != nil:
		t.setBlocked(&status, blocked)
	case s.dropped != nil && !s.runs():
		status.set(Dropped, Fine, s.dropped, "")
	case s.disabled != nil && (!s.runs() || s.disabled.Kind == history.DisabledByError):
		t.setDisabled(&status, s)
	case s.runs():
		t.setRunning(&status, &s.track, Running)
	case s.wait != nil:
		t.setOwed(&status, s)
	default:
		status.set(Running, Fine, s.implied, "")
		if len(t.unnamed) > 0 {
			status.Concern, status.Note = Unsure, "Its apply worker began before the log, and may be the one that failed."
		}
	}
	switch {
	case status.Concern != Fine:
	case s.runs() && atSteadyPace(t.unprompted[s.name]):
		status.Concern = Unsure
		status.Note = "Its workers start at a steady pace, as retries do, but none is seen to end. Lines may be missing from the log."
	case s.doubtful != nil:
		status.Concern, status.Note = Unsure, s.doubtful.story()+" The cause is not sure: "+s.doubtful.doubt+"."
	case s.late != nil:
		status.Note = strings.TrimSpace(status.Note + " " + s.late.story())
	}
	return status
}

func atSteadyPace(starts []*history.Entry) bool {
	n := len(starts)
	if n < 3 {
		return false
	}
	earlier, later := history.Gap(starts[n-3], starts[n-2]), history.Gap(starts[n-2], starts[n-1])
	return earlier >= shortestProof && (later-earlier).Abs() <= earlier/5
}

func (w *Wait) story() string {
	return strings.TrimSuffix(fmt.Sprintf("Its worker started %s after line %d, %s", span(w.length()), w.Cause.Line, w.ending), ", ") + "."
}

func (t *tracker) setDisabled(status *Status, s *subscription) {
	cause, byError := s.last, s.disabled.Kind == history.DisabledByError
	if byError {
		cause = s.disabled.Worker.End
	}
	switch {
	case byError:
		status.set(Stopped, Fault, s.disabled, "It disabled itself after an error, as disable_on_error asks.")
	case s.streak > 0:
		status.set(Stopped, Fault, s.disabled, "It was disabled after "+words.Count(s.streak, "failure", "failures")+", and has not run since.")
	default:
		status.set(Disabled, Fine, s.disabled, "")
		return
	}
	status.quote(cause)
	status.Cure = strings.TrimSpace(status.Cure + " Then run ALTER SUBSCRIPTION " + sqlName(s.name) + " ENABLE.")
}

// setRunning describes a job that has a worker.
func (t *tracker) setRunning(status *Status, job *track, state State) {
	status.set(state, Fine, job.worker.First, "")
	if !job.recovered(t.life.End, t.settle) {
		status.set(state, Unsure, job.worker.First, fmt.Sprintf("It started again after %s, and %s: too soon to call it a recovery.",
			words.Count(job.streak, "failure", "failures"), t.ending(job.worker.First)))
	}
	job.tellFailures(status)
}

func (job *track) tellFailures(status *Status) {
	if job.failures > 0 {
		status.Note = cmp.Or(status.Note, "It recovered from "+words.Count(job.failures, "failure", "failures")+".")
		status.quoteFailures(job)
	}
}

// setDown describes a job whose last worker failed.
func (t *tracker) setDown(status *Status, job *track) {
	if job.streak == 1 {
		status.set(Stopped, t.faultIfSettled(t.since(job.last)), job.last, "Its worker failed and no other has started; "+t.ending(job.last)+".")
	} else {
		status.set(Failing, Fault, job.first, fmt.Sprintf("It has failed %s in a row, over %s.",
			words.Count(job.streak, "time", "times"), span(history.Gap(job.first, job.last))))
	}
	status.quoteFailures(job)
}

// setOwed describes a subscription that should have a worker.
func (t *tracker) setOwed(status *Status, s *subscription) {
	w := s.wait
	switch {
	case s.streak > 0 && w.Cause.Command == nil:
		t.setDown(status, &s.track)
	case w.obstacle != nil && w.obstacle.Worker == nil:
		status.set(Waiting, t.starvation(nil, w.obstacle), w.Cause, "No worker could be launched for it.")
		status.quote(w.obstacle)
	case w.obstacle == nil && s.streak == 0 && len(w.Launches) == 1 && t.since(w.Launches[0]) < t.settle:
		status.set(Waiting, Fine, w.Cause, "Its worker is being launched; "+t.ending(w.Launches[0])+".")
	case w.Cause.Kind == history.Terminated && !t.log.Commands && w.doubt == "" && w.length() >= t.settle:
		status.set(Dropped, Fine, w.Cause, "Its worker was terminated and not replaced, as by a DROP SUBSCRIPTION that is not logged.")
	default:
		status.set(Waiting, t.faultIfSettled(w.length()), w.Cause, "It is due a worker and none has started; "+t.ending(w.Cause)+".")
		if w.uncertain {
			w.doubt = cmp.Or(w.doubt, "the command may be slow, rolled back or without effect, or a warning may not be logged")
		}
		if w.doubt != "" {
			status.Concern = Unsure
		}
		if w.length() >= t.settle {
			if w.doubt != "" {
				status.Note += " The cause is not sure: " + w.doubt + "."
			}
			status.Cure = "See pg_stat_subscription. SELECT pg_reload_conf() wakes the launcher; if no worker comes then, " +
				"check max_logical_replication_workers and max_worker_processes."
		}
	}
}

func (t *tracker) tableStatus(s *subscription, table *table, blocked *history.Entry) Status {
	status := Status{Subject: "table " + table.name + " of subscription " + s.name, Subscription: s.name, Table: table.name, Failures: table.failures}
	if table.name == history.Sequences {
		status.Subject = "the sequences of subscription " + s.name
	}
	// A table that is no longer tried has left the subscription.
	pace := history.Gap(table.first, table.last) / time.Duration(max(table.streak-1, 1))
	left := s.refreshed != nil && table.ended != nil && history.Gap(s.refreshed, table.ended) < attachSlack && t.since(table.ended) > 2*pace &&
		(table.streak != 1 || t.since(table.ended) > 2*defaultRetry)
	switch {
	case blocked != nil:
		t.setBlocked(&status, blocked)
	case table.worker != nil:
		t.setRunning(&status, &table.track, Copying)
	case table.ended.Kind == history.Finished:
		status.set(Copied, Fine, table.ended, "")
		table.tellFailures(&status)
	case left && s.runs():
		status.set(Dropped, Fine, s.refreshed, "It was not tried again after the subscription's tables were refreshed.")
	case table.streak > 0:
		t.setDown(&status, &table.track)
	case s.disabled != nil:
		status.set(Disabled, Fine, table.ended, "")
	default:
		status.set(Waiting, Unsure, table.ended, "Its copy was interrupted and has not begun again; "+t.ending(table.ended)+".")
	}
	return status
}

func (t *tracker) refusalStatus(subject string, s *subscription, r refusals) Status {
	status := Status{Subject: subject}
	if s != nil {
		status.Subscription = s.name
	}
	concern := t.starvation(s, r.last)
	// A leader tries again after each retry interval, as long as it has a table to copy.
	if s != nil && concern == Fault && t.since(r.last) > nap+t.settle {
		concern = Unsure
	}
	status.set(Waiting, concern, r.first, "No worker could be launched for it, in "+words.Count(r.count, "try", "tries")+".")
	status.quote(r.last)
	return status
}

// starvation is the concern of a refused launch. A sync worker will free its slot: for
// a table of its own subscription, that is the ordinary queue.
func (t *tracker) starvation(of *subscription, refusal *history.Entry) Concern {
	concern := Fault
	for w, table := range t.copies {
		switch {
		case table.worker == w && t.owners[w] == of:
			return Fine
		case table.worker == w, w.Finished() && w.End.Line > refusal.Line && t.since(w.End) < t.settle:
			concern = Unsure
		}
	}
	return concern
}

// lockWaits gives each job's wait for a lock that has not ended. That of an unknown job is under nil.
func (t *tracker) lockWaits() map[*track]*history.Entry {
	waits := map[*track]*history.Entry{}
	for _, w := range t.life.Workers {
		wait := openLockWait(w)
		if wait == nil || t.fellWithTeam(w) {
			continue
		}
		var job *track
		if table := t.copies[w]; table != nil {
			job = &table.track
		} else if s := t.owners[w]; s != nil {
			job = &s.track
		}
		// A leader that waits for its worker's transaction is held up by whatever holds the worker.
		if waits[job] == nil || forWorker(waits[job]) {
			waits[job] = wait
		}
	}
	return waits
}

func forWorker(wait *history.Entry) bool {
	return strings.Contains(wait.Value, " on remote transaction ")
}

func openLockWait(w *history.Worker) (wait *history.Entry) {
	for _, e := range w.Entries {
		if e.Kind == history.Acquired {
			wait = nil
		} else if e.Kind == history.Waits && (wait == nil || wait.Value != e.Value) {
			wait = e
		}
	}
	// A parallel worker waits on its stream lock whenever the publisher has sent nothing more.
	if w.End != nil || wait != nil && forWorker(wait) && (w.Role == history.Parallel || strings.Contains(wait.Context, `"STREAM STOP"`)) {
		return nil
	}
	return wait
}

func (t *tracker) setBlocked(status *Status, wait *history.Entry) {
	waited := t.since(wait)
	if _, after, ok := strings.Cut(strings.TrimPrefix(wait.Message, "process"), wait.Value+" after "); ok {
		milliseconds, _, _ := strings.Cut(after, " ")
		waited += parseInterval(milliseconds)
	}
	status.set(Waiting, t.faultIfSettled(waited), wait, "Its worker has waited "+span(waited)+" for a lock.")
	status.quote(wait)
	if forWorker(wait) {
		status.Concern, status.Cure = Unsure, ""
		status.Note = "Its leader has waited " + span(waited) + " for a parallel worker, which may only have much to apply."
	}
}

// serverStatuses tells of the launcher and the server, if there is something to tell.
func (t *tracker) serverStatuses(replicates bool) (list []Status) {
	if job := &t.launcher; job.failures > 0 {
		status := Status{Subject: "the launcher", Failures: job.failures}
		// The postmaster starts another after five seconds.
		if job.streak == 0 || t.since(job.last) >= max(t.settle, 2*defaultRetry) {
			status.set(Running, Fine, job.last, "")
			job.tellFailures(&status)
		} else {
			t.setDown(&status, job)
		}
		list = append(list, status)
	}
	crashes := 0
	for _, life := range t.log.Lives {
		if life.Crashed() {
			crashes++
		}
	}
	status := Status{Subject: "the server", Failures: crashes}
	switch {
	case !replicates:
		return list
	case t.life.Crashed():
		concern := t.faultIfSettled(history.Gap(t.life.Stop, t.log.Last))
		status.set(Stopped, concern, t.life.Stop, "It crashed, and the log does not show it back.")
	case t.life.Stop != nil:
		status.set(Stopped, Fine, t.life.Stop, "It was shut down; the other states are those of that moment.")
	case crashes > 0:
		status.set(Running, Fine, t.life.Start, "It recovered from "+words.Count(crashes, "crash", "crashes")+".")
	default:
		return list
	}
	return append(list, status)
}
