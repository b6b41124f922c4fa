package subscriber

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical"
)

// tableState is the table's row in pg_subscription_rel. The table is empty, so all
// that is left of its handover is the states and the latches.
var tableState logical.RelState

func createTable() {
	tableState = logical.READY
	if syncs {
		tableState = logical.INIT
	}
}

//mc:mirrors pg_subscription.c:UpdateSubscriptionRelState
func setTableState(state logical.RelState) {
	tableState = state
	model.Note("commits %v for the table", state)
}

// process_syncing_tables_for_apply reports whether the table is READY.
//
//mc:mirrors tablesync.c:process_syncing_tables_for_apply
func process_syncing_tables_for_apply() (ready bool) {
	switch tableState {
	case logical.READY:
		return true
	case logical.SYNCDONE:
		setTableState(logical.READY)
		return true
	default:
	}

	hasWorker, catchesUp := false, false
	// The C holds the lock in shared mode, but only one apply worker at a time comes here.
	workers.Exclusive(func() {
		w := workers.Find(subid, relid)
		hasWorker = w != nil
		if catchesUp = hasWorker && w.OrderCatchUp(0).Relstate == logical.SYNCWAIT; catchesUp {
			w.Wakeup()
		}
	})
	if catchesUp {
		workers.Parts.WaitForCatchUp(workers, subid, relid, logical.SYNCDONE, func() logical.RelState { return tableState })
	} else if !hasWorker {
		workers.Launch(logical.Sync(subid, relid))
	}
	return false
}

// TablesyncWorkerMain is one life of a sync worker.
//
//mc:mirrors tablesync.c:TablesyncWorkerMain
//mc:mirrors tablesync.c:finish_sync_worker
func TablesyncWorkerMain(entry logical.Entry) {
	w := entry.Slot
	workers.Attach(w)
	pg.InitPostgres()
	needed := false
	model.Atomic(func() {
		if needed = tableState == logical.INIT; needed {
			w.SetProgress(logical.SYNCWAIT, 0)
			model.Note("copies the table, and enters SYNCWAIT")
		}
	})
	if needed {
		// With no apply worker it goes on to its main loop, which waits for the same.
		for !workers.WaitForCatchUpOrder(w, subid) {
			pollFor("an apply worker")
		}
		setTableState(logical.SYNCDONE)
	}
	workers.Wakeup(subid, logical.InvalidOid)
}
