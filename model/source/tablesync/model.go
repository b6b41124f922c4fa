// Package tablesync runs tablesync.c with the real apply worker, launcher, origins and subscription commands.
//
// A sync worker copies one table and streams its changes until it has reached the apply
// worker, which takes over. Meanwhile it owns a slot on the publisher and an origin, and
// both must go in the end. Only tuples, the wire and the executor are stood in for.
package tablesync

import (
	"slices"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/adapters"
	"github.com/mc/mc/model/source/internal/catalog"
	"github.com/mc/mc/model/source/internal/node"
	"github.com/mc/mc/model/source/internal/publisher"
	"github.com/mc/mc/model/source/internal/slots"
	"github.com/mc/mc/model/source/internal/syncing"
	"github.com/mc/mc/model/source/server"
)

// No transaction is streamed, so there are no parallel workers.
//
//mc:ignore pa_detach_all_error_mq

// size holds the parameters.
type size struct {
	tables, sequences, workers, txns, subs int
	syncCrashes, applyCrashes              int
	command                                string
	late, delays, ready                    bool
}

const subscription = node.Subscription

var (
	n              size
	launcher, user *pg.Proc
	pool           *pg.WorkerPool
)

// Model declares the launcher, its workers, and the publisher, the commands and the faults that disturb them.
func Model() {
	readParameters()
	server.Start(server.Options{OnError: observeError})
	if !syncing.HasSequences() {
		n.sequences = 0
	}
	node.Start(node.Options{
		Subscriptions: n.subs, Tables: n.tables, Sequences: n.sequences, SyncWorkers: n.workers, SyncOrigins: syncOrigins(),
		Log: transactions(), User: n.command,
	})
	publisher.Published, publisher.Delays = 0, n.delays
	if n.ready {
		node.Row(n.tables - 1).State = catalog.READY
	}

	launcher = node.Launcher()
	declareWorkers()
	if n.txns > 0 {
		model.Process("publisher", publish)
	}
	declareCommands()
	declareFaults()
	declareProperties()
}

func readParameters() {
	n.tables = server.Count("tables", 1, 4, "tables to synchronize")
	n.ready = model.Bool("ready", false, "the last table is READY from the start")
	n.sequences = server.Count("sequences", 0, 1, "sequences to synchronize, in a version that does so")
	n.workers = server.Count("workers", max(n.tables, 1), 4, "max_sync_workers_per_subscription; as many as tables unless set")
	n.txns = server.Count("txns", 1, 4, "publisher transactions; each changes every table")
	n.syncCrashes = server.Count("sync-crashes", 0, 3, "how many times a sync worker may be terminated, or lose its connection")
	n.applyCrashes = server.Count("apply-crashes", 0, 3, "how many times the apply worker may be terminated, or lose its connection")
	n.command = model.String("user", "none",
		"commands at any moment: none, drop, remove (the first table), add (the last), readd (remove, then add again) or disable (then enable)")
	n.subs = server.Count("subs", 1, 2, "2: another subscription, with no tables, is enabled at any moment after the user's first command has begun")
	n.late = model.Bool("late", false, "the launcher, the postmaster's notices and the steps of an exit may lag behind the rest")
	n.delays = model.Bool("delays", n.txns > 0 && undisturbed() && n.command == "none" && n.tables == 1,
		"a message may still be on its way when a worker looks for it; true unless set, if one table is all there is")

	model.Require(n.workers >= 1 && n.subs >= 1, "workers and subs must be at least 1")
	model.Require(slices.Contains([]string{"none", "drop", "remove", "add", "readd", "disable"}, n.command),
		"user must be none, drop, remove, add, readd or disable")
	model.Require(n.tables >= 1, "tables must be at least 1")
	model.Require(!n.ready || n.tables > 1 && n.command != "add", "ready needs a second table, and does not go with user=add")
	// A real publisher describes a table anew once it is published again, and the apply worker then forgets that it was READY.
	model.Require(n.command != "readd" || n.txns <= 1, "user=readd takes at most one transaction")
}

// relations counts the tables, and then the sequences.
func relations() int { return n.tables + n.sequences }

func undisturbed() bool {
	return n.syncCrashes+n.applyCrashes == 0 && (n.command == "none" || n.command == "add")
}

// syncOrigins leaves no entry to spare while nothing ends a worker early, so that origin.c itself checks the budget.
func syncOrigins() int {
	if undisturbed() {
		return min(n.workers, n.tables)
	}
	return n.tables
}

func transactions() (log []publisher.Event) {
	for xid := 1; xid <= n.txns; xid++ {
		log = append(log, publisher.Event{Kind: publisher.Whole, Xid: xid})
	}
	return log
}

func publish() {
	for xid := 1; xid <= n.txns; xid++ {
		model.Atomic(func() {
			model.Maybe()
			publisher.Published = xid
			model.Note("commits transaction %d", xid)
		})
	}
}

func declareWorkers() {
	mains := node.Workers(observeFailure)
	for i, entry := range mains {
		mains[i].Main = func(slot int) { work(slot, entry.Main) }
	}
	processes := slots.Count
	if n.late {
		processes++ // One may still be exiting when its slot has gone to another.
	}
	pool = adapters.NewPool("worker", processes, pg.PoolOptions{NoPostmaster: !n.late, PromptExit: !n.late}, mains...)
	roles = make([]role, processes)
	boundLaunches()
}
