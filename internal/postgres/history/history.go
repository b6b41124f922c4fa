// Package history sorts a subscriber's log into lives of the server, workers and
// commands. It says who wrote each line and which commands took effect, and judges nothing.
//
// Most of a log is dropped as it is read. Two things need a memory of lines that seem
// to be of no interest. A worker that began before the log did is known only when the
// postmaster reaps it, so each process's last error is held for a while. And a command
// counts only if its transaction commits, so each session's transaction is followed.
package history

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mc/mc/internal/postgres/pglog"
)

// Log is what a log says of logical replication.
type Log struct {
	*pglog.Summary
	Lives []*Life
	// Last is the log's last message, with only its line and time.
	Last *Entry
	// Commands is true if the log has a statement, and so would have had a subscription's commands.
	Commands bool
	// LockWaits is true if it has any process's wait for a lock.
	LockWaits bool
	// NoPIDs and NoTimes are true if lines about replication lack those.
	NoPIDs, NoTimes bool
	// Overflow, if not 0, is the line from which there was too much to keep.
	Overflow int
	// Unknown is the first message about replication that is of no known kind.
	Unknown *Entry
	// Backwards is the first line that is much earlier than the one before it, or 0.
	Backwards int
}

// An Entry is a record, with what it means.
type Entry struct {
	*pglog.Record
	Kind Kind
	// Subscription, Table, Process, a PID, and Value are what the message names.
	Subscription, Table, Value string
	Process                    int
	// Worker wrote the record or, if the postmaster did, is the one that it reaps.
	Worker *Worker
	// Command is set for the kind Commanded.
	Command *Command
}

// Gap is the time from a to b, and 0 if the log does not tell.
func Gap(a, b *Entry) time.Duration {
	if a == nil || b == nil || a.Time.IsZero() || b.Time.IsZero() {
		return 0
	}
	return b.Time.Sub(a.Time)
}

// Options says how to read.
type Options struct {
	// Prefix is the log_line_prefix, or nil to detect it.
	Prefix *string
	// MaxBytes bounds what is kept; 0 means DefaultMaxBytes.
	MaxBytes int
	// Also, if set, is shown every record, with its statement's text.
	Also func(*pglog.Record)
}

// DefaultMaxBytes holds about a week of one subscription's failing every five seconds.
const DefaultMaxBytes = 256 << 20

// Read reads a log to its end.
func Read(input io.Reader, opts Options) (*Log, error) {
	room := opts.MaxBytes
	if room == 0 {
		room = DefaultMaxBytes
	}
	reading := pglog.Options{Prefix: opts.Prefix, Keywords: keywords}
	if opts.Also != nil {
		reading.Keywords, reading.StatementText = nil, true
	}
	sources := map[string]*collector{}
	summary, err := pglog.Read(input, reading, func(r *pglog.Record) {
		if sources[r.Source] == nil {
			sources[r.Source] = newCollector(&room)
		}
		sources[r.Source].take(r)
		if opts.Also != nil {
			opts.Also(r)
		}
	})
	if err != nil {
		return nil, err
	}
	source, err := subscriber(sources)
	if err != nil {
		return nil, err
	}
	log := &Log{Summary: summary, Last: &Entry{Record: &pglog.Record{}}}
	if last := summary.Last[source]; last != nil {
		log.Last.Record = last
	}
	if c := sources[source]; c != nil {
		log.Commands, log.LockWaits, log.Overflow = c.statements, c.lockWaits, c.overflow
		log.divide(c.finish())
	}
	return log, nil
}

// subscriber picks, of the containers or hosts in a log, the one that runs subscriptions.
func subscriber(sources map[string]*collector) (string, error) {
	names := slices.Sorted(maps.Keys(sources))
	busy := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !sources[name].replicates })
	switch {
	case len(busy) > 1:
		return "", fmt.Errorf("it holds the logs of %d subscribers (%s); give one at a time", len(busy), strings.Join(busy[:min(len(busy), 5)], ", "))
	case len(busy) == 1:
		return busy[0], nil
	case len(names) > 0:
		return names[0], nil
	}
	return "", nil
}
