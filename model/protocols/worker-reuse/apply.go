package workerreuse

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical"
)

// applyWorker is the apply worker's private memory.
type applyWorker struct {
	// tableStates is its copy of the catalog.
	tableStates []logical.RelState
	// startedLately stands for last_start_times.
	startedLately []bool
	launchPutOff  bool
}

// LogicalRepApplyLoop is the apply worker.
//
//mc:mirrors worker.c:LogicalRepApplyLoop
func LogicalRepApplyLoop() {
	a := &applyWorker{tableStates: make([]logical.RelState, tables), startedLately: make([]bool, tables)}
	workers.Occupy(&slots[0], logical.Apply(subid))
	for {
		a.process_syncing_tables_for_apply()
		if pooled {
			if sawIdleWorker := a.tendPool(); sawIdleWorker {
				continue
			}
		}
		a.sleep()
	}
}

func (a *applyWorker) sleep() {
	model.Waiting(func() model.Wait { return model.Wait{For: "its latch, in the main loop"} })
	if slowExit {
		applyAsleep = true
	}
	model.Atomic(func() {
		switch {
		case a.allReady():
			// The timer would find nothing to do; without it a run has an end.
			pg.WaitAndResetLatch(pg.Idle)
		case nap("work in its main loop"):
		case a.launchPutOff:
			a.launchPutOff = false
			clear(a.startedLately)
		}
		applyAsleep = false
	})
}

//mc:mirrors tablesync.c:FetchTableStates
func (a *applyWorker) FetchTableStates() {
	if !tableStatesValid {
		copy(a.tableStates, catalog)
		tableStatesValid = true
	}
}

//mc:mirrors tablesync.c:process_syncing_tables_for_apply
func (a *applyWorker) process_syncing_tables_for_apply() {
	model.Atomic(func() {
		watched.FetchTableStates(a)
		model.Count("passes")
		model.Note("begins a pass over the tables, which it has as %v", a.tableStates)
	})
	for relid := range tables {
		switch a.tableStates[relid] {
		case logical.READY:
		case logical.SYNCDONE:
			a.tableStates[relid] = logical.READY
			updateSubscriptionRelState(relid, logical.READY)
		default:
			a.attendTo(relid)
		}
	}
}

// attendTo serves the worker of an unfinished table, or finds it one.
//
//mc:mirrors tablesync.c:process_syncing_tables_for_apply
func (a *applyWorker) attendTo(relid int) {
	var catchingUp, reused *pg.Proc
	var hasRoom bool
	// Handing a table to an idle worker writes to its slot.
	workers.Exclusive(func() {
		if w := workers.Find(subid, relid); w != nil {
			if w.OrderCatchUp(0).Relstate == logical.SYNCWAIT {
				catchingUp = w.Proc
			}
			return
		}
		model.Note("finds no worker for table %d", relid)
		if w := idleWorker(); w != nil {
			w.Relid, reused = relid, w.Proc
			model.Note("gives it to %v", reused.ID)
			return
		}
		hasRoom = workers.Count(subid, logical.SyncWorker) < maxSyncWorkers
	})
	switch {
	case catchingUp != nil:
		pg.SetLatch(&catchingUp.Latch)
		model.Note("wakes %v, and waits for SYNCDONE", catchingUp.ID)
		workers.Parts.WaitForCatchUp(workers, subid, relid, logical.SYNCDONE, func() logical.RelState { return catalog[relid] })
		if relatch {
			pg.SetLatch(pg.MyLatch())
			model.Note("sets its own latch, in case the wait used up a wakeup")
		}
	case reused != nil:
		pg.SetLatch(&reused.Latch)
		model.Note("wakes %v", reused.ID)
	case hasRoom && watched.retryIntervalOver(a, relid):
		a.startedLately[relid] = true
		launch(relid)
	}
}

// idleWorker returns a worker of the pool that has no table, or nil.
func idleWorker() *logical.Worker {
	for i := range slots {
		if w := &slots[i]; w.Type == logical.SyncWorker && w.Relid == noTable {
			return w
		}
	}
	return nil
}

// launch does not look for the table's worker again, unless recheck says so.
func launch(relid int) {
	model.Atomic(func() {
		if recheck && workers.Has(subid, relid) {
			model.Note("gives up the launch: table %d has got a worker", relid)
		} else if w, _ := workers.Launch(logical.Sync(subid, relid)); w != nil {
			model.Count("launches")
		}
	})
}

// retryIntervalOver tests wal_retrieve_retry_interval, which may have passed at any
// time, and has once the main loop has slept until its timeout.
func (a *applyWorker) retryIntervalOver(relid int) bool {
	if a.startedLately[relid] && model.Choose(2) == 1 {
		a.launchPutOff = true
		model.Note("puts off the launch: table %d's last one was too recent", relid)
		return false
	}
	return true
}

func (a *applyWorker) allReady() bool {
	for _, state := range a.tableStates {
		if state != logical.READY {
			return false
		}
	}
	return true
}

// tendPool ends a pass in the designs that have a pool.
func (a *applyWorker) tendPool() (sawIdleWorker bool) {
	sawIdleWorker = variant == "pool-newstate" && a.freeIdleWorkers()
	if a.allReady() {
		releaseWorkers()
	}
	return sawIdleWorker
}

// freeIdleWorkers takes its table from each SYNCIDLE worker once that table is READY.
func (a *applyWorker) freeIdleWorkers() (sawAny bool) {
	workers.Exclusive(func() {
		for i := range slots {
			w := &slots[i]
			if w.GetProgress().Relstate != logical.SYNCIDLE {
				continue
			}
			sawAny = true
			if a.tableStates[w.Relid] == logical.READY {
				setTable(w, noTable)
				model.Note("frees %v", w.Proc.ID)
			}
		}
	})
	return sawAny
}

func releaseWorkers() {
	workers.Exclusive(func() {
		for i := range slots {
			if w := &slots[i]; w.Type == logical.SyncWorker && !released[i] {
				released[i] = true
				pg.SetLatch(&w.Proc.Latch)
				model.Note("releases %v from the pool", w.Proc.ID)
			}
		}
	})
}
