package parallelapply

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

var (
	order, once, noError, noLeak                       func(ok bool)
	commitLocks, waitsComplete, heedsErrors, poolReuse func(ok bool)

	// overdue tells, by process, whether it began its last message with a reason to fail.
	overdue []bool
)

func declareProperties(canSpool bool) {
	properties.AtRest("detected", allApplied)
	model.Describe("detected", "nothing comes to rest with work undone: the deadlock detector sees every cycle of waits")
	order = properties.Assertion("order")
	model.Describe("order", "transactions commit and prepare in the publisher's order")
	once = properties.Assertion("once")
	model.Describe("once", "each committed transaction arrives once, with just its changes, in order")
	noError = properties.Assertion("no-error")
	model.Describe("no-error", "the only errors are deadlock reports, injected errors, and news of either to the leader")
	noLeak = properties.Assertion("no-leak")
	model.Describe("no-leak", "at the end of the log no file, queue, stream lock or hash entry is left over, and at most half the workers are idle")
	properties.Eventually("progress", allApplied)
	model.Describe("progress", "in the end the whole log is applied")
	properties.NoSpin("no-spin")
	model.Describe("no-spin", "no process goes round a loop without sleeping")
	properties.NeverStuck("never-stuck")
	model.Describe("never-stuck", "no wait lasts for ever, even while others keep busy")
	declareContracts()
	if !publisher.fixed {
		declareWitnesses(canSpool)
	}
}

// declareContracts has the rules that the parts of the design rely on each other to keep.
func declareContracts() {
	commitLocks = properties.Assertion("commit-locks")
	model.Describe("commit-locks", "a transaction commits with just the locks that its changes need, and before its worker says FINISHED")
	properties.Always("key-follows-outcome", keyFollowsOutcome)
	model.Describe("key-follows-outcome", "a prepared transaction keeps the key, and a committed one does not")
	waitsComplete = properties.Assertion("waits-complete")
	model.Describe("waits-complete", "an interrupt never passes for a worker's reaching a state, or for its exit")
	overdue = make([]bool, 1+len(workers))
	heedsErrors = properties.Assertion("heeds-errors")
	model.Describe("heeds-errors", "after a signal, or the exit of a worker that failed, a process begins at most one more message")
	poolReuse = properties.Assertion("pool-reuse")
	model.Describe("pool-reuse", "no worker is launched while one is idle, and none is terminated in the ordinary course")
}

func declareWitnesses(canSpool bool) {
	sometimes(true, "finishes", "some run applies a whole log", allApplied)
	sometimes(len(workers) >= 2 && bounds.txns >= 2, "in-parallel", "two workers apply at once", func() bool {
		return workers[0].xactState == transStarted && workers[1].xactState == transStarted
	})
	sometimes(len(workers) >= 1 && canSpool, "spools", "a transaction is handed over in a file", func() bool {
		return workers[0].filesetState == fsSerializeDone
	})
	sometimes(len(workers) >= 2 && !design.lazyFree, "keeps-worker", "a worker stays in the pool for reuse", func() bool {
		return allApplied() && workers[0].launched
	})
	canCollide := len(workers) >= 1 && bounds.txns >= 2 && bounds.keys
	sometimes(canCollide, "waits-for-key", "the leader waits for a worker's uncommitted key", func() bool {
		return leaderProc.WaitsForLock() == txns[1].keyXid && txns[2].outcome == absent && subscriber.keyHolder == 1
	})
	sometimes(canCollide && design.streamLock || errorsLeft > 0, "restarts", "an error ends the leader", func() bool {
		return leaderExiting
	})
	sometimes(true, "commits-stream", "a streamed transaction is committed", func() bool {
		return txns[1].outcome == committed && historyOf(1).last == streamCommit
	})
	sometimes(len(workers) >= 1 && variant != abortCancels, "abort-moves-origin", "a worker's abort moves the origin", func() bool {
		return subscriber.origin > 0 && publisher.log[subscriber.origin-1].kind == streamAbort
	})
	sometimes(bounds.txns >= 2 && bounds.keys && bounds.prepare, "passes-prepared", "a transaction commits while a prepared one has the key", func() bool {
		passed := txns[2].outcome == committed && publisher.log[subscriber.origin-1].xid == 2
		return passed && txns[1].outcome == prepared && subscriber.keyHolder == 1
	})
	canRollBack := len(workers) >= 1 && bounds.keys && bounds.subaborts && design.streamLock
	sometimes(canRollBack, "rollback-frees-key", "a worker gives up a rolled-back key before it waits for the next chunk", func() bool {
		waits := workers[0].proc.WaitsForLock() == txns[1].streamLock && workers[0].filesetState == fsEmpty
		return waits && publisher.length == 2 && publisher.log[0].touchesKey && subscriber.keyHolder == 0
	})
	if errorsLeft > 0 && len(workers) >= 1 {
		declareErrorWitnesses()
	}
}

// declareErrorWitnesses tells where an error struck by how much has been published.
func declareErrorWitnesses() {
	w := &workers[0]
	sometimes(!design.blockingSend, "fails-in-send", "an error strikes a send", func() bool {
		return publisher.length == 1 && leaderExiting && w.launched && !w.failed
	})
	sometimes(true, "fails-in-change", "an error strikes a change", func() bool {
		return publisher.length == 1 && w.failed
	})
	sometimes(variant != xidWait, "fails-in-commit", "an error strikes a commit", func() bool {
		hasWritten := txns[1].localXid.HeldBy(w.proc, pg.ExclusiveLock)
		return publisher.length == 2 && historyOf(1).last == streamCommit && w.failed && hasWritten
	})
	sometimes(bounds.prepare && !design.xidWait, "fails-in-commit-prepared", "an error strikes a COMMIT PREPARED", func() bool {
		return publisher.length == 3 && leaderExiting && txns[1].outcome == prepared && historyOf(1).last == commitPrepared
	})
	sometimes(design.streamLock && !design.blockingSend, "exits-with-lock", "a leader that fails outside a transaction keeps its stream lock", func() bool {
		return leaderExiting && txns[1].streamLock.HeldBy(leaderProc, pg.AccessExclusiveLock)
	})
}

func sometimes(applies bool, name, doc string, cond func() bool) {
	if applies {
		properties.Sometimes(name, cond)
		model.Describe(name, doc)
	}
}

func allApplied() bool {
	if !publisher.drained {
		return false
	}
	for i := range workers {
		if workers[i].unfinished() {
			return false
		}
	}
	return true
}

func (w *parallelWorker) unfinished() bool { return w.xid != 0 && w.xactState != transFinished }

// observeChanges sees what a local transaction holds as m commits or prepares it.
func observeChanges(m message, applied changes) {
	if published := historyOf(m.xid).changes; applied != published {
		model.Note("has applied the changes of chunks [%d] of transaction %d, not [%d]", applied, m.xid, published)
		once(false)
	}
}

// observeCommitLocks sees the caller's locks as it commits or prepares xid.
func observeCommitLocks(xid int) {
	me, needsKey := pg.MyProc(), keepsKey(xid)
	commitLocks((subscriber.keyHolder == xid) == needsKey)
	if bounds.subaborts {
		commitLocks(txns[xid].keyXid.HeldBy(me, pg.ExclusiveLock) == needsKey)
	}
	for i := range workers {
		if w := &workers[i]; w.proc == me {
			commitLocks(w.xactState != transFinished)
			commitLocks(!design.transactionLock || txns[xid].transactionLock.HeldBy(me, pg.AccessExclusiveLock))
		}
	}
}

// keepsKey reports whether a change of xid that was not rolled back touches the key.
func keepsKey(xid int) bool {
	rolledBack := 0
	for i := publisher.length - 1; i >= 0; i-- {
		switch event := &publisher.log[i]; {
		case event.xid != xid:
		case event.kind == subxactAbort:
			rolledBack++
		case event.kind == change && rolledBack > 0:
			rolledBack--
		case event.touchesKey:
			return true
		}
	}
	return false
}

func keyFollowsOutcome() bool {
	for xid := 1; xid < len(txns); xid++ {
		if outcome := txns[xid].outcome; outcome != absent && (subscriber.keyHolder == xid) != (outcome == prepared && keepsKey(xid)) {
			return false
		}
	}
	return true
}

// observeMessage comes before each try to receive, send or replay a message. One
// is allowed, since a signal may come just after CHECK_FOR_INTERRUPTS.
func observeMessage() {
	me := pg.MyProc()
	mustFail := me.InterruptPending()
	if me == leaderProc {
		for i := range workers {
			mustFail = mustFail || workers[i].failed && !workers[i].launched
		}
	}
	heedsErrors(!mustFail || !overdue[me.ID])
	overdue[me.ID] = mustFail
}

func observeLaunch(la *leader, launched *workerInfo) {
	for i := range la.pool {
		winfo := &la.pool[i]
		poolReuse(winfo == launched || winfo.shared == nil || winfo.inUse)
	}
}

func observeTermination() { poolReuse(leaderExiting || variant == abortCancels) }

// observeOutcome sees m just before it takes effect.
func observeOutcome(m message) {
	before := absent
	if m.kind == commitPrepared {
		before = prepared
	}
	once(txns[m.xid].outcome == before)
	for i := range m.lsn - 1 {
		if earlier := publisher.log[i]; txns[earlier.xid].outcome < earlier.outcome() {
			model.Note("overtakes %s", earlier.describe())
			order(false)
		}
	}
}

// observeEndOfLog checks every transaction that is not still in a worker's hands.
func observeEndOfLog() {
	for xid := 1; xid < len(txns); xid++ {
		settled := true
		for i := range workers {
			settled = settled && (workers[i].xid != xid || !workers[i].unfinished())
		}
		if want := historyOf(xid).outcome; settled && txns[xid].outcome != want {
			model.Note("leaves transaction %d %v, where the publisher has it %v", xid, txns[xid].outcome, want)
			once(false)
		}
	}
}

// observeLeftovers checks all but the workers that the leader has yet to free.
func observeLeftovers(la *leader) {
	idle, unfreed := 0, 0
	for i := range workers {
		if la.pool[i].inUse {
			unfreed++
		} else if workers[i].launched {
			idle++
			noLeak(workers[i].pendingStreamCount == 0)
		} else {
			noLeak(!workers[i].queue.Readable())
		}
	}
	for xid := 1; xid < len(txns); xid++ {
		noLeak(!txns[xid].streamLock.HeldBy(leaderProc, pg.AccessExclusiveLock))
		if la.txnHash[xid] != nil {
			unfreed--
		} else {
			noLeak(txns[xid].file.length == 0)
		}
	}
	noLeak(unfreed == 0 && idle <= len(workers)/2)
}

// unexpectedError raises an error that nothing should be able to cause.
func unexpectedError(text string) {
	noError(false)
	model.Log("ERROR: %s<*>", text)
	pg.Ereport(pg.ERROR, text)
}

// lostWorker raises an error that is in order only if the worker has reported one.
func lostWorker(w *parallelWorker, text string) {
	noError(w.failed)
	model.Log("ERROR: %s", text)
	pg.Ereport(pg.ERROR, text)
}
