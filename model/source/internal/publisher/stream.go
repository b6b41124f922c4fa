package publisher

import (
	"slices"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/source/internal/adapters"
	"github.com/mc/mc/model/source/internal/catalog"
)

// stream is a walsender's place in the log.
type stream struct {
	slot *Slot
	// start is the LSN that was asked for, or 0 once it is passed.
	start int
	// event is the next that will be sent, and part its next message.
	event, part int
	// reported is the furthest LSN that the worker has been told of.
	reported int
}

func newStream(slot *Slot, start int) stream {
	s := stream{slot: slot, start: start}
	s.skip()
	return s
}

// skip passes over the events of transactions that ended before the start.
func (s *stream) skip() {
	for s.event < len(Log) && s.endsBeforeStart(s.event) {
		s.event++
	}
	if CommitLSN(s.event) >= s.start {
		s.start = 0
	}
}

func (s *stream) endsBeforeStart(event int) bool {
	for i := event; i < len(Log) && CommitLSN(i) < s.start; i++ {
		if Log[i].Xid == Log[event].Xid && Log[i].Ends() {
			return true
		}
	}
	return false
}

func (s *stream) hasEvent() bool { return s.part > 0 || s.event < len(Log) && s.event < Published }

// hasMessage counts the keepalive that a walsender sends once it has caught up.
func (s *stream) hasMessage() bool { return s.hasEvent() || s.reported < End() }

func (s *stream) take() string {
	if !s.hasEvent() {
		s.reported = End()
		model.Note("receives a keepalive at LSN %d", s.reported)
		return keepalive(s.reported)
	}
	messages := messagesOf(s.event)
	m := messages[s.part]
	model.Note("receives %s of transaction %d", m.name, Log[s.event].Xid)
	s.reported = max(s.reported, m.lsn)
	if s.part++; s.part == len(messages) {
		s.event, s.part = s.event+1, 0
		s.skip()
	}
	return m.wire()
}

// Receive returns the next message, or "" if none has come.
//
//mc:c mc_receive
func Receive() (wire string) {
	s := &myConnection.Get().stream
	model.Assert(s.slot != nil, "walrcv_receive on a connection that is not streaming")
	next := func() {
		if !s.hasMessage() || Delays && model.Choose(2) == 1 {
			return
		}
		if Delays {
			model.Fairly()
		}
		talk()
		wire = s.take()
	}
	if Delays || OnTalk != nil {
		model.Atomic(next)
	} else {
		next()
	}
	return wire
}

// What WaitForMessage reports, as c/connections.c reads it. The real wait too reports one event, and looks at the latch first.
const latchSet, readable = 1, 2

// WaitForMessage is WaitLatchOrSocket. A worker that has everything may stay here for ever.
//
//mc:c mc_wait_for_message
func WaitForMessage(latch, milliseconds int) (events int) {
	s := &myConnection.Get().stream
	if OnDrained != nil && s.event == len(Log) {
		OnDrained()
	}
	model.Waiting(func() model.Wait { return model.Wait{For: "a message from the publisher, or its latch"} })
	model.Atomic(func() {
		if Delays && s.hasMessage() {
			model.Pause()
		}
		if adapters.WaitLatchOrSocket(latch, milliseconds, true, s.hasMessage) {
			events = latchSet
		} else if s.hasMessage() {
			events = readable
		}
	})
	return events
}

// Received counts the events that the caller's stream has sent whole, or has started after.
func Received() int { return myConnection.Get().stream.event }

func messagesOf(i int) []message {
	e := Log[i]
	m := func(name string, kind byte, lsn, detail int) message {
		return message{name: name, kind: kind, lsn: lsn, event: i, xid: e.Xid, detail: detail}
	}
	var inserts []message
	for table := range tableCount {
		if e.Table == 0 || e.Table == catalog.TableOid(table) {
			insert := m("an INSERT", 'I', 0, table)
			if e.Kind == Chunk {
				insert.streamedIn = max(e.Xid, e.Subxid)
			}
			inserts = append(inserts, insert)
		}
	}
	switch e.Kind {
	case Whole:
		return slices.Concat([]message{m("BEGIN", 'B', 0, 0)}, inserts, []message{m("COMMIT", 'C', EndLSN(i), 0)})
	case Chunk:
		first := 0
		if slices.IndexFunc(Log, func(other Event) bool { return other.Xid == e.Xid }) == i {
			first = 1
		}
		return slices.Concat([]message{m("STREAM START", 'S', 0, first)}, inserts, []message{m("STREAM STOP", 'E', CommitLSN(i), 0)})
	case StreamCommit:
		return []message{m("STREAM COMMIT", 'c', EndLSN(i), 0)}
	case StreamPrepare:
		return []message{m("STREAM PREPARE", 'p', EndLSN(i), 0)}
	case StreamAbort:
		return []message{m("STREAM ABORT", 'A', CommitLSN(i), e.Xid)}
	case SubAbort:
		return []message{m("the STREAM ABORT of a subtransaction", 'A', CommitLSN(i), e.Subxid)}
	case CommitPrepared:
		return []message{m("COMMIT PREPARED", 'K', EndLSN(i), 0)}
	default:
		return []message{m("ROLLBACK PREPARED", 'r', EndLSN(i), 0)}
	}
}
