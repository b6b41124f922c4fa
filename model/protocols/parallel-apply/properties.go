package parallelapply

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

var order, once, noError, noLeak func(ok bool)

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
	model.Describe("no-leak", "at the end of the log no file, stream lock or hash entry is left over, and at most half the workers are idle")
	properties.Eventually("progress", allApplied)
	model.Describe("progress", "in the end the whole log is applied")
	properties.NoSpin("no-spin")
	model.Describe("no-spin", "no process goes round a loop without sleeping")
	properties.NeverStuck("never-stuck")
	model.Describe("never-stuck", "no wait lasts for ever, even while others keep busy")

	if publisher.fixed {
		return
	}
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
