package history

import (
	"maps"
	"slices"
	"time"

	"github.com/mc/mc/internal/postgres/pglog"
	"github.com/mc/mc/internal/postgres/sqltext"
)

// A Command is a subscription's command that was not seen to fail. Its Entry is the
// statement that committed it, which may be a later COMMIT.
type Command struct {
	sqltext.Command
	Outcome Outcome
	// Done is a time by which the statement had ended, or zero.
	Done time.Time
}

// Outcome is how much the log tells of a command's transaction.
type Outcome int

// The outcomes.
const (
	// Assumed means that no transaction block is logged round it; at log_statement = ddl none would be.
	Assumed Outcome = iota
	Committed
	// Doubtful means that its transaction was left open or prepared, or that an error may be its own.
	Doubtful
	undone
)

// A session follows one backend's transaction.
type session struct {
	inBlock, aborted bool
	// pending has the open transaction's commands and savepoints.
	pending []*Entry
	// latest has what the last statement committed, while that may yet fail.
	latest []*Entry
}

func (c *collector) statement(r *pglog.Record) {
	c.statements = true
	s := c.sessions[r.PID]
	if s == nil {
		s = &session{}
	}
	s.idleAt(r.Time)
	done := time.Time{}
	if r.Statement.Finished && !r.Time.IsZero() {
		done, r.Time = r.Time, r.Time.Add(-r.Statement.Took)
	}
	end := func(outcome Outcome) {
		for _, e := range s.pending {
			if e.Command.OnSubscription() && !s.aborted && outcome != undone {
				e.Record, e.Command.Outcome, e.Command.Done = r, outcome, done
				s.latest = append(s.latest, e)
				c.keepReplication(e)
			}
		}
		s.inBlock, s.aborted, s.pending = false, false, nil
	}
	for _, command := range r.Statement.Commands {
		switch command.Verb {
		case sqltext.Begin:
			s.inBlock = true
		case sqltext.Commit:
			end(Committed)
		case sqltext.PrepareTransaction:
			end(Doubtful)
		case sqltext.Rollback:
			end(undone)
		case sqltext.RollbackTo:
			s.rollBackTo(command.Name)
		default:
			if !s.aborted {
				s.pending = append(s.pending, &Entry{Record: r, Kind: Commanded, Subscription: command.Name, Command: &Command{Command: command}})
			}
		}
	}
	if !s.inBlock {
		end(Assumed)
	}
	if r.Statement.Finished {
		s.latest = nil
	}
	c.sessions[r.PID] = s
	if !s.inBlock && s.latest == nil {
		delete(c.sessions, r.PID)
	}
}

// idleAt notes that the last statement had succeeded by a time.
func (s *session) idleAt(at time.Time) {
	for _, e := range s.latest {
		if e.Command.Done.IsZero() {
			e.Command.Done = at
		}
	}
	s.latest = nil
}

func (s *session) rollBackTo(savepoint string) {
	for i, e := range slices.Backward(s.pending) {
		if e.Command.Verb == sqltext.Savepoint && e.Command.Name == savepoint {
			s.pending, s.aborted = s.pending[:i+1], false
			return
		}
	}
}

// failed takes a session's error, which belongs to the statement that it names.
func (c *collector) failed(r *pglog.Record) {
	s := c.sessions[r.PID]
	if s == nil {
		return
	}
	s.aborted = s.inBlock
	for _, e := range s.latest {
		switch {
		case r.Statement == nil:
			e.Command.Outcome = Doubtful
		case r.Statement.Digest != e.Statement.Digest:
		case len(e.Statement.Commands) > 1 && slices.Contains(e.Statement.Commands, sqltext.Command{Verb: sqltext.Commit}):
			e.Command.Outcome = Doubtful // the error may have come on either side of the COMMIT
		default:
			e.Command.Outcome = undone
		}
	}
	s.idleAt(r.Time)
	if r.Severity != "ERROR" || !s.inBlock {
		delete(c.sessions, r.PID)
	}
}

// slotCreated ends the slow part of CREATE SUBSCRIPTION, which cannot then be in a transaction block.
func (c *collector) slotCreated(r *pglog.Record) {
	if s := c.sessions[r.PID]; s != nil {
		for _, e := range s.latest {
			e.Command.Outcome, e.Command.Done = Committed, r.Time
		}
	}
}

// endSessions keeps the commands of the transactions whose end is not logged.
func (c *collector) endSessions() {
	for _, pid := range slices.Sorted(maps.Keys(c.sessions)) {
		s := c.sessions[pid]
		for _, e := range s.pending {
			if e.Command.OnSubscription() && !s.aborted {
				e.Command.Outcome = Doubtful
				c.keepReplication(e)
			}
		}
	}
	clear(c.sessions)
}
