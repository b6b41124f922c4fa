package parallelapply

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// sendOrSerialize reports whether m went into the queue. Once a send has timed out,
// the rest of the transaction goes to the file.
func (winfo *workerInfo) sendOrSerialize(m message, streamLocked bool) (sent bool) {
	if !winfo.serializeChanges {
		if pa_send_data(winfo.shared, m) {
			return true
		}
		winfo.pa_switch_to_partial_serialize(m.xid, streamLocked)
	}
	stream_write_change(m)
	return false
}

// sendLast passes on the message that ends a transaction.
func (winfo *workerInfo) sendLast(m message) {
	if !winfo.sendOrSerialize(m, true) {
		winfo.shared.pa_set_fileset_state(fsSerializeDone)
	}
}

// pa_send_data returns false if the queue stays full for about ten seconds. Time is
// not modelled, so that may happen whenever the queue is full.
//
//mc:mirrors applyparallelworker.c:pa_send_data
func pa_send_data(w *parallelWorker, m message) (sent bool) {
	if design.blockingSend {
		pg.CHECK_FOR_INTERRUPTS()
		return checkSent(w, m, pg.ShmMqSend(w.queue, m, false))
	}
	for timedOut := false; !sent && !timedOut; {
		model.Atomic(func() {
			pg.CHECK_FOR_INTERRUPTS()
			mayFail()
			if sent = checkSent(w, m, pg.ShmMqSend(w.queue, m, true)); sent {
				return
			}
			if variant != noNap {
				pg.WaitLatch(pg.MyLatch(), pg.Timer)
			}
			if timedOut = model.Choose(2) == 0; timedOut {
				model.Fairly() // the ten seconds do pass
				model.Note("finds the queue of %v full until the timeout, and gives up sending %s", w.proc.ID, m.describe())
			} else {
				model.Note("finds the queue of %v full, and will try again", w.proc.ID)
			}
		})
	}
	return sent
}

func checkSent(w *parallelWorker, m message, result pg.ShmMqResult) bool {
	if result == pg.SHM_MQ_DETACHED {
		lostWorker(w, "could not send data to shared-memory queue")
	}
	if result == pg.SHM_MQ_SUCCESS {
		model.Note("sends %s to %v", m.describe(), w.proc.ID)
	}
	return result == pg.SHM_MQ_SUCCESS
}

// pa_switch_to_partial_serialize leaves the leader with the stream lock, which it
// keeps until the transaction ends.
//
//mc:mirrors applyparallelworker.c:pa_switch_to_partial_serialize
func (winfo *workerInfo) pa_switch_to_partial_serialize(xid int, streamLocked bool) {
	model.Log("LOG: logical replication apply worker will serialize the remaining changes of <*>")
	winfo.serializeChanges = true
	if !streamLocked {
		pa_lock_stream(xid)
	}
	winfo.shared.pa_set_fileset_state(fsSerializeInProgress)
}

// countStreamBlock tells the worker that one more STOP or subtransaction ABORT is on its way.
func (winfo *workerInfo) countStreamBlock() {
	if design.streamLock {
		model.Atomic(func() {
			winfo.shared.pendingStreamCount++
			model.Note("raises pending_stream_count to %d", winfo.shared.pendingStreamCount)
		})
	}
}
