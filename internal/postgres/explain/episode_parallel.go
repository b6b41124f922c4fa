package explain

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/postgres/history"
)

// mostParallel is how many parallel workers can be followed together.
const mostParallel = 3

// protocolError is an error that the protocol itself may raise. A broken connection
// or constraint ends the episode instead.
var protocolError = regexp.MustCompile(`^(hash table corrupted|invalid pending streaming chunk 0|lost connection to the logical replication|could not send data to shared-memory queue)`)

// parallelEpisodes has one episode for each leader that has parallel workers. What
// the publisher sends to the next leader depends on feedback that no model has.
func parallelEpisodes(l *history.Life, settle time.Duration) (episodes []episode) {
	seen := map[*history.Team]bool{}
	for _, w := range l.Workers {
		if !seen[w.Team] && len(w.Team.Members) > 1 && saysMoreThanStarts(w.Team) {
			episodes = append(episodes, parallelEpisode(l, w.Team.Members, settle))
		}
		seen[w.Team] = true
	}
	return episodes
}

// saysMoreThanStarts reports whether a team has a line that a run could fail to give.
// Workers may start and finish in any order.
func saysMoreThanStarts(team *history.Team) bool {
	inTeam := map[int]bool{}
	for _, w := range team.Members {
		inTeam[w.PID] = true
	}
	firstError, cut := endsOf(team.Members, inTeam)
	return firstError < cut || slices.ContainsFunc(team.Members, func(w *history.Worker) bool {
		return slices.ContainsFunc(w.Entries, func(r *history.Entry) bool { return r.Kind == history.Spools && r.Line < cut }) ||
			slices.ContainsFunc(lastingWait(w, firstError), func(r *history.Entry) bool {
				holder, known := r.Holder()
				return known && holder == 0 && r.Line < cut
			})
	})
}

func parallelEpisode(l *history.Life, members []*history.Worker, settle time.Duration) episode {
	members, since := recentMembers(members)
	subscription := ""
	inTeam := map[int]bool{}
	for _, w := range members {
		subscription, inTeam[w.PID] = cmp.Or(subscription, w.Subscription), true
	}
	firstError, cut := endsOf(members, inTeam)

	var list []placed
	spools, waits, prepared, aborting := false, false, false, false
	for _, w := range members {
		list = append(list, startOf(w, subscription))
		for _, r := range w.Entries {
			if r.Kind == history.Spools && r.Line > since {
				list, spools = append(list, place(logged(r))), true
			}
		}
		for _, r := range lastingWait(w, firstError) {
			// PID 0 is a prepared transaction. Other holders are outside the model.
			if holder, ok := r.Holder(); ok && holder != 0 && !inTeam[holder] || !ok && r.Detail != "" {
				break
			} else if ok && holder == 0 {
				prepared = true
			}
			list, waits = append(list, place(logged(r))), true
			aborting = aborting || strings.Contains(r.Context, `"STREAM ABORT"`)
		}
		if w.End != nil {
			list = append(list, place(logged(w.End)))
			for _, edge := range details(w.End, history.CycleEdge.MatchString) {
				list = append(list, place(edge))
			}
		}
	}
	events := inOrder(slices.DeleteFunc(list, func(p placed) bool { return p.line >= cut }))
	var assumptions []string
	// A worker may wait for the rest of its transaction as long as the publisher likes,
	// which the model's publisher never does. A wait for a prepared one is a hang.
	if last := events[len(events)-1].record; prepared && firstError == noLine && history.Gap(last, l.End) >= settle {
		events = append(events, event{record: last, silence: history.Gap(last, l.End)})
		assumptions = append(assumptions, "the prepared transaction is the subscription's own", "the processes had come to rest in the silence")
	}

	parallel := slices.DeleteFunc(slices.Clone(members), func(w *history.Worker) bool { return w.Role == history.Leader })
	count := len(members) - 1
	txns := count
	if waits || firstError < cut {
		txns = max(txns, 2)
	}
	e := episode{
		model: "parallel-apply", events: events, assumptions: append(assumptions, "no line is missing from the log"),
		subject: "a leader and " + words.Count(count, "parallel worker", "parallel workers"),
		params:  sizes(map[string]int{"workers": max(min(mostAtOnce(parallel), count), 1), "txns": max(txns, 1), "queue-cap": 4, "chunks": 1, "errors": 0}),
	}
	if subscription != "" {
		e.subject += " of subscription " + subscription
	}
	if spools {
		e.params["queue-cap"] = "1"
	}
	// The model's publisher spares a prepared transaction's key unless it is told not to.
	e.params["prepare"], e.params["keys"] = strconv.FormatBool(prepared), "true"
	e.params["rule-w-aborts"] = strconv.FormatBool(!prepared || !aborting)
	e.params["rule-w"] = strconv.FormatBool(!prepared || aborting)
	if count > mostParallel {
		e.tooLarge = fmt.Sprintf("no more than %d parallel workers can be followed at once", mostParallel)
	}
	return e
}

// recentMembers leaves out, if there are many, the workers that had finished their work,
// and then those outside a deadlock or with no line but their start. since is the last
// line of those that had finished.
func recentMembers(members []*history.Worker) (recent []*history.Worker, since int) {
	if len(members) <= mostParallel {
		return members, 0
	}
	var cycle []int
	for _, w := range members {
		if w.Finished() {
			since = max(since, w.End.Line)
			continue
		}
		recent = append(recent, w)
		if w.End != nil && cycle == nil {
			cycle = w.End.ApplyCycle()
		}
	}
	kept := 0
	recent = slices.DeleteFunc(recent, func(w *history.Worker) bool {
		kept++
		if cycle != nil {
			return len(recent) > mostParallel && !slices.Contains(cycle, w.PID) && w.Role != history.Leader
		}
		return kept > mostParallel && w.End == nil && len(w.Entries) == 0
	})
	if len(recent) == 0 {
		return members[:2], 0
	}
	return recent, since
}

const noLine = math.MaxInt

// endsOf returns the line of the team's first error, and of the first whose cause
// lies outside the model.
func endsOf(members []*history.Worker, inTeam map[int]bool) (first, outside int) {
	first, outside = noLine, noLine
	for _, w := range members {
		if w.End != nil && !w.Finished() {
			first = min(first, w.End.Line)
		}
	}
	for _, w := range members {
		if w.End == nil || w.Finished() {
			continue
		}
		cycle := w.End.ApplyCycle()
		switch {
		case w.End.Kind == history.Deadlock && (w.End.Detail == "" || cycle != nil && !slices.ContainsFunc(cycle, func(pid int) bool { return !inTeam[pid] })):
		case protocolError.MatchString(w.End.Message):
		case w.End.Line > first && (w.End.Kind == history.ParallelFailed || w.End.Kind == history.Terminated && w.Role != history.Leader):
		default:
			outside = min(outside, w.End.Line)
		}
	}
	return first, outside
}

// lastingWait returns the lines of the worker's wait for a lock that was not over
// by the team's first error, without the repeats.
func lastingWait(w *history.Worker, firstError int) (lines []*history.Entry) {
	for _, r := range w.Entries {
		switch {
		case !strings.Contains(r.Value, " transaction "):
		case r.Kind == history.Waits && lines == nil:
			lines = append(lines, r)
		case r.Kind == history.Acquired && r.Line < firstError:
			lines = nil
		case r.Kind == history.Acquired && lines != nil:
			return append(lines, r)
		}
	}
	return lines
}
