package parallelapply

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical"
)

// leader is the leader apply worker's own memory.
type leader struct {
	connection  walsender
	transaction localTransaction
	// pool has an entry for each of workers, and txnHash one for each xid.
	pool    []workerInfo
	txnHash []*workerInfo
}

// leaderExiting is true from the leader's error until its successor starts.
var leaderExiting bool

// ApplyWorkerMain is one life of the leader, which only an error ends.
//
//mc:mirrors worker.c:ApplyWorkerMain
//mc:mirrors worker.c:start_apply
func ApplyWorkerMain() {
	la := &leader{pool: make([]workerInfo, len(workers)), txnHash: make([]*workerInfo, len(txns))}
	model.Atomic(func() {
		ctx.Occupy(&slots[0], logical.Apply(subid))
		la.connection.startpos = subscriber.origin
		model.Note("starts, with the origin at %d", la.connection.startpos)
		model.Log(`LOG: logical replication apply worker for subscription "<*>" has started`)
	})
	pg.PG_TRY(la.LogicalRepApplyLoop)

	transaction := la.transaction
	model.Atomic(func() {
		leaderExiting, publisher.drained = true, false
		model.Note("stops listening for its workers' errors")
		transaction.AbortOutOfAnyTransaction()
		pg.HOLD_INTERRUPTS()
		if variant == serialRetry {
			subscriber.applySerially = true
		}
	})
	logicalrep_worker_onexit()
}

//mc:mirrors worker.c:LogicalRepApplyLoop
func (la *leader) LogicalRepApplyLoop() {
	for {
		switch event := la.walrcv_receive(); event.kind {
		case noMessage:
			model.Waiting(func() model.Wait { return model.Wait{For: "the publisher, which has no more to send"} })
			model.Sleep(leaderProc.InterruptPending)
		case change:
			la.apply_handle_stream_start(message{kind: streamStart, xid: event.xid, chunk: event.chunk})
			la.handle_streamed_transaction(event)
			la.apply_handle_stream_stop(message{kind: streamStop, xid: event.xid})
		case streamCommit, streamPrepare:
			la.apply_handle_stream_commit(event)
		case streamAbort, subxactAbort:
			la.apply_handle_stream_abort(event)
		case unstreamed:
			la.transaction.apply_handle_insert(event)
			la.transaction.commitOrPrepare(event)
		default:
			apply_handle_commit_prepared(event)
		}
	}
}

func (la *leader) walrcv_receive() (event message) {
	model.Atomic(func() {
		pg.CHECK_FOR_INTERRUPTS()
		if event = la.connection.next(); event.kind == noMessage {
			watched.reachEndOfLog(la)
			return
		}
		model.Note("receives %s from the publisher", spell(event))
	})
	return event
}

func (la *leader) reachEndOfLog() {
	model.Note("reaches the end of the log")
	publisher.drained = true
}

//mc:mirrors worker.c:apply_handle_stream_start
func (la *leader) apply_handle_stream_start(m message) {
	firstSegment := m.chunk == 1
	if firstSegment {
		la.pa_allocate_worker(m.xid)
	}
	winfo := la.txnHash[m.xid]
	if winfo != nil && winfo.sendOrSerialize(m, !firstSegment) {
		if !firstSegment {
			pa_unlock_stream(m.xid)
		}
		winfo.countStreamBlock()
	}
}

//mc:mirrors worker.c:handle_streamed_transaction
func (la *leader) handle_streamed_transaction(m message) {
	if winfo := la.txnHash[m.xid]; winfo != nil {
		winfo.sendOrSerialize(m, false)
	} else {
		stream_write_change(m)
	}
}

//mc:mirrors worker.c:apply_handle_stream_stop
func (la *leader) apply_handle_stream_stop(m message) {
	winfo := la.txnHash[m.xid]
	if winfo == nil {
		return
	}
	if !winfo.serializeChanges {
		pa_lock_stream(m.xid)
	}
	winfo.sendOrSerialize(m, true)
}

//mc:mirrors worker.c:apply_handle_stream_commit
//mc:mirrors worker.c:apply_handle_stream_prepare
func (la *leader) apply_handle_stream_commit(m message) {
	winfo := la.txnHash[m.xid]
	if winfo == nil {
		apply_spooled_messages(m.xid, la.transaction.apply_handle_insert)
		la.transaction.commitOrPrepare(m)
		return
	}
	winfo.sendLast(m)
	la.pa_xact_finish(winfo, m.xid)
}

//mc:mirrors worker.c:apply_handle_stream_abort
func (la *leader) apply_handle_stream_abort(m message) {
	switch winfo := la.txnHash[m.xid]; {
	case winfo == nil:
		stream_abort_internal(m)
	case m.kind == subxactAbort:
		if !winfo.serializeChanges {
			pa_unlock_stream(m.xid)
			winfo.countStreamBlock()
			pa_lock_stream(m.xid)
		}
		winfo.sendOrSerialize(m, true)
	case variant == abortCancels:
		// The worker's work is of no use, and it may be waiting for something that
		// only the leader can bring about.
		la.removeFromHash(m.xid)
		winfo.logicalrep_pa_worker_stop(pg.SIGTERM)
		pa_unlock_stream(m.xid)
	case design.lazyFree:
		winfo.sendLast(m)
		pa_unlock_stream(m.xid)
	default:
		winfo.sendLast(m)
		la.pa_xact_finish(winfo, m.xid)
	}
}

//mc:mirrors worker.c:stream_abort_internal
func stream_abort_internal(m message) {
	model.Atomic(func() {
		model.Note("drops what is aborted from the file of transaction %d", m.xid)
		if m.kind == subxactAbort {
			file := &txns[m.xid].file
			file.truncate(file.length - 1)
		} else {
			stream_cleanup_files(m.xid)
		}
	})
}

// logicalrep_worker_onexit ends the workers one at a time. Those not yet ended run
// on, and may commit. The rest of the exit is one step, which saves states.
//
//mc:mirrors launcher.c:logicalrep_worker_onexit
func logicalrep_worker_onexit() {
	ctx.Parts.StopParallelWorkers(ctx, subid)
	model.Atomic(func() {
		ctx.FreeOwnSlot(&slots[0])
		for i := range workers {
			workers[i].dsm_detach()
		}
		for xid := range txns {
			stream_cleanup_files(xid)
		}
		pg.Run(pg.ProcExit)
		leaderExiting = false
	})
}
