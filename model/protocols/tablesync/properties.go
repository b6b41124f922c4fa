package tablesync

import (
	"slices"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical"
	"github.com/mc/mc/properties"
)

// everReported tells, by table, whether the monitoring query has been true of its row.
var everReported []bool

// declareProperties has what the model claims of PostgreSQL.
func declareProperties() {
	properties.Always("exactly-once", func() bool {
		return everyTable(func(relid int) bool {
			return contents[relid] != damaged && (catalog[relid].state != logical.READY || contents[relid] == changes(applied))
		})
	})
	model.Describe("exactly-once", "a table gets each change once and in order, and a READY table has all that the apply worker has passed")

	properties.LeadsTo("eventually-ready", func() bool { return !allReady() }, allReady)
	model.Describe("eventually-ready", "every table that stays subscribed becomes READY")

	properties.AtRest("no-deadlock", func() bool {
		return !deadlockReported && !someoneWaitsForLock() && everyTable(func(relid int) bool { return !origins[relid].memory.Awaited() })
	})
	model.Describe("no-deadlock", "no wait for a lock or an origin is left for a timeout or the deadlock detector to end")

	properties.Always("no-leak", func() bool { return !workIsOver() || everyTable(cleanedUp) })
	model.Describe("no-leak", "once the work is over, no sync slot and no sync origin is left")

	watchErasures(properties.Assertion("drop-unused"))
	model.Describe("drop-unused", "an origin is erased only when nobody has it and no later worker needs it")

	watchRows()
	properties.Always("monitor", func() bool { return everyTable(monitorIsRight) })
	model.Describe("monitor", "srsubstate IN ('s', 'r') stays true, and means that the sync slot is gone")

	if syncCrashes == 0 && applyCrashes == 0 {
		properties.Always("origin-budget", func() bool { return originsInMemory() <= maxSyncWorkers })
		model.Describe("origin-budget", "there are no more sync origins in memory than sync workers are allowed")
	}

	// PostgreSQL does not promise this one. It tells the proposed designs apart.
	properties.OnRequest(func() {
		properties.Always("monitor-origin", func() bool {
			return everyTable(func(relid int) bool {
				return monitorIsRight(relid) && (!reported(catalog[relid]) || !origins[relid].hasRow)
			})
		})
		model.Describe("monitor-origin", "srsubstate IN ('s', 'r') also means that the origin is gone")
	})
}

// reported is the query by which users tell that a table is synchronized.
func reported(row SubscriptionRelState) bool {
	return row.state == logical.SYNCDONE || row.state == logical.READY
}

func monitorIsRight(relid int) bool {
	return !everReported[relid] || reported(catalog[relid]) && !syncSlotExists[relid]
}

func cleanedUp(relid int) bool {
	return !syncSlotExists[relid] && !origins[relid].hasRow && !origins[relid].memory.InMemory()
}

func allReady() bool {
	return everyTable(func(relid int) bool {
		return catalog[relid].state == logical.READY || catalog[relid].state == logical.UNKNOWN
	})
}

func workIsOver() bool {
	commandRunning := user != nil && subscriptionLock.HeldBy(user, pg.AccessExclusiveLock)
	return allReady() && !commandRunning && workers.Count(subid, logical.SyncWorker) == 0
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

func watchRows() {
	everReported = make([]bool, tables)
	watched.publishWrites = func(tx *transaction) {
		checkCommit(tx)
		for relid, w := range tx.writes {
			if w.rowWritten {
				everReported[relid] = w.row.state != logical.UNKNOWN && (everReported[relid] || reported(w.row))
			}
		}
		tx.publishWrites()
	}
}

func watchErasures(dropUnused func(ok bool)) {
	watched.replorigin_state_clear = func(relid int, cleared func()) {
		replorigin_state_clear(relid, func() {
			state := catalog[relid].state
			unneeded := pg.MyProc() == user || state == logical.UNKNOWN || state > logical.FINISHEDCOPY
			dropUnused(unneeded && !origins[relid].memory.Busy())
			checkErase(relid)
			cleared()
		})
	}
}
