package history

import "strings"

// Role is the kind of a process.
type Role int

// The roles.
const (
	UnknownRole Role = iota
	Leader
	Parallel
	Sync
	Launcher
)

const launcherType = "logical replication launcher"

// A Worker is a logical replication worker of any kind, or the launcher.
type Worker struct {
	PID  int
	Role Role
	// Guessed is true if only the order of the starts speaks for the Role.
	Guessed bool
	// Subscription is empty if no line names it.
	Subscription, Table string
	// Start is nil if the log lacks it; First is then the line that shows that the worker was there.
	Start, First *Entry
	// End is its last word, or else the postmaster's.
	End *Entry
	// Entries holds its other lines.
	Entries []*Entry
	// Team is shared by a leader and its parallel workers.
	Team *Team
}

// A Team is a leader and its parallel workers.
type Team struct{ Members []*Worker }

// Finished reports whether the worker ended with its work done.
func (w *Worker) Finished() bool { return w.End != nil && w.End.Kind == Finished }

// Failed reports whether the worker ended without anyone's having asked it to.
func (w *Worker) Failed() bool {
	switch e := w.End; {
	case e == nil, e.Kind == Terminated:
		return false
	case e.Kind == Reaped: // the launcher is terminated without a word
		return w.Role != Launcher
	default:
		return e.IsError() || e.Kind == Killed || e.Kind == StreamEnded || e.Kind == DisabledByError
	}
}

func (l *Life) findWorkers() {
	l.byPID = map[int][]*Worker{}
	running := map[int]*Worker{}
	add := func(pid int, e *Entry) *Worker {
		w := &Worker{PID: pid, First: e, Team: &Team{}}
		running[pid], l.Workers, l.byPID[pid] = w, append(l.Workers, w), append(l.byPID[pid], w)
		return w
	}
	for _, e := range l.Entries {
		for _, pid := range e.ApplyCycle() {
			if running[pid] == nil {
				add(pid, e)
			}
		}
		pid, reaps := e.PID, e.Kind == Reaped || e.Kind == Killed
		if reaps {
			pid = e.Process
		}
		w := running[pid]
		switch {
		case pid == 0 || e.Kind == Commanded || e.Statement != nil:
			w = nil
		case e.Kind == Started, w == nil && e.showsWorker():
			w = add(pid, e)
		}
		e.Worker = w
		if w == nil {
			continue
		}
		w.take(e)
		if reaps {
			delete(running, pid)
		}
	}
	l.formTeams()
}

// showsWorker reports whether an entry proves that its process is a worker or the launcher.
func (e *Entry) showsWorker() bool {
	switch e.Kind {
	case Launching, Refused, LaunchFailed:
		return strings.HasSuffix(e.Backend, " worker") || e.Context != ""
	case Finished, Restarts, SeesDisabled, SeesDropped, DisabledByError, StreamEnded, Terminated, ParallelFailed,
		Reaped, Killed, Streaming, Copied, Spools, Skipped:
		return true
	}
	return e.Worker != nil
}

func (w *Worker) take(e *Entry) {
	if w.Subscription == "" && e.Kind != Launching {
		w.Subscription = e.Subscription
	}
	if w.Table == "" {
		w.Table = e.Table
	}
	w.learnRole(e)
	switch e.Kind {
	case Started:
		w.Start = e
	case Finished, Restarts, SeesDisabled, SeesDropped, DisabledByError, StreamEnded, Reaped:
		if w.End == nil {
			w.End = e
		}
	case Killed:
		if w.End == nil || !w.End.IsError() {
			w.End = e
		}
	default:
		if !e.IsError() {
			w.Entries = append(w.Entries, e)
		} else if w.End == nil || w.Finished() {
			w.End = e
		}
	}
}

var roles = map[string]Role{
	"logical replication apply worker": Leader, "logical replication parallel worker": Parallel, launcherType: Launcher,
	"logical replication tablesync worker": Sync, "logical replication sequencesync worker": Sync,
}

func (w *Worker) learnRole(e *Entry) {
	process := e.Backend
	if e.Kind == Reaped || e.Kind == Killed {
		process = e.Value
	}
	switch {
	case w.Table != "", e.Kind == Copied, strings.HasPrefix(e.Context, "COPY "):
		w.Role = Sync
	case roles[process] != UnknownRole:
		w.Role = roles[process]
	case e.Kind == Finished, strings.HasPrefix(e.Message, "logical replication parallel apply worker for"):
		w.Role = Parallel
	case w.Role != UnknownRole:
	case strings.HasPrefix(e.Message, "cannot start logical replication workers") && w.Start == nil:
		w.Role = Launcher
	case process == "logical replication worker", // in 16, also a sync worker
		e.Kind == Spools, e.Kind == ParallelFailed, e.Kind == Launching, e.Kind == Refused, e.Kind == Streaming:
		w.Role = Leader
	}
}

// formTeams gives each parallel worker to its leader. Both announce themselves with
// the same line, but a subscription has one leader at a time.
func (l *Life) formTeams() {
	leaders := map[string]*Worker{}
	for _, w := range l.Workers {
		if w.Role == Sync || w.Role == Launcher {
			continue
		}
		leader := leaders[w.Subscription]
		led := leader != nil && (leader.End == nil || leader.End.Line > w.First.Line)
		w.Guessed = w.Role == UnknownRole
		switch {
		case w.Subscription == "":
		case w.Role == Leader || w.Role == UnknownRole && !led:
			w.Role, leaders[w.Subscription] = Leader, w
		case leader != nil:
			w.Role, w.Team = Parallel, leader.Team
		}
		w.Team.Members = append(w.Team.Members, w)
	}
	// A deadlock report unites workers that began before the log.
	for _, victim := range l.Workers {
		if victim.End == nil {
			continue
		}
		for _, pid := range victim.End.ApplyCycle() {
			if w := l.WorkerAt(pid, victim.End); w != nil && (w.Start == nil || l.Start == nil) {
				victim.Team.absorb(w.Team)
			}
		}
	}
}

func (t *Team) absorb(other *Team) {
	if other == t {
		return
	}
	for _, w := range other.Members {
		w.Team, t.Members = t, append(t.Members, w)
	}
	other.Members = nil
}

// WorkerAt returns the last worker to have had the PID by the time of an entry, or nil.
func (l *Life) WorkerAt(pid int, e *Entry) (found *Worker) {
	for _, w := range l.byPID[pid] {
		if w.First.Line <= e.Line {
			found = w
		}
	}
	return found
}
