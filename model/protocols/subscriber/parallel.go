package subscriber

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical"
)

type xactState int

const (
	transUnknown xactState = iota
	transStarted
	transFinished
)

// workerShared is the segment that a leader shares with its parallel worker.
type workerShared struct {
	// queue has room for a whole transaction, so no send has to give up.
	queue     *pg.ShmMq[message]
	xactState xactState
	// stopping means that the leader has left the error queue.
	stopping bool
}

var (
	segments *pg.DSMPool
	shared   []workerShared
	// These two protect no data. They make waits visible to the deadlock detector.
	streamLock, transactionLock *pg.Lock

	// hasWorker is true while the leader has a worker in ParallelApplyWorkerPool.
	hasWorker = model.NewStatic("ParallelApplyWorkerPool", false)
)

func createParallelApply(processes int) {
	key = pg.NewLock("the xid that has the key")
	streamLock, transactionLock = pg.NewLock("the stream lock"), pg.NewLock("the transaction lock")
	pg.OnProcSignal(pg.PROCSIG_PARALLEL_APPLY_MESSAGE, ProcessParallelApplyMessages)
	// Each process can keep one segment from going.
	shared = make([]workerShared, 2*processes)
	for i := range shared {
		shared[i].queue = pg.NewShmMqForHandles[message]("the queue", 4)
	}
	segments = pg.NewDSMPool("parallel apply", len(shared), func(i int) {
		pg.ShmMqDestroy(shared[i].queue)
		shared[i].xactState, shared[i].stopping = transUnknown, false
	})
}

// workerInfo is the leader's ParallelApplyWorkerInfo.
type workerInfo struct {
	*workerShared
	slot    *logical.Worker
	segment *pg.DSMSegment
	handle  *pg.ShmMqHandle[message]
}

// pa_launch_parallel_worker returns nil if the launch fails.
//
//mc:mirrors applyparallelworker.c:pa_launch_parallel_worker
//mc:mirrors applyparallelworker.c:pa_setup_dsm
func pa_launch_parallel_worker() *workerInfo {
	winfo := &workerInfo{}
	model.Atomic(func() {
		winfo.segment = pg.DSMCreate(segments)
		winfo.workerShared = &shared[winfo.segment.Index()]
		pg.ShmMqSetSender(winfo.queue, pg.MyProc())
		winfo.handle = pg.ShmMqAttach(winfo.queue, winfo.segment, nil)
	})
	task := logical.Parallel(subid)
	task.Segment = winfo.segment.Handle()
	slot, launched := workers.Launch(task)
	if !launched {
		winfo.pa_free_worker_info()
		return nil
	}
	winfo.slot, *hasWorker.Get() = slot, true
	return winfo
}

// ProcessParallelApplyMessages reads the error queues of the pool. A worker is not in
// the pool until its launch has returned, so a signal before that is served in vain.
//
//mc:mirrors applyparallelworker.c:ProcessParallelApplyMessages
func ProcessParallelApplyMessages() {
	if *hasWorker.Get() {
		pg.Ereport(pg.ERROR, "logical replication parallel apply worker exited due to error")
	}
	model.Note("has no worker in its pool, and so reads no error")
}

//mc:mirrors applyparallelworker.c:pa_send_data
func (winfo *workerInfo) pa_send_data(m message) {
	model.Atomic(func() {
		pg.CHECK_FOR_INTERRUPTS()
		if winfo.handle.Send(m, true) != pg.SHM_MQ_SUCCESS {
			pg.Ereport(pg.ERROR, "could not send data to shared-memory queue")
		}
		model.Note("sends %v to its parallel worker", m)
	})
}

//mc:mirrors applyparallelworker.c:pa_xact_finish
//mc:mirrors applyparallelworker.c:pa_wait_for_xact_finish
func (winfo *workerInfo) pa_xact_finish() {
	if variant == noLocks {
		winfo.pa_wait_for_xact_state(transFinished)
	} else {
		pg.LockRelease(streamLock, pg.AccessExclusiveLock, pg.ForSession)
		winfo.pa_wait_for_xact_state(transStarted)
		pg.LockAcquireAndRelease(transactionLock, pg.AccessShareLock)
		if winfo.xactState != transFinished {
			pg.Ereport(pg.ERROR, "lost connection to the logical replication parallel apply worker")
		}
	}
	winfo.logicalrep_pa_worker_stop()
	winfo.pa_free_worker_info()
}

//mc:mirrors applyparallelworker.c:pa_wait_for_xact_state
func (winfo *workerInfo) pa_wait_for_xact_state(state xactState) {
	model.Waiting(func() model.Wait { return winfo.slot.Await("its worker's xact_state, by polling") })
	for winfo.xactState < state {
		model.Atomic(func() {
			pg.WaitAndResetLatch(pg.Poll)
			pg.CHECK_FOR_INTERRUPTS()
		})
	}
}

// logicalrep_pa_worker_stop knows its worker by the segment, for which the C has the
// slot's generation.
//
//mc:mirrors launcher.c:logicalrep_pa_worker_stop
func (winfo *workerInfo) logicalrep_pa_worker_stop() {
	running := false
	model.Atomic(func() {
		winfo.stopping, *hasWorker.Get() = true, false
		workers.Shared(func() {
			if running = winfo.slot.Proc != nil && winfo.slot.Segment == winfo.segment.Handle(); running {
				workers.BeginStop(winfo.slot, pg.SIGUSR2)
			}
		})
	})
	if running {
		workers.Parts.WaitForStop(winfo.slot, pg.SIGUSR2, true)
	}
}

// pa_free_worker_info is one step, since no worker is there to see it.
//
//mc:mirrors applyparallelworker.c:pa_free_worker_info
func (winfo *workerInfo) pa_free_worker_info() {
	model.Atomic(func() { pg.DSMDetach(winfo.segment) })
}

// ParallelApplyWorkerMain is one life of a parallel worker.
//
//mc:mirrors applyparallelworker.c:ParallelApplyWorkerMain
func ParallelApplyWorkerMain(entry logical.Entry) {
	pg.Pqsignal(pg.SIGUSR2, pg.SignalHandlerForShutdownRequest)
	var segment *pg.DSMSegment
	model.Atomic(func() {
		if segment = pg.DSMAttach(segments, entry.Segment); segment == nil {
			pg.Ereport(pg.ERROR, "could not map dynamic shared memory segment")
		}
		pg.ShmMqSetReceiver(shared[segment.Index()].queue, pg.MyProc())
	})
	mine := &shared[segment.Index()]
	handle := pg.ShmMqAttach(mine.queue, segment, nil)
	workers.Attach(entry.Slot)
	pg.RegisterBeforeShmemExit(func(int) { mine.pa_shutdown(entry.Slot, segment) })
	pg.InitPostgres()
	model.Atomic(func() {
		pg.ReploriginSessionSetup(origin, entry.Slot.LeaderPid)
		model.Note("sets up the origin")
	})
	mine.LogicalParallelApplyLoop(handle)
}

// pa_shutdown tells the leader, if it still listens, and then leaves the segment.
//
//mc:mirrors applyparallelworker.c:pa_shutdown
func (mine *workerShared) pa_shutdown(w *logical.Worker, segment *pg.DSMSegment) {
	reported := false
	model.Atomic(func() {
		leader := mine.queue.Sender()
		if reported = !mine.stopping && leader == w.LeaderPid && leader.Running(); reported {
			pg.Kill(leader, pg.PROCSIG_PARALLEL_APPLY_MESSAGE)
			model.Note("reports its error to the leader")
		} else {
			pg.DSMDetach(segment)
		}
	})
	if reported {
		model.Atomic(func() { pg.DSMDetach(segment) })
	}
}

//mc:mirrors applyparallelworker.c:LogicalParallelApplyLoop
func (mine *workerShared) LogicalParallelApplyLoop(handle *pg.ShmMqHandle[message]) {
	model.Waiting(func() model.Wait {
		return model.Wait{For: "its leader's next message, on its latch", On: []model.ID{mine.queue.Sender().ID}}
	})
	for {
		var m message
		var result pg.ShmMqResult
		model.Atomic(func() {
			pg.CHECK_FOR_INTERRUPTS()
			if pg.ShutdownRequestPending.Get() {
				model.Note("exits as asked")
				pg.ProcExit()
			}
			m, result = handle.Receive(true)
		})
		switch result {
		case pg.SHM_MQ_SUCCESS:
			mine.apply_dispatch(m)
		case pg.SHM_MQ_WOULD_BLOCK:
			pg.WaitAndResetLatch(pg.Idle)
		default:
			pg.Ereport(pg.ERROR, "lost connection to the logical replication apply worker")
		}
	}
}

// apply_dispatch waits for the leader after a chunk, where the detector can see it.
//
//mc:mirrors worker.c:apply_dispatch
func (mine *workerShared) apply_dispatch(m message) {
	if m == streamCommit {
		commit(1, m)
		mine.xactState = transFinished
		if variant != noLocks {
			pg.LockRelease(transactionLock, pg.AccessExclusiveLock, pg.ForSession)
		}
		return
	}
	if variant != noLocks {
		pg.LockAcquire(transactionLock, pg.AccessExclusiveLock, pg.ForSession)
	}
	mine.xactState = transStarted
	apply_handle_insert(1)
	if variant != noLocks {
		pg.LockAcquireAndRelease(streamLock, pg.AccessShareLock)
	}
}
