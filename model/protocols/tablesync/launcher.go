package tablesync

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// LogicalRepWorker is a worker's slot in shared memory. A section under its
// spinlock or under LogicalRepWorkerLock is a model.Atomic here.
type LogicalRepWorker struct {
	// proc is nil while the slot is free.
	proc        *pg.Proc
	relstate    relState
	relstateLSN int
	// stopping stands for the generation by which logicalrep_worker_stop knows its worker.
	stopping bool
}

var (
	// leader is the apply worker's slot. A table has at most one worker, so workers
	// is indexed by table, which saves the states that differ only in the slots' order.
	leader  LogicalRepWorker
	workers []LogicalRepWorker

	apply, user *pg.Proc
	// sync holds, by table, the process that runs its workers. resync runs one that
	// is launched after a crash, while the last is still exiting.
	sync, resync []*pg.Proc
)

//mc:mirrors launcher.c:logicalrep_sync_worker_count
func logicalrep_sync_worker_count() (count int) {
	for relid := range workers {
		if workers[relid].proc != nil {
			count++
		}
	}
	return count
}

// logicalrep_worker_launch starts a sync worker, which is attached at once.
//
//mc:mirrors launcher.c:logicalrep_worker_launch
func logicalrep_worker_launch(relid int) {
	model.Waiting(func() model.Wait { return model.Wait{For: "the table's last worker to finish exiting"} })
	model.Atomic(func() {
		model.Await(func() bool { return idleProc(relid) != nil })
		workers[relid].proc = idleProc(relid)
		observeLaunch(relid)
		model.Note("launches %v for table %d", workers[relid].proc.ID, relid)
	})
}

func idleProc(relid int) *pg.Proc {
	switch {
	case sync[relid].Running():
		return sync[relid]
	case resync != nil && resync[relid].Running():
		return resync[relid]
	}
	return nil
}

// logicalrep_worker_wakeup reports whether there was a worker to wake.
//
//mc:mirrors launcher.c:logicalrep_worker_wakeup
func logicalrep_worker_wakeup(w *LogicalRepWorker) (found bool) {
	model.Atomic(func() {
		if found = w.proc != nil; found {
			pg.SetLatch(&w.proc.Latch)
			model.Note("sets the latch of %v", w.proc.ID)
		}
	})
	return found
}

// logicalrep_worker_stop ends a worker and waits until it has left its slot. The
// worker dies where it stands, which covers every place where it could act on SIGTERM.
//
//mc:mirrors launcher.c:logicalrep_worker_stop
func logicalrep_worker_stop(w *LogicalRepWorker) {
	model.Waiting(func() model.Wait {
		wait := model.Wait{For: "a worker to exit"}
		if w.proc != nil {
			wait.On = []model.ID{w.proc.ID}
		}
		return wait
	})
	model.Atomic(func() {
		if w.proc == nil {
			return
		}
		w.stopping = true
		if w.proc.Running() {
			pg.Fail(w.proc, "terminating logical replication worker due to administrator command")
		}
	})
	model.Await(func() bool { return !w.stopping })
}

//mc:mirrors launcher.c:logicalrep_worker_onexit
func (w *LogicalRepWorker) logicalrep_worker_onexit() {
	model.Atomic(func() {
		*w = LogicalRepWorker{}
		observeExit()
	})
	model.Note("frees its worker slot")
}

// reportSyncWorkerExit is the postmaster's notice to the apply worker.
//
//mc:mirrors bgworker.c:ReportBackgroundWorkerExit
func reportSyncWorkerExit() {
	if pg.MyProc() != apply && logicalrep_worker_wakeup(&leader) {
		model.Note("(the postmaster's exit notice)")
	}
}
