package launcher

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// logicalrep_worker_stop ends a worker and waits until it has left its slot.
//
//mc:mirrors launcher.c:logicalrep_worker_stop
func logicalrep_worker_stop(kind workerType, sub int) {
	var w *workerSlot
	attached := false
	pg.WithLWLock(logicalRepWorkerLock, pg.LW_SHARED, func() {
		if w = logicalrep_worker_find(kind, sub); w == nil {
			model.Note("finds no %s to stop", kind.name())
			return
		}
		model.Note("finds the %s in %v", kind.name(), w)
		w.rememberGeneration()
		attached = terminateIfAttached(w)
	})
	if w != nil {
		beginWait(w)
		logicalrep_worker_stop_internal(w, attached)
		endWait(w)
	}
}

//mc:mirrors launcher.c:logicalrep_worker_stop_internal
func logicalrep_worker_stop_internal(w *workerSlot, signalled bool) {
	reused := func() bool { return variant != noGeneration && !sameGeneration() }
	gone := false

	// There is no bgworker handle here, so a worker that never starts goes unnoticed.
	model.Waiting(func() model.Wait { return model.Wait{For: "the worker to attach, so that it can be signalled"} })
	for !signalled && !gone {
		pollForStop(w, func() bool { return !w.inUse || reused() || w.proc != nil })
		pg.WithLWLock(logicalRepWorkerLock, pg.LW_SHARED, func() {
			if gone = !w.inUse || reused(); gone {
				model.Note("sees that the worker has come and gone")
				leaveLoop()
			} else {
				signalled = terminateIfAttached(w)
			}
		})
	}

	model.Waiting(func() model.Wait { return waitForDetach(w) })
	detached := func() bool { return w.proc == nil || reused() }
	for !gone {
		pollForStop(w, detached)
		pg.WithLWLock(logicalRepWorkerLock, pg.LW_SHARED, func() {
			if gone = detached(); gone {
				model.Note("sees that the worker has left its slot")
				leaveLoop()
			} else {
				model.Note("sees %v in the slot, and goes on waiting", w.proc.ID)
			}
		})
	}
}

func terminateIfAttached(w *workerSlot) bool {
	if w.proc == nil {
		model.Note("has to wait for it to attach")
		return false
	}
	pg.Kill(w.proc, pg.SIGTERM)
	model.Note("sends SIGTERM to %v", w.proc.ID)
	return true
}

func pollForStop(w *workerSlot, changed func() bool) {
	if poll(w, changed) {
		model.Note("resets the latch in the stop wait")
		pg.CHECK_FOR_INTERRUPTS()
	}
}

func waitForDetach(w *workerSlot) model.Wait {
	wait := model.Wait{For: "the worker to leave its slot"}
	if w.proc != nil {
		wait.On = []model.ID{w.proc.ID}
	}
	return wait
}
