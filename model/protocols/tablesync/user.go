package tablesync

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// stopsWorkers is true of the commands that stop workers and delete rows.
func stopsWorkers() bool { return command == "drop" || command == "remove" }

func runCommand() {
	model.Maybe()
	model.Note("begins the command %q", command)
	tx := newTransaction()
	tx.lock(subscriptionLock, pg.AccessExclusiveLock)
	switch command {
	case "drop":
		tx.DropSubscription()
	case "remove":
		tx.removeTable(0)
	case "add":
		tx.writeRow(tables-1, SubscriptionRelState{state: INIT})
	}
	model.Atomic(func() {
		if command == "drop" {
			subscribed = false
		}
		tx.CommitTransactionCommand()
	})
	model.Atomic(func() {
		for _, w := range logicalrep_workers_find() {
			logicalrep_worker_wakeup(w)
		}
	})
}

//mc:mirrors launcher.c:logicalrep_workers_find
func logicalrep_workers_find() (found []*LogicalRepWorker) {
	model.Atomic(func() {
		if leader.proc != nil {
			found = append(found, &leader)
		}
		for relid := range workers {
			if workers[relid].proc != nil {
				found = append(found, &workers[relid])
			}
		}
	})
	return found
}

// DropSubscription lists the workers once. One that starts later waits for the
// subscription's lock, and then finds the subscription gone.
//
//mc:mirrors subscriptioncmds.c:DropSubscription
func (tx *transaction) DropSubscription() {
	for _, w := range logicalrep_workers_find() {
		logicalrep_worker_stop(w)
	}
	for relid := range tables {
		if catalog[relid].state != READY {
			tx.replorigin_drop_by_name(relid)
		}
		tx.writeRow(relid, SubscriptionRelState{})
	}
	for relid := range tables {
		dropSlotIfUnfinished(relid, catalog[relid].state)
	}
}

//mc:mirrors subscriptioncmds.c:AlterSubscription_refresh
func (tx *transaction) removeTable(relid int) {
	tx.lock(subscriptionRelLock, pg.AccessExclusiveLock)
	state := catalog[relid].state
	tx.writeRow(relid, SubscriptionRelState{})
	logicalrep_worker_stop(&workers[relid])
	if state != READY {
		tx.replorigin_drop_by_name(relid)
	}
	dropSlotIfUnfinished(relid, state)
}

// dropSlotIfUnfinished trusts that a worker which reached its last state has dropped its slot.
func dropSlotIfUnfinished(relid int, state relState) {
	if state != finalState && state != READY {
		ReplicationSlotDropAtPubNode(relid, true)
	}
}
