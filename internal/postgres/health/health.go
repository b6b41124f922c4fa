// Package health says in what state a log leaves each subscription and table. It uses
// no model: only the server's own lines, and what the launcher is known to do.
//
// The entries are replayed in order. A subscription either has a worker, or is owed
// one, or is disabled or dropped. Two things need judgement.
//
// A worker that starts after a failure has not recovered by starting: in a loop every
// worker starts. It must outlive those that failed, or show that it has got further (streak.go).
//
// The time from a reason to launch a worker to that worker's start is a Wait. A long one
// is usually ordinary: a slow command, an open transaction, the retry interval. It is put
// down to the launcher only if it began during another launch, and ended just when the
// launcher's nap did or something else woke it (wait.go).
package health

import (
	"cmp"
	"slices"
	"time"

	"github.com/mc/mc/internal/postgres/history"
)

// State is where something stands at the end of the log.
type State string

// The states.
const (
	Running State = "running"
	// Waiting is for a lock, a worker slot or a launch.
	Waiting State = "waiting"
	Stopped State = "stopped"
	// Failing is again and again.
	Failing  State = "failing"
	Disabled State = "disabled"
	Dropped  State = "dropped"
	Copying  State = "copying"
	Copied   State = "copied"
)

// Concern is what a status means for the log's verdict.
type Concern string

// The concerns.
const (
	Fine Concern = "none"
	// Unsure means that the log ends before it shows the outcome.
	Unsure Concern = "unsure"
	Fault  Concern = "fault"
)

// Status is the state of a subscription, a table, the launcher or the server.
type Status struct {
	// Subject names it in words. Subscription and Table are empty where the log has no name.
	Subject      string `json:"subject"`
	Subscription string `json:"subscription,omitempty"`
	Table        string `json:"table,omitempty"`

	State   State   `json:"state"`
	Concern Concern `json:"concern"`
	// Since and Line are of the message with which the state began.
	Since time.Time `json:"since,omitzero"`
	Line  int       `json:"line"`
	// Note says more of the state, in a sentence. It is empty if all went as it should.
	Note string `json:"note,omitempty"`
	// Failures counts those in the whole log.
	Failures int `json:"failures"`
	// Message is the server's last word on the trouble, and Cure what usually ends it.
	Message *Message `json:"message,omitempty"`
	Cure    string   `json:"cure,omitempty"`
	// First is the message with which a series of failures began, if it is another.
	First *Message `json:"first_message,omitempty"`
}

// Message is a message of the server's.
type Message struct {
	Line     int    `json:"line"`
	Severity string `json:"severity"`
	Text     string `json:"text"`
	Detail   string `json:"detail,omitempty"`
	Hint     string `json:"hint,omitempty"`
	Context  string `json:"context,omitempty"`
}

// Report is what a log shows.
type Report struct {
	// Statuses has the faults first, then what is unsure, then what has something to tell.
	Statuses []Status
	// Waits has, in order, each wait that a worker's start ended, and each that is put down to the launcher.
	Waits []*Wait
}

// Assess replays a log. settle is the time within which a server does what is due.
func Assess(log *history.Log, settle time.Duration) *Report {
	t := &tracker{log: log, settle: settle, named: map[string][]*subscription{}}
	for _, life := range log.Lives {
		t.replay(life)
	}
	r := &Report{Statuses: []Status{}, Waits: t.waits}
	if t.life != nil {
		r.Statuses = append(r.Statuses, t.statuses()...)
	}
	slices.SortStableFunc(r.Statuses, func(a, b Status) int { return cmp.Compare(b.weight(), a.weight()) })
	return r
}

func (s *Status) weight() int {
	weight := 4 * slices.Index([]Concern{Fine, Unsure, Fault}, s.Concern)
	if s.Note != "" {
		weight += 2
	}
	if s.Message != nil {
		weight++
	}
	return weight
}

func (s *Status) set(state State, concern Concern, since *history.Entry, note string) {
	s.State, s.Concern, s.Note = state, concern, note
	if since != nil {
		s.Since, s.Line = since.Time, since.Line
	}
}

func messageOf(e *history.Entry) *Message {
	return &Message{e.Line, e.Severity, e.Message, e.Detail, e.Hint, e.Context}
}

// quoteFailures gives the last failure of a job, and the one that led to it.
func (s *Status) quoteFailures(job *track) {
	s.quote(job.last)
	if job.first.Message != job.last.Message {
		s.First = messageOf(job.first)
	}
}

// quote gives the server's message and, unless the trouble is over, its cure.
func (s *Status) quote(e *history.Entry) {
	s.Message = messageOf(e)
	if s.Concern != Fine {
		s.Cure = cure(e, s.Subscription)
	}
}

// span spells a duration no more exactly than a reader needs.
func span(d time.Duration) string {
	switch {
	case d >= 10*time.Second:
		d = d.Round(time.Second)
	case d >= time.Second:
		d = d.Round(100 * time.Millisecond)
	}
	return max(d, 0).Round(time.Millisecond).String()
}
