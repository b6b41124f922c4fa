package parallelapply

import "fmt"

type messageKind int

// The messages of the replication protocol.
const (
	noMessage messageKind = iota
	streamStart
	change
	streamStop
	streamCommit
	streamPrepare
	streamAbort
	subxactAbort
	// unstreamed is a whole transaction with one change: BEGIN, the change, COMMIT.
	unstreamed
	commitPrepared
)

// message is also an entry of the log, where a change stands for its whole chunk.
type message struct {
	kind messageKind
	xid  int
	// chunk counts a transaction's chunks from 1. Each has one change.
	chunk      int
	touchesKey bool
	// lsn is set in a message that ends a transaction or a subtransaction: its place in the log, from 1.
	lsn int
}

func (m message) endsTransaction() bool {
	return m.kind == streamAbort || m.outcome() != absent
}

// outcome is what the subscriber has of the transaction once m is applied.
func (m message) outcome() outcome {
	switch m.kind {
	case streamCommit, unstreamed, commitPrepared:
		return committed
	case streamPrepare:
		return prepared
	default:
		return absent
	}
}

func (m message) describe() string {
	what := "a change"
	switch m.kind {
	case streamStart:
		what = "STREAM START"
	case streamStop:
		what = "STREAM STOP"
	case streamCommit:
		what = "STREAM COMMIT"
	case streamPrepare:
		what = "STREAM PREPARE"
	case streamAbort:
		what = "STREAM ABORT"
	case subxactAbort:
		what = "STREAM ABORT for a subtransaction"
	case unstreamed:
		what = "the whole"
	case commitPrepared:
		what = "COMMIT PREPARED"
	default:
	}
	return fmt.Sprintf("%s of transaction %d", what, m.xid)
}
