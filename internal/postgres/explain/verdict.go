package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/postgres/health"
	"github.com/mc/mc/internal/postgres/history"
)

// Verdict is what was found for a variant, an episode or a whole log.
type Verdict string

// The verdicts.
const (
	// Healthy means that some run fits and violates no property and, of a whole log, that nothing is amiss at its end.
	Healthy Verdict = "healthy"
	// Failing means that the log shows replication that has stopped or keeps failing.
	Failing Verdict = "failing"
	// Violated means that runs fit, and each violates a property.
	Violated Verdict = "violated"
	// Unexplained means that no run fits.
	Unexplained Verdict = "unexplained"
	// Undecided means that a limit cut the search short, or that the log says too little.
	Undecided Verdict = "undecided"
)

const notReadToEnd = "the log was not read to its end"

// conclude sets the verdict, its conclusion and the advice.
func (r *Result) conclude(log *history.Log) {
	faults, unsure := r.concerned(health.Fault), r.concerned(health.Unsure)
	shown := Healthy
	if r.Shown != nil {
		shown = r.Shown.Verdict
	}
	// A violation is the cause of a wait, but not of a failure.
	failed := slices.ContainsFunc(faults, func(s health.Status) bool { return s.State != health.Waiting })
	gap, misleading := r.gapIn(log)
	switch {
	case misleading:
		r.Verdict, r.Conclusion = Undecided, gap
	case shown == Violated && !failed && gap == "":
		r.Verdict, r.Conclusion = Violated, "every run that fits the log violates a property; this one violates "+strings.Join(r.Shown.Violates, " and ")
	case len(faults) > 0:
		r.Verdict, r.Conclusion = Failing, faults[0].Subject+" "+map[health.State]string{
			health.Failing: "keeps failing", health.Stopped: "has stopped", health.Waiting: "is held up",
		}[faults[0].State]+others(faults)
	case gap != "":
		r.Verdict, r.Conclusion = Undecided, gap
	case len(unsure) > 0:
		r.Verdict, r.Conclusion = Undecided, "the log leaves open the state of "+unsure[0].Subject+others(unsure)
	case shown == Unexplained:
		r.Verdict, r.Conclusion = Unexplained, "no run explains "+r.Shown.Reason
	case shown == Undecided:
		r.Verdict, r.Conclusion = Undecided, r.Shown.Reason
	case len(r.Statuses) == 0 && r.Shown == nil:
		r.Verdict, r.Conclusion = Undecided, "the log says too little"
		r.Advice = append(r.Advice, "No line is about a subscription. Give the subscriber's log, from a time when a worker starts or ends.")
		r.adviseSettings(log)
	case r.Shown != nil && len(r.Shown.Deadlock) > 0:
		r.Verdict, r.Conclusion = Healthy, "there was a deadlock, it was detected as designed, and replication went on"
	default:
		r.Verdict, r.Conclusion = Healthy, "the log shows no replication that has stopped or keeps failing"
	}
	if len(unsure) > 0 && r.Verdict == Undecided && !misleading {
		r.Advice = append(r.Advice, "More of the log, or pg_stat_subscription, may show how it went on.")
	}
	if r.Shown != nil && slices.ContainsFunc(r.Shown.source.events, func(e event) bool {
		return e.record != nil && e.record.Kind == history.Deadlock && e.record.Detail == ""
	}) {
		r.Advice = append(r.Advice, "A deadlock report has no DETAIL, so its cycle is only one of those that fit. Set log_error_verbosity = default.")
	}
}

func (r *Result) concerned(concern health.Concern) []health.Status {
	return slices.DeleteFunc(slices.Clone(r.Statuses), func(s health.Status) bool { return s.Concern != concern })
}

func others(statuses []health.Status) string {
	if len(statuses) == 1 {
		return ""
	}
	return " (and " + words.Count(len(statuses)-1, "other", "others") + ")"
}

// gapIn says what was not accounted for. misleading is true if even a fault that the rest shows may not be one.
func (r *Result) gapIn(log *history.Log) (gap string, misleading bool) {
	advise := func(text string) { r.Advice = append(r.Advice, text) }
	switch {
	case log.Overflow != 0:
		advise("Give the rest of the log by itself.")
		return fmt.Sprintf("there is too much to keep, so nothing from line %d on is judged", log.Overflow), true
	case log.NoPIDs:
		advise("Put %p in log_line_prefix, or give the prefix with --prefix.")
		return "the log says too little: lines have no PID, so the processes cannot be told apart", true
	case log.Backwards != 0:
		advise("Give one server's files in the order of their times.")
		return fmt.Sprintf("the time goes back at line %d", log.Backwards), true
	case log.Unread != 0:
		return fmt.Sprintf("line %d speaks of a replication worker, but is cut short or in a form that is not known", log.Unread), false
	case log.Unknown != nil:
		return "a message is not known: " + quote(log.Unknown, log.Unknown.Message), false
	case log.UnknownZone != 0:
		advise("Set log_timezone = 'UTC', or give the parts before and after that line by themselves.")
		return fmt.Sprintf("the time zone changes at line %d, and it is not known by how much", log.UnknownZone), false
	case log.NoTimes && len(r.Statuses) > 0:
		advise("Put %m in log_line_prefix.")
		return "lines have no time, so no silence can be judged", false
	}
	return "", false
}

// adviseSettings names the settings that would make a subscriber say more, and that the log does not show to be on.
func (r *Result) adviseSettings(log *history.Log) {
	if !log.Commands {
		r.Advice = append(r.Advice, "Set log_statement = ddl to see when subscriptions are enabled and disabled.")
	}
	if !log.LockWaits {
		r.Advice = append(r.Advice, "Set log_lock_waits = on to see a worker that waits for a lock.")
	}
}
