package launcher

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// logicalrep_worker_launch is run by the launcher for an apply worker, and by an
// apply worker for a sync worker.
//
//mc:mirrors launcher.c:logicalrep_worker_launch
func logicalrep_worker_launch(kind workerType, sub int) bool {
	model.Log(`DEBUG: starting logical replication worker for subscription "<subscription %d>"`, sub)
	slot := -1
	pg.WithLWLock(logicalRepWorkerLock, pg.LW_EXCLUSIVE, func() {
		if outOfLaunches() {
			model.Note("launches nothing, as max-launches is reached")
			return
		}
		if firstFreeSlot() < 0 {
			reclaimSlowStarters()
		}
		if slot = firstFreeSlot(); slot < 0 {
			model.Note("finds no free slot")
			return
		}
		w := &slots[slot]
		w.inUse, w.kind, w.subid = true, kind, sub
		w.nextGeneration()
		w.rememberGeneration()
		countLaunch()
		model.Note("reserves slots[%d] for subscription %d's %s", slot, sub, kind.name())
	})
	if slot < 0 {
		return false
	}

	var handle *pg.BackgroundWorker
	model.Waiting(func() model.Wait { return model.Wait{For: "a free process, of which the model has only so many"} })
	model.Atomic(func() {
		model.Await(pool.HasFreeSlot)
		// The worker is told the slot's number, but not its generation.
		handle = pg.RegisterDynamicBackgroundWorker(pool, slot)
		observeRegistration(&slots[slot], handle.Proc)
	})
	return WaitForReplicationWorkerAttach(&slots[slot], handle)
}

func reclaimSlowStarters() {
	for i := range slots {
		if w := &slots[i]; slowStartsLeft > 0 && w.proc == nil && model.Choose(2) == 1 {
			slowStartsLeft--
			model.Note("reclaims slots[%d], whose worker has taken too long to start", i)
			logicalrep_worker_cleanup(w)
		}
	}
}

func outOfLaunches() bool { return maxLaunches > 0 && launches == maxLaunches }

func countLaunch() {
	if maxLaunches > 0 {
		launches++
	}
}

// WaitForReplicationWorkerAttach waits until the worker has attached or is gone.
//
//mc:mirrors launcher.c:WaitForReplicationWorkerAttach
func WaitForReplicationWorkerAttach(w *workerSlot, handle *pg.BackgroundWorker) (result bool) {
	model.Waiting(func() model.Wait {
		return model.Wait{For: "the new worker to attach", On: []model.ID{handle.Proc.ID}}
	})
	settled := func() bool { return !w.inUse || w.proc != nil }
	changed := func() bool { return settled() || handle.Stopped() || pg.MyProc().InterruptPending() }
	droppedLatch := false

	beginWait(w)
	for {
		pg.CHECK_FOR_INTERRUPTS()

		done := false
		pg.WithLWLock(logicalRepWorkerLock, pg.LW_SHARED, func() {
			if done = settled(); done {
				result = w.inUse
				noteAttachResult(w)
				leaveLoop()
			}
		})
		if done {
			break
		}
		model.Note("sees that the worker has not attached yet")

		if pg.GetBackgroundWorkerPid(handle) == pg.BGWH_STOPPED {
			model.Note("learns that its worker has ended")
			pg.WithLWLock(logicalRepWorkerLock, pg.LW_EXCLUSIVE, func() {
				if sameGeneration() {
					model.Note("frees the slot, whose generation is unchanged")
					logicalrep_worker_cleanup(w)
				}
				leaveLoop()
			})
			break
		}
		model.Note("learns that the worker has not ended")

		if variant == pollOnly {
			model.Await(changed)
			model.Note("sleeps 10 ms")
		} else if poll(w, changed) {
			noteReset()
			droppedLatch = variant == restoreLatch || variant == noGeneration
		}
	}
	endWait(w)

	if droppedLatch {
		pg.SetLatch(pg.MyLatch())
		model.Note("sets its own latch again, since the attach wait has reset it")
	}
	return result
}

func noteReset() {
	model.Note("resets the latch in the attach wait")
	model.Narrate(func() {
		for sub := range enabled {
			if variant != separateLatch && pg.MyProc() == launcher && enabled[sub] && logicalrep_worker_find(applyWorker, sub) == nil {
				model.Note("this swallows the wakeup for subscription %d, which has no worker", sub)
			}
		}
	})
}

func noteAttachResult(w *workerSlot) {
	model.Narrate(func() {
		if w.inUse {
			model.Note("sees that %v has attached, and leaves the attach wait", w.proc.ID)
		} else {
			model.Note("sees that the slot is free again, and leaves the attach wait")
		}
	})
}
