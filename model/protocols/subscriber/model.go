// Package subscriber is one whole subscriber: the launcher, an apply worker, its sync
// worker and its parallel worker, with the postmaster, latches, lock waits and a shm_mq.
//
// Subscription 0 syncs a table and is sent a streamed transaction, while a backend
// creates subscription 1. Each protocol is in its plainest form here, so that faults
// which cross them can be seen. The other built-in models have the details.
package subscriber

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical"
)

const (
	shipped   = "shipped"
	original  = "original"
	noLocks   = "no-locks"
	bothWrite = "both-write"
)

// subid is the subscription that has work to do, and relid its table.
const subid, relid = 0, 0

var (
	variant string
	// These say which of the three things happen.
	creates, syncs, streams bool
	overlap                 bool

	workers  *logical.Workers
	slots    []logical.Worker
	launcher *logical.Launcher
	origin   *pg.Origin
)

// Model declares the subscriber, the publisher and two backends.
func Model() { Declare(func(*logical.Workers) {}) }

// Declare is Model with a design of one's own, which replaces some of the parts. The
// variants then start from that design.
func Declare(design func(*logical.Workers)) {
	chooseVariant()
	creates = model.Bool("create", true, "a backend creates a second subscription, which has nothing to apply")
	syncs = model.Bool("sync", true, "the first subscription has a table to synchronize")
	streams = model.Bool("stream", true, "it is sent a streamed transaction, and another that needs the same key")
	exits := model.Int("exits", 0, "how often any worker may fail")
	overlap = model.Bool("overlap", false, "a worker may be launched while its predecessor, or a parallel worker while the sync worker, is still exiting")
	lateNotices := model.Bool("late-notices", false, "the postmaster may report a start or an exit at any later time")
	model.Require(exits >= 0, "exits must not be negative")
	processes := 1
	if overlap {
		processes = 2
	}

	workers = logical.NewWorkers(logical.Config{Slots: roles, MaxSyncWorkers: 1, MaxParallelWorkers: 1, PromptNotices: !lateNotices})
	workers.Parts.Nap = pollFor
	slots = workers.Slots
	launcher = logical.NewLauncher(workers, 2)
	launcher.Enabled[subid] = true
	origin = pg.NewOrigin("pg_sub")
	createTable()
	createParallelApply(processes)

	if creates {
		pg.Process("backend", func() { launcher.CreateSubscription(1) })
	}
	if streams {
		model.Process("publisher", publish)
	}
	pg.Process("outsider", tryOrigin)
	declareWorkers(processes)
	workers.FailWorkers("fault", exits, "an error or SIGTERM", slots)

	design(workers)
	switch variant {
	case original:
		workers.DropsLatch, launcher.Retry = true, logical.RetryNever
	case bothWrite:
		origin.Sharing = pg.BothWrite
	}
	declareProperties()
	declareScaffolding()
}

func chooseVariant() {
	variant = model.Variant(shipped, original, noLocks, bothWrite)
	model.Describe(shipped, "PostgreSQL 18")
	model.Describe(original, "the launcher before 16.10 and 17.6: the attach wait resets the latch, and does not set it again")
	model.Describe(noLocks, "parallel apply without its stream lock and its transaction lock")
	model.Describe(bothWrite, "a parallel worker writes its own pid to the origin's acquired_by")
}

// Each role has its own slot and its own processes, which saves the states that differ
// only in who has got which.
const (
	applyRole = iota
	secondApplyRole
	syncRole
	parallelRole
	roles
)

func roleOf(task logical.Task) int {
	switch task.Type {
	case logical.SyncWorker:
		return syncRole
	case logical.ParallelWorker:
		return parallelRole
	default:
		return applyRole + task.Subid
	}
}

func declareWorkers(processes int) {
	var pools [roles]*pg.WorkerPool
	pools[applyRole] = workers.UsePostmaster("apply", processes, ApplyWorkerMain)
	if creates {
		pools[secondApplyRole] = workers.UsePostmaster("second-apply", processes, ApplyWorkerMain)
	}
	if syncs {
		pools[syncRole] = workers.UsePostmaster("sync", processes, TablesyncWorkerMain)
	}
	if streams {
		pools[parallelRole] = workers.UsePostmaster("parallel", processes, ParallelApplyWorkerMain)
	}
	workers.Parts.PoolFor = func(task logical.Task) *pg.WorkerPool {
		pool := pools[roleOf(task)]
		if !overlap {
			followsSync := syncs && task.Type == logical.ParallelWorker
			model.Await(func() bool { return pool.HasFreeSlot() && (!followsSync || pools[syncRole].HasFreeSlot()) })
		}
		return pool
	}
	workers.Parts.FreeSlot = func(task logical.Task) *logical.Worker {
		if w := &slots[roleOf(task)]; !w.InUse {
			return w
		}
		return nil
	}
}

// pollFor is a wait of one second that the design relies on. The model worker-reuse
// asks when that second is really spent.
func pollFor(what string) {
	if pg.WaitAndResetLatch(pg.Poll) {
		model.Note("resets its latch while waiting for %s", what)
	} else {
		model.Note("times out while waiting for %s", what)
	}
}

// tryOrigin is a backend that may at any time try to take the origin, and gives it
// back at once.
//
//mc:mirrors origin.c:pg_replication_origin_session_setup
func tryOrigin() {
	for {
		model.Atomic(func() {
			model.Maybe()
			model.Await(origin.InMemory)
			pg.PG_TRY(func() {
				watched.acquireOrigin()
				pg.ReploriginSessionReset()
			})
		})
	}
}

// acquireOrigin is an exclusive setup. One step.
func acquireOrigin() {
	pg.ReploriginSessionSetup(origin, nil)
	model.Note("acquires the origin")
}
