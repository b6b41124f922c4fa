package logical

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// OnExit is a worker's exit callback. Its session locks go only after its slot,
// unless an open transaction has been aborted by now.
//
//mc:mirrors launcher.c:logicalrep_worker_onexit
func (ws *Workers) OnExit(w *Worker, task Task) {
	ws.Parts.Detach(w, task)
	if ws.Launcher != nil {
		model.Atomic(func() {
			pg.LockReleaseAll()
			ws.Launcher.ApplyLauncherWakeup()
		})
	}
}

// DetachWorker frees the caller's slot. An apply worker first stops its parallel workers.
//
//mc:mirrors launcher.c:logicalrep_worker_detach
func (ws *Workers) DetachWorker(w *Worker, task Task) {
	if task.Type == ApplyWorker && ws.MaxParallelWorkers > 0 {
		ws.Parts.StopParallelWorkers(ws, task.Subid)
	}
	ws.FreeOwnSlot(w)
}

// FreeOwnSlot is the last step of a detach. It frees the slot even if that has been
// reclaimed and given to another worker. With no launcher to wake, the caller's locks
// go in the same step.
func (ws *Workers) FreeOwnSlot(w *Worker) {
	model.Atomic(func() {
		ws.Exclusive(func() {
			model.Note("detaches, which frees slots[%d]", w.Index)
			ws.Cleanup(w)
			ws.AbandonWait()
			ws.Hooks.detached()
		})
		if ws.Launcher == nil {
			pg.LockReleaseAll()
		}
		if ws.notices != nil {
			ws.notices.Pending++
		}
	})
}

// leave is the exit callback of a slot's own process. One that never attached leaves
// its slot reserved.
func (ws *Workers) leave(w *Worker) {
	task := noTask
	model.Atomic(func() {
		ws.Exclusive(func() {
			if w.Proc == pg.MyProc() {
				task = w.Task
			} else {
				w.starting = nil
				model.Note("has never attached, and leaves slots[%d] reserved", w.Index)
			}
		})
		if task.Type == SyncWorker || task.Type == ParallelWorker {
			ws.OnExit(w, task)
		}
	})
	// An apply worker may have to wait for others, which it cannot do within one step.
	if task.Type == ApplyWorker {
		ws.OnExit(w, task)
	}
}

// ExitNotices is the postmaster's part in an exit, for a model without the full
// handshake: it sets the latch of the apply worker, which launched the worker.
type ExitNotices struct {
	// Pending counts the exits that have yet to be reported.
	Pending int
}

// ReportExitsLater declares a postmaster that reports each exit to a subscription's
// apply worker at some later moment when may is true. Set-up only.
//
//mc:mirrors bgworker.c:ReportBackgroundWorkerExit
func (ws *Workers) ReportExitsLater(subid int, may func() bool) *ExitNotices {
	notices := &ExitNotices{}
	ws.notices = notices
	pg.Process("postmaster", func() {
		model.Waiting(func() model.Wait { return model.Wait{For: "a worker's exit"} })
		for {
			model.Atomic(func() {
				model.Sleep(func() bool { return notices.Pending > 0 && may() })
				notices.Pending--
				model.Note("reports a worker's exit")
				ws.Wakeup(subid, InvalidOid)
			})
		}
	})
	return notices
}

// ReportExitsAtOnce makes that report the last act of each slot's own process, which
// takes fewer states. Call it before creating an origin, so that the report comes
// after the origin's release. Set-up only.
//
//mc:mirrors bgworker.c:ReportBackgroundWorkerExit
func (ws *Workers) ReportExitsAtOnce(subid int) {
	pg.OnShmemExit(func() {
		if ws.isRunner(pg.MyProc()) && ws.Wakeup(subid, InvalidOid) {
			model.Note("(the postmaster's exit notice)")
		}
	})
}

func (ws *Workers) isRunner(p *pg.Proc) bool {
	for i := range ws.Slots {
		for _, runner := range ws.Slots[i].runners {
			if runner == p {
				return true
			}
		}
	}
	return false
}
