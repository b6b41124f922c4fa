// Package origin models a replication origin that a leader apply worker shares with
// its parallel workers, through exits and crashes.
//
// The origin's own functions are in package pg, which is where both-write and
// refcount differ from what is shipped.
package origin

import (
	"fmt"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical"
)

const (
	leaderOnly          = "leader-only"
	bothWrite           = "both-write"
	refcount            = "refcount"
	perWorker           = "per-worker"
	abortAdvances       = "abort-advances"
	workerAbortAdvances = "worker-abort-advances"
)

// subid is the only subscription.
const subid = 0

var (
	variant                            string
	txns, maxWorkers, exits            int
	ordered, stopWorkers, eagerRestart bool

	workers *logical.Workers
	// slots[0] is the leader's, and segments has an entry for each of the others.
	slots    []logical.Worker
	segments []segment
	// origins[0] is the subscription's. In per-worker, each slot has one.
	origins []*pg.Origin

	// leaders has a second process only if one leader may start while another exits.
	leaders, parallelWorkers []*pg.Proc
	outsider                 *pg.Proc

	// What may yet happen in this run.
	crashes, intrusions logical.Allowance
)

// Model declares the leader, its workers and what may go wrong around them.
func Model() { Declare(func(*logical.Workers) {}) }

// Declare is Model with a design of one's own, which replaces some of the parts.
func Declare(design func(*logical.Workers)) {
	chooseVariant()
	readParameters()

	workers = logical.NewWorkers(logical.Config{Slots: 1 + maxWorkers, MaxParallelWorkers: maxWorkers, LateAttach: true})
	slots, segments = workers.Slots, make([]segment, 1+maxWorkers)
	pg.OnAbortTransaction(RecordTransactionAbort)

	addOrigin("pg_sub")
	addLeader()
	if eagerRestart {
		addLeader()
	}
	for i := range maxWorkers {
		if variant == perWorker {
			addOrigin(fmt.Sprintf("pg_sub_worker%d", i))
		}
		parallelWorkers = append(parallelWorkers, workers.Process("worker", &slots[1+i], parallelApplyWorkerMain))
	}
	if intrusions.Left > 0 {
		outsider = pg.Process("outsider", intrude)
	}
	workers.FailWorkers("fault", exits, "an error or SIGTERM", slots)
	if crashes.Left > 0 {
		model.Process("crash", crashServer)
	}

	createWAL()
	design(workers)
	if !stopWorkers {
		workers.Parts.StopParallelWorkers = func(*logical.Workers, int) {}
	}
	declareProperties()
	declareScaffolding()
}

func addLeader() {
	leaders = append(leaders, pg.Process("leader", func() {
		for {
			pg.Run(ApplyWorkerMain)
		}
	}))
}

func addOrigin(name string) {
	o := pg.NewOrigin(name)
	switch variant {
	case bothWrite:
		o.Sharing = pg.BothWrite
	case refcount:
		o.Sharing = pg.Refcount
	}
	origins = append(origins, o)
}

func chooseVariant() {
	variant = model.Variant(leaderOnly, bothWrite, refcount, perWorker, abortAdvances, workerAbortAdvances)
	model.Describe(leaderOnly, "PostgreSQL 18.3: a worker checks that its leader owns the origin, and writes nothing")
	model.Describe(bothWrite, "a patch that was proposed: a worker writes its own pid to acquired_by")
	model.Describe(refcount, "the origin counts its users, and is busy until the last has left")
	model.Describe(perWorker, "the leader and each worker have an origin of their own")
	model.Describe(abortAdvances, "PostgreSQL 16.0 to 16.4: leader-only, and the abort after an error moves the origin")
	model.Describe(workerAbortAdvances, "PostgreSQL 16.5 to 16.11, 17.0 to 17.7, 18.0 and 18.1: only a parallel worker's abort does")
}

func readParameters() {
	txns = model.Int("txns", 1, "transactions on the publisher")
	maxWorkers = model.Int("workers", 1, "max_parallel_apply_workers_per_subscription")
	ordered = model.Bool("ordered", true, "the leader waits for each transaction that it hands out")
	stopWorkers = model.Bool("stop-workers", true, "an exiting leader first stops its attached workers")
	exits = model.Int("exits", 0, "how often the leader or a worker may fail")
	crashes.Left = model.Int("crashes", 0, "how often the whole subscriber may crash")
	intrusions.Left = model.Int("outsider", 0, "how often another backend may acquire or drop an origin")
	eagerRestart = model.Bool("eager-restart", false, "a leader starts as soon as the last has left its slot, and fails if the origin is busy")

	model.Require(txns >= 1 && txns <= 32, "txns must be from 1 to 32")
	model.Require(maxWorkers >= 0 && maxWorkers <= 8, "workers must be from 0 to 8")
	model.Require(exits >= 0, "exits must not be negative")
	model.Require(crashes.Left >= 0, "crashes must not be negative")
	model.Require(intrusions.Left >= 0 && intrusions.Left <= 16, "outsider must be from 0 to 16")
}
