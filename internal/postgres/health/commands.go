package health

import (
	"slices"

	"github.com/mc/mc/internal/postgres/history"
	"github.com/mc/mc/internal/postgres/sqltext"
)

// command takes a subscription's command. A worker's own lines overrule it, since it may
// have been rolled back unseen, or be of another database's subscription.
func (t *tracker) command(e *history.Entry) {
	c := e.Command
	switch c.Verb {
	case sqltext.Create, sqltext.CreateDisabled:
		t.create(e)
		return
	case sqltext.Enable:
		t.enable(e)
		return
	}
	if c.Outcome == history.Doubtful {
		return
	}
	if len(t.named[c.Name]) == 0 && (c.Verb == sqltext.Disable || c.Verb == sqltext.Drop) {
		t.add(c.Name)
	}
	for _, s := range slices.Clone(t.named[c.Name]) {
		switch c.Verb {
		case sqltext.Disable:
			t.withdraw(s)
			if s.disabled == nil {
				s.disabled = e
			}
		case sqltext.Drop:
			t.withdraw(s)
			s.dropped = e
			if !s.led { // the failures of no known subscription may have been its own
				t.claimUnnamed(&s.track, func(u *unnamed) bool { return !u.sync })
			}
		case sqltext.Rename:
			t.rename(s, c.NewName)
		case sqltext.Refresh:
			s.refreshed = e
		}
	}
}

// withdraw notes that a subscription wants no worker any more.
func (t *tracker) withdraw(s *subscription) {
	if s.worker == nil && s.implied == nil && s.disabled == nil {
		t.refusals = refusals{}
	}
	s.wait, s.again = nil, nil
}

func (t *tracker) create(e *history.Entry) {
	s := t.find(e.Subscription, func(s *subscription) bool { return s.dropped != nil && !s.runs() })
	if s == nil {
		s = t.add(e.Subscription)
	}
	*s = subscription{name: s.name, byTable: map[string][]*table{}, led: true}
	if e.Command.Verb == sqltext.CreateDisabled {
		s.disabled = e
		return
	}
	t.note(e, wakeup)
	t.await(s, e).uncertain = e.Command.Outcome != history.Committed
}

func (t *tracker) enable(e *history.Entry) {
	t.note(e, wakeup)
	s := t.find(e.Subscription, func(s *subscription) bool { return s.disabled != nil && s.exists() }, (*subscription).exists)
	if s == nil {
		s = t.add(e.Subscription)
	}
	wasDisabled := s.disabled != nil
	s.disabled = nil
	switch {
	case s.runs() && wasDisabled:
		s.again = e
	case !s.runs() && s.implied == nil && s.wait == nil:
		// In a log that begins later than the server, it may have been running all along.
		t.await(s, e).uncertain = e.Command.Outcome != history.Committed || !wasDisabled && t.life.Start == nil
	}
}
