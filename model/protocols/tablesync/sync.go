package tablesync

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical"
)

// syncWorker is a sync worker's private memory.
type syncWorker struct {
	transaction
	stream
	relid int
	slot  *logical.Worker
}

// tablesyncWorkerMain is one sync worker, from its launch to its exit.
//
//mc:mirrors tablesync.c:TablesyncWorkerMain
func tablesyncWorkerMain(slot *logical.Worker) {
	relid := slot.Index - 1
	w := &syncWorker{transaction: newTransaction(), relid: relid, slot: slot}
	model.Log(`LOG: logical replication table synchronization worker for subscription "<*>", table "<table %d>" has started`, relid)
	InitializeLogRepWorker()
	w.LogicalRepSyncTableStart()
	walrcv_startstreaming(relid)
	w.LogicalRepApplyLoop()
}

//mc:mirrors tablesync.c:LogicalRepSyncTableStart
func (w *syncWorker) LogicalRepSyncTableStart() {
	row := GetSubscriptionRelState(w.relid)
	model.Note("finds table %d in %v", w.relid, row.state)
	w.slot.SetProgress(row.state, row.lsn)

	switch row.state {
	case finalState, logical.READY, logical.UNKNOWN:
		w.finish_sync_worker()
	case caughtUpState:
		w.cleanUp(row.lsn, false)
		w.finish_sync_worker()
	case logical.FINISHEDCOPY:
		w.resumeAfterCopy()
	case logical.DATASYNC:
		ReplicationSlotDropAtPubNode(w.relid, true)
		w.copyTable()
	default:
		w.copyTable()
	}

	model.Log("DEBUG: LogicalRepSyncTableStart: <*>")
	w.slot.SetProgress(logical.SYNCWAIT, w.lsn)
	model.Note("enters SYNCWAIT at position %d", w.lsn)
	// If there is no apply worker, it starts streaming all the same.
	workers.WaitForCatchUpOrder(w.slot, subid)
}

// copyTable does not show DATASYNC in the worker's slot, where nobody tells it from INIT.
//
//mc:mirrors tablesync.c:LogicalRepSyncTableStart
func (w *syncWorker) copyTable() {
	w.UpdateSubscriptionRelState(w.relid, logical.DATASYNC, 0, false)
	if !origins[w.relid].hasRow {
		w.replorigin_create(w.relid)
	}
	w.CommitTransactionCommand()

	w.lsn = walrcv_create_slot(w.relid)
	w.lock(originCatalogLock, pg.RowExclusiveLock)
	model.Atomic(func() {
		pg.ReploriginAdvance(origins[w.relid].memory, w.lsn)
		model.Note("enters table %d's origin in memory", w.relid)
		pg.LockRelease(originCatalogLock, pg.RowExclusiveLock, pg.ForTransaction)
	})
	pg.ReploriginSessionSetup(origins[w.relid].memory, nil)
	model.Note("acquires the origin")

	w.UpdateSubscriptionRelState(w.relid, logical.FINISHEDCOPY, 0, false)
	model.Atomic(func() {
		contents[w.relid] = changes(w.lsn)
		model.Note("copies the table as of position %d", w.lsn)
		w.CommitTransactionCommand()
	})
}

//mc:mirrors tablesync.c:LogicalRepSyncTableStart
func (w *syncWorker) resumeAfterCopy() {
	if !origins[w.relid].hasRow {
		pg.Ereport(pg.ERROR, "replication origin does not exist")
	}
	pg.ReploriginSessionSetup(origins[w.relid].memory, nil)
	model.Note("acquires the origin")
	w.lsn = pg.ReploriginSessionGetProgress()
	model.Note("goes on from position %d", w.lsn)
}

//mc:mirrors worker.c:LogicalRepApplyLoop
func (w *syncWorker) LogicalRepApplyLoop() {
	for {
		w.walrcv_receive(func(n int) {
			apply_handle_insert(w.relid, n)
			pg.ReploriginSessionAdvance(n)
		})
		w.process_syncing_tables_for_sync()
		w.nap()
	}
}

//mc:mirrors tablesync.c:process_syncing_tables_for_sync
func (w *syncWorker) process_syncing_tables_for_sync() {
	var caughtUp bool
	w.slot.WithRelmutex(func() {
		if caughtUp = w.slot.Relstate == logical.CATCHUP && w.lsn >= w.slot.RelstateLSN; caughtUp {
			w.slot.Relstate, w.slot.RelstateLSN = caughtUpState, w.lsn
			model.Note("has caught up at position %d, and shows %v in its worker slot", w.lsn, caughtUpState)
		}
	})
	if !caughtUp {
		return
	}

	w.UpdateSubscriptionRelState(w.relid, caughtUpState, w.lsn, false)
	if caughtUpState != finalState {
		w.CommitTransactionCommand()
		w.cleanUp(w.lsn, true)
	} else {
		ReplicationSlotDropAtPubNode(w.relid, false)
		w.CommitTransactionCommand()
		if syncDropsOrigin {
			replorigin_session_reset()
			w.replorigin_drop_by_name(w.relid)
		}
	}
	w.finish_sync_worker()
}

// cleanUp is the second transaction of the designs with one more state. If it
// fails, the table's next worker runs it again.
func (w *syncWorker) cleanUp(lsn int, hasOrigin bool) {
	w.UpdateSubscriptionRelState(w.relid, finalState, lsn, false)
	ReplicationSlotDropAtPubNode(w.relid, true)
	if hasOrigin {
		replorigin_session_reset()
	}
	w.replorigin_drop_by_name(w.relid)
}

// finish_sync_worker is the first to wake the apply worker since the catch-up began.
//
//mc:mirrors tablesync.c:finish_sync_worker
func (w *syncWorker) finish_sync_worker() {
	w.CommitTransactionCommand()
	model.Log(`LOG: logical replication table synchronization worker for subscription "<*>", table "<table %d>" has finished`, w.relid)
	workers.Wakeup(subid, logical.InvalidOid)
	pg.ProcExit()
}
