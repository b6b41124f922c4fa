package origin

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical"
)

// ApplyWorkerMain is one life of the leader. As it exits, it stops its workers and
// leaves its slot, then detaches from its segments, and last releases the origin.
//
//mc:mirrors worker.c:ApplyWorkerMain
//mc:mirrors worker.c:run_apply_worker
func ApplyWorkerMain() {
	slot, task := &slots[0], logical.Apply(subid)
	pg.RegisterOnShmemExit(dsm_backend_shutdown)
	pg.RegisterBeforeShmemExit(func(int) { workers.OnExit(slot, task) })
	InitializeLogRepWorker(true)

	model.Waiting(func() model.Wait { return model.Wait{For: "the origin to be released", On: users(origins[0])} })
	model.Atomic(func() {
		workers.Occupy(slot, task)
		// Leaving out the starts that only fail and retry saves states.
		model.Await(func() bool { return eagerRestart || !origins[0].Busy() })
		if eagerRestart {
			model.Pause() // The launcher waits 5 s between two starts.
		}
		model.Note("starts")
		model.Log(`LOG: logical replication apply worker for subscription "<*>" has started`)
		watched.setUpOrigin(origins[0], nil)
	})
	LogicalRepApplyLoop(startPosition())
}

func dsm_backend_shutdown(int) {
	model.Atomic(func() {
		for i := range segments {
			if seg := &segments[i]; seg.leader == pg.MyProc() {
				seg.leader = nil
				model.Note("detaches from the segment of slots[%d]", i)
			}
		}
	})
}

func startPosition() (lsn int) {
	model.Atomic(func() {
		lsn = pg.ReploriginSessionGetProgress()
		for _, workersOwn := range origins[1:] {
			lsn = max(lsn, workersOwn.RemoteLSN)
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
			apply_handle_commit_internal(txn, 0, func() {})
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
	model.Atomic(watched.awaitBusyWorkers)

	model.Waiting(func() model.Wait { return model.Wait{For: "more from the publisher"} })
	for {
		model.Atomic(func() {
			model.Sleep(pg.MyProc().InterruptPending)
			pg.CHECK_FOR_INTERRUPTS()
		})
	}
}

func awaitBusyWorkers() {
	await(func() bool { return !pg.MyProc().InterruptPending() && len(myWorkers(true)) == 0 })
	model.Note("has passed the last transaction, and no worker of its own has one")
}

// await is a wait of the leader's. A worker's error may end it, and does if nothing
// else can.
func await(cond func() bool) {
	me := pg.MyProc()
	model.Atomic(func() {
		model.Await(func() bool { return me.InterruptPending() || cond() })
		if me.InterruptPending() && (!cond() || model.Choose(2) == 1) {
			pg.CHECK_FOR_INTERRUPTS()
		}
	})
}

// myWorkers lists the slots of the caller's workers that have a transaction, or of
// those that have none.
func myWorkers(busy bool) (found []*logical.Worker) {
	for i, seg := range segments {
		if seg.leader == pg.MyProc() && busy == (seg.txn != 0) {
			found = append(found, &slots[i])
		}
	}
	return found
}

// pa_allocate_worker returns an idle worker or a new one. Nil, which is always
// possible, means that the leader applies the transaction itself.
//
//mc:mirrors applyparallelworker.c:pa_allocate_worker
func pa_allocate_worker() (w *logical.Worker) {
	isNew := false
	model.Atomic(func() {
		await(func() bool { return true })
		idle := myWorkers(false)
		switch n := model.Choose(len(idle) + 2); {
		case n == 0:
		case n <= len(idle):
			w = idle[n-1]
		default:
			w = workers.BeginLaunch(logical.Parallel(subid))
			isNew = w != nil
		}
		if isNew {
			segments[w.Index] = segment{leader: pg.MyProc()}
		} else if w == nil {
			model.Note("will apply the next transaction itself")
		}
	})
	// The attach comes before the worker has set up the origin.
	if isNew && !workers.AwaitAttach(w) {
		return nil
	}
	return w
}

//mc:mirrors applyparallelworker.c:pa_send_data
func pa_send_data(w *logical.Worker, txn int) {
	model.Atomic(func() {
		seg := &segments[w.Index]
		if seg.leader == nil {
			pg.Ereport(pg.ERROR, "could not send data to shared-memory queue")
		}
		seg.txn = txn
		model.Note("hands transaction %d to %v", txn, w.Proc.ID)
	})
}

//mc:mirrors applyparallelworker.c:pa_wait_for_xact_finish
func pa_wait_for_xact_finish(w *logical.Worker) {
	model.Waiting(func() model.Wait { return w.Await("the worker to commit") })
	await(func() bool { return segments[w.Index] == segment{leader: pg.MyProc()} })
	model.Note("sees that %v has committed", w.Proc.ID)
}

// pa_free_worker may stop one idle worker, and reports whether it has. The C sends a
// signal that asks for a clean exit, which to an idle worker is the same as SIGTERM.
//
//mc:mirrors applyparallelworker.c:pa_free_worker
func pa_free_worker() bool {
	var w *logical.Worker
	model.Atomic(func() {
		idle := myWorkers(false)
		n := model.Choose(len(idle) + 1)
		if n == 0 {
			model.Note("stops no idle worker")
			return
		}
		w = idle[n-1]
		segments[w.Index].leader = nil
		workers.Shared(func() { workers.BeginStop(w, pg.SIGTERM) })
	})
	if w != nil {
		workers.Parts.WaitForStop(w, pg.SIGTERM, true)
	}
	return w != nil
}
