package confirm

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	pollInterval = 10 * time.Millisecond
	// patience bounds each wait for something that must happen.
	patience = 60 * time.Second
)

// A trial is one run of a recipe on a fresh publisher and subscriber. After its
// first error every method does nothing, so a recipe reads as a script.
type trial struct {
	ctx context.Context
	// control leaves out the one ingredient that causes the fault.
	control bool

	publisher, subscriber *server
	pub, sub              *pgx.Conn

	began time.Time
	steps []Step
	err   error
}

// A finding is how a recipe ends.
type finding struct {
	// fault is true if the servers did what the counterexample does.
	fault bool
	// violated is true if they broke the scenario's property.
	violated bool
	text     string
}

func (l *lab) try(ctx context.Context, s *Scenario, name string, control bool) (Trial, finding) {
	t := &trial{ctx: ctx, control: control}
	var found finding
	stop := t.startServers(l, name, s.settings)
	defer stop()
	if t.err == nil {
		t.began = time.Now()
		found = s.recipe(t)
	}
	out := Trial{Verdict: NotReproduced, Finding: found.text, Steps: t.steps, Log: l.path(name + "-subscriber.log")}
	switch {
	case ctx.Err() != nil:
		out.Verdict, out.Finding = CouldNotTell, "interrupted"
	case t.err != nil:
		out.Verdict, out.Finding = CouldNotTell, t.err.Error()
	case found.fault:
		out.Verdict = Reproduced
	}
	return out, found
}

func (t *trial) startServers(l *lab, name string, settings []string) (stop func()) {
	start := func(role string, port int, settings ...string) (s *server) {
		if t.err == nil {
			s, t.err = l.start(t.ctx, name+"-"+role, port, settings)
		}
		return s
	}
	// A paused worker answers no keepalive, and must not be cut off for it.
	t.publisher = start("publisher", 5431, "wal_level=logical", "logical_decoding_work_mem=64kB", "wal_sender_timeout=0")
	t.subscriber = start("subscriber", 5432, append([]string{"log_min_messages=debug1", "wal_retrieve_retry_interval=100ms"}, settings...)...)
	t.pub, t.sub = t.session(t.publisher), t.session(t.subscriber)
	return func() {
		for _, s := range []*server{t.subscriber, t.publisher} {
			if s != nil {
				s.stop()
			}
		}
	}
}

func (t *trial) fail(format string, args ...any) {
	if t.err == nil {
		t.err = fmt.Errorf(format, args...)
	}
}

// did records what the servers did. cue finds the model's step that it stands beside.
func (t *trial) did(cue cue, format string, args ...any) {
	if t.err == nil {
		elapsed := time.Since(t.began).Round(time.Millisecond)
		t.steps = append(t.steps, Step{Seconds: elapsed.Seconds(), Text: fmt.Sprintf(format, args...), cue: cue})
	}
}

func (t *trial) session(s *server) (conn *pgx.Conn) {
	if t.err == nil {
		conn, t.err = s.connect(t.ctx)
	}
	return conn
}

// exec runs each statement by itself.
func (t *trial) exec(conn *pgx.Conn, statements ...string) {
	ctx, cancel := context.WithTimeout(t.ctx, patience)
	defer cancel()
	for _, sql := range statements {
		if t.err != nil {
			return
		}
		if _, err := conn.Exec(ctx, sql); err != nil {
			t.fail("%s: %w", sql, err)
		}
	}
}

// ask returns the one value of a query, and the zero value for NULL.
func ask[T bool | int | string](t *trial, conn *pgx.Conn, query string, args ...any) (value T) {
	if t.err != nil {
		return value
	}
	ctx, cancel := context.WithTimeout(t.ctx, patience)
	defer cancel()
	var answer *T
	if err := conn.QueryRow(ctx, "SELECT ("+query+")", args...).Scan(&answer); err != nil {
		t.fail("%s: %w", query, err)
	} else if answer != nil {
		value = *answer
	}
	return value
}

// await polls until done.
func (t *trial) await(what string, done func() bool) {
	deadline := time.Now().Add(patience)
	for t.err == nil && !done() {
		if time.Now().After(deadline) {
			t.fail("waited %v in vain for %s", patience, what)
		}
		select {
		case <-t.ctx.Done():
			t.fail("%w", t.ctx.Err())
		case <-time.After(pollInterval):
		}
	}
}

// stalls polls until done, and then returns false, or until stuck has held at
// every poll for the whole span. A delay or a hang shows in no other way.
func (t *trial) stalls(what string, span time.Duration, stuck, done func() bool) (stalled bool) {
	var since time.Time
	t.await(what, func() bool {
		// Taken first, so that a slow poll cannot lengthen the span.
		now := time.Now()
		switch {
		case done():
			return true
		case !stuck():
			since = time.Time{}
		case since.IsZero():
			since = time.Now()
		default:
			stalled = now.Sub(since) >= span
		}
		return stalled
	})
	return stalled
}

// pauseIn pauses a subscriber's process inside a wait, where it holds no
// lightweight lock.
func (t *trial) pauseIn(pid int, events ...string) { t.pauseOn(t.subscriber, t.sub, pid, events...) }

func (t *trial) pauseOn(s *server, conn *pgx.Conn, pid int, events ...string) {
	t.await(fmt.Sprintf("process %d to wait in %s", pid, strings.Join(events, " or ")), func() bool {
		if !t.waitsOn(conn, pid, events...) {
			return false
		}
		t.err = s.pause(pid)
		if t.waitsOn(conn, pid, events...) {
			return true
		}
		t.resumeOn(s, pid)
		return false
	})
}

func (t *trial) pause(pid int) {
	if t.err == nil {
		t.err = t.subscriber.pause(pid)
	}
}

func (t *trial) resume(pid int) { t.resumeOn(t.subscriber, pid) }

func (t *trial) resumeOn(s *server, pid int) {
	if t.err == nil {
		t.err = s.resume(pid)
	}
}

func (t *trial) subscriberLog() string {
	text, err := os.ReadFile(t.subscriber.log)
	if err != nil {
		t.fail("%w", err)
	}
	return string(text)
}
