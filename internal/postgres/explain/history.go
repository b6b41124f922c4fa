package explain

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/mc/mc/internal/postgres/pglog"
)

// This file sorts a log's lines by server life and by process. It says who wrote
// what, and leaves what happened to the search.

type role int

const (
	unknownRole role = iota
	leaderRole
	parallelRole
	syncRole
)

// A worker is a logical replication worker of any kind.
type worker struct {
	pid                 int
	role                role
	subscription, table string
	// start is nil if it began before the log; first is then the line that shows it was there.
	start, first *pglog.Record
	// end is its last word, and finished true if that says that its work was done.
	end      *pglog.Record
	finished bool
	// records holds its other lines.
	records []*pglog.Record
	// team is shared by a leader and its parallel workers.
	team *team
}

type team struct{ members []*worker }

// A life is the time from a server's start to its stop, or as much of it as the log has.
type life struct {
	// fromStart is true if the log has the server's start. end is the last line of the life.
	fromStart bool
	end       *pglog.Record
	records   []*pglog.Record
	workers   []*worker
	byPID     map[int][]*worker
	// writers gives the worker that wrote a record or, for the postmaster's, that it reaps.
	writers map[*pglog.Record]*worker
}

func splitLives(log *pglog.Log) (lives []*life) {
	current := &life{}
	finish := func(end *pglog.Record) {
		if current != nil && len(current.records) > 0 {
			current.end = end
			current.findWorkers()
			lives = append(lives, current)
		}
		current = nil
	}
	for i := range log.Records {
		switch r := &log.Records[i]; {
		case serverStart.MatchString(r.Message):
			finish(nil) // when the server before it stopped is not known
			current = &life{fromStart: true}
		case serverStop.MatchString(r.Message):
			finish(r)
		case r.Cut && strings.TrimRight(r.Message, "0123456789") != r.Message:
			// It may have lost some digits of a PID.
		case current != nil:
			current.records = append(current.records, r)
		}
	}
	if log.Overflow != 0 {
		finish(nil)
	}
	finish(&log.Last)
	return lives
}

func (l *life) findWorkers() {
	l.writers, l.byPID = map[*pglog.Record]*worker{}, map[int][]*worker{}
	running := map[int]*worker{}
	add := func(pid int, r *pglog.Record) *worker {
		running[pid] = &worker{pid: pid, first: r, team: &team{}}
		l.workers, l.byPID[pid] = append(l.workers, running[pid]), append(l.byPID[pid], running[pid])
		return running[pid]
	}
	for _, r := range l.records {
		if found := workerReaped.FindStringSubmatch(r.Message); found != nil {
			pid, _ := strconv.Atoi(found[2])
			if w := running[pid]; w != nil {
				l.writers[r] = w
				w.learnRole(found[1])
				if w.end == nil {
					w.end = r
				}
				delete(running, pid)
			}
			continue
		}
		for _, pid := range applyCycle(r) {
			if running[pid] == nil {
				add(pid, r)
			}
		}
		w := running[r.PID]
		if found := workerStarted.FindStringSubmatch(r.Message); found != nil {
			w = add(r.PID, r)
			w.start, w.subscription, w.table = r, found[1], found[2]
		} else if found := workerFinished.FindStringSubmatch(r.Message); found != nil && w == nil {
			w = add(r.PID, r)
			w.subscription, w.table = found[1], found[2]
		}
		if w != nil {
			l.writers[r] = w
			w.take(r)
		}
	}
	l.formTeams()
}

func (w *worker) take(r *pglog.Record) {
	w.learnRole(r.Backend)
	switch {
	case w.table != "":
		w.role = syncRole
	case workerFinished.MatchString(r.Message):
		w.role = parallelRole
	case spooling.MatchString(r.Message), workerFailed.MatchString(r.Message), launchBegun.MatchString(r.Message):
		w.role = leaderRole
	}
	switch {
	case r == w.start || w.end != nil:
	case workerFinished.MatchString(r.Message):
		w.end, w.finished = r, true
	case r.Severity == "ERROR" || r.Severity == "FATAL" || workerLeaves.MatchString(r.Message):
		w.end = r
	default:
		w.records = append(w.records, r)
	}
}

func (w *worker) learnRole(backend string) {
	switch {
	case w.table != "":
	case backend == "logical replication parallel worker":
		w.role = parallelRole
	case backend == "logical replication apply worker" || backend == "logical replication worker":
		w.role = leaderRole
	}
}

// formTeams gives each parallel worker to its leader. Both announce themselves with
// the same line, but a subscription has one leader at a time.
func (l *life) formTeams() {
	leaders := map[string]*worker{}
	for _, w := range l.workers {
		if w.role == syncRole {
			continue
		}
		leader := leaders[w.subscription]
		led := leader != nil && (leader.end == nil || leader.end.Line > w.first.Line)
		switch {
		case w.subscription == "":
		case w.role == leaderRole || w.role == unknownRole && !led:
			w.role, leaders[w.subscription] = leaderRole, w
		case leader != nil:
			w.role, w.team = parallelRole, leader.team
		}
		w.team.members = append(w.team.members, w)
	}
	// A deadlock report unites workers that began before the log.
	for _, victim := range l.workers {
		if victim.end == nil {
			continue
		}
		for _, pid := range applyCycle(victim.end) {
			if w := l.workerAt(pid, victim.end); w != nil && (w.start == nil || !l.fromStart) {
				victim.team.absorb(w.team)
			}
		}
	}
}

func (t *team) absorb(other *team) {
	if other == t {
		return
	}
	for _, w := range other.members {
		w.team, t.members = t, append(t.members, w)
	}
	other.members = nil
}

// workerAt returns the last worker to have had the PID by the time of a record, or nil.
func (l *life) workerAt(pid int, r *pglog.Record) (found *worker) {
	for _, w := range l.byPID[pid] {
		if w.first.Line <= r.Line {
			found = w
		}
	}
	return found
}

var cycleEdge = regexp.MustCompile(`(?m)^Process (\d+) waits for \w+ on (.*); blocked by process (\d+)\.$`)

// applyCycle returns the PIDs in a deadlock report, if it has a lock of parallel
// apply and otherwise only waits for keys.
func applyCycle(r *pglog.Record) (pids []int) {
	if !deadlock.MatchString(r.Message) || !strings.Contains(r.Detail, " on remote transaction ") {
		return nil
	}
	for _, edge := range cycleEdge.FindAllStringSubmatch(r.Detail, -1) {
		if !strings.HasPrefix(strings.TrimPrefix(edge[2], "remote "), "transaction ") {
			return nil
		}
		for _, digits := range []string{edge[1], edge[3]} {
			pid, _ := strconv.Atoi(digits)
			pids = append(pids, pid)
		}
	}
	return pids
}

// started is a worker's first line, which is implied if the log begins later.
func (w *worker) started(subscription string) placed {
	text := `LOG: logical replication apply worker for subscription "` + subscription + `" has started`
	if w.role == syncRole {
		text = `LOG: logical replication table synchronization worker for subscription "` + subscription + `", table "` + w.table + `" has started`
	}
	if w.start == nil {
		return placed{event: event{text: text, pid: w.pid, start: true}}
	}
	return place(event{text: text, record: w.start, pid: w.pid, start: true})
}
