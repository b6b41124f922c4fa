package subscriber

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical"
)

// message is what the publisher sends. Its value is its position in the log.
type message int

// Both transactions write a key that is unique only on the subscriber.
const (
	// chunk is STREAM START, a change and STREAM STOP, of transaction 1.
	chunk message = iota + 1
	// unstreamed is the whole of transaction 2.
	unstreamed
	// streamCommit ends transaction 1.
	streamCommit
)

var (
	published bool
	// key stands for the xid of whoever has written the key and not yet committed.
	key *pg.Lock
)

func publish() {
	model.Atomic(func() {
		model.Maybe()
		published = true
		model.Note("streams transaction 1, commits transaction 2, and then commits transaction 1")
	})
}

// applyWorker is the apply worker's private memory.
type applyWorker struct {
	// tableReady is what it last read of its table.
	tableReady bool
	// parallel is nil unless a parallel worker has transaction 1.
	parallel *workerInfo
}

// ApplyWorkerMain is one life of an apply worker.
//
//mc:mirrors worker.c:ApplyWorkerMain
//mc:mirrors worker.c:run_apply_worker
func ApplyWorkerMain(entry logical.Entry) {
	task := workers.Attach(entry.Slot)
	pg.InitPostgres()
	if task.Subid != subid {
		model.Waiting(func() model.Wait { return model.Wait{For: "changes from the publisher"} })
		model.Sleep(pg.MyProc().InterruptPending)
		return
	}
	var start message
	model.Atomic(func() {
		watched.acquireOrigin()
		start = message(pg.ReploriginSessionGetProgress())
	})
	(&applyWorker{tableReady: !syncs}).LogicalRepApplyLoop(start)
}

// LogicalRepApplyLoop is sent, from its beginning, each transaction that ends after start.
//
//mc:mirrors worker.c:LogicalRepApplyLoop
func (a *applyWorker) LogicalRepApplyLoop(start message) {
	for pending := start < streamCommit; ; {
		if !a.tableReady {
			a.tableReady = process_syncing_tables_for_apply()
		}
		if a.wait(pending) {
			a.apply_handle_stream_start()
			if start < unstreamed {
				apply_handle_insert(2)
				commit(2, unstreamed)
			}
			a.apply_handle_stream_commit()
			pending, start = false, 0
		}
	}
}

// wait reports whether the publisher's messages have come.
func (a *applyWorker) wait(pending bool) (readable bool) {
	model.Waiting(func() model.Wait { return model.Wait{For: "its latch or data, in the main loop"} })
	timeout := pg.Poll
	if a.tableReady {
		timeout = pg.Idle
	}
	model.Atomic(func() {
		readable = pending && published
		if pg.WaitLatchOrSocket(pg.MyLatch(), timeout, func() bool { return readable }) {
			pg.ResetLatch(pg.MyLatch())
			model.Note("wakes in its main loop and resets its latch")
		}
		pg.CHECK_FOR_INTERRUPTS()
	})
	return readable
}

// apply_handle_stream_start gives the chunk to a parallel worker, or else keeps it in
// a file. No worker is used while a table is being synchronized.
//
//mc:mirrors worker.c:apply_handle_stream_start
//mc:mirrors applyparallelworker.c:pa_can_start
func (a *applyWorker) apply_handle_stream_start() {
	if a.tableReady {
		a.parallel = pa_launch_parallel_worker()
	}
	if a.parallel == nil {
		model.Note("keeps the chunk of transaction 1 in a file")
		return
	}
	if variant != noLocks {
		pg.LockAcquire(streamLock, pg.AccessExclusiveLock, pg.ForSession)
	}
	a.parallel.pa_send_data(chunk)
}

//mc:mirrors worker.c:apply_handle_stream_commit
func (a *applyWorker) apply_handle_stream_commit() {
	if a.parallel == nil {
		apply_handle_insert(1)
		commit(1, streamCommit)
		return
	}
	a.parallel.pa_send_data(streamCommit)
	a.parallel.pa_xact_finish()
	a.parallel = nil
}

//mc:mirrors worker.c:apply_handle_insert
func apply_handle_insert(xid int) {
	pg.StartTransactionCommand()
	pg.LockAcquire(key, pg.ExclusiveLock, pg.ForTransaction)
	model.Note("applies the change of transaction %d", xid)
}

// commit is one step: the commit record carries the origin's new position.
//
//mc:mirrors worker.c:apply_handle_commit_internal
func commit(xid int, end message) {
	model.Atomic(func() {
		pg.ReploriginSessionAdvance(int(end))
		pg.CommitTransactionCommand()
		model.Note("commits transaction %d", xid)
	})
}
