package workerreuse

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// applyWorker is the apply worker's private memory.
type applyWorker struct {
	// tableStates is its copy of the catalog.
	tableStates []relState
	// startedLately stands for last_start_times.
	startedLately []bool
	launchPutOff  bool
}

// LogicalRepApplyLoop is the apply worker.
//
//mc:mirrors worker.c:LogicalRepApplyLoop
func LogicalRepApplyLoop() {
	a := &applyWorker{tableStates: make([]relState, tables), startedLately: make([]bool, tables)}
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
		observeSleep(a.tableStates)
		switch {
		case a.allReady():
			// The timer would find nothing to do; without it a run has an end.
			pg.WaitAndResetLatch(pg.Idle)
		case nap():
			model.Note("wakes in its main loop and resets its latch")
		case a.launchPutOff:
			a.launchPutOff = false
			clear(a.startedLately)
		}
		applyAsleep = false
	})
}

//mc:mirrors tablesync.c:FetchTableStates
func (a *applyWorker) FetchTableStates() {
	model.Atomic(func() {
		if !tableStatesValid {
			copy(a.tableStates, catalog)
			tableStatesValid = true
		}
		observePass(a.tableStates)
		model.Count("passes")
		model.Note("begins a pass over the tables, which it has as %v", a.tableStates)
	})
}

//mc:mirrors tablesync.c:process_syncing_tables_for_apply
func (a *applyWorker) process_syncing_tables_for_apply() {
	a.FetchTableStates()
	for relid := range Oid(tables) {
		switch a.tableStates[relid] {
		case READY:
		case SYNCDONE:
			a.tableStates[relid] = READY
			UpdateSubscriptionRelState(relid, READY)
		default:
			a.attendTo(relid)
		}
	}
}

// attendTo serves the worker of an unfinished table, or finds it one.
//
//mc:mirrors tablesync.c:process_syncing_tables_for_apply
func (a *applyWorker) attendTo(relid Oid) {
	var catchingUp, reused *LogicalRepWorker
	var hasRoom bool
	model.Atomic(func() {
		observeUse(a.tableStates[relid])
		if w := logicalrep_worker_find(relid); w != nil {
			if w.relstate == SYNCWAIT {
				w.relstate, catchingUp = CATCHUP, w
				model.Note("finds table %d in SYNCWAIT and sets CATCHUP", relid)
			}
			return
		}
		model.Note("finds no worker for table %d", relid)
		if pooled {
			if reused = logicalrep_worker_find(InvalidOid); reused != nil {
				reused.relid = relid
				model.Note("gives it to %v", reused.proc.ID)
				return
			}
		}
		hasRoom = logicalrep_sync_worker_count() < maxSyncWorkers
	})
	switch {
	case catchingUp != nil:
		pg.SetLatch(&catchingUp.proc.Latch)
		model.Note("wakes %v, and waits for SYNCDONE", catchingUp.proc.ID)
		wait_for_relation_state_change(relid)
		if relatch {
			pg.SetLatch(pg.MyLatch())
			model.Note("sets its own latch, in case the wait used up a wakeup")
		}
	case reused != nil:
		pg.SetLatch(&reused.proc.Latch)
		model.Note("wakes %v", reused.proc.ID)
	case hasRoom && a.retryIntervalOver(relid):
		a.startedLately[relid] = true
		logicalrep_worker_launch(relid)
	}
}

// retryIntervalOver tests wal_retrieve_retry_interval, which may have passed at any
// time, and has once the main loop has slept until its timeout.
func (a *applyWorker) retryIntervalOver(relid Oid) bool {
	if a.startedLately[relid] && model.Choose(2) == 1 {
		a.launchPutOff = true
		observePutOff(relid)
		model.Note("puts off the launch: table %d's last one was too recent", relid)
		return false
	}
	return true
}

//mc:mirrors tablesync.c:wait_for_relation_state_change
func wait_for_relation_state_change(relid Oid) {
	model.Waiting(func() model.Wait {
		wait := model.Wait{For: "SYNCDONE"}
		if w := logicalrep_worker_find(relid); w != nil {
			wait.On = []model.ID{w.proc.ID}
		}
		return wait
	})
	for {
		if catalog[relid] == SYNCDONE {
			model.Note("sees SYNCDONE for table %d and stops waiting; READY needs another pass", relid)
			return
		}
		var gone bool
		model.Atomic(func() { gone = logicalrep_worker_find(relid) == nil })
		if gone {
			model.Note("sees that table %d has no worker and stops waiting", relid)
			return
		}
		if nap() {
			model.Note("resets its latch while waiting for SYNCDONE")
		}
	}
}

func (a *applyWorker) allReady() bool {
	for _, state := range a.tableStates {
		if state != READY {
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
	model.Atomic(func() {
		for i := range slots {
			w := &slots[i]
			if w.relstate != SYNCIDLE {
				continue
			}
			sawAny = true
			if a.tableStates[w.relid] == READY {
				w.relid, w.relstate = InvalidOid, UNKNOWN
				model.Note("frees %v", w.proc.ID)
			}
		}
	})
	return sawAny
}

func releaseWorkers() {
	model.Atomic(func() {
		for i := range slots {
			if w := &slots[i]; w.inUse && !w.release {
				w.release = true
				pg.SetLatch(&w.proc.Latch)
				model.Note("releases %v from the pool", w.proc.ID)
			}
		}
	})
}
