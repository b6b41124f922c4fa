package parallelapply

import (
	"fmt"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// subscriber is the database that the leader and its workers write to.
var subscriber struct {
	// origin is the replication origin's position, which moves with each commit.
	origin int
	// keyHolder is the remote xid whose uncommitted change touched the key, or 0. A
	// change inserts the key and deletes it again, so it may wait but never fails.
	keyHolder int
	// applySerially is the durable flag of the variant serial-retry.
	applySerially bool
}

type outcome int

const (
	absent outcome = iota
	prepared
	committed
)

// remoteTransaction is what the subscriber keeps for one remote xid.
type remoteTransaction struct {
	outcome outcome

	streamLock, transactionLock *pg.Lock
	// localXid is the local transaction that applies it, and keyXid the local
	// transaction or subtransaction that touches the key.
	localXid, keyXid *pg.Lock
	gxact            *pg.PreparedXact

	file spoolFile
}

func (t *remoteTransaction) setUp(xid, messages int) {
	t.streamLock = pg.NewLock(fmt.Sprintf("stream lock %d", xid))
	t.transactionLock = pg.NewLock(fmt.Sprintf("transaction lock %d", xid))
	t.localXid = pg.NewLock(fmt.Sprintf("the local xid of transaction %d", xid))
	t.keyXid = t.localXid
	if bounds.subaborts {
		t.keyXid = pg.NewLock(fmt.Sprintf("a local subxid of transaction %d", xid))
	}
	t.gxact = pg.NewPreparedXact(fmt.Sprintf("prepared transaction %d", xid), leaderProc)
	t.file.messages = make([]message, messages)
}

// changes lists changes by their chunks, a digit each: 13 is the first and the third.
type changes int

func (c changes) with(chunk int) changes { return 10*c + changes(chunk) }
func (c changes) last() int              { return int(c % 10) }
func (c changes) withoutLast() changes   { return c / 10 }

// localTransaction is a process's open transaction. The zero value is none.
type localTransaction struct {
	xid     int
	applied changes
	// keyChunk is the first applied change that touched the key, or 0.
	keyChunk int
}

//mc:mirrors xact.c:AssignTransactionId
func (t *localTransaction) AssignTransactionId(xid int) {
	if t.xid == 0 {
		t.xid = xid
		pg.XactLockTableInsert(txns[xid].localXid)
	}
}

//mc:mirrors worker.c:apply_handle_insert
//mc:mirrors nbtinsert.c:_bt_doinsert
func (t *localTransaction) apply_handle_insert(m message) {
	for {
		holder := 0
		model.Atomic(func() {
			mayFail()
			t.AssignTransactionId(m.xid)
			if m.touchesKey && t.keyChunk == 0 {
				holder = t._bt_check_unique(m)
			}
			if holder != 0 {
				model.Note("finds the key taken by transaction %d, which has not committed", holder)
				return
			}
			t.applied = t.applied.with(m.chunk)
			model.Note("applies %s", m.describe())
		})
		if holder == 0 {
			return
		}
		pg.XactLockTableWait(txns[holder].keyXid)
	}
}

// _bt_check_unique takes the key, or else returns the transaction to wait for.
//
//mc:mirrors nbtinsert.c:_bt_check_unique
func (t *localTransaction) _bt_check_unique(m message) (holder int) {
	if subscriber.keyHolder != 0 {
		return subscriber.keyHolder
	}
	subscriber.keyHolder, t.keyChunk = m.xid, m.chunk
	if bounds.subaborts {
		pg.XactLockTableInsert(txns[m.xid].keyXid)
	}
	model.Note("takes the key")
	return 0
}

// commitOrPrepare is one step: the commit record carries the origin's new position.
//
//mc:mirrors worker.c:apply_handle_commit_internal
//mc:mirrors worker.c:apply_handle_prepare_internal
func (t *localTransaction) commitOrPrepare(m message) {
	model.Atomic(func() {
		mayFail()
		watched.recordCommitOrPrepare(t, m)
	})
}

func (t *localTransaction) recordCommitOrPrepare(m message) {
	recordOutcome(m)
	if m.kind == streamPrepare {
		model.Note("prepares transaction %d", m.xid)
		pg.PostPrepareLocks(txns[m.xid].gxact)
	} else {
		model.Note("commits transaction %d", m.xid)
		freeKey(m.xid)
		pg.ReleaseTransactionLocks()
	}
	*t = localTransaction{}
}

//mc:mirrors worker.c:apply_handle_commit_prepared
func apply_handle_commit_prepared(m message) {
	model.Atomic(func() {
		mayFail()
		watched.recordPreparedCommit(m)
	})
}

func recordPreparedCommit(m message) {
	recordOutcome(m)
	model.Note("commits prepared transaction %d", m.xid)
	freeKey(m.xid)
	pg.ReleasePreparedLocks(txns[m.xid].gxact)
}

func recordOutcome(m message) {
	txns[m.xid].outcome = m.outcome()
	replorigin_session_advance(m.lsn)
	if variant == serialRetry {
		subscriber.applySerially = false
	}
}

//mc:mirrors origin.c:replorigin_session_advance
func replorigin_session_advance(lsn int) { subscriber.origin = max(subscriber.origin, lsn) }

// RollbackToSavepoint undoes the last change: each has a subtransaction of its own.
// Its abort record moves the origin to lsn, as a whole transaction's does.
//
//mc:mirrors xact.c:RollbackToSavepoint
func (t *localTransaction) RollbackToSavepoint(lsn int) {
	model.Atomic(func() {
		replorigin_session_advance(lsn)
		if t.keyChunk != 0 && t.keyChunk == t.applied.last() {
			freeKey(t.xid)
			pg.LockRelease(txns[t.xid].keyXid, pg.ExclusiveLock, pg.ForTransaction)
			t.keyChunk = 0
		}
	})
	t.applied = t.applied.withoutLast()
	model.Note("rolls back its last change")
}

// AbortOutOfAnyTransaction also drops session locks, but only if a transaction is open.
//
//mc:mirrors xact.c:AbortOutOfAnyTransaction
func (t *localTransaction) AbortOutOfAnyTransaction() {
	if t.xid == 0 && !pg.IsTransactionState() {
		return
	}
	model.Atomic(func() {
		if t.xid != 0 {
			model.Note("rolls back transaction %d", t.xid)
			freeKey(t.xid)
		}
		pg.AbortCurrentTransaction()
	})
	*t = localTransaction{}
}

func freeKey(xid int) {
	if subscriber.keyHolder == xid {
		subscriber.keyHolder = 0
	}
}

// mayFail stands for any error in applying, such as a broken constraint.
func mayFail() {
	if injected.Strikes() {
		pg.Ereport(pg.ERROR, "an injected error")
	}
}
