package parallelapply

import (
	"fmt"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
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
	winfo, isNew := la.pa_launch_parallel_worker()
	if winfo == nil {
		model.Note("has no worker for transaction %d, and will apply it itself", xid)
		return
	}
	if la.txnHash[xid] != nil {
		unexpectedError("hash table corrupted")
	}
	w := winfo.shared
	model.Atomic(func() {
		if isNew {
			observeLaunch(la, winfo)
			pg.ShmMqCreate(w.queue, leaderProc, w.proc)
			w.launched = true
			model.Note("launches %v for transaction %d", w.proc.ID, xid)
		} else {
			model.Note("reuses %v for transaction %d", w.proc.ID, xid)
		}
		w.xactState, w.xid = transUnknown, xid
	})
	winfo.inUse = true
	la.txnHash[xid] = winfo
}

//mc:mirrors applyparallelworker.c:pa_can_start
func pa_can_start() bool { return !subscriber.applySerially }

// pa_launch_parallel_worker returns an idle entry of the pool, or else a new one.
//
//mc:mirrors applyparallelworker.c:pa_launch_parallel_worker
func (la *leader) pa_launch_parallel_worker() (winfo *workerInfo, isNew bool) {
	for i := range la.pool {
		if winfo = &la.pool[i]; winfo.shared != nil && !winfo.inUse {
			return winfo, false
		}
	}
	for i := range la.pool {
		if winfo = &la.pool[i]; winfo.shared == nil {
			winfo.shared = &workers[i]
			return winfo, true
		}
	}
	return nil, false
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
	pa_wait_for_xact_finish(winfo.shared, xid)
	la.pa_free_worker(winfo, xid)
}

//mc:mirrors applyparallelworker.c:pa_wait_for_xact_finish
func pa_wait_for_xact_finish(w *parallelWorker, xid int) {
	if design.xidWait {
		pa_wait_for_xact_state(w, transStarted)
		pg.XactLockTableWait(txns[xid].localXid)
	}
	if !design.transactionLock {
		pa_wait_for_xact_state(w, transFinished)
		return
	}
	// Until the worker has its lock, passing it would prove nothing.
	pa_wait_for_xact_state(w, transStarted)
	passTransactionLock(xid)
	model.Atomic(func() {
		model.Note("finds xact_state %v", w.xactState)
		if w.xactState != transFinished {
			lostWorker(w, "lost connection to the logical replication parallel apply worker")
		}
	})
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
		waitsComplete(w.xactState >= state)
		model.Note("sees that %v has reached %v", w.proc.ID, w.xactState)
	})
}

//mc:mirrors applyparallelworker.c:pa_free_worker
func (la *leader) pa_free_worker(winfo *workerInfo, xid int) {
	la.removeFromHash(xid)
	if winfo.serializeChanges && !design.reuseSpooled || la.poolLength() > len(workers)/2 {
		winfo.logicalrep_pa_worker_stop(false)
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

// logicalrep_pa_worker_stop asks a worker to exit between messages, or terminates it
// wherever it is, and takes it out of the pool.
//
//mc:mirrors launcher.c:logicalrep_pa_worker_stop
//mc:mirrors applyparallelworker.c:pa_free_worker_info
func (winfo *workerInfo) logicalrep_pa_worker_stop(terminate bool) {
	w := winfo.shared
	*winfo = workerInfo{}
	model.Atomic(func() {
		w.stopRequested = true
		if terminate {
			w.terminate()
		} else {
			model.Note("asks %v to exit", w.proc.ID)
		}
	})
	model.Atomic(func() {
		w.awaitExit(leaderProc.InterruptPending)
		if w.launched {
			pg.CHECK_FOR_INTERRUPTS()
		}
		model.Note("sees that %v is gone, and drops its queue and file", w.proc.ID)
		stream_cleanup_files(w.xid)
		w.dsm_detach()
	})
}

// terminate sends SIGTERM, and reports whether there was a process to send it to.
//
//mc:mirrors launcher.c:logicalrep_worker_stop_internal
func (w *parallelWorker) terminate() (sent bool) {
	model.Atomic(func() {
		if sent = w.launched; sent {
			observeTermination()
			pg.Kill(w.proc, pg.SIGTERM)
			model.Note("sends SIGTERM to %v", w.proc.ID)
		} else {
			model.Note("finds that %v is not running", w.proc.ID)
		}
	})
	return sent
}

//mc:mirrors launcher.c:logicalrep_worker_stop_internal
func (w *parallelWorker) awaitExit(interrupted func() bool) {
	model.Waiting(func() model.Wait { return model.Wait{For: "the worker to exit", On: []model.ID{w.proc.ID}} })
	model.Await(func() bool { return !w.launched || interrupted() })
}

// dsm_detach frees the memory shared with a worker that has exited.
func (w *parallelWorker) dsm_detach() {
	waitsComplete(!w.launched)
	pg.ShmMqDestroy(w.queue)
	w.workerShared = workerShared{}
}
