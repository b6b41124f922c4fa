package parallelapply

import "github.com/mc/mc/model"

// apply_dispatch holds the TRANS_PARALLEL_APPLY cases of the message handlers.
//
//mc:mirrors worker.c:apply_dispatch
func (pa *worker) apply_dispatch(m message) {
	if m.kind == streamStart && m.chunk == 1 {
		pa.apply_handle_stream_start(m)
	}
	if m.xid != pa.xid {
		unexpectedError("message without STREAM START")
	}
	switch m.kind {
	case change:
		pa.transaction.apply_handle_insert(m)
		if variant == xidWaitLate && m.chunk == 1 {
			pa.shared.pa_set_xact_state(transStarted)
		}
	case streamStop:
		pa.pa_decr_and_wait_stream_block()
	case subxactAbort:
		pa.transaction.RollbackToSavepoint(m.lsn)
		pa.pa_decr_and_wait_stream_block()
	case streamCommit, streamPrepare:
		pa.apply_handle_stream_commit(m)
	case streamAbort:
		pa.pa_stream_abort(m)
	default:
	}
}

//mc:mirrors worker.c:apply_handle_stream_start
func (pa *worker) apply_handle_stream_start(m message) {
	pa.xid = m.xid
	pa_lock_transaction(m.xid)
	// In the two xid-wait designs, STARTED says that the local xid is known.
	if variant == xidWait {
		pa.transaction.AssignTransactionId(m.xid)
		model.Note("takes a local xid")
	}
	if variant != xidWaitLate {
		pa.shared.pa_set_xact_state(transStarted)
	}
}

// pa_decr_and_wait_stream_block waits on the stream lock unless more is on its way.
// Only this worker lowers the count, so its test and its decrement are one step.
//
//mc:mirrors applyparallelworker.c:pa_decr_and_wait_stream_block
func (pa *worker) pa_decr_and_wait_stream_block() {
	if !design.streamLock {
		return
	}
	w := pa.shared
	wasLast := false
	model.Atomic(func() {
		if w.pendingStreamCount > 0 {
			w.pendingStreamCount--
			wasLast = w.pendingStreamCount == 0
			model.Note("lowers pending_stream_count to %d", w.pendingStreamCount)
			return
		}
		model.Note("finds pending_stream_count 0, as it is for a chunk from the file")
		if w.filesetState == fsEmpty {
			unexpectedError("invalid pending streaming chunk 0")
		}
	})
	if wasLast {
		passStreamLock(pa.xid)
	}
}

//mc:mirrors worker.c:apply_handle_stream_commit
//mc:mirrors worker.c:apply_handle_stream_prepare
func (pa *worker) apply_handle_stream_commit(m message) {
	pa.transaction.commitOrPrepare(m)
	pa.shared.pa_set_xact_state(transFinished)
	pa_unlock_transaction(pa.xid)
	pa.xid = 0
}

// pa_stream_abort says that it has finished first, since the abort drops session locks.
//
//mc:mirrors applyparallelworker.c:pa_stream_abort
func (pa *worker) pa_stream_abort(m message) {
	pa.shared.pa_set_xact_state(transFinished)
	pa_unlock_transaction(pa.xid)
	model.Atomic(func() {
		pa.transaction.AbortOutOfAnyTransaction()
		replorigin_session_advance(m.lsn)
	})
	pa.xid = 0
}
