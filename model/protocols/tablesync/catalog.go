package tablesync

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical"
)

// SubscriptionRelState is a row of pg_subscription_rel.
type SubscriptionRelState struct {
	state logical.RelState
	lsn   int
}

var (
	// subscribed is the row of pg_subscription, and catalog the committed rows of
	// pg_subscription_rel.
	subscribed bool
	catalog    []SubscriptionRelState
	// tableStatesValid is false when the apply worker's copy of catalog is stale.
	tableStatesValid bool

	subscriptionLock, subscriptionRelLock *pg.Lock
	// deadlockReported is true once the detector has ended a wait for a lock.
	deadlockReported bool
)

// transaction is what a process has written and not yet committed. An abort
// forgets it along with the process's stack.
type transaction struct {
	writes []tableWrites
}

type tableWrites struct {
	rowWritten bool
	row        SubscriptionRelState

	originCreated, originDropped bool
}

func newTransaction() transaction { return transaction{writes: make([]tableWrites, tables)} }

func (tx *transaction) writeRow(relid int, row SubscriptionRelState) {
	pg.StartTransactionCommand()
	tx.writes[relid].rowWritten, tx.writes[relid].row = true, row
}

// lock takes a lock until the end of the transaction.
func (tx *transaction) lock(l *pg.Lock, mode pg.LockMode) {
	pg.StartTransactionCommand()
	if err := pg.PG_TRY(func() { pg.LockAcquire(l, mode, pg.ForTransaction) }); err != nil {
		deadlockReported = true
		pg.PG_RE_THROW(err)
	}
}

// CommitTransactionCommand shows the writes to others and releases the locks.
//
//mc:mirrors xact.c:CommitTransactionCommand
func (tx *transaction) CommitTransactionCommand() {
	if !pg.IsTransactionState() {
		return
	}
	model.Atomic(func() {
		watched.publishWrites(tx)
		pg.CommitTransactionCommand()
	})
	*tx = newTransaction()
}

func (tx *transaction) publishWrites() {
	for relid, w := range tx.writes {
		if w.rowWritten {
			catalog[relid] = w.row
			tableStatesValid = false
			model.Note("commits %v for table %d", w.row.state, relid)
		}
		if w.originCreated {
			origins[relid].hasRow = true
		}
		if w.originDropped {
			origins[relid].hasRow = false
			model.Note("commits the drop of table %d's origin", relid)
		}
	}
}

// lockSubscription is left out unless there is a user: only a command conflicts with it.
func (tx *transaction) lockSubscription() {
	if command != "none" {
		tx.lock(subscriptionLock, pg.AccessShareLock)
	}
}

// UpdateSubscriptionRelState writes a table's row, which must exist.
//
//mc:mirrors pg_subscription.c:UpdateSubscriptionRelState
func (tx *transaction) UpdateSubscriptionRelState(relid int, state logical.RelState, lsn int, alreadyLocked bool) {
	if !alreadyLocked {
		tx.lockSubscription()
	}
	if stopsWorkers() && catalog[relid].state == logical.UNKNOWN {
		pg.Ereport(pg.ERROR, "subscription table does not exist")
	}
	tx.writeRow(relid, SubscriptionRelState{state, lsn})
}

// openSubscriptionRel comes before each read of the catalog. Only a REFRESH that
// removes a table holds readers up.
func openSubscriptionRel() {
	if removesTable() {
		pg.LockAcquireAndRelease(subscriptionRelLock, pg.AccessShareLock)
	}
}

// GetSubscriptionRelState reads a table's committed row.
//
//mc:mirrors pg_subscription.c:GetSubscriptionRelState
func GetSubscriptionRelState(relid int) SubscriptionRelState {
	openSubscriptionRel()
	return catalog[relid]
}
