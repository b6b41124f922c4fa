package origin

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical"
)

// segment is the shared memory of a leader and one parallel worker.
type segment struct {
	// leader is nil once either of them has detached from it.
	leader *pg.Proc
	// txn is the transaction that the worker has been handed and not finished, or 0.
	txn int
}

// parallelApplyWorkerMain is one life of a parallel worker. It maps the segment before
// it attaches to its slot, and that segment goes with its last user.
//
//mc:mirrors applyparallelworker.c:ParallelApplyWorkerMain
func parallelApplyWorkerMain(w *logical.Worker) {
	seg := &segments[w.Index]
	if seg.leader == nil {
		pg.Ereport(pg.ERROR, "could not map dynamic shared memory segment")
	}
	model.Note("maps its segment")
	workers.Attach(w)
	pg.RegisterBeforeShmemExit(func(int) { seg.pa_shutdown() })
	InitializeLogRepWorker(false)

	origin := 0
	model.Atomic(func() {
		pg.CHECK_FOR_INTERRUPTS()
		if variant == perWorker {
			origin = w.Index
			watched.setUpOrigin(origins[origin], nil)
		} else {
			watched.setUpOrigin(origins[origin], w.LeaderPid)
		}
	})
	seg.LogicalParallelApplyLoop(origin)
}

// LogicalParallelApplyLoop commits what the worker is handed. A signal that comes
// after the check does not stop the commit.
//
//mc:mirrors applyparallelworker.c:LogicalParallelApplyLoop
func (seg *segment) LogicalParallelApplyLoop(origin int) {
	model.Waiting(func() model.Wait { return slots[0].Await("a transaction") })
	for {
		txn := 0
		model.Atomic(func() {
			model.Sleep(func() bool { return seg.txn != 0 || seg.leader == nil || pg.MyProc().InterruptPending() })
			pg.CHECK_FOR_INTERRUPTS()
			txn = seg.txn
			if seg.leader == nil && (txn == 0 || model.Choose(2) == 1) {
				pg.Ereport(pg.ERROR, "lost connection to the logical replication apply worker")
			}
			model.Note("applies transaction %d", txn)
		})
		apply_handle_commit_internal(txn, origin, func() { seg.txn = 0 })
	}
}

// pa_shutdown tells the leader, if it still listens. The slot is freed after it, and
// the origin left after that.
//
//mc:mirrors applyparallelworker.c:pa_shutdown
func (seg *segment) pa_shutdown() {
	model.Atomic(func() {
		if seg.leader != nil && seg.leader.Running() {
			pg.Kill(seg.leader, pg.PROCSIG_PARALLEL_APPLY_MESSAGE)
			model.Note("reports its error to the leader")
		}
		*seg = segment{}
	})
}
