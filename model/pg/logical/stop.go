package logical

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// List takes the lock, and lists the slots of all a subscription's workers. One step.
func (ws *Workers) List(subid int) (listed []*Worker) {
	ws.Shared(func() {
		listed = ws.FindAll(subid, false)
		model.Narrate(func() {
			for _, w := range listed {
				model.Note("lists the %s in slots[%d]", w.Type.Name(), w.Index)
			}
		})
	})
	return listed
}

// StopListed is how DROP SUBSCRIPTION stops the workers that it has listed. It looks
// at each slot only when its turn comes, with no lock, and stops whoever is there.
//
//mc:mirrors subscriptioncmds.c:DropSubscription
func (ws *Workers) StopListed(listed []*Worker) {
	for _, w := range listed {
		task := w.Task
		model.Narrate(func() {
			if task.Type == NoWorker {
				model.Note("comes to slots[%d] of its list, which is free by now", w.Index)
			} else {
				model.Note("comes to slots[%d] of its list, and reads subscription %d there", w.Index, task.Subid)
			}
		})
		if task.Type != NoWorker {
			ws.Stop(task.Subid, task.Relid)
		}
	}
}

// Stop ends the worker that Find finds, if any, and waits until it has left its slot.
//
//mc:mirrors launcher.c:logicalrep_worker_stop
func (ws *Workers) Stop(subid, relid int) {
	var w *Worker
	signalled := false
	ws.Shared(func() {
		if w = ws.Find(subid, relid); w == nil {
			model.Note("finds no worker to stop")
			return
		}
		model.Note("finds the %s in slots[%d]", w.Type.Name(), w.Index)
		signalled = ws.BeginStop(w, pg.SIGTERM)
	})
	if w != nil {
		ws.Parts.WaitForStop(w, pg.SIGTERM, signalled)
	}
}

// BeginStop is a stop up to its first sleep, and reports whether it has sent the
// signal. The caller holds the lock, and goes on to Parts.WaitForStop.
//
//mc:mirrors launcher.c:logicalrep_worker_stop_internal
func (ws *Workers) BeginStop(w *Worker, signal pg.Signal) (signalled bool) {
	ws.waits.Begin(w, true)
	return ws.signalIfAttached(w, signal)
}

func (ws *Workers) signalIfAttached(w *Worker, signal pg.Signal) bool {
	if w.Proc == nil {
		model.Note("has to wait for it to attach")
		return false
	}
	model.Note("sends %v to %v", signal, w.Proc.ID)
	ws.Parts.Signal(w.Proc, signal)
	return true
}

// WaitForWorkerStop is the rest of a stop. It has no handle of the process, so it
// does not notice a worker that never starts.
//
//mc:mirrors launcher.c:logicalrep_worker_stop_internal
func (ws *Workers) WaitForWorkerStop(w *Worker, signal pg.Signal, signalled bool) {
	gone := false
	if !signalled {
		model.Waiting(func() model.Wait { return w.Await("the worker to attach, so that it can be signalled") })
		ws.pollSlot(w, func() bool { return !w.InUse || ws.Parts.Replaced() || w.Proc != nil }, func() {
			if gone = !w.InUse || ws.Parts.Replaced(); gone {
				model.Note("sees that the worker has come and gone")
				ws.EndWait()
			} else {
				ws.signalIfAttached(w, signal)
			}
		})
	}
	if !gone {
		model.Waiting(func() model.Wait { return w.Await("the worker to leave its slot") })
		ws.pollSlot(w, func() bool { return w.Proc == nil || ws.Parts.Replaced() }, func() {
			model.Note("sees that the worker has left its slot")
			ws.EndWait()
		})
	}
}

// pollSlot sleeps and looks again until cond, and runs then in the same hold of the lock.
func (ws *Workers) pollSlot(w *Worker, cond func() bool, then func()) {
	if ws.Pool == nil {
		ws.awaitSlot(cond, then)
		return
	}
	for done := false; !done; {
		if ws.Parts.Sleep(w) {
			model.Note("resets the latch in the stop wait")
			pg.CHECK_FOR_INTERRUPTS()
		}
		ws.Shared(func() {
			if done = cond(); done {
				then()
			} else {
				model.Note("looks at slots[%d], and goes on waiting", w.Index)
			}
		})
	}
}
