package origin

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

var (
	// leader is the process in the subscription's apply worker slot, or nil.
	leader *pg.Proc
	// workerFailed is an error waiting in one of its error queues.
	workerFailed bool
)

// ApplyWorkerMain is one life of the leader.
//
//mc:mirrors worker.c:ApplyWorkerMain
//mc:mirrors worker.c:run_apply_worker
func ApplyWorkerMain() {
	defer pg.BeforeShmemExit(logicalrep_worker_detach)

	model.Waiting(func() model.Wait { return model.Wait{For: "the origin to be released", On: users(origins[0])} })
	model.Atomic(func() {
		// Leaving out the starts that only fail and retry saves states.
		model.Sleep(func() bool { return leader == nil })
		model.Await(func() bool { return eagerRestart || !origins[0].Busy() })
		leader = pg.MyProc()
		model.Note("starts")
		model.Log(`LOG: logical replication apply worker for subscription "<*>" has started`)
		takeNewPid()
		setUpOrigin(origins[0], nil)
	})
	LogicalRepApplyLoop(startPosition())
}

// takeNewPid makes the workers that are left over know an older leader.
func takeNewPid() {
	for i := range workers {
		if w := &workers[i]; w.leaderPid == leader {
			w.leaderPid = formerLeader
		}
	}
}

func startPosition() (lsn int) {
	model.Atomic(func() {
		lsn = pg.ReploriginSessionGetProgress()
		if variant == perWorker {
			for _, workersOwn := range origins[1:] {
				lsn = max(lsn, workersOwn.RemoteLSN)
			}
		}
		model.Note("reads progress %d, and asks the publisher for what comes after", lsn)
	})
	return lsn
}

// LogicalRepApplyLoop applies or hands out each transaction after start.
//
//mc:mirrors worker.c:LogicalRepApplyLoop
func LogicalRepApplyLoop(start int) {
	for txn := start + 1; txn <= txns; txn++ {
		if w := pa_allocate_worker(); w == nil {
			RecordTransactionCommit(txn, 0, nil)
		} else {
			pa_send_data(w, txn)
			if ordered {
				pa_wait_for_xact_finish(w)
			}
		}
		for pa_free_worker() {
			continue
		}
	}

	model.Waiting(func() model.Wait { return model.Wait{For: "its workers to finish"} })
	model.Atomic(func() {
		await(func() bool { return !workerFailed && !workersBusy() })
		model.Note("has passed the last transaction, and no worker of its own has one")
		observeCaughtUp()
	})

	model.Waiting(func() model.Wait { return model.Wait{For: "more from the publisher"} })
	for {
		model.Sleep(func() bool { return workerFailed })
		ProcessParallelApplyMessages()
	}
}

// await is a wait of the leader's. A worker's error may end it, and does if nothing
// else can.
func await(cond func() bool) {
	model.Atomic(func() {
		model.Await(func() bool { return workerFailed || cond() })
		if workerFailed && (!cond() || model.Choose(2) == 1) {
			ProcessParallelApplyMessages()
		}
	})
}

// ProcessParallelApplyMessages raises a worker's error in the leader.
//
//mc:mirrors applyparallelworker.c:ProcessParallelApplyMessages
func ProcessParallelApplyMessages() {
	pg.Ereport(pg.ERROR, "logical replication parallel apply worker exited due to error")
}

// pa_allocate_worker returns an idle worker or a new one. Nil, which is always
// possible, means that the leader applies the transaction itself.
//
//mc:mirrors applyparallelworker.c:pa_allocate_worker
func pa_allocate_worker() (w *workerSlot) {
	isNew := false
	model.Atomic(func() {
		await(func() bool { return true })
		observeLeaderGoesOn()
		candidates := idleWorkers()
		if spare := firstFreeSlot(); spare != nil {
			candidates = append(candidates, spare)
		}
		if w = oneOrNone(candidates); w == nil {
			model.Note("will apply the next transaction itself")
		} else if isNew = w.state == free; isNew {
			w.state, w.connected, w.leaderPid = launched, true, leader
			model.Note("launches %v", w.proc.ID)
		}
	})
	if isNew {
		WaitForReplicationWorkerAttach(w)
	}
	return w
}

// WaitForReplicationWorkerAttach ends before the worker has set up the origin.
//
//mc:mirrors launcher.c:WaitForReplicationWorkerAttach
func WaitForReplicationWorkerAttach(w *workerSlot) {
	model.Waiting(func() model.Wait { return w.wait("the new worker to attach") })
	await(func() bool { return w.state != launched })
	model.Note("sees that %v has attached", w.proc.ID)
}

//mc:mirrors applyparallelworker.c:pa_send_data
func pa_send_data(w *workerSlot, txn int) {
	model.Atomic(func() {
		if !w.connected {
			pg.Ereport(pg.ERROR, "could not send data to shared-memory queue")
		}
		w.txn = txn
		model.Note("hands transaction %d to %v", txn, w.proc.ID)
	})
}

//mc:mirrors applyparallelworker.c:pa_wait_for_xact_finish
func pa_wait_for_xact_finish(w *workerSlot) {
	model.Waiting(func() model.Wait { return w.wait("the worker to commit") })
	await(func() bool { return w.connected && w.txn == 0 })
	model.Note("sees that %v has committed", w.proc.ID)
}

// pa_free_worker may stop one idle worker, and reports whether it has.
//
//mc:mirrors applyparallelworker.c:pa_free_worker
func pa_free_worker() bool {
	var w *workerSlot
	model.Atomic(func() {
		if w = oneOrNone(idleWorkers()); w != nil {
			w.connected = false
			terminate(w)
		} else {
			model.Note("stops no idle worker")
		}
	})
	if w != nil {
		waitForDetach(w)
	}
	return w != nil
}

// logicalrep_worker_detach is the leader's exit callback. The origin is released
// after it.
//
//mc:mirrors launcher.c:logicalrep_worker_detach
func logicalrep_worker_detach() {
	if stopWorkers {
		for _, w := range logicalrep_workers_find() {
			model.Atomic(func() { terminate(w) })
			waitForDetach(w)
		}
	}
	model.Atomic(func() {
		for i := range workers {
			workers[i].connected = false
		}
		leader, workerFailed = nil, false
		model.Note("leaves its slot, and detaches from its workers' queues")
	})
}

// logicalrep_workers_find misses a worker that is launched but has not attached.
//
//mc:mirrors launcher.c:logicalrep_workers_find
func logicalrep_workers_find() (found []*workerSlot) {
	model.Atomic(func() {
		for i := range workers {
			if w := &workers[i]; w.state == attached {
				found = append(found, w)
			}
		}
		model.Note("looks for attached workers to stop, and finds %d", len(found))
	})
	return found
}

//mc:mirrors launcher.c:logicalrep_worker_stop_internal
func terminate(w *workerSlot) {
	if w.state == attached {
		pg.Kill(w.proc, pg.SIGTERM)
		model.Note("sends SIGTERM to %v", w.proc.ID)
	}
}

//mc:mirrors launcher.c:logicalrep_worker_stop_internal
func waitForDetach(w *workerSlot) {
	model.Waiting(func() model.Wait { return w.wait("the worker to leave its slot") })
	model.Await(func() bool { return w.state == free })
	model.Note("sees that %v has left its slot", w.proc.ID)
}
