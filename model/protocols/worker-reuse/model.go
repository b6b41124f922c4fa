// Package workerreuse compares designs that let one table synchronization worker
// copy several tables.
//
// The tables are empty and the publisher is silent, so all that is left of the
// handover is its states and its latches. Model tablesync has the rest.
package workerreuse

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

var (
	variant string
	// pooled is true in the designs where the apply worker hands tables to idle workers.
	pooled bool

	tables, maxSyncWorkers, crashes        int
	slowExit, splitClaim, recheck, relatch bool
)

// Model declares the apply worker, the sync workers and the postmaster.
func Model() {
	variant = model.Variant("no-reuse", "self-pick", "pool", "pool-poll", "pool-newstate")
	model.Describe("no-reuse", "PostgreSQL 18: a worker syncs one table and exits")
	model.Describe("self-pick", "a worker that has finished claims the next table itself")
	model.Describe("pool", "the apply worker hands tables to idle workers")
	model.Describe("pool-poll", "pool, and an idle worker sets the apply worker's latch every millisecond")
	model.Describe("pool-newstate", "pool, and a worker shows that it has finished by the state SYNCIDLE")
	pooled = variant != "no-reuse" && variant != "self-pick"

	tables = model.Int("tables", 2, "tables to synchronize")
	maxSyncWorkers = model.Int("workers", 2, "max_sync_workers_per_subscription")
	crashes = model.Int("crashes", 0, "how many times a sync worker may die")
	slowExit = model.Bool("slow-exit", false, "assume that an exit notice arrives only while the apply worker sleeps in its main loop")
	splitClaim = model.Bool("split-claim", false, "self-pick finds a table and claims it in two steps, as under a shared lock")
	recheck = model.Bool("recheck", false, "a launch gives up if the table has got a worker meanwhile")
	relatch = model.Bool("relatch", false, "the apply worker sets its own latch after waiting for SYNCDONE")
	model.Require(tables >= 1 && tables <= 64, "tables must be from 1 to 64")
	model.Require(maxSyncWorkers >= 1 && maxSyncWorkers <= 16, "workers must be from 1 to 16")
	model.Require(crashes >= 0, "crashes cannot be negative")

	catalog = make([]relState, tables)
	for relid := range catalog {
		catalog[relid] = INIT
	}
	apply = pg.Process("apply", LogicalRepApplyLoop)
	// One slot more than the limit, so that a design can break it.
	slots = make([]LogicalRepWorker, maxSyncWorkers+1)
	for i := range slots {
		w := &slots[i]
		w.relid = InvalidOid
		w.proc = pg.Process("sync", func() {
			for {
				pg.Run(w.TablesyncWorkerMain)
			}
		})
	}
	model.Process("postmaster", postmaster)
	if crashes > 0 {
		model.Process("fault", crashWorkers)
	}
	declareProperties()
}
