package tablesync

import (
	"slices"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical"
	"github.com/mc/mc/properties"
)

var (
	stateOrder, lockedWrites, locksReleased, slotAgrees, stoppedFirst func(ok bool)

	// putOff tells, by table, whether its next launch has been put off after a crash.
	putOff []bool
)

// declareScaffolding has the checks of the model itself, and the witnesses that the
// search reaches the paths that the model is about.
func declareScaffolding() {
	putOff = make([]bool, tables)
	watched.retryIntervalOver = func(a *applyWorker, relid int) bool {
		if a.retryIntervalOver(relid) {
			return true
		}
		putOff[relid] = syncCrashes > 0
		return false
	}
	properties.Scaffolding(func() {
		declareLiveness()
		declareContracts()
		declareWitnesses()
	})
}

func declareLiveness() {
	properties.NeverStuck("never-stuck")
	model.Describe("never-stuck", "every wait for a lock, an origin or a worker's exit can end")
	properties.NoSpin("no-spin")
	model.Describe("no-spin", "no process goes round a loop without waiting")

	properties.LeadsTo("recovers", func() bool { return !allReady() }, func() bool { return allReady() || !everyTable(canResume) })
	model.Describe("recovers", "only a slot that was dropped before SYNCDONE was committed keeps a table from READY")
	properties.LeadsTo("settles", func() bool { return !settled() }, settled)
	model.Describe("settles", "in the end no sync worker runs, and the apply worker has reached the publisher or was dropped")

	properties.AtRest("catchup-prompt", func() bool {
		return everyTable(func(relid int) bool { return slotOf(relid).Relstate != logical.CATCHUP })
	})
	model.Describe("catchup-prompt", "a worker that is told to catch up needs no timeout to do so")
	// A table's second launch waits for the retry interval by design.
	if syncCrashes == 0 && command != "readd" {
		properties.AtRest("handover-prompt", func() bool { return allReady() || missedLastState() })
		model.Describe("handover-prompt", "only the pass after a catch-up is ever left for a timeout to start")
	}
}

// declareContracts has the rules that the C states in its comments and Asserts.
func declareContracts() {
	stateOrder = properties.Assertion("state-order")
	model.Describe("state-order", "a table's row goes through its states in order and skips none")
	lockedWrites = properties.Assertion("locked-writes")
	model.Describe("locked-writes", "a table's row is written, and its origin dropped, only under their locks")
	slotAgrees = properties.Assertion("slot-agrees")
	model.Describe("slot-agrees", "a sync worker's slot agrees with the row that it commits")
	stoppedFirst = properties.Assertion("stopped-first")
	model.Describe("stopped-first", "no worker is at work on a table while a command takes it apart")
	slotDroppedLast := properties.Assertion("slot-dropped-last")
	model.Describe("slot-dropped-last", "a command drops a sync slot, which no abort brings back, only after the origin")
	watched.replicationSlotDrop = func(relid int) {
		if pg.MyProc() == user {
			stoppedFirst(!atWork(relid))
			slotDroppedLast(!origins[relid].memory.InMemory())
		}
		replicationSlotDrop(relid)
	}

	locksReleased = properties.Assertion("locks-released")
	model.Describe("locks-released", "no lock is kept through the handover's waits, or until a commit that does not need it")
	nap := workers.Parts.Nap
	workers.Parts.Nap = func(what string) {
		locksReleased(holdTx || !pg.IsTransactionState())
		nap(what)
	}

	launchNeeded := properties.Assertion("launch-needed")
	model.Describe("launch-needed", "a worker is launched only for a table that needs one, unless the list of tables is stale")
	workers.Hooks.Reserved = func(w *logical.Worker) {
		state := catalog[w.Relid].state
		launchNeeded(subscribed && (state != logical.UNKNOWN && state < finalState || !tableStatesValid))
		putOff[w.Relid] = false
	}

	properties.Always("progress-kept", func() bool {
		return everyStreamer(func(relid int) bool {
			o := origins[relid]
			return o.hasRow && o.memory.AcquiredBy() == slotOf(relid).Proc && changes(o.memory.RemoteLSN) == contents[relid]
		})
	})
	model.Describe("progress-kept", "a sync worker streams with its origin acquired, and the origin records what the table holds")

	properties.Always("may-stream", func() bool {
		return everyStreamer(func(relid int) bool { return syncSlotExists[relid] || syncCrashes > 0 })
	})
	model.Describe("may-stream", "a sync worker that is ready to stream has a slot, unless an earlier one has crashed")

	properties.Always("atomic-commit", func() bool {
		return everyTable(func(relid int) bool {
			state := catalog[relid].state
			return state == logical.UNKNOWN || subscribed && (state >= logical.FINISHEDCOPY || contents[relid] == 0 || contents[relid] == outdated)
		})
	})
	model.Describe("atomic-commit", "a copy shows together with FINISHEDCOPY, and a subscription goes together with its tables")
}

func declareWitnesses() {
	const relid = 0
	slot := slotOf(relid)
	witness := func(applies bool, name, doc string, cond func() bool) {
		if applies {
			properties.Sometimes(name, cond)
			model.Describe(name, doc)
		}
	}
	witness(true, "becomes-ready", "a table can become READY", func() bool { return catalog[relid].state == logical.READY })
	witness(txns > 0, "sync-behind", "a sync worker can have changes to catch up on", func() bool {
		return slot.Relstate == logical.CATCHUP && int(contents[relid]) < slot.RelstateLSN
	})
	witness(txns > 0, "sync-ahead", "a sync worker can finish ahead of the apply worker", func() bool {
		return catalog[relid].state == finalState && catalog[relid].lsn > applied
	})
	witness(tables > 1 && maxSyncWorkers > 1, "lock-contended", "a process can have to wait for a lock", someoneWaitsForLock)
	witness(syncCrashes > 0, "copy-resumed", "a worker can go on from another's copy", func() bool { return slot.Relstate == logical.FINISHEDCOPY })
	witness(syncCrashes > 0, "launch-put-off", "a worker that died is not always replaced at once", func() bool { return putOff[relid] })
	witness(syncDropsOrigin, "sync-drops-origin", "a sync worker's drop of its origin can take effect", func() bool {
		return catalog[relid].state == finalState && !origins[relid].hasRow
	})

	heldUp := func(p *pg.Proc) bool { return p.WaitsForLock() == subscriptionRelLock }
	witness(removesTable(), "refresh-blocks-sync", "the refresh can hold up a sync worker's read of its row", func() bool {
		return heldUp(sync[relid])
	})
	witness(removesTable(), "refresh-blocks-reload", "the refresh can hold up the reload of the list of tables", func() bool {
		return heldUp(apply) && !tableStatesValid && catalog[relid].state == logical.INIT
	})
	witness(removesTable() && txns > 0, "refresh-blocks-change", "the refresh can hold up a change to a READY table", func() bool {
		return heldUp(apply) && tableStatesValid && catalog[relid].state == logical.READY && applied < published
	})
	witness(stopsWorkers(), "stopped-in-catchup", "the command can stop a worker that is catching up", func() bool {
		return workers.WaitOf(user).Slot == slot && slot.Relstate == logical.CATCHUP
	})
}

func checkCommit(tx *transaction) {
	dropsOrigin := false
	for relid, w := range tx.writes {
		if w.rowWritten {
			checkRow(relid, w.row)
		}
		if w.originDropped {
			lockedWrites(mayDropOrigin(relid))
			dropsOrigin = true
		} else {
			locksReleased(!holds(origins[relid].lock, pg.AccessExclusiveLock))
		}
	}
	// The designs that lock the whole catalog keep it even when there was nothing to drop.
	locksReleased(dropsOrigin || !perOriginLock || !holds(originCatalogLock, pg.RowExclusiveLock) && !holds(originCatalogLock, pg.ExclusiveLock))
}

func checkRow(relid int, row SubscriptionRelState) {
	previous := catalog[relid].state
	order := slices.Compact([]logical.RelState{logical.UNKNOWN, logical.INIT, logical.DATASYNC, logical.FINISHEDCOPY, caughtUpState, finalState, logical.READY})
	copiesAgain := previous == logical.DATASYNC && row.state == logical.DATASYNC
	stateOrder(row.state == logical.UNKNOWN || copiesAgain || slices.Index(order, row.state) == slices.Index(order, previous)+1)
	lockedWrites(command == "none" || holds(subscriptionLock, pg.AccessShareLock) || holds(subscriptionLock, pg.AccessExclusiveLock))

	switch shown := slotOf(relid).GetProgress(); {
	case row.state == logical.UNKNOWN:
		stoppedFirst(!atWork(relid))
	case pg.MyProc() == apply || pg.MyProc() == user:
	case row.state < caughtUpState:
		slotAgrees(shown.Relstate == logical.INIT || shown.Relstate == logical.DATASYNC)
	default:
		slotAgrees(shown == logical.Progress{Relstate: caughtUpState, RelstateLSN: row.lsn})
	}
}

func checkErase(relid int) {
	lockedWrites(mayDropOrigin(relid))
	stoppedFirst(pg.MyProc() != user || !atWork(relid))
}

func holds(l *pg.Lock, mode pg.LockMode) bool { return l.HeldBy(pg.MyProc(), mode) }

func mayDropOrigin(relid int) bool {
	if perOriginLock {
		return holds(originCatalogLock, pg.RowExclusiveLock) && holds(origins[relid].lock, pg.AccessExclusiveLock)
	}
	return holds(originCatalogLock, pg.ExclusiveLock)
}

// atWork is false of a worker that was launched and has yet to read its table's row.
func atWork(relid int) bool { return slotOf(relid).GetProgress().Relstate != logical.UNKNOWN }

// everyStreamer tests the tables whose workers are past the copy and not yet caught up.
func everyStreamer(cond func(relid int) bool) bool {
	return everyTable(func(relid int) bool {
		w := slotOf(relid)
		return w.Relstate != logical.SYNCWAIT && w.Relstate != logical.CATCHUP || !w.Proc.Running() || cond(relid)
	})
}

// missedLastState is how the apply worker is left when its wait for a catch-up has
// swallowed the wakeups. The model worker-reuse is about that.
func missedLastState() bool {
	return !tableStatesValid && !everyTable(func(relid int) bool { return catalog[relid].state != finalState })
}

func settled() bool {
	if command == "drop" && catalog[0].state == logical.UNKNOWN {
		return workIsOver() && !slots[0].InUse
	}
	return workIsOver() && applied == published
}

// canResume is false of a copied table that is left with neither worker nor slot.
func canResume(relid int) bool {
	return catalog[relid].state != logical.FINISHEDCOPY || syncSlotExists[relid] || slotOf(relid).InUse
}
