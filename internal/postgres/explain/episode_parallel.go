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
	"github.com/mc/mc/internal/postgres/pglog"
)

// mostParallel is how many parallel workers can be followed together.
const mostParallel = 3

var (
	// protocolError is an error that the protocol itself may raise. A broken connection
	// or constraint ends the episode instead.
	protocolError = regexp.MustCompile(`^(hash table corrupted|invalid pending streaming chunk 0|lost connection to the logical replication|could not send data to shared-memory queue)`)
	lockHolder    = regexp.MustCompile(`^Process(?:es)? holding the lock: (\d+)`)
)

// parallelEpisodes has one episode for each leader that has parallel workers. What
// the publisher sends to the next leader depends on feedback that no model has.
func (l *life) parallelEpisodes(settle time.Duration) (episodes []episode) {
	seen := map[*team]bool{}
	for _, w := range l.workers {
		if !seen[w.team] && len(w.team.members) > 1 {
			episodes = append(episodes, l.parallelEpisode(w.team.members, settle))
		}
		seen[w.team] = true
	}
	return episodes
}

func (l *life) parallelEpisode(members []*worker, settle time.Duration) episode {
	members, since := recentMembers(members)
	subscription := ""
	inTeam := map[int]bool{}
	for _, w := range members {
		subscription, inTeam[w.pid] = cmp.Or(subscription, w.subscription), true
	}
	firstError, cut := endsOf(members, inTeam)

	var list []placed
	spools, waits, prepared, aborting := false, false, false, false
	for _, w := range members {
		list = append(list, w.started(subscription))
		for _, r := range w.records {
			if spooling.MatchString(r.Message) && r.Line > since {
				list, spools = append(list, place(logged(r))), true
			}
		}
		for _, r := range w.lastingWait(firstError) {
			// PID 0 is a prepared transaction. Other holders are outside the model.
			if holder, ok := holderOf(r); ok && holder != 0 && !inTeam[holder] || !ok && r.Detail != "" {
				break
			} else if ok && holder == 0 {
				prepared = true
			}
			list, waits = append(list, place(logged(r))), true
			aborting = aborting || strings.Contains(r.Context, `"STREAM ABORT"`)
		}
		if w.end != nil {
			list = append(list, place(logged(w.end)))
			for _, edge := range details(w.end, cycleEdge.MatchString) {
				list = append(list, place(edge))
			}
		}
	}
	events := inOrder(slices.DeleteFunc(list, func(p placed) bool { return p.line >= cut }))
	// A worker may wait for the rest of its transaction as long as the publisher likes,
	// which the model's publisher never does. A wait for a prepared one is a hang.
	if last := events[len(events)-1].record; prepared && firstError == noLine && gap(last, l.end) >= settle {
		events = append(events, event{record: last, silence: gap(last, l.end)})
	}

	parallel := slices.DeleteFunc(slices.Clone(members), func(w *worker) bool { return w.role == leaderRole })
	count := len(members) - 1
	txns := count
	if waits || firstError < cut {
		txns = max(txns, 2)
	}
	e := episode{
		model: "parallel-apply", events: events,
		subject: "a leader and " + words.Count(count, "parallel worker", "parallel workers"),
		params:  sizes(map[string]int{"workers": max(min(mostAtOnce(parallel), count), 1), "txns": max(txns, 1), "queue-cap": 4}),
	}
	if subscription != "" {
		e.subject += " of subscription " + subscription
	}
	if spools {
		e.params["queue-cap"] = "1"
	}
	// The model's publisher spares a prepared transaction's key unless it is told not to.
	if e.params["prepare"] = strconv.FormatBool(prepared); prepared && aborting {
		e.params["rule-w-aborts"] = "false"
	} else if prepared {
		e.params["rule-w"] = "false"
	}
	if count > mostParallel {
		e.tooLarge = fmt.Sprintf("no more than %d parallel workers can be followed at once", mostParallel)
	}
	return e
}

// recentMembers leaves out, if there are many, the workers that had finished their
// work, and then those outside a deadlock. since is the last line of those.
func recentMembers(members []*worker) (recent []*worker, since int) {
	if len(members) <= 3 {
		return members, 0
	}
	var cycle []int
	for _, w := range members {
		if w.finished {
			since = max(since, w.end.Line)
			continue
		}
		if recent = append(recent, w); w.end != nil && cycle == nil {
			cycle = applyCycle(w.end)
		}
	}
	if len(recent) > 3 {
		kept := 0
		recent = slices.DeleteFunc(recent, func(w *worker) bool {
			kept++
			return cycle != nil && !slices.Contains(cycle, w.pid) && w.role != leaderRole || cycle == nil && kept > 3 && w.end == nil
		})
	}
	if len(recent) == 0 {
		return members[:2], 0
	}
	return recent, since
}

const noLine = math.MaxInt

// endsOf returns the line of the team's first error, and of the first whose cause
// lies outside the model.
func endsOf(members []*worker, inTeam map[int]bool) (first, outside int) {
	first, outside = noLine, noLine
	for _, w := range members {
		if w.end != nil && !w.finished {
			first = min(first, w.end.Line)
		}
	}
	for _, w := range members {
		if w.end == nil || w.finished {
			continue
		}
		cycle := applyCycle(w.end)
		switch message := w.end.Message; {
		case deadlock.MatchString(message) && (w.end.Detail == "" || cycle != nil && !slices.ContainsFunc(cycle, func(pid int) bool { return !inTeam[pid] })):
		case protocolError.MatchString(message):
		case w.end.Line > first && (workerFailed.MatchString(message) || terminated.MatchString(message) && w.role != leaderRole):
		default:
			outside = min(outside, w.end.Line)
		}
	}
	return first, outside
}

// lastingWait returns the lines of the worker's wait for a lock that was not over
// by the team's first error, without the repeats.
func (w *worker) lastingWait(firstError int) (lines []*pglog.Record) {
	for _, r := range w.records {
		switch found := lockWait.FindStringSubmatch(r.Message); {
		case found == nil:
		case found[1] != "acquired" && lines == nil:
			lines = append(lines, r)
		case found[1] == "acquired" && r.Line < firstError:
			lines = nil
		case found[1] == "acquired" && lines != nil:
			return append(lines, r)
		}
	}
	return lines
}

func holderOf(r *pglog.Record) (pid int, ok bool) {
	found := lockHolder.FindStringSubmatch(r.Detail)
	if found == nil {
		return 0, false
	}
	pid, err := strconv.Atoi(found[1])
	return pid, err == nil
}
