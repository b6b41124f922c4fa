package workerreuse

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// TablesyncWorkerMain is one sync worker, from its launch to its exit.
//
//mc:mirrors tablesync.c:TablesyncWorkerMain
func (w *LogicalRepWorker) TablesyncWorkerMain() {
	defer pg.BeforeShmemExit(w.logicalrep_worker_onexit)
	for relid := w.awaitLaunch(); relid != InvalidOid; relid = w.finish_sync_worker(relid) {
		if w.LogicalRepSyncTableStart(relid) {
			w.process_syncing_tables_for_sync(relid)
		}
	}
}

func (w *LogicalRepWorker) awaitLaunch() (relid Oid) {
	model.Waiting(func() model.Wait { return model.Wait{For: "a launch"} })
	model.Atomic(func() {
		model.Sleep(func() bool { return w.inUse })
		relid = w.relid
		model.Note("starts")
	})
	return relid
}

// LogicalRepSyncTableStart copies the table and waits to be told to catch up. It
// returns false if the table is synchronized already.
//
//mc:mirrors tablesync.c:LogicalRepSyncTableStart
func (w *LogicalRepWorker) LogicalRepSyncTableStart(relid Oid) bool {
	var relstate relState
	model.Atomic(func() {
		relstate = catalog[relid]
		w.relstate = relstate
		model.Note("finds table %d in %v", relid, relstate)
	})
	if synced(relstate) {
		return false
	}
	UpdateSubscriptionRelState(relid, COPIED)
	w.relstate = SYNCWAIT
	model.Note("enters SYNCWAIT")
	w.wait_for_worker_state_change()
	return true
}

//mc:mirrors tablesync.c:wait_for_worker_state_change
func (w *LogicalRepWorker) wait_for_worker_state_change() {
	model.Waiting(func() model.Wait { return model.Wait{For: "CATCHUP", On: []model.ID{apply.ID}} })
	for w.relstate != CATCHUP {
		wakeApplyWorker()
		nap()
	}
}

//mc:mirrors tablesync.c:process_syncing_tables_for_sync
func (w *LogicalRepWorker) process_syncing_tables_for_sync(relid Oid) {
	model.Atomic(func() {
		observeFinish(w)
		w.relstate = SYNCDONE
		UpdateSubscriptionRelState(relid, SYNCDONE)
	})
}

// finish_sync_worker is where the designs differ. It returns the worker's next
// table, or InvalidOid if the worker is to exit.
//
//mc:mirrors tablesync.c:finish_sync_worker
func (w *LogicalRepWorker) finish_sync_worker(relid Oid) Oid {
	switch variant {
	case "pool", "pool-poll":
		model.Atomic(func() { w.relid, w.relstate = InvalidOid, UNKNOWN })
		model.Note("goes back to the pool instead of exiting")
	case "pool-newstate":
		w.relstate = SYNCIDLE
		model.Note("enters SYNCIDLE")
	}
	wakeApplyWorker()
	if pooled {
		return w.waitInPool(relid)
	}
	if variant == "self-pick" {
		return w.pickNextTable()
	}
	return InvalidOid
}

func (w *LogicalRepWorker) pickNextTable() Oid {
	unfinished := make([]bool, tables)
	model.Atomic(func() {
		for relid, state := range catalog {
			unfinished[relid] = !synced(state)
		}
	})
	next := InvalidOid
	find := func() {
		for relid := range Oid(tables) {
			if unfinished[relid] && logicalrep_worker_find(relid) == nil {
				next = relid
				model.Note("finds that table %d has no worker", relid)
				return
			}
		}
		model.Note("finds no table left")
	}
	claim := func() {
		if next != InvalidOid {
			w.relid, w.relstate = next, UNKNOWN
			model.Note("claims table %d", next)
		}
	}
	if splitClaim {
		model.Atomic(find)
		model.Atomic(claim)
	} else {
		model.Atomic(func() { find(); claim() })
	}
	return next
}

func (w *LogicalRepWorker) waitInPool(last Oid) Oid {
	model.Waiting(func() model.Wait { return model.Wait{For: "another table", On: []model.ID{apply.ID}} })
	for {
		next, released := InvalidOid, false
		model.Atomic(func() {
			if released = w.release; !released && w.relstate != SYNCIDLE {
				next = w.relid
			}
		})
		if released || next != InvalidOid {
			return next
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
func pollApplyWorker(relid Oid) (polled bool) {
	model.Atomic(func() {
		if polled = catalog[relid] != READY; polled {
			model.Count("polls")
			wakeApplyWorker()
		}
	})
	return polled
}
