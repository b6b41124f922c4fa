package parallelapply

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

var order, once, noError func(ok bool)

// declareProperties has what the model claims of PostgreSQL.
func declareProperties() {
	watchOutcomes()
	properties.AtRest("detected", allApplied)
	model.Describe("detected", "nothing comes to rest with work undone: the deadlock detector sees every cycle of waits")
	order = properties.Assertion("order")
	model.Describe("order", "transactions commit and prepare in the publisher's order")
	once = properties.Assertion("once")
	model.Describe("once", "each committed transaction arrives once, with just its changes, in order")
	noError = properties.Assertion("no-error")
	model.Describe("no-error", "the only errors are deadlock reports, injected errors, and news of either to the leader")
	properties.Eventually("progress", allApplied)
	model.Describe("progress", "in the end the whole log is applied")
	properties.NoSpin("no-spin")
	model.Describe("no-spin", "no process goes round a loop without sleeping")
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

func watchOutcomes() {
	watched.recordCommitOrPrepare = func(t *localTransaction, m message) {
		checkCommitLocks(m.xid)
		checkChanges(m, t.applied)
		checkOrder(m)
		t.recordCommitOrPrepare(m)
	}
	watched.recordPreparedCommit = func(m message) {
		checkOrder(m)
		recordPreparedCommit(m)
	}
	watched.reachEndOfLog = func(la *leader) {
		la.reachEndOfLog()
		checkLeftovers(la)
		checkOutcomes()
	}
}

// checkChanges sees what a local transaction holds as m commits or prepares it.
func checkChanges(m message, applied changes) {
	if published := historyOf(m.xid).changes; applied != published {
		model.Note("has applied the changes of chunks [%d] of transaction %d, not [%d]", applied, m.xid, published)
		once(false)
	}
}

// checkOrder sees m just before it takes effect.
func checkOrder(m message) {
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

// checkOutcomes checks every transaction that is not still in a worker's hands.
func checkOutcomes() {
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
