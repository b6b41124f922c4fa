package origin

// This file keeps the names that the package has always exported, for models that import
// it. The model itself uses none of them.

import (
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical"
)

type workerSlot struct{ slot *logical.Worker }

// ParallelApplyWorkerMain is one life of a parallel worker that has been launched.
func ParallelApplyWorkerMain(w *workerSlot) { parallelApplyWorkerMain(w.slot) }

// LogicalParallelApplyLoop commits what the worker is handed.
func LogicalParallelApplyLoop(w *workerSlot) {
	origin := 0
	if variant == perWorker {
		origin = w.slot.Index
	}
	segments[w.slot.Index].LogicalParallelApplyLoop(origin)
}

// WaitForReplicationWorkerAttach ends before the worker has set up the origin.
func WaitForReplicationWorkerAttach(w *workerSlot) { workers.AwaitAttach(w.slot) }

// ProcessParallelApplyMessages raises a worker's error in the leader.
func ProcessParallelApplyMessages() {
	pg.Ereport(pg.ERROR, "logical replication parallel apply worker exited due to error")
}

// RecordTransactionCommit writes the commit record and then moves the origin. w is nil
// in the leader.
func RecordTransactionCommit(txn, origin int, w *workerSlot) {
	recordTransactionCommit(txn, origin, func() {
		if w != nil {
			segments[w.slot.Index].txn = 0
		}
	})
}
