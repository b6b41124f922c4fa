package launcher

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical"
)

// applyWorkerMain is the life of an apply or sync worker. It learns its subscription
// from the slot, and in PostgreSQL 16 its role too.
//
//mc:mirrors worker.c:ApplyWorkerMain
func applyWorkerMain(entry logical.Entry) {
	w, role := entry.Slot, entry.Type
	sub, hasTableToSync := 0, false
	model.Atomic(func() {
		task := workers.Attach(w)
		if !basedOn18() {
			role = task.Type
		}
		if role == logical.ApplyWorker {
			sub = task.Subid
			applyWorkerOf[pg.MyProc().ID] = sub
			hasTableToSync = sub == 0 && syncsLeft > 0
		}
		if hasTableToSync {
			syncsLeft--
		}
	})
	if variant == separateLatch {
		setSlotLatch(w)
	}

	if role == logical.SyncWorker {
		return // It has copied its table.
	}
	model.Log(`LOG: logical replication apply worker for subscription "<subscription %d>" has started`, sub)
	if hasTableToSync {
		workers.Launch(logical.Sync(sub, 0))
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
			if exits.Strikes() {
				model.Log("EXIT: <*>")
				pg.Ereport(pg.ERROR, "could not receive data from WAL stream")
			}
			// No other wakeup matters here, so the wait is for an interrupt alone.
			model.Sleep(pg.MyProc().InterruptPending)
			pg.CHECK_FOR_INTERRUPTS()
		})
	}
}
