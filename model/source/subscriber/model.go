// Package subscriber runs the whole subscriber at once, from ApplyLauncherMain down: the launcher,
// apply workers, table sync, parallel apply, origins and the subscription commands.
//
// The other harnesses look closely at one protocol each. This one looks for what goes wrong
// between them, where one process's latch serves the attach wait, lock waits, queues and libpq.
package subscriber

import (
	"slices"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/adapters"
	"github.com/mc/mc/model/source/internal/apply"
	"github.com/mc/mc/model/source/internal/catalog"
	"github.com/mc/mc/model/source/internal/node"
	"github.com/mc/mc/model/source/internal/parallel"
	"github.com/mc/mc/model/source/internal/publisher"
	"github.com/mc/mc/model/source/internal/slots"
	"github.com/mc/mc/model/source/server"
)

//mc:tree src/backend/replication/logical/applyparallelworker.c with streams.c

// size holds the parameters.
type size struct {
	subs, tables, ready, workers, queueCap int
	exits, hasty                           int
	command                                string
	overlap, late, prompt                  bool
}

const subscription = node.Subscription

var (
	n              size
	launcher, user *pg.Proc
	pool           *pg.WorkerPool
)

// Model declares the launcher, its workers, the publisher, and the commands and faults that disturb them.
func Model() {
	log := readParameters()
	server.Start(server.Options{OnError: observeError})
	node.Start(node.Options{
		Subscriptions: n.subs, Tables: allTables(), Ready: n.ready, SyncWorkers: n.tables, ParallelWorkers: n.workers, SyncOrigins: n.tables,
		Log: log, Apply: apply.Options{Parallel: true}, User: n.command,
	})
	// A segment outlasts its worker's slot, and the leader makes one before it asks for a slot.
	parallel.Start(parallel.Options{Segments: n.workers + 2, QueueCapacity: n.queueCap, Transactions: parallel.Transactions(log)})

	launcher = node.Launcher()
	declareWorkers()
	declareDisturbances()
	startDatabase()
	declareProperties()
}

func readParameters() []publisher.Event {
	log := parallel.ParseLog(model.String("log", "k1 nk2 c1", "the workload, as parallel-apply takes it, with no PREPARE"))
	n.subs = server.Count("subs", 1, 2, "2: another subscription, with no tables, is enabled at any moment")
	n.tables = server.Count("tables", 1, 2, "tables to synchronize")
	n.ready = server.Count("ready", max(1-n.tables, 0), 1, "tables that are READY from the start; one if there is no other")
	n.workers = server.Count("workers", 1, 4, "max_parallel_apply_workers_per_subscription")
	n.queueCap = server.Count("queue-cap", 1, 99, "messages that fit in a parallel worker's queue, besides the one that it is handling")
	n.command = model.String("user", "none", "commands at any moment: none, drop, disable (then enable) or add (the last table)")
	n.exits = server.Count("exits", 0, 3, "how often an apply worker or a parallel worker may be terminated")
	n.hasty = server.Count("hasty", 0, 2, "how often a worker may be launched again while another is still exiting")
	n.overlap = model.Bool("overlap", false, "the log is written at any moment, and not only once table sync is over")
	publisher.Delays = model.Bool("delays", false, "a message may still be on its way when a worker looks for it")
	n.late = model.Bool("late", false, "the postmaster's notices may come arbitrarily late")
	n.prompt = model.Bool("prompt", false, "the launcher is asleep before the apply worker goes on, and a worker's exit is one step")

	model.Require(n.subs >= 1 && allTables() >= 1, "subs and the number of tables must be at least 1")
	model.Require(slices.Contains([]string{"none", "drop", "disable", "add"}, n.command), "user must be none, drop, disable or add")
	model.Require(n.command != "add" || n.tables >= 1, "user=add needs a table to synchronize")
	model.Require(!slices.ContainsFunc(log, func(e publisher.Event) bool { return e.Kind == publisher.StreamPrepare }),
		"log: this harness has no PREPARE; parallel-apply has")
	model.Require(!n.prompt || n.subs == 1 && n.exits == 0 && n.command == "none" && !n.late && n.workers == 0,
		"prompt needs workers=0, and does not go with subs, exits, user or late")
	return log
}

// allTables counts those that are READY from the start, and then the others.
func allTables() int { return n.ready + n.tables }

func declareWorkers() {
	mains := append(node.Workers(observeFailure), server.Entry{Name: "ParallelApplyWorkerMain", Main: func(slot int) { parallel.WorkerMain(slot, observeFailure) }})
	// A process may still be exiting when its slot has gone to another, which then waits for it.
	adapters.WaitForRoom = true
	pool = adapters.NewPool("worker", slots.Count+n.hasty, pg.PoolOptions{NoPostmaster: !n.late, PromptExit: n.prompt}, mains...)
	if n.prompt {
		adapters.OnWait = keepLauncherQuiet
	}
	if n.exits > 0 || n.command != "none" || parallel.CanCollide() {
		apply.BoundRestarts(pool, n.hasty)
	}
}

// launcherSleeps is true while prompt keeps the launcher asleep.
var launcherSleeps bool

// keepLauncherQuiet lets the wait of its main loop end only when the apply worker is missing.
func keepLauncherQuiet(_ int, kind pg.Timeout) pg.Timeout {
	if pg.MyProc() == launcher && kind != pg.Poll {
		launcherSleeps = true
		model.Waiting(func() model.Wait { return model.Wait{For: "the subscription to lack a worker"} })
		model.Atomic(func() {
			model.Sleep(func() bool { return slots.Leader(catalog.SubscriptionOid(subscription)) < 0 })
			launcherSleeps = false
		})
	}
	return kind
}

func awaitLauncher() {
	if n.prompt {
		model.Waiting(func() model.Wait { return model.Wait{For: "the launcher to go back to sleep, as prompt assumes"} })
		model.Await(func() bool { return launcherSleeps })
	}
}
