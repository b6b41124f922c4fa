// Package publisher stands in for libpqwalreceiver and the server beyond it: a fixed
// log, replication slots, and for each process one connection at a time.
//
// Event i of the log lies from LSN i+1 to LSN i+2, so one transaction's commit_lsn is
// the end_lsn of the event before it. A walsender lets go of its slot as soon as its
// connection closes. No feedback is sent, so a slot never moves: where a stream starts
// is up to the subscriber's origin.
//
//mc:library
package publisher

import "github.com/mc/mc/model"

// Kind is what an event is.
type Kind int

// The kinds of event.
const (
	// Whole is a transaction that is not streamed: BEGIN, its inserts and COMMIT.
	Whole Kind = iota
	// Chunk is STREAM START, inserts and STREAM STOP.
	Chunk
	StreamCommit
	StreamPrepare
	StreamAbort
	// SubAbort is the STREAM ABORT of the subtransaction Subxid.
	SubAbort
	CommitPrepared
	RollbackPrepared
)

// Event is a piece of the log that is published at once, and sent with no other in between.
type Event struct {
	Kind Kind
	Xid  int
	// Subxid, unless 0, is the subtransaction that a chunk's inserts belong to.
	Subxid int
	// Table is the identifier of the table that gets a row. If it is 0, each gets one.
	Table int
	// Key is for the harness's executor.
	Key bool
}

// Ends reports whether the event is the last that a stream sends for its transaction before an outcome.
func (e Event) Ends() bool { return e.Kind != Chunk && e.Kind != SubAbort }

var (
	// Log is all that the publisher will ever do. The first Published events have happened.
	Log       []Event
	Published int

	// Delays lets the next message be still on its way when a worker looks for it.
	Delays bool
	// OnTalk, if set, is called before each round trip and each message. It may raise an error.
	OnTalk func()
	// OnDrained, if set, is called each time that a worker which has had the whole log goes to sleep.
	OnDrained func()
	// OnDropSlot, if set, is called before the publisher is asked to drop a slot.
	OnDropSlot func(*Slot)

	tableCount int
)

// Start creates each subscription's slot, and publishes the whole log. Set-up only.
func Start(subscriptions, tables int, log []Event) {
	model.Require(CommitLSN(len(log)) < largestField, "the publisher's log is too long")
	Log, Published, tableCount = log, len(log), tables
	startSlots(subscriptions)
}

// CommitLSN is where an event begins.
func CommitLSN(event int) int { return event + 1 }

// EndLSN is where it ends.
func EndLSN(event int) int { return event + 2 }

// End is the end of the publisher's WAL.
func End() int { return CommitLSN(Published) }
