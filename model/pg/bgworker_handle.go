package pg

import "github.com/mc/mc/model"

// BgwHandleStatus is what the process that registered a worker can learn of it.
type BgwHandleStatus int

const (
	// BGWH_NOT_YET_STARTED means that the postmaster has not forked it yet.
	BGWH_NOT_YET_STARTED BgwHandleStatus = iota
	// BGWH_STARTED says nothing of how far the worker has got.
	BGWH_STARTED
	// BGWH_STOPPED means that the fork failed, or that all exit callbacks have run.
	// A handle says so for ever.
	BGWH_STOPPED
)

// GetBackgroundWorkerPid tells the process that registered a worker how it stands.
// One step.
//
//mc:mirrors bgworker.c:GetBackgroundWorkerPid
func GetBackgroundWorkerPid(handle *BackgroundWorker) (status BgwHandleStatus) {
	model.Atomic(func() {
		switch {
		case handle.Stopped():
			status = BGWH_STOPPED
			if handle.isNewest() {
				*handle.slot.newest.Get() = nil
			}
		case handle.inPool().status == registered:
			status = BGWH_NOT_YET_STARTED
		default:
			status = BGWH_STARTED
		}
	})
	return status
}

// Stopped is GetBackgroundWorkerPid(w) == BGWH_STOPPED, for a wait's condition.
func (w *BackgroundWorker) Stopped() bool {
	return w.inPool().registrant != MyProc() || w.slot != nil && !w.isNewest()
}

// InUse reports whether the slot is taken: from registration until the postmaster
// has seen the worker end.
func (w *BackgroundWorker) InUse() bool { return w.inPool().status != unused }

func (w *BackgroundWorker) isNewest() bool { return w.slot != nil && *w.slot.newest.Get() == w }

func (w *BackgroundWorker) inPool() *BackgroundWorker {
	model.Assert(w != nil, "the worker's handle is nil: registration returns nil when the pool is full")
	if w.slot != nil {
		return w.slot
	}
	return w
}

// TerminateBackgroundWorker asks the postmaster to send the worker SIGTERM, or not to
// start it. It does nothing to a worker that has stopped. One step.
func TerminateBackgroundWorker(handle *BackgroundWorker) {
	model.Atomic(func() {
		w := handle.inPool()
		if handle.Stopped() || w.status == exited {
			return
		}
		model.Note("asks the postmaster to terminate %v", w.Proc.ID)
		w.terminate = true
		if w.pool.options.NoPostmaster && w.status == started {
			w.advance()
		}
	})
}

// WaitForBackgroundWorkerStartup waits on the caller's latch until the worker has
// started or stopped, and says which.
func WaitForBackgroundWorkerStartup(handle *BackgroundWorker) BgwHandleStatus {
	model.Waiting(func() model.Wait { return waitOnPeer("the worker to start", handle.Proc) })
	return waitForStatus(handle, BGWH_STARTED)
}

// WaitForBackgroundWorkerShutdown waits on the caller's latch until the worker has stopped.
func WaitForBackgroundWorkerShutdown(handle *BackgroundWorker) BgwHandleStatus {
	model.Waiting(func() model.Wait { return waitOnPeer("the worker to stop", handle.Proc) })
	return waitForStatus(handle, BGWH_STOPPED)
}

func waitForStatus(handle *BackgroundWorker, atLeast BgwHandleStatus) BgwHandleStatus {
	for {
		CHECK_FOR_INTERRUPTS()
		if status := GetBackgroundWorkerPid(handle); status >= atLeast {
			return status
		}
		WaitAndResetLatch(Forever)
	}
}
