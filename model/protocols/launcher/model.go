// Package launcher models the logical replication launcher, its worker slots, and
// the wakeup that its wait for a new worker swallows.
//
// The functions of launcher.c are in package logical. This package has the workers
// and backends that call them, and the designs that replace some of them.
package launcher

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical"
)

var (
	workers  *logical.Workers
	slots    []logical.Worker
	launcher *logical.Launcher
	// enabled holds the committed rows of pg_subscription.
	enabled []bool
	dropper *pg.Proc

	// What may yet happen in this run.
	syncsLeft int
	exits     logical.Allowance
)

// size holds the parameters.
type size struct {
	subs, slots, sync, stop, cancel, exit, fail, slow int
	maxLaunches, syncLimit, processes                 int
	retryFailed                                       bool
}

// Model declares the launcher, its workers and the backends that disturb them.
func Model() { Declare(func(*logical.Workers) {}) }

// Declare is Model with a design of one's own, which replaces some of the parts. The
// variants then start from that design.
func Declare(design func(*logical.Workers)) {
	chooseVariant()
	n := readParameters()
	syncsLeft, exits.Left = n.sync, n.exit

	workers = logical.NewWorkers(logical.Config{
		Slots: n.slots, MaxSyncWorkers: n.syncLimit, MaxLaunches: n.maxLaunches, SlowStarts: n.slow,
	})
	launcher = logical.NewLauncher(workers, n.subs)
	slots, enabled = workers.Slots, launcher.Enabled
	for sub := range n.subs {
		pg.Process("backend", func() { launcher.CreateSubscription(sub) })
	}
	if n.stop > 0 {
		dropper = pg.Process("dropper", func() { DropSubscription(0) })
	}
	if n.cancel > 0 {
		model.Process("user", cancelDrop)
	}
	workers.UsePostmaster("worker", n.processes, applyWorkerMain)
	workers.Pool.ForkFailures = n.fail

	design(workers)
	applyVariant(n)
	declareProperties()
	declareScaffolding(n)
}

func readParameters() (n size) {
	n.subs = model.Int("subs", 2, "subscriptions, each created by a backend of its own")
	n.slots = model.Int("slots", n.subs, "max_logical_replication_workers; as many as subs unless set")
	n.sync = model.Int("sync", 0, "1: the first apply worker of subscription 0 launches a sync worker")
	n.stop = model.Int("stop", 0, "1: a DROP SUBSCRIPTION that never commits stops the workers of subscription 0")
	n.cancel = model.Int("cancel", 0, "1: that command may be cancelled while it waits")
	n.exit = model.Int("exit", 0, "how many apply workers may exit by themselves")
	n.fail = model.Int("fail", 0, "how many forks may fail")
	n.slow = model.Int("slow", 0, "how many reserved slots may outlast wal_receiver_timeout and be reclaimed")
	n.maxLaunches = model.Int("max-launches", 0, "how many workers may be launched in all; 0 is no limit")
	n.retryFailed = model.Bool("retry-failed", basedOn18(), "the launcher looks again 5 s after a failed launch, as it does since 16.10 and 17.6")
	n.syncLimit = model.Int("sync-limit", 2, "max_sync_workers_per_subscription")
	// A worker's process outlives its slot, so there are more processes than slots.
	enough := min(n.subs+n.sync+n.stop+n.exit+2*n.slow, n.slots+2)
	n.processes = model.Int("processes", enough, "what max_worker_processes leaves for workers; at most two more than slots unless set")

	model.Require(n.subs >= 1 && n.subs <= 12, "subs must be from 1 to 12")
	model.Require(n.slots >= 1 && n.slots <= 16, "slots must be from 1 to 16")
	model.Require(n.sync == 0 || n.sync == 1, "sync must be 0 or 1")
	model.Require(n.stop == 0 || n.stop == 1, "stop must be 0 or 1")
	model.Require(n.cancel == 0 || n.cancel == 1, "cancel must be 0 or 1")
	model.Require(n.cancel <= n.stop, "cancel=1 needs stop=1, the command that it cancels")
	model.Require(n.exit >= 0, "exit must not be negative")
	model.Require(n.fail >= 0, "fail must not be negative")
	model.Require(n.slow >= 0, "slow must not be negative")
	model.Require(n.maxLaunches >= 0, "max-launches must not be negative")
	model.Require(n.syncLimit >= 1, "sync-limit must be at least 1")
	model.Require(n.processes >= 1 && n.processes <= 18, "processes must be from 1 to 18")
	return n
}
