package parallelapply

import "github.com/mc/mc/model/pg"

// The two session locks protect no data. Each exists so that a wait which would
// otherwise be on a latch becomes an edge that the deadlock detector can see.

// pa_lock_stream is called by the leader, which holds the lock between chunks.
//
//mc:mirrors applyparallelworker.c:pa_lock_stream
func pa_lock_stream(xid int) {
	if design.streamLock {
		pg.LockAcquire(txns[xid].streamLock, pg.AccessExclusiveLock, pg.ForSession)
	}
}

//mc:mirrors applyparallelworker.c:pa_unlock_stream
func pa_unlock_stream(xid int) {
	if design.streamLock {
		pg.LockRelease(txns[xid].streamLock, pg.AccessExclusiveLock, pg.ForSession)
	}
}

// passStreamLock is how a worker waits for the leader.
func passStreamLock(xid int) {
	pg.LockAcquireAndRelease(txns[xid].streamLock, pg.AccessShareLock)
}

// pa_lock_transaction is called by the worker, which holds the lock until it has finished.
//
//mc:mirrors applyparallelworker.c:pa_lock_transaction
func pa_lock_transaction(xid int) {
	if design.transactionLock {
		pg.LockAcquire(txns[xid].transactionLock, pg.AccessExclusiveLock, pg.ForSession)
	}
}

//mc:mirrors applyparallelworker.c:pa_unlock_transaction
func pa_unlock_transaction(xid int) {
	if design.transactionLock {
		pg.LockRelease(txns[xid].transactionLock, pg.AccessExclusiveLock, pg.ForSession)
	}
}
