// Package tablesync is the handover of a table from its sync worker to the apply
// worker, and who drops the sync worker's origin afterwards.
//
// A sync worker copies one table and streams its changes until it has reached the
// apply worker, which takes over. Meanwhile it owns a replication slot on the
// publisher and a replication origin, and both must go in the end.
package tablesync

import (
	"fmt"
	"slices"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical"
)

// What a variant decides.
var (
	// perOriginLock: a drop locks its origin, not all of pg_replication_origin.
	perOriginLock bool
	// syncDropsOrigin and applyDropsOrigin say who drops it; both may.
	syncDropsOrigin, applyDropsOrigin bool
	// caughtUpState is what a sync worker commits when it has caught up, and
	// finalState what the apply worker turns into READY.
	caughtUpState, finalState logical.RelState
)

// The parameters.
var (
	tables, maxSyncWorkers, txns int
	syncCrashes, applyCrashes    int
	command                      string
	holdTx, rewait               bool
)

// subid is the only subscription.
const subid = 0

var (
	workers *logical.Workers
	// slots has the apply worker's, and then one for each table, which saves the states
	// that differ only in the slots' order.
	slots []logical.Worker

	apply, user *pg.Proc
	// sync holds, by table, the process that runs its workers. resync runs one that
	// is launched after a crash, while the last is still exiting.
	sync, resync []*pg.Proc
)

func slotOf(relid int) *logical.Worker { return &slots[1+relid] }

// Model declares the workers, and the publisher, the user and the faults that disturb them.
func Model() { Declare(func(*logical.Workers) {}) }

// Declare is Model with a design of one's own, which replaces some of the parts.
func Declare(design func(*logical.Workers)) {
	variant := model.Variant("per-origin-lock", "apply-only", "both-table-lock", "pre-syncdone", "cleanup", "resume-catchup")
	model.Describe("per-origin-lock", "PostgreSQL 18, and 16.10 and 17.6 on: both workers drop the origin, locking only that origin")
	model.Describe("apply-only", "PostgreSQL 15.1: the apply worker drops the origin, locking the whole catalog")
	model.Describe("both-table-lock", "both workers drop the origin, locking the whole catalog")
	model.Describe("pre-syncdone", "only the sync worker drops it, in a new state before SYNCDONE")
	model.Describe("cleanup", "only the sync worker drops it, and then commits a new state after SYNCDONE")
	model.Describe("resume-catchup", "per-origin-lock, and a restarted apply worker waits for a catch-up under way")
	readParameters()

	perOriginLock = variant == "per-origin-lock" || variant == "resume-catchup"
	syncDropsOrigin, applyDropsOrigin = true, true
	caughtUpState, finalState = logical.SYNCDONE, logical.SYNCDONE
	switch variant {
	case "apply-only":
		syncDropsOrigin = false
	case "pre-syncdone":
		applyDropsOrigin, caughtUpState = false, logical.PRE_SYNCDONE
	case "cleanup":
		applyDropsOrigin, finalState = false, logical.CLEANUP
	case "resume-catchup":
		rewait = true
	}

	createSharedState()
	declareProcesses()
	design(workers)
	declareProperties()
	declareScaffolding()
}

func readParameters() {
	tables = model.Int("tables", 2, "tables to synchronize")
	maxSyncWorkers = model.Int("workers", 2, "max_sync_workers_per_subscription")
	txns = model.Int("txns", 1, "publisher transactions; each changes every table")
	syncCrashes = model.Int("sync-crashes", 0, "how many times a sync worker may die")
	applyCrashes = model.Int("apply-crashes", 0, "how many times the apply worker may die")
	command = model.String("user", "none", "commands at any moment: none, drop, remove (the first table), add (the last) or readd (remove, then add it again)")
	holdTx = model.Bool("hold-tx", false, "the apply worker waits for SYNCDONE inside its open transaction")
	rewait = model.Bool("rewait", false, "add the repair of resume-catchup to any variant")

	// With the apply worker and the user, that is as many holders as a pg.Lock has room for.
	model.Require(tables >= 1 && tables <= 6, "tables must be from 1 to 6")
	model.Require(maxSyncWorkers >= 1, "workers must be at least 1")
	model.Require(txns >= 0, "txns cannot be negative")
	model.Require(syncCrashes >= 0 && applyCrashes >= 0, "sync-crashes and apply-crashes cannot be negative")
	model.Require(slices.Contains([]string{"none", "drop", "remove", "add", "readd"}, command), "user must be none, drop, remove, add or readd")
}

func createSharedState() {
	pg.WaitWithoutLatches()
	workers = logical.NewWorkers(logical.Config{Slots: 1 + tables, MaxSyncWorkers: maxSyncWorkers})
	slots = workers.Slots
	workers.Parts.FreeSlot = func(task logical.Task) *logical.Worker { return slotOf(task.Relid) }
	// A stopped worker dies where it stands, which covers every place where it could act on SIGTERM.
	workers.Parts.Signal = func(p *pg.Proc, _ pg.Signal) {
		model.Atomic(func() {
			if p.Running() {
				pg.Fail(p, "terminating logical replication worker due to administrator command")
			}
		})
	}
	workers.ReportExitsAtOnce(subid)

	subscribed = true
	subscriptionLock = pg.NewLock("the subscription")
	subscriptionRelLock = pg.NewLock("pg_subscription_rel")
	originCatalogLock = pg.NewLock("pg_replication_origin")
	catalog = make([]SubscriptionRelState, tables)
	origins = make([]origin, tables)
	syncSlotExists = make([]bool, tables)
	contents = make([]changes, tables)
	for relid := range tables {
		catalog[relid].state = logical.INIT
		origins[relid].memory = pg.NewOrigin(fmt.Sprintf("of table %d", relid))
		origins[relid].lock = pg.NewLock(fmt.Sprintf("the origin of table %d", relid))
	}
	if command == "add" {
		catalog[tables-1].state = logical.UNKNOWN
	}
}

func declareProcesses() {
	apply = pg.Process("apply", func() {
		for subscribed {
			pg.Run(ApplyWorkerMain)
		}
	})
	sync = declareSyncProcesses("sync")
	if syncCrashes > 0 || applyCrashes > 0 {
		resync = declareSyncProcesses("resync")
	}
	if txns > 0 {
		model.Process("publisher", publisher)
	}
	if command != "none" {
		user = pg.Process("user", runCommands)
	}
	workers.FailWorkers("sync-fault", syncCrashes, "it crashes", slots[1:])
	workers.FailWorkers("apply-fault", applyCrashes, "it crashes", slots[:1])
}

func declareSyncProcesses(name string) []*pg.Proc {
	procs := make([]*pg.Proc, tables)
	for relid := range procs {
		procs[relid] = workers.Process(name, slotOf(relid), tablesyncWorkerMain)
	}
	return procs
}
