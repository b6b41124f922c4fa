package tablesync

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical"
)

func removesTable() bool { return command == "remove" || command == "readd" }

// stopsWorkers is true of the commands that stop workers and delete rows.
func stopsWorkers() bool { return command == "drop" || removesTable() }

func runCommands() {
	switch command {
	case "drop":
		run("DROP SUBSCRIPTION", (*transaction).DropSubscription)
	case "add":
		refreshToAdd(tables - 1)
	default:
		run("a refresh that removes table 0", (*transaction).removeFirstTable)
		if command == "readd" {
			refreshToAdd(0)
		}
	}
}

func refreshToAdd(relid int) {
	run("a refresh that adds a table", func(tx *transaction) { tx.writeRow(relid, SubscriptionRelState{state: logical.INIT}) })
}

// run is one command, in a transaction of its own. Its commit wakes the workers.
func run(name string, body func(tx *transaction)) {
	model.Maybe()
	model.Note("begins %s", name)
	tx := newTransaction()
	tx.lock(subscriptionLock, pg.AccessExclusiveLock)
	body(&tx)
	model.Atomic(func() {
		if command == "drop" {
			subscribed = false
		}
		if command == "readd" && catalog[0].state != logical.UNKNOWN {
			contents[0] = outdated
		}
		tx.CommitTransactionCommand()
	})
	// The C holds the lock in shared mode. The order of the wakeups is not worth its states.
	workers.Exclusive(func() {
		for _, w := range workers.FindAll(subid, true) {
			w.Wakeup()
		}
	})
}

// DropSubscription lists the workers once. One that starts later waits for the
// subscription's lock, and then finds the subscription gone.
//
//mc:mirrors subscriptioncmds.c:DropSubscription
func (tx *transaction) DropSubscription() {
	workers.StopListed(workers.List(subid))
	for relid := range tables {
		if catalog[relid].state != logical.READY {
			tx.replorigin_drop_by_name(relid)
		}
		tx.writeRow(relid, SubscriptionRelState{})
	}
	for relid := range tables {
		dropSlotIfUnfinished(relid, catalog[relid].state)
	}
}

//mc:mirrors subscriptioncmds.c:AlterSubscription_refresh
func (tx *transaction) removeFirstTable() {
	const relid = 0
	tx.lock(subscriptionRelLock, pg.AccessExclusiveLock)
	state := catalog[relid].state
	tx.writeRow(relid, SubscriptionRelState{})
	workers.Stop(subid, relid)
	if state != logical.READY {
		tx.replorigin_drop_by_name(relid)
	}
	dropSlotIfUnfinished(relid, state)
}

// dropSlotIfUnfinished trusts that a worker which reached its last state has dropped its slot.
func dropSlotIfUnfinished(relid int, state logical.RelState) {
	if state != finalState && state != logical.READY {
		ReplicationSlotDropAtPubNode(relid, true)
	}
}
