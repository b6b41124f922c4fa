package parallelapply

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical"
)

// Parts are the functions that a design may replace or wrap.
type Parts struct {
	// Workers has those of launcher.c.
	Workers *logical.Workers
	// WaitForXactFinish starts as pa_wait_for_xact_finish.
	WaitForXactFinish func(x Xact)
}

var parts Parts

// Xact is a transaction that the leader has handed to a worker, as the leader sees it.
type Xact struct {
	worker *parallelWorker
	xid    int
}

// TransactionLock is the lock that the worker holds until it has finished.
func (x Xact) TransactionLock() *pg.Lock { return txns[x.xid].transactionLock }

// AwaitStarted polls until the worker has begun the transaction. One step.
func (x Xact) AwaitStarted() { pa_wait_for_xact_state(x.worker, transStarted) }

// AwaitFinished polls until the worker has ended it. One step.
func (x Xact) AwaitFinished() { pa_wait_for_xact_state(x.worker, transFinished) }

// RequireFinished raises an ERROR unless the worker has ended it. One step.
func (x Xact) RequireFinished() {
	model.Atomic(func() {
		model.Note("finds xact_state %v", x.worker.xactState)
		if x.worker.xactState != transFinished {
			lostWorker(x.worker, "lost connection to the logical replication parallel apply worker")
		}
	})
}
