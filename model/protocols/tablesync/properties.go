package tablesync

import (
	"slices"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

// Only the properties read these.
var (
	deadlockReported bool
	// originWaiters holds, by table, the process that waits for its origin's release.
	originWaiters []*pg.Proc
	// everReported tells, by table, whether the monitoring query has been true of its row.
	everReported []bool
	// putOff tells, by table, whether its next launch has been put off.
	putOff []bool

	dropUnused, stateOrder, progressKept func(ok bool)
	lockedWrites, locksReleased          func(ok bool)
	launchNeeded, slotAgrees, mayStream  func(ok bool)
	stoppedFirst, slotDroppedLast        func(ok bool)
)

func declareProperties() {
	originWaiters = make([]*pg.Proc, tables)
	everReported = make([]bool, tables)
	putOff = make([]bool, tables)

	properties.AtRest("no-deadlock", func() bool {
		return !deadlockReported && !someoneWaitsForLock() && everyTable(func(relid int) bool { return originWaiters[relid] == nil })
	})
	model.Describe("no-deadlock", "no wait for a lock or an origin is left for a timeout or the deadlock detector to end")
	properties.NeverStuck("never-stuck")
	model.Describe("never-stuck", "every wait for a lock, an origin or a worker's exit can end")

	properties.Always("no-leak", func() bool {
		return !allReady() || commandRunning() || logicalrep_sync_worker_count() > 0 || everyTable(cleanedUp)
	})
	model.Describe("no-leak", "once the work is over, no sync slot and no sync origin is left")

	dropUnused = properties.Assertion("drop-unused")
	model.Describe("drop-unused", "an origin is erased only when nobody has it and no later worker needs it")

	properties.Always("exactly-once", func() bool {
		return everyTable(func(relid int) bool {
			return contents[relid] != damaged && (catalog[relid].state != READY || contents[relid] == changes(applied))
		})
	})
	model.Describe("exactly-once", "a table gets each change once and in order, and a READY table has all that the apply worker has passed")

	stateOrder = properties.Assertion("state-order")
	model.Describe("state-order", "a table's row goes through its states in order and skips none")

	progressKept = properties.Assertion("progress-kept")
	model.Describe("progress-kept", "a sync worker streams with its origin acquired, and the origin records what the table holds")

	properties.NoSpin("no-spin")
	model.Describe("no-spin", "no process goes round a loop without waiting")

	properties.LeadsTo("eventually-ready", func() bool { return !allReady() }, allReady)
	model.Describe("eventually-ready", "every table that stays subscribed becomes READY")

	properties.LeadsTo("recovers", func() bool { return !allReady() }, func() bool { return allReady() || !everyTable(canResume) })
	model.Describe("recovers", "only a slot that was dropped before SYNCDONE was committed keeps a table from READY")

	properties.AtRest("catchup-prompt", func() bool {
		return everyTable(func(relid int) bool { return workers[relid].relstate != CATCHUP })
	})
	model.Describe("catchup-prompt", "a worker that is told to catch up needs no timeout to do so")

	properties.LeadsTo("settles", func() bool { return !settled() }, settled)
	model.Describe("settles", "in the end no sync worker runs, and the apply worker has reached the publisher or was dropped")

	properties.Always("monitor", func() bool { return everyTable(monitorIsRight) })
	model.Describe("monitor", "srsubstate IN ('s', 'r') stays true, and means that the sync slot is gone")

	properties.Always("monitor-origin", func() bool {
		return everyTable(func(relid int) bool {
			return monitorIsRight(relid) && (!reported(catalog[relid]) || !origins[relid].hasRow)
		})
	})
	model.Describe("monitor-origin", "srsubstate IN ('s', 'r') also means that the origin is gone")

	if syncCrashes == 0 && applyCrashes == 0 {
		properties.Always("origin-budget", func() bool { return originsInMemory() <= maxSyncWorkers })
		model.Describe("origin-budget", "there are no more sync origins in memory than sync workers are allowed")
	}
	if syncCrashes == 0 {
		properties.AtRest("handover-prompt", func() bool { return allReady() || missedLastState() })
		model.Describe("handover-prompt", "only the pass after a catch-up is ever left for a timeout to start")
	}
	declareContracts()
	declareWitnesses()
}

// declareContracts has the rules that the C states in its comments and Asserts.
func declareContracts() {
	assertion := func(name, doc string) func(ok bool) {
		check := properties.Assertion(name)
		model.Describe(name, doc)
		return check
	}
	lockedWrites = assertion("locked-writes", "a table's row and its origin change only under their locks")
	locksReleased = assertion("locks-released", "no lock is kept through a long wait, or until a commit that does not need it")
	launchNeeded = assertion("launch-needed", "a launch starts a worker, for a table that needs one unless the list of tables is stale")
	slotAgrees = assertion("slot-agrees", "a sync worker's slot agrees with the row that it commits")
	mayStream = assertion("may-stream", "a sync worker streams from a slot that exists, and before CATCHUP only if the apply worker can die")
	stoppedFirst = assertion("stopped-first", "no worker is at work on a table while a command takes it apart")
	slotDroppedLast = assertion("slot-dropped-last", "a command drops a sync slot, which no abort brings back, only after the origin")

	properties.Always("atomic-commit", func() bool {
		return everyTable(func(relid int) bool {
			state := catalog[relid].state
			return state == UNKNOWN || subscribed && (state >= FINISHEDCOPY || contents[relid] == 0)
		})
	})
	model.Describe("atomic-commit", "a copy shows together with FINISHEDCOPY, and a subscription goes together with its tables")
}

// declareWitnesses shows that the interesting paths are reached.
func declareWitnesses() {
	witness := func(name, doc string, cond func(relid int) bool) {
		properties.Sometimes(name, func() bool { return cond(0) })
		model.Describe(name, doc)
	}
	witness("becomes-ready", "a table can become READY", func(relid int) bool { return catalog[relid].state == READY })
	if txns > 0 {
		witness("sync-behind", "a sync worker can have changes to catch up on", func(relid int) bool {
			return workers[relid].relstate == CATCHUP && int(contents[relid]) < workers[relid].relstateLSN
		})
		witness("sync-ahead", "a sync worker can finish ahead of the apply worker", func(relid int) bool {
			return catalog[relid].state == finalState && catalog[relid].lsn > applied
		})
	}
	if tables > 1 && maxSyncWorkers > 1 {
		witness("lock-contended", "a process can have to wait for a lock", func(int) bool { return someoneWaitsForLock() })
	}
	if syncCrashes > 0 {
		witness("copy-resumed", "a worker can go on from another's copy", func(relid int) bool {
			return workers[relid].relstate == FINISHEDCOPY
		})
		witness("launch-put-off", "a worker that died is not always replaced at once", func(relid int) bool { return putOff[relid] })
	}
	if syncDropsOrigin {
		witness("sync-drops-origin", "a sync worker's drop of its origin can take effect", func(relid int) bool {
			return catalog[relid].state == finalState && !origins[relid].hasRow
		})
	}
	if command == "remove" {
		heldUp := func(p *pg.Proc) bool { return p.WaitsForLock() == subscriptionRelLock }
		witness("refresh-blocks-sync", "the refresh can hold up a sync worker's read of its row", func(relid int) bool {
			return heldUp(sync[relid])
		})
		witness("refresh-blocks-reload", "the refresh can hold up the reload of the list of tables", func(relid int) bool {
			return heldUp(apply) && !tableStatesValid && catalog[relid].state == INIT
		})
		if txns > 0 {
			witness("refresh-blocks-change", "the refresh can hold up a change to a READY table", func(relid int) bool {
				return heldUp(apply) && tableStatesValid && catalog[relid].state == READY && applied < published
			})
		}
	}
	if stopsWorkers() {
		witness("stopped-in-catchup", "the command can stop a worker that is catching up", func(relid int) bool {
			return workers[relid].stopping && workers[relid].relstate == CATCHUP
		})
	}
}

// observeRow comes before the row changes.
func observeRow(relid int, row SubscriptionRelState) {
	previous := catalog[relid].state
	order := slices.Compact([]relState{UNKNOWN, INIT, DATASYNC, FINISHEDCOPY, caughtUpState, finalState, READY})
	copiesAgain := previous == DATASYNC && row.state == DATASYNC
	stateOrder(row.state == UNKNOWN || copiesAgain || slices.Index(order, row.state) == slices.Index(order, previous)+1)
	everReported[relid] = row.state != UNKNOWN && (everReported[relid] || reported(row))

	switch w := workers[relid]; {
	case row.state == UNKNOWN:
		stoppedFirst(!atWork(relid))
	case w.proc != pg.MyProc():
	case row.state < caughtUpState:
		slotAgrees(w.relstate == INIT || w.relstate == DATASYNC)
	default:
		slotAgrees(w.relstate == caughtUpState && w.relstateLSN == row.lsn)
	}
}

// observeCommit comes before the locks are released.
func observeCommit(tx *transaction) {
	dropsOrigin := false
	for relid, w := range tx.writes {
		if w.rowWritten && command != "none" {
			lockedWrites(holds(subscriptionLock, pg.AccessShareLock) || holds(subscriptionLock, pg.AccessExclusiveLock))
		}
		if w.originDropped {
			lockedWrites(mayDropOrigin(relid))
			dropsOrigin = true
		} else {
			locksReleased(!holds(origins[relid].lock, pg.AccessExclusiveLock))
		}
	}
	// The designs that lock the whole catalog keep it even when there was nothing to drop.
	locksReleased(dropsOrigin || !perOriginLock || !holdsOriginCatalog())
}

func observeDeadlockReport() { deadlockReported = true }

// observeOutsideTransaction is Assert(!IsTransactionState()).
func observeOutsideTransaction(tx *transaction) { locksReleased(!tx.started) }

func observeCatchUpWait(tx *transaction) { locksReleased(holdTx || !tx.started) }

// observeLongWait is for waits on the publisher, which the deadlock detector cannot see.
func observeLongWait() {
	locksReleased(!holds(subscriptionLock, pg.AccessShareLock) && !holdsOriginCatalog())
}

func observeLaunch(relid int) {
	state := catalog[relid].state
	needed := state != UNKNOWN && state < finalState
	launchNeeded(workers[relid].proc != nil && subscribed && (needed || !tableStatesValid))
	putOff[relid] = false
}

func observePutOff(relid int) { putOff[relid] = syncCrashes > 0 }

func observeOriginInsert() { lockedWrites(holds(originCatalogLock, pg.ExclusiveLock)) }

func observeOriginAdvance() { lockedWrites(holds(originCatalogLock, pg.RowExclusiveLock)) }

func observeOriginWait(relid int) { originWaiters[relid] = pg.MyProc() }

func observeSlotDrop(relid int) {
	if pg.MyProc() == user {
		stoppedFirst(!atWork(relid))
		slotDroppedLast(!origins[relid].memory.InMemory())
	}
}

func observeStreaming(relid int) {
	o := origins[relid]
	progressKept(o.hasRow && o.memory.AcquiredBy() == pg.MyProc() && changes(o.memory.RemoteLSN) == contents[relid])
	// A refresh can remove the row that the apply worker is about to make READY, which is an error.
	applyCanDie := applyCrashes > 0 || stopsWorkers()
	mayStream(syncSlotExists[relid] && (workers[relid].relstate == CATCHUP || applyCanDie))
}

func observeExit() {
	if relid := slices.Index(originWaiters, pg.MyProc()); relid >= 0 {
		originWaiters[relid] = nil
	}
}

func observeErase(relid int) {
	originWaiters[relid] = nil
	state := catalog[relid].state
	unneeded := pg.MyProc() == user || state == UNKNOWN || state > FINISHEDCOPY
	dropUnused(unneeded && !origins[relid].memory.Busy())
	lockedWrites(mayDropOrigin(relid))
	stoppedFirst(pg.MyProc() != user || !atWork(relid))
}

func holds(l *pg.Lock, mode pg.LockMode) bool { return l.HeldBy(pg.MyProc(), mode) }

func holdsOriginCatalog() bool {
	return holds(originCatalogLock, pg.RowExclusiveLock) || holds(originCatalogLock, pg.ExclusiveLock)
}

func mayDropOrigin(relid int) bool {
	if perOriginLock {
		return holds(originCatalogLock, pg.RowExclusiveLock) && holds(origins[relid].lock, pg.AccessExclusiveLock)
	}
	return holds(originCatalogLock, pg.ExclusiveLock)
}

// atWork is false of a worker that was launched and has yet to read its table's row.
func atWork(relid int) bool { return workers[relid].relstate != UNKNOWN }

func commandRunning() bool {
	return user != nil && subscriptionLock.HeldBy(user, pg.AccessExclusiveLock)
}

// missedLastState is how the apply worker is left when its wait for a catch-up has
// swallowed the wakeups. The model worker-reuse is about that.
func missedLastState() bool {
	return !tableStatesValid && !everyTable(func(relid int) bool { return catalog[relid].state != finalState })
}

// reported is the query by which users tell that a table is synchronized.
func reported(row SubscriptionRelState) bool { return row.state == SYNCDONE || row.state == READY }

func monitorIsRight(relid int) bool {
	return !everReported[relid] || reported(catalog[relid]) && !syncSlotExists[relid]
}

func cleanedUp(relid int) bool {
	return !syncSlotExists[relid] && !origins[relid].hasRow && !origins[relid].memory.InMemory()
}

func allReady() bool {
	return everyTable(func(relid int) bool { return catalog[relid].state == READY || catalog[relid].state == UNKNOWN })
}

func settled() bool {
	if !allReady() || commandRunning() || logicalrep_sync_worker_count() > 0 {
		return false
	}
	if command == "drop" && catalog[0].state == UNKNOWN {
		return leader.proc == nil
	}
	return applied == published
}

// canResume is false of a copied table that is left with neither worker nor slot.
func canResume(relid int) bool {
	return catalog[relid].state != FINISHEDCOPY || syncSlotExists[relid] || workers[relid].proc != nil
}

func everyTable(cond func(relid int) bool) bool {
	for relid := range tables {
		if !cond(relid) {
			return false
		}
	}
	return true
}

func someoneWaitsForLock() bool {
	waits := func(p *pg.Proc) bool { return p != nil && p.WaitsForLock() != nil }
	return waits(apply) || waits(user) || slices.ContainsFunc(sync, waits) || slices.ContainsFunc(resync, waits)
}

func originsInMemory() (count int) {
	for relid := range origins {
		if origins[relid].memory.InMemory() {
			count++
		}
	}
	return count
}
