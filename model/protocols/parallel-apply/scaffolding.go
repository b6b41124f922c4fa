package parallelapply

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical"
	"github.com/mc/mc/properties"
)

var noLeak, commitLocks func(ok bool)

// declareScaffolding has the checks of the model itself, and the witnesses that the
// search reaches the paths that the model is about.
func declareScaffolding(canSpool bool) {
	properties.Scaffolding(func() {
		declareContracts()
		if !publisher.fixed {
			declareWitnesses(canSpool)
		}
	})
}

// declareContracts has the rules that the parts of the design rely on each other to keep.
func declareContracts() {
	noLeak = properties.Assertion("no-leak")
	model.Describe("no-leak", "at the end of the log no file, queue, stream lock or hash entry is left over, and at most half the workers are idle")
	properties.NeverStuck("never-stuck")
	model.Describe("never-stuck", "no wait lasts for ever, even while others keep busy")
	commitLocks = properties.Assertion("commit-locks")
	model.Describe("commit-locks", "a transaction commits with just the locks that its changes need, and before its worker says FINISHED")
	properties.Always("key-follows-outcome", keyFollowsOutcome)
	model.Describe("key-follows-outcome", "a prepared transaction keeps the key, and a committed one does not")

	properties.AtRest("heeds-errors", func() bool {
		return !leaderProc.InterruptPending() && !anyWorker(func(w *parallelWorker) bool { return w.failed })
	})
	model.Describe("heeds-errors", "nothing comes to rest with a worker's error that the leader has not acted on")

	waitsComplete := properties.Assertion("waits-complete")
	model.Describe("waits-complete", "an interrupt never passes for a worker's exit")
	ctx.Hooks.WaitEnding = func(wait logical.Wait) { waitsComplete(!wait.Slot.InUse) }

	poolReuse := properties.Assertion("pool-reuse")
	model.Describe("pool-reuse", "no worker is launched while one is idle, and none is terminated in the ordinary course")
	ctx.Hooks.Reserved = func(*logical.Worker) {
		waitsForEach := !design.lazyFree && variant != noCommitWait
		poolReuse(!waitsForEach || !anyWorker(func(w *parallelWorker) bool { return w.xactState == transFinished }))
	}
	ctx.Parts.Signal = func(p *pg.Proc, signal pg.Signal) {
		poolReuse(signal != pg.SIGTERM || leaderExiting || variant == abortCancels)
		pg.Kill(p, signal)
	}
}

func anyWorker(cond func(w *parallelWorker) bool) bool {
	for i := range workers {
		if cond(&workers[i]) {
			return true
		}
	}
	return false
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
		return allApplied() && workers[0].slot.InUse
	})
	canCollide := len(workers) >= 1 && bounds.txns >= 2 && bounds.keys
	sometimes(canCollide, "waits-for-key", "the leader waits for a worker's uncommitted key", func() bool {
		return leaderProc.WaitsForLock() == txns[1].keyXid && txns[2].outcome == absent && subscriber.keyHolder == 1
	})
	sometimes(canCollide && design.streamLock || injected.Left > 0, "restarts", "an error ends the leader", func() bool {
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
	if injected.Left > 0 && len(workers) >= 1 {
		declareErrorWitnesses()
	}
}

// declareErrorWitnesses tells where an error struck by how much has been published.
func declareErrorWitnesses() {
	w := &workers[0]
	sometimes(!design.blockingSend, "fails-in-send", "an error strikes a send", func() bool {
		return publisher.length == 1 && leaderExiting && w.slot.InUse && !w.failed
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

// checkCommitLocks sees the caller's locks as it commits or prepares xid.
func checkCommitLocks(xid int) {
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

// checkLeftovers checks all but the workers that the leader has yet to free.
func checkLeftovers(la *leader) {
	idle, unfreed := 0, 0
	for i := range workers {
		if la.pool[i].inUse {
			unfreed++
		} else if la.pool[i].shared != nil {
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
