package launcher

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// ApplyWorkerMain is the life of an apply or sync worker. Which it is, and for which
// subscription, it learns from the slot.
//
//mc:mirrors worker.c:ApplyWorkerMain
func ApplyWorkerMain(slot int) {
	w := &slots[slot]
	kind, sub, hasTableToSync := logicalrep_worker_attach(w)
	defer pg.BeforeShmemExit(func() { logicalrep_worker_onexit(w, kind, sub) })
	wakeWaiter(w)

	if kind == syncWorker {
		return // It has copied its table.
	}
	model.Log(`LOG: logical replication apply worker for subscription "<subscription %d>" has started`, sub)
	if hasTableToSync {
		logicalrep_worker_launch(syncWorker, sub)
	}
	LogicalRepApplyLoop()
}

// LogicalRepApplyLoop runs until SIGTERM, or an error of the worker's own.
//
//mc:mirrors worker.c:LogicalRepApplyLoop
func LogicalRepApplyLoop() {
	model.Waiting(func() model.Wait { return model.Wait{For: "changes from the publisher"} })
	for {
		model.Atomic(func() {
			if exitsLeft > 0 && model.Choose(2) == 1 {
				model.Maybe()
				exitsLeft--
				model.Log("EXIT: <*>")
				pg.Ereport(pg.ERROR, "could not receive data from WAL stream")
			}
			// No other wakeup matters here, so the wait is for an interrupt alone.
			model.Sleep(pg.MyProc().InterruptPending)
			pg.CHECK_FOR_INTERRUPTS()
		})
	}
}

//mc:mirrors launcher.c:logicalrep_worker_attach
func logicalrep_worker_attach(w *workerSlot) (kind workerType, sub int, hasTableToSync bool) {
	pg.WithLWLock(logicalRepWorkerLock, pg.LW_EXCLUSIVE, func() {
		if !w.inUse {
			pg.Ereport(pg.ERROR, "logical replication worker slot is empty, cannot attach")
		}
		if w.proc != nil {
			pg.Ereport(pg.ERROR, "logical replication worker slot is already used by another worker, cannot attach")
		}
		w.proc = pg.MyProc()
		kind, sub = w.kind, w.subid
		model.Note("attaches to %v as subscription %d's %s", w, sub, kind.name())
		observeAttach(w)

		if hasTableToSync = kind == applyWorker && sub == 0 && syncsLeft > 0; hasTableToSync {
			syncsLeft--
		}
	})
	return kind, sub, hasTableToSync
}

//mc:mirrors launcher.c:logicalrep_worker_onexit
func logicalrep_worker_onexit(w *workerSlot, kind workerType, sub int) {
	logicalrep_worker_detach(w, kind, sub)
	wakeWaiter(w)
	ApplyLauncherWakeup()
}

//mc:mirrors launcher.c:logicalrep_worker_detach
func logicalrep_worker_detach(w *workerSlot, kind workerType, sub int) {
	pg.WithLWLock(logicalRepWorkerLock, pg.LW_EXCLUSIVE, func() {
		model.Note("detaches, which frees %v", w)
		logicalrep_worker_cleanup(w)
		forgetGeneration() // SIGTERM may have ended an attach wait.
		observeDetach(kind, sub)
	})
}
