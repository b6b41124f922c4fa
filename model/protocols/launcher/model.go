// Package launcher models the logical replication launcher, its worker slots, and
// the wakeup that its wait for a new worker swallows.
//
// It follows launcher.c function by function. Each hold of LogicalRepWorkerLock is
// one step.
package launcher

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

const (
	restoreLatch     = "restore-latch"
	original         = "original"
	separateLatch    = "separate-latch"
	pollOnly         = "poll-only"
	retryAfterLaunch = "retry-after-launch"
	noGeneration     = "no-generation"
)

var (
	variant     string
	retryFailed bool
	maxLaunches int

	// enabled holds the committed rows of pg_subscription.
	enabled []bool

	launcher *pg.Proc
	dropper  *pg.Proc
	pool     *pg.WorkerPool

	// What may yet happen in this run.
	syncsLeft, exitsLeft, slowStartsLeft int
	launches                             int
)

// size holds the parameters that say which processes and properties there are.
type size struct {
	subs, slots, sync, stop, cancel, exit, fail, slow int
}

// Model declares the launcher, its workers and the backends that disturb them.
func Model() {
	chooseVariant()
	n := readParameters()

	enabled = make([]bool, n.subs)
	slots = make([]workerSlot, n.slots)
	syncsLeft, exitsLeft, slowStartsLeft = n.sync, n.exit, n.slow

	launcher = pg.Process("launcher", ApplyLauncherMain)
	for sub := range n.subs {
		pg.Process("backend", func() { CreateSubscription(sub) })
	}
	if n.stop > 0 {
		dropper = pg.Process("dropper", func() { DropSubscription(0) })
	}
	if n.cancel > 0 {
		model.Process("user", cancelDrop)
	}
	// A worker's process outlives its slot, so there are more processes than slots.
	processes := min(n.subs+n.sync+n.stop+n.exit+2*n.slow, n.slots+2)
	pool = pg.NewWorkerPool("worker", processes, ApplyWorkerMain)
	pool.ForkFailures = n.fail
	remembered = make([]memory, pool.Workers[processes-1].Proc.ID+1)

	declareProperties(n)
}

func chooseVariant() {
	variant = model.Variant(restoreLatch, original, separateLatch, pollOnly, retryAfterLaunch, noGeneration)
	model.Describe(restoreLatch, "the fix in PostgreSQL 18: the attach wait sets the latch again if it has reset it")
	model.Describe(original, "PostgreSQL 16.2: the attach wait resets the launcher's only latch")
	model.Describe(separateLatch, "the proposed patch: the attach and stop waits own a latch in the worker's slot")
	model.Describe(pollOnly, "the attach wait sleeps 10 ms and leaves the latch alone")
	model.Describe(retryAfterLaunch, "PostgreSQL 15.1: as original, but the launcher looks again 5 s after every launch")
	model.Describe(noGeneration, "a control: restore-latch without the generation tests in the stop wait")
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
	maxLaunches = model.Int("max-launches", 0, "how many workers may be launched in all; 0 is no limit")
	retryFailed = model.Bool("retry-failed", false, "the launcher looks again 5 s after a failed launch, as 18 also does")

	model.Require(n.subs >= 1 && n.subs <= 12, "subs must be from 1 to 12")
	model.Require(n.slots >= 1 && n.slots <= 16, "slots must be from 1 to 16")
	model.Require(n.sync == 0 || n.sync == 1, "sync must be 0 or 1")
	model.Require(n.stop == 0 || n.stop == 1, "stop must be 0 or 1")
	model.Require(n.cancel == 0 || n.cancel == 1, "cancel must be 0 or 1")
	model.Require(n.cancel <= n.stop, "cancel=1 needs stop=1, the command that it cancels")
	model.Require(n.exit >= 0, "exit must not be negative")
	model.Require(n.fail >= 0, "fail must not be negative")
	model.Require(n.slow >= 0, "slow must not be negative")
	model.Require(maxLaunches >= 0, "max-launches must not be negative")
	return n
}
