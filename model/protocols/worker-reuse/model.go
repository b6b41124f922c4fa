// Package workerreuse compares designs that let one table synchronization worker
// copy several tables.
//
// The tables are empty and the publisher is silent, so all that is left of the
// handover is its states and its latches. Model tablesync has the rest.
package workerreuse

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical"
)

var (
	variant string
	// pooled is true in the designs where the apply worker hands tables to idle workers.
	pooled bool

	tables, maxSyncWorkers, crashes        int
	slowExit, splitClaim, recheck, relatch bool

	workers *logical.Workers
	// slots[0] is the apply worker's. released tells, by slot, whether a pooled worker is to exit.
	slots    []logical.Worker
	released []bool

	apply       *pg.Proc
	exitNotices *logical.ExitNotices
	faults      *logical.Allowance
	// applyAsleep is kept only under slow-exit.
	applyAsleep bool
)

// subid is the only subscription.
const subid = 0

// Model declares the apply worker, the sync workers and the postmaster.
func Model() { Declare(func(*logical.Workers) {}) }

// Declare is Model with a design of one's own, which replaces some of the parts.
func Declare(design func(*logical.Workers)) {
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

	catalog = make([]logical.RelState, tables)
	for relid := range catalog {
		catalog[relid] = logical.INIT
	}
	// One slot more than the apply worker and the limit need, so that a design can break it.
	workers = logical.NewWorkers(logical.Config{Slots: maxSyncWorkers + 2, MaxSyncWorkers: maxSyncWorkers})
	slots, released = workers.Slots, make([]bool, len(workers.Slots))
	workers.Hooks.Freeing = func(w *logical.Worker) { released[w.Index] = false }
	workers.Parts.Nap = func(what string) { nap(what) }

	apply = pg.Process("apply", LogicalRepApplyLoop)
	for i := range slots[1:] {
		workers.Process("sync", &slots[1+i], TablesyncWorkerMain)
	}
	exitNotices = workers.ReportExitsLater(subid, func() bool { return !slowExit || applyAsleep && !apply.Latch.IsSet() })
	faults = workers.FailWorkers("fault", crashes, "it crashes", slots[1:])
	design(workers)
	declareProperties()
	declareScaffolding()
}

// nap waits on the latch with a timeout that is only a fallback, and resets it.
func nap(what string) (woken bool) {
	if woken = pg.WaitAndResetLatch(pg.Nap); woken {
		model.Note("resets its latch while waiting for %s", what)
	} else {
		model.Count("naps")
		model.Note("sleeps its full second")
	}
	return woken
}
