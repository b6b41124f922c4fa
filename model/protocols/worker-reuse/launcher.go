package workerreuse

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// LogicalRepWorker is a sync worker's slot in shared memory. The functions that
// search the slots run under LogicalRepWorkerLock, which is a model.Atomic here.
type LogicalRepWorker struct {
	proc     *pg.Proc
	inUse    bool
	relid    Oid
	relstate relState
	// release tells a pooled worker to exit.
	release bool
}

var (
	apply *pg.Proc
	slots []LogicalRepWorker
)

// logicalrep_worker_find returns the first worker that has this relid, or nil.
//
//mc:mirrors launcher.c:logicalrep_worker_find
func logicalrep_worker_find(relid Oid) *LogicalRepWorker {
	for i := range slots {
		if w := &slots[i]; w.inUse && w.relid == relid {
			return w
		}
	}
	return nil
}

//mc:mirrors launcher.c:logicalrep_sync_worker_count
func logicalrep_sync_worker_count() (count int) {
	for i := range slots {
		if slots[i].inUse {
			count++
		}
	}
	return count
}

// logicalrep_worker_launch counts the workers again, but does not look for the
// table again. The new worker is attached at once.
//
//mc:mirrors launcher.c:logicalrep_worker_launch
func logicalrep_worker_launch(relid Oid) {
	model.Atomic(func() {
		if logicalrep_sync_worker_count() >= maxSyncWorkers {
			return
		}
		if recheck {
			if logicalrep_worker_find(relid) != nil {
				model.Note("gives up the launch: table %d has got a worker", relid)
				return
			}
		}
		for i := range slots {
			if w := &slots[i]; !w.inUse {
				w.inUse, w.relid = true, relid
				observeLaunch(relid)
				model.Count("launches")
				model.Note("launches %v for table %d", w.proc.ID, relid)
				return
			}
		}
	})
}

//mc:mirrors launcher.c:logicalrep_worker_onexit
func (w *LogicalRepWorker) logicalrep_worker_onexit() {
	model.Atomic(func() {
		observeExit(w)
		w.inUse, w.relid, w.relstate, w.release = false, InvalidOid, UNKNOWN, false
		exitNotices++
		model.Note("frees its slot")
	})
}

//mc:mirrors launcher.c:logicalrep_worker_wakeup
func wakeApplyWorker() {
	pg.SetLatch(&apply.Latch)
	model.Note("sets the apply worker's latch")
}

// nap waits on the latch with a timeout that is only a fallback, and resets it.
func nap() (woken bool) {
	if woken = pg.WaitAndResetLatch(pg.Nap); !woken {
		model.Count("naps")
		model.Note("sleeps its full second")
	}
	return woken
}
