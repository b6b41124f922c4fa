package parallelapply

import (
	"fmt"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical"
)

// workerInfo is the leader's ParallelApplyWorkerInfo.
type workerInfo struct {
	// shared is nil while the entry is not in the pool.
	shared           *parallelWorker
	inUse            bool
	serializeChanges bool
}

//mc:mirrors applyparallelworker.c:pa_allocate_worker
func (la *leader) pa_allocate_worker(xid int) {
	if !pa_can_start() {
		model.Note("uses no worker for transaction %d, since the last try failed", xid)
		return
	}
	if design.lazyFree {
		la.freeFinishedWorkers(xid)
	}
	winfo := la.idleWorker()
	if winfo == nil && la.poolLength() == len(workers) {
		model.Note("has no worker for transaction %d, and will apply it itself", xid)
		return
	}
	if la.txnHash[xid] != nil {
		unexpectedError("hash table corrupted")
	}
	model.Atomic(func() {
		if winfo == nil {
			winfo = la.pa_launch_parallel_worker()
			model.Note("gives it transaction %d", xid)
		} else {
			model.Note("reuses %v for transaction %d", winfo.shared.proc.ID, xid)
		}
		winfo.shared.xactState, winfo.shared.xid = transUnknown, xid
	})
	winfo.inUse = true
	la.txnHash[xid] = winfo
}

//mc:mirrors applyparallelworker.c:pa_can_start
func pa_can_start() bool { return !subscriber.applySerially }

func (la *leader) idleWorker() *workerInfo {
	for i := range la.pool {
		if winfo := &la.pool[i]; winfo.shared != nil && !winfo.inUse {
			return winfo
		}
	}
	return nil
}

// pa_launch_parallel_worker adds a worker to a pool that has room for one.
//
//mc:mirrors applyparallelworker.c:pa_launch_parallel_worker
func (la *leader) pa_launch_parallel_worker() *workerInfo {
	slot, _ := ctx.Launch(logical.Parallel(subid))
	winfo, w := &la.pool[slot.Index-1], &workers[slot.Index-1]
	winfo.shared = w
	pg.ShmMqCreate(w.queue, leaderProc, w.proc)
	return winfo
}

// slotWithoutSegment passes over the slot of a worker that has failed, since the
// leader still has the memory that goes with it.
func slotWithoutSegment(logical.Task) *logical.Worker {
	for i := range workers {
		if workers[i].xid == 0 {
			return workers[i].slot
		}
	}
	return nil
}

func (la *leader) freeFinishedWorkers(newXid int) {
	for xid, winfo := range la.txnHash {
		if winfo == nil || winfo.shared.xactState != transFinished {
			continue
		}
		model.Note("finds that %v has finished transaction %d", winfo.shared.proc.ID, xid)
		if variant == staleHash {
			xid = newXid
		}
		la.pa_free_worker(winfo, xid)
	}
}

//mc:mirrors applyparallelworker.c:pa_xact_finish
func (la *leader) pa_xact_finish(winfo *workerInfo, xid int) {
	pa_unlock_stream(xid)
	if variant == noCommitWait {
		return
	}
	parts.WaitForXactFinish(Xact{winfo.shared, xid})
	la.pa_free_worker(winfo, xid)
}

//mc:mirrors applyparallelworker.c:pa_wait_for_xact_state
func pa_wait_for_xact_state(w *parallelWorker, state xactState) {
	model.Waiting(func() model.Wait {
		return model.Wait{For: fmt.Sprintf("xact_state %v, by polling", state), On: []model.ID{w.proc.ID}}
	})
	model.Atomic(func() {
		model.Await(func() bool { return w.xactState >= state || leaderProc.InterruptPending() })
		if w.xactState < state {
			pg.CHECK_FOR_INTERRUPTS()
		}
		model.Note("sees that %v has reached %v", w.proc.ID, w.xactState)
	})
}

//mc:mirrors applyparallelworker.c:pa_free_worker
func (la *leader) pa_free_worker(winfo *workerInfo, xid int) {
	la.removeFromHash(xid)
	if winfo.serializeChanges && !design.reuseSpooled || la.poolLength() > len(workers)/2 {
		winfo.logicalrep_pa_worker_stop(pg.SIGUSR2)
		return
	}
	winfo.inUse, winfo.serializeChanges = false, false
	model.Note("keeps %v for reuse", winfo.shared.proc.ID)
}

func (la *leader) removeFromHash(xid int) {
	if la.txnHash[xid] == nil {
		unexpectedError("hash table corrupted")
	}
	la.txnHash[xid] = nil
}

func (la *leader) poolLength() (length int) {
	for i := range la.pool {
		if la.pool[i].shared != nil {
			length++
		}
	}
	return length
}

// logicalrep_pa_worker_stop takes a worker out of the pool. SIGUSR2 asks it to exit
// between messages, and SIGTERM ends it wherever it is.
//
//mc:mirrors launcher.c:logicalrep_pa_worker_stop
//mc:mirrors applyparallelworker.c:pa_free_worker_info
func (winfo *workerInfo) logicalrep_pa_worker_stop(signal pg.Signal) {
	w := winfo.shared
	*winfo = workerInfo{}
	running := false
	model.Atomic(func() {
		w.errorQueueDetached = true
		ctx.Shared(func() {
			if running = w.slot.Proc != nil; running {
				ctx.BeginStop(w.slot, signal)
			}
		})
	})
	model.Atomic(func() {
		if running {
			ctx.Parts.WaitForStop(w.slot, signal, true)
		}
		model.Note("drops the queue and the file of %v", w.proc.ID)
		stream_cleanup_files(w.xid)
		w.dsm_detach()
	})
}

// dsm_detach frees the memory shared with a worker that has exited.
func (w *parallelWorker) dsm_detach() {
	pg.ShmMqDestroy(w.queue)
	w.workerShared = workerShared{}
}
