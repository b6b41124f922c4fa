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
	commandRunning   bool
	// originWaiters holds, by table, the process that waits for its origin's release.
	originWaiters []*pg.Proc
	// everReported tells, by table, whether the monitoring query has been true of its row.
	everReported []bool

	dropUnused, stateOrder, progressKept func(ok bool)
)

func declareProperties() {
	originWaiters = make([]*pg.Proc, tables)
	everReported = make([]bool, tables)

	properties.AtRest("no-deadlock", func() bool {
		return !deadlockReported && !someoneWaitsForLock() && everyTable(func(relid int) bool { return originWaiters[relid] == nil })
	})
	model.Describe("no-deadlock", "no wait for a lock or an origin is left for a timeout or the deadlock detector to end")
	properties.NeverStuck("never-stuck")
	model.Describe("never-stuck", "every wait for a lock, an origin or a worker's exit can end")

	properties.Always("no-leak", func() bool {
		return !allReady() || commandRunning || logicalrep_sync_worker_count() > 0 || everyTable(cleanedUp)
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
	declareWitnesses()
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
}

func observeStreaming(relid int) {
	o := origins[relid]
	progressKept(o.hasRow && o.memory.AcquiredBy() == pg.MyProc() && changes(o.memory.RemoteLSN) == contents[relid])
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
	if !allReady() || commandRunning || logicalrep_sync_worker_count() > 0 {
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
