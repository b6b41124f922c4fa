package history

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/mc/mc/internal/postgres/pglog"
)

// Kind is what a message tells.
type Kind int

// The kinds of message, in PostgreSQL 16 to 19.
const (
	// Other is any other line; one that is kept is a worker's or the launcher's error.
	Other Kind = iota
	ServerStarts
	ServerReady
	ServerStops
	SmartShutdown
	Reload
	// RetryInterval has the new wal_retrieve_retry_interval as its Value.
	RetryInterval
	Commanded

	Started
	Finished
	// Restarts is a worker's leaving so that another can take its place.
	Restarts
	SeesDisabled
	SeesDropped
	DisabledByError
	StreamEnded
	Terminated
	ParallelFailed
	// Reaped has the process type as its Value. So has Killed, which is of any process.
	Reaped
	Killed

	Launching
	Refused
	LaunchFailed

	Streaming
	Copied
	Spools
	Skipped
	// Waits and Acquired have the lock as their Value.
	Waits
	Acquired
	Deadlock
	// OriginBusy has the origin's number as its Value, and its owner as its Process.
	OriginBusy

	slotCreated
	harmless
)

// Sequences is the Table of a worker that synchronizes a subscription's sequences.
const Sequences = "(sequences)"

// In a form, LR is "logical replication", and SUB a subscription and its name.
var forms = []struct {
	kind Kind
	form string
}{
	{Started, `LR (?:apply|table synchronization|(?P<sequences>sequence) synchronization) worker for SUB(?:, table "(?P<table>.*)")? has started$`},
	{Finished, `LR (?:parallel apply|table synchronization|(?P<sequences>sequence) synchronization) worker for SUB(?:, table "(?P<table>.*)")? has finished$`},
	{SeesDisabled, `LR (?:\w+ )*worker for SUB will (?:stop|not start) because the subscription was disabled`},
	{SeesDropped, `LR (?:\w+ )*worker for (?:SUB|subscription \d+) will (?:stop|not start) because the subscription was removed`},
	{Restarts, `LR (?:\w+ )*worker for SUB will (?:stop because|restart)`},
	{Spools, `LR apply worker will serialize the remaining changes`},
	{ParallelFailed, `LR parallel apply worker exited due to error$`},
	{Streaming, `LR apply worker for SUB two_phase is `},
	{LaunchFailed, `LR worker for subscription \d+ took too long to start`},
	{Skipped, `LR completed skipping transaction`},
	{harmless, `LR (?:starts skipping transaction|launcher (?:started|shutting down)|worker for SUB (?:has stopped|will resume) retaining)`},
	{Reaped, `background worker "(?P<value>LR [a-z ]+)" \(PID (?P<pid>\d+)\) exited with exit code [01]$`},
	{Killed, `background worker "(?P<value>[^"]*)" \(PID (?P<pid>\d+)\) (?:was terminated by|exited with (?:exit code (?:[2-9]|\d\d)|unrec))`},
	{DisabledByError, `SUB has been disabled because of an error`},
	{StreamEnded, `data stream from publisher has ended`},
	{Terminated, `terminating LR worker due to administrator command$`},
	{Terminated, `terminating background worker "LR [a-z ]+" due to administrator command$`},
	{Launching, `starting LR worker for SUB$`},
	{Refused, `out of (?:LR|background) worker slots`},
	{LaunchFailed, `could not fork (?:background )?worker process`},
	{Copied, `LogicalRepSyncTableStart: `},
	{Waits, `process \d+ still waiting for (?P<value>.*) after [\d.]+ ms`},
	{Acquired, `process \d+ acquired (?P<value>.*) after [\d.]+ ms`},
	{Deadlock, `deadlock detected$`},
	{OriginBusy, `replication origin with ID (?P<value>\d+) is already active for PID (?P<pid>\d+)$`},
	{OriginBusy, `could not drop replication origin with ID (?P<value>\d+), in use by PID (?P<pid>\d+)$`},
	{slotCreated, `created replication slot ".*" on publisher`},
	{ServerStarts, `starting PostgreSQL (?P<value>\d[\w.]*)`},
	{ServerStarts, `all server processes terminated; reinitializing`},
	{ServerReady, `database system is ready to accept connections`},
	{ServerStops, `received (?:fast|immediate) shutdown request`},
	{ServerStops, `terminating any other active server processes`},
	{ServerStops, `database system is shut down`},
	{SmartShutdown, `received smart shutdown request`},
	{Reload, `received SIGHUP`},
	{RetryInterval, `parameter "wal_retrieve_retry_interval" (?:changed to "(?P<value>.*)"|removed)`},
}

// keywords has a word of each form, and of each statement that matters.
var keywords = []string{
	"logical", "subscription", "worker ", "postgresql ", "server processes", "database system is", "received ", "publisher", "lock on ",
	"retry_interval", "log_line_prefix", "begin", "start transaction", "commit", ": end", "rollback", "abort", "savepoint", "prepare transaction",
}

// A pattern is a compiled form. Its literal start spares most messages the expression.
type pattern struct {
	kind  Kind
	start string
	*regexp.Regexp
}

var patterns = func() (compiled []pattern) {
	expand := strings.NewReplacer("LR", "logical replication", "SUB", `subscription "(?P<subscription>.*?)"`)
	for _, f := range forms {
		form := expand.Replace(f.form)
		start, _ := regexp.MustCompile(form).LiteralPrefix()
		compiled = append(compiled, pattern{f.kind, start, regexp.MustCompile(`(?s)^` + form)})
	}
	return compiled
}()

func classify(r *pglog.Record) *Entry {
	e := &Entry{Record: r}
	for _, p := range patterns {
		if r.Message == "" || r.Message[0] != p.start[0] || !strings.HasPrefix(r.Message, p.start) {
			continue
		}
		found := p.FindStringSubmatch(r.Message)
		if found == nil {
			continue
		}
		e.Kind = p.kind
		for i, name := range p.SubexpNames() {
			switch text := found[i]; {
			case text == "":
			case name == "subscription":
				e.Subscription = text
			case name == "table":
				e.Table = text
			case name == "sequences":
				e.Table = Sequences
			case name == "value":
				e.Value = text
			case name == "pid":
				e.Process, _ = strconv.Atoi(text)
			}
		}
		break
	}
	return e
}

// workerWords are in the errors that only a worker or the launcher raises.
var workerWords = []string{
	"logical replication target relation", "logical replication worker", "logical replication apply worker", "logical replication parallel",
	"could not connect to the publisher", "could not start WAL streaming", "from WAL stream", "to WAL stream", "could not start initial contents copy",
}

// ofWorker reports whether a record shows by itself that a worker or the launcher wrote it.
func ofWorker(r *pglog.Record) bool {
	if r.Statement != nil || r.Backend != "" {
		return strings.HasPrefix(r.Backend, "logical replication")
	}
	if strings.HasPrefix(r.Context, "processing remote data") {
		return true
	}
	for _, words := range workerWords {
		if r.IsError() && strings.Contains(r.Message, words) {
			return true
		}
	}
	return false
}

// CycleEdge is a line of a deadlock report: the waiter, the lock and its holder.
var CycleEdge = regexp.MustCompile(`(?m)^Process (\d+) waits for \w+ on (.*); blocked by process (\d+)\.$`)

// ApplyCycle returns the PIDs in a deadlock report, if it has a lock of parallel
// apply and otherwise only waits for keys.
func (e *Entry) ApplyCycle() (pids []int) {
	if e.Kind != Deadlock || !strings.Contains(e.Detail, " on remote transaction ") {
		return nil
	}
	for _, edge := range CycleEdge.FindAllStringSubmatch(e.Detail, -1) {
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

var lockHolder = regexp.MustCompile(`^Process(?:es)? holding the lock: (\d+)`)

// Holder returns the first PID that holds the lock of a wait. That of a prepared transaction is 0.
func (e *Entry) Holder() (pid int, ok bool) {
	found := lockHolder.FindStringSubmatch(e.Detail)
	if found == nil {
		return 0, false
	}
	pid, err := strconv.Atoi(found[1])
	return pid, err == nil
}
