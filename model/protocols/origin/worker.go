package origin

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// ParallelApplyWorkerMain is one life of a parallel worker.
//
//mc:mirrors applyparallelworker.c:ParallelApplyWorkerMain
func ParallelApplyWorkerMain(w *workerSlot) {
	logicalrep_worker_attach(w)
	defer pg.BeforeShmemExit(func() { pa_shutdown(w) })

	model.Atomic(func() {
		pg.CHECK_FOR_INTERRUPTS()
		if variant == perWorker {
			setUpOrigin(origins[w.origin], nil)
		} else {
			setUpOrigin(origins[0], w.leaderPid)
		}
	})
	LogicalParallelApplyLoop(w)
}

//mc:mirrors launcher.c:logicalrep_worker_attach
func logicalrep_worker_attach(w *workerSlot) {
	model.Waiting(func() model.Wait { return model.Wait{For: "a launch"} })
	model.Atomic(func() {
		model.Sleep(func() bool { return w.state == launched })
		w.state = attached
		model.Note("starts, and attaches to its slot")
	})
}

// LogicalParallelApplyLoop commits what the worker is handed. A signal that comes
// after the check does not stop the commit.
//
//mc:mirrors applyparallelworker.c:LogicalParallelApplyLoop
func LogicalParallelApplyLoop(w *workerSlot) {
	model.Waiting(func() model.Wait { return model.Wait{For: "a transaction", On: []model.ID{w.leaderPid.ID}} })
	for {
		txn := 0
		model.Atomic(func() {
			model.Sleep(func() bool { return w.txn != 0 || !w.connected || w.proc.InterruptPending() })
			pg.CHECK_FOR_INTERRUPTS()
			if txn = w.txn; !w.connected && (txn == 0 || model.Choose(2) == 1) {
				pg.Ereport(pg.ERROR, "lost connection to the logical replication apply worker")
			}
			model.Note("applies transaction %d", txn)
		})
		RecordTransactionCommit(txn, w.origin, w)
	}
}

// pa_shutdown tells the leader, if it still listens, and frees the slot. The origin
// is left after it.
//
//mc:mirrors applyparallelworker.c:pa_shutdown
//mc:mirrors launcher.c:logicalrep_worker_detach
func pa_shutdown(w *workerSlot) {
	model.Atomic(func() {
		if w.connected {
			workerFailed = true
		}
		w.cleanup()
		model.Note("detaches from its slot")
	})
}
