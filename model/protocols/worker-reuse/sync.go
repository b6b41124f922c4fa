package workerreuse

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical"
)

// TablesyncWorkerMain is one sync worker, from its launch to its exit.
//
//mc:mirrors tablesync.c:TablesyncWorkerMain
func TablesyncWorkerMain(w *logical.Worker) {
	pg.InitPostgres()
	for more := true; more; {
		relid, needed := LogicalRepSyncTableStart(w)
		if needed {
			process_syncing_tables_for_sync(w, relid)
		}
		more = finish_sync_worker(w, relid)
	}
}

// LogicalRepSyncTableStart copies the slot's table and waits to be told to catch up,
// unless that table is synchronized already.
//
//mc:mirrors tablesync.c:LogicalRepSyncTableStart
func LogicalRepSyncTableStart(w *logical.Worker) (relid int, needed bool) {
	model.Atomic(func() {
		relid = w.Relid
		needed = !synced(catalog[relid])
		w.SetProgress(catalog[relid], 0)
		model.Note("finds table %d in %v", relid, catalog[relid])
	})
	if needed {
		updateSubscriptionRelState(relid, logical.FINISHEDCOPY)
		w.SetProgress(logical.SYNCWAIT, 0)
		model.Note("enters SYNCWAIT")
		workers.WaitForCatchUpOrder(w, subid)
	}
	return relid, needed
}

//mc:mirrors tablesync.c:process_syncing_tables_for_sync
func process_syncing_tables_for_sync(w *logical.Worker, relid int) {
	model.Atomic(func() {
		w.SetProgress(logical.SYNCDONE, 0)
		updateSubscriptionRelState(relid, logical.SYNCDONE)
	})
}

// finish_sync_worker is where the designs differ. It reports whether the worker has
// got another table.
//
//mc:mirrors tablesync.c:finish_sync_worker
func finish_sync_worker(w *logical.Worker, relid int) bool {
	switch variant {
	case "pool", "pool-poll":
		workers.Exclusive(func() { setTable(w, noTable) })
		model.Note("goes back to the pool instead of exiting")
	case "pool-newstate":
		w.SetProgress(logical.SYNCIDLE, 0)
		model.Note("enters SYNCIDLE")
	}
	workers.Wakeup(subid, logical.InvalidOid)
	if pooled {
		return waitInPool(w, relid)
	}
	return variant == "self-pick" && pickNextTable(w)
}

// setTable needs LogicalRepWorkerLock held exclusively.
func setTable(w *logical.Worker, relid int) {
	w.Relid = relid
	w.SetProgress(logical.UNKNOWN, 0)
}

func pickNextTable(w *logical.Worker) bool {
	unfinished := make([]bool, tables)
	model.Atomic(func() {
		for relid, state := range catalog {
			unfinished[relid] = !synced(state)
		}
	})
	next := noTable
	find := func() {
		for relid := range tables {
			if unfinished[relid] && workers.Find(subid, relid) == nil {
				next = relid
				model.Note("finds that table %d has no worker", relid)
				return
			}
		}
		model.Note("finds no table left")
	}
	claim := func() {
		if next != noTable {
			setTable(w, next)
			model.Note("claims table %d", next)
		}
	}
	if splitClaim {
		workers.Shared(find)
		workers.Exclusive(claim)
	} else {
		workers.Exclusive(func() { find(); claim() })
	}
	return next != noTable
}

func waitInPool(w *logical.Worker, last int) (hasTable bool) {
	model.Waiting(func() model.Wait { return slots[0].Await("another table") })
	for {
		mustExit := false
		workers.Shared(func() {
			mustExit = released[w.Index]
			hasTable = !mustExit && w.GetProgress().Relstate != logical.SYNCIDLE && w.Relid != noTable
		})
		if mustExit || hasTable {
			return hasTable
		}
		if variant == "pool-poll" && pollApplyWorker(last) {
			pg.WaitAndResetLatch(pg.Timer)
		} else {
			// Not counted as a nap: an idle worker's timeouts hold nobody up.
			pg.WaitAndResetLatch(pg.Nap)
		}
	}
}

// pollApplyWorker wakes the apply worker unless the table is READY.
func pollApplyWorker(relid int) (polled bool) {
	model.Atomic(func() {
		if polled = catalog[relid] != logical.READY; polled {
			model.Count("polls")
			workers.Wakeup(subid, logical.InvalidOid)
		}
	})
	return polled
}
