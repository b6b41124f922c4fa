package history

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/mc/mc/internal/postgres/pglog"
)

const (
	// entryOverhead is about what an entry costs besides its text.
	entryOverhead = 400
	// mostStrangers bounds the errors that are held in case their process is a worker.
	mostStrangers = 4096
)

// A collector keeps those of one server's records that concern replication.
type collector struct {
	entries []*Entry
	// room is the bytes that may yet be kept, and overflow the line at which there were none.
	room     *int
	overflow int
	// replicates is true if some line is of a subscriber; the others, if some is a statement or a wait for a lock.
	replicates, statements, lockWaits bool

	// workers has the PIDs of the workers that are known to run.
	workers map[int]bool
	// strangers has the last error of other processes, and older those of the generation before.
	strangers, older map[int]*Entry
	sessions         map[int]*session
}

func newCollector(room *int) *collector {
	return &collector{room: room, workers: map[int]bool{}, strangers: map[int]*Entry{}, sessions: map[int]*session{}}
}

func (c *collector) keep(e *Entry) {
	if *c.room -= entryOverhead + len(e.Message) + len(e.Detail) + len(e.Hint) + len(e.Context); *c.room < 0 {
		c.overflow = cmp.Or(c.overflow, e.Line)
		return
	}
	c.entries = append(c.entries, e)
}

func (c *collector) take(r *pglog.Record) {
	if c.overflow != 0 {
		return
	}
	if r.Statement != nil && !r.IsError() {
		c.statement(r)
		return
	}
	e := classify(r)
	if r.Cut && strings.TrimRight(r.Message, "0123456789") != r.Message && e.Kind == OriginBusy {
		e.Kind = Other // it may have lost some digits of a PID
	}
	byWorker := c.workers[r.PID] && r.Statement == nil && r.Backend == "" || ofWorker(r) && c.sessions[r.PID] == nil
	switch e.Kind {
	case harmless:
	case slotCreated:
		c.slotCreated(r)
	case ServerStarts, ServerStops:
		c.endSessions()
		clear(c.workers)
		c.keep(e)
	case ServerReady, SmartShutdown, Reload, RetryInterval, Refused, LaunchFailed:
		c.keep(e)
	case Reaped, Killed:
		c.reap(e)
	case Other, Waits, Acquired, Deadlock, OriginBusy:
		c.lockWaits = c.lockWaits || e.Kind == Waits
		c.takeAnyones(e, byWorker)
	case Finished, Restarts, SeesDisabled, SeesDropped, DisabledByError:
		delete(c.workers, r.PID)
		c.claimError(r.PID, e)
		c.keepReplication(e)
	case Launching:
		c.keepReplication(e)
	default:
		delete(c.sessions, r.PID) // a session may have had the PID
		c.workers[r.PID] = r.PID != 0
		c.keepReplication(e)
	}
}

func (c *collector) keepReplication(e *Entry) {
	c.replicates = true
	c.keep(e)
}

// takeAnyones takes a message that any process may write.
func (c *collector) takeAnyones(e *Entry, byWorker bool) {
	switch {
	case e.Kind == Other && !e.IsError():
		if e.Severity != "DEBUG" && strings.HasPrefix(e.Message, "logical replication ") {
			c.keepReplication(e)
		}
	case byWorker || e.ApplyCycle() != nil:
		c.workers[e.PID] = e.PID != 0
		e.Worker = &Worker{} // which one is found later
		c.keepReplication(e)
	case e.Kind == OriginBusy:
		c.failed(e.Record)
		c.keep(e)
	case e.IsError():
		c.failed(e.Record)
		if len(c.strangers) >= mostStrangers {
			c.older, c.strangers = c.strangers, map[int]*Entry{}
		}
		c.strangers[e.PID] = e
	}
}

func (c *collector) reap(e *Entry) {
	if !strings.HasPrefix(e.Value, "logical replication") {
		return
	}
	c.claimError(e.Process, e)
	delete(c.workers, e.Process)
	if e.Value == launcherType { // every server has one
		c.keep(e)
	} else {
		c.keepReplication(e)
	}
}

// claimError keeps the last error of a process that the entry shows to have been a worker.
func (c *collector) claimError(pid int, by *Entry) {
	const longestExit = time.Minute // an older error is of an earlier process with that PID
	e := cmp.Or(c.strangers[pid], c.older[pid])
	delete(c.strangers, pid)
	delete(c.older, pid)
	if e != nil && pid != 0 && e.Statement == nil && Gap(e, by) < longestExit {
		e.Worker = &Worker{}
		c.keep(e)
	}
}

// finish puts the entries in order.
func (c *collector) finish() []*Entry {
	c.endSessions()
	entries := slices.DeleteFunc(c.entries, func(e *Entry) bool { return e.Command != nil && e.Command.Outcome == undone })
	slices.SortStableFunc(entries, func(a, b *Entry) int { return a.Line - b.Line })
	// A statement that is logged with its duration may follow the lines of what it caused.
	for i, e := range entries {
		if e.Command == nil || !e.Statement.Finished {
			continue
		}
		for ; i > 0 && Gap(e, entries[i-1]) > 0; i-- {
			entries[i-1], entries[i] = e, entries[i-1]
		}
	}
	return entries
}
