package parallelapply

import (
	"fmt"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical"
)

// parallelWorker is a slot for one parallel apply worker after another.
type parallelWorker struct {
	proc  *pg.Proc
	queue *pg.ShmMq[message]
	slot  *logical.Worker
	workerShared
}

// workerShared is ParallelApplyWorkerShared, and the error queue that goes with it.
type workerShared struct {
	xid                int
	xactState          xactState
	pendingStreamCount int
	filesetState       filesetState

	errorQueueDetached bool
	// failed means that the worker has put an error in its error queue.
	failed bool
}

type xactState int

const (
	transUnknown xactState = iota
	transStarted
	transFinished
)

type filesetState int

const (
	fsEmpty filesetState = iota
	fsSerializeInProgress
	fsSerializeDone
	fsReady
)

// worker is a parallel apply worker's own memory.
type worker struct {
	shared *parallelWorker
	// xid is the remote transaction from its first STREAM START to its end, or 0.
	xid         int
	transaction localTransaction
}

// ParallelApplyWorkerMain is one life of a worker, from its launch to its exit.
//
//mc:mirrors applyparallelworker.c:ParallelApplyWorkerMain
func (w *parallelWorker) ParallelApplyWorkerMain() {
	pg.Pqsignal(pg.SIGUSR2, pg.SignalHandlerForShutdownRequest)
	ctx.AwaitLaunch(w.slot)
	model.Log(`LOG: logical replication apply worker for subscription "<*>" has started`)

	pa := &worker{shared: w}
	failed := endsInError(pa.LogicalParallelApplyLoop)
	transaction := pa.transaction
	if failed {
		w.reportError()
	}
	transaction.AbortOutOfAnyTransaction()
	// The rest of the exit is one step, which saves states.
	model.Atomic(func() {
		ctx.FreeOwnSlot(w.slot)
		pg.Run(pg.ProcExit)
	})
}

// endsInError runs main, and tells an ERROR from a return or a SIGTERM.
func endsInError(main func()) (failed bool) {
	defer func() {
		r := recover()
		e, ours := r.(pg.ErrorData)
		if r != nil && !ours {
			panic(r)
		}
		failed = ours && e.Level == pg.ERROR
	}()
	main()
	return false
}

// reportError makes the leader fail at its next CHECK_FOR_INTERRUPTS, unless it has
// stopped listening.
//
//mc:mirrors applyparallelworker.c:pa_shutdown
//mc:mirrors applyparallelworker.c:ProcessParallelApplyMessage
func (w *parallelWorker) reportError() {
	model.Atomic(func() {
		if !leaderExiting && !w.errorQueueDetached {
			w.failed = true
			pg.Kill(leaderProc, pg.PROCSIG_PARALLEL_APPLY_MESSAGE)
			model.Note("reports its error to the leader")
		} else {
			model.Note("reports its error, but the leader has stopped listening")
		}
	})
}

//mc:mirrors applyparallelworker.c:LogicalParallelApplyLoop
func (pa *worker) LogicalParallelApplyLoop() {
	for {
		switch m, result, stop := pa.receive(); {
		case stop:
			return
		case result == pg.SHM_MQ_SUCCESS:
			pa.apply_dispatch(m)
		case result == pg.SHM_MQ_GARBLED:
			unexpectedError("invalid logical replication message type")
		case result == pg.SHM_MQ_DETACHED:
			unexpectedError("lost connection to the logical replication apply worker")
		case !pa.pa_process_spooled_messages_if_required():
			pa.waitForWork()
		}
	}
}

//mc:mirrors applyparallelworker.c:LogicalParallelApplyLoop
//mc:mirrors applyparallelworker.c:ProcessParallelApplyInterrupts
func (pa *worker) receive() (m message, result pg.ShmMqResult, stop bool) {
	model.Atomic(func() {
		pg.CHECK_FOR_INTERRUPTS()
		if stop = pg.ShutdownRequestPending.Get(); stop {
			model.Note("exits as asked")
			model.Log(`LOG: logical replication parallel apply worker for subscription "<*>" has finished`)
			return
		}
		if m, result = pg.ShmMqReceive(pa.shared.queue, true); result == pg.SHM_MQ_SUCCESS {
			model.Note("receives %s", m.describe())
		} else if result == pg.SHM_MQ_WOULD_BLOCK {
			model.Note("finds its queue empty")
		}
	})
	return m, result, stop
}

// waitForWork is a WaitLatch whose one-second timeout serves as a poll of fileset_state.
func (pa *worker) waitForWork() {
	w := pa.shared
	work := func() bool {
		return w.queue.Readable() || needsAttention(w.filesetState) || w.proc.InterruptPending()
	}
	model.Waiting(func() model.Wait {
		if pa.xid == 0 {
			return model.Wait{For: "a transaction"}
		}
		return model.Wait{For: fmt.Sprintf("more of transaction %d, on its latch", pa.xid), On: []model.ID{leaderProc.ID}}
	})
	if pa.xid == 0 {
		model.Sleep(work)
	} else {
		model.Await(work)
	}
	model.Note("wakes up")
}

func needsAttention(state filesetState) bool {
	return state != fsEmpty && (state != fsSerializeInProgress || variant != spoolUnlocked)
}

//mc:mirrors applyparallelworker.c:pa_process_spooled_messages_if_required
func (pa *worker) pa_process_spooled_messages_if_required() bool {
	w := pa.shared
	state, xid := w.pa_get_fileset_state()
	if !needsAttention(state) {
		return false
	}
	if state == fsSerializeInProgress {
		passStreamLock(xid)
		// If a failing leader has dropped the lock, this goes round with no sleep until SIGTERM.
		state, xid = w.pa_get_fileset_state()
	}
	if state == fsSerializeDone && variant != earlyReplay {
		// One more round finds what was queued after the receive that failed.
		w.pa_set_fileset_state(fsReady)
	} else if state >= fsSerializeDone {
		apply_spooled_messages(xid, pa.apply_dispatch)
		w.pa_set_fileset_state(fsEmpty)
	}
	return true
}

// pa_get_fileset_state also returns the transaction that a file belongs to.
//
//mc:mirrors applyparallelworker.c:pa_get_fileset_state
func (w *parallelWorker) pa_get_fileset_state() (state filesetState, xid int) {
	model.Atomic(func() {
		if state = w.filesetState; state != fsEmpty {
			xid = w.xid
		}
		model.Note("reads fileset_state %v", state)
	})
	return state, xid
}

//mc:mirrors applyparallelworker.c:pa_set_fileset_state
func (w *parallelWorker) pa_set_fileset_state(state filesetState) {
	w.filesetState = state
	model.Note("sets fileset_state to %v", state)
}

//mc:mirrors applyparallelworker.c:pa_set_xact_state
func (w *parallelWorker) pa_set_xact_state(state xactState) {
	w.xactState = state
	model.Note("sets xact_state to %v", state)
}
