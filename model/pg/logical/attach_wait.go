package logical

// mc new copies this file into a user's design, so it uses only exported names.

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// WaitForReplicationWorkerAttach waits until the worker has attached or is gone.
//
//mc:mirrors launcher.c:WaitForReplicationWorkerAttach
func WaitForReplicationWorkerAttach(ws *Workers, w *Worker, handle *pg.BackgroundWorker) (result bool) {
	model.Waiting(func() model.Wait {
		return model.Wait{For: "the new worker to attach", On: []model.ID{handle.Proc.ID}}
	})
	droppedLatch := false
	for {
		pg.CHECK_FOR_INTERRUPTS()

		done := false
		pg.WithLWLock(ws.Lock, pg.LW_SHARED, func() {
			if done = !w.InUse || w.Proc != nil; done {
				result = w.InUse
				noteAttachResult(w)
				ws.EndWait()
			}
		})
		if done {
			break
		}
		model.Note("sees that the worker has not attached yet")

		if pg.GetBackgroundWorkerPid(handle) == pg.BGWH_STOPPED {
			model.Note("learns that its worker has ended")
			pg.WithLWLock(ws.Lock, pg.LW_EXCLUSIVE, func() {
				if !ws.GenerationChanged() {
					model.Note("frees the slot, whose generation is unchanged")
					ws.Cleanup(w)
				}
				ws.EndWait()
			})
			break
		}
		model.Note("learns that the worker has not ended")

		if ws.Parts.Sleep(w) {
			noteReset(ws)
			droppedLatch = !ws.DropsLatch
		}
	}

	if droppedLatch {
		pg.SetLatch(pg.MyLatch())
		model.Note("sets its own latch again, since the attach wait has reset it")
	}
	return result
}

func noteReset(ws *Workers) {
	model.Note("resets the latch in the attach wait")
	model.Narrate(func() {
		l := ws.Launcher
		if l == nil || pg.MyProc() != l.Proc || l.Proc.Latch.IsSet() {
			return
		}
		for subid, enabled := range l.Enabled {
			if enabled && ws.Find(subid, InvalidOid) == nil {
				model.Note("this swallows the wakeup for subscription %d, which has no worker", subid)
			}
		}
	})
}

func noteAttachResult(w *Worker) {
	model.Narrate(func() {
		if w.Proc != nil {
			model.Note("sees that %v has attached, and leaves the attach wait", w.Proc.ID)
		} else {
			model.Note("sees that the slot is free again, and leaves the attach wait")
		}
	})
}
