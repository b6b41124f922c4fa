package workerreuse

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg/logical"
)

// noTable is the relid of a worker that has none.
const noTable = logical.InvalidOid

var (
	// catalog is pg_subscription_rel. With nothing to copy, a table goes from INIT to FINISHEDCOPY.
	catalog []logical.RelState
	// tableStatesValid is false when the apply worker's copy of the catalog is stale.
	tableStatesValid bool
)

// updateSubscriptionRelState writes and commits a table's state.
//
//mc:mirrors pg_subscription.c:UpdateSubscriptionRelState
func updateSubscriptionRelState(relid int, state logical.RelState) {
	model.Atomic(func() { watched.catalogTupleUpdate(relid, state) })
}

func catalogTupleUpdate(relid int, state logical.RelState) {
	catalog[relid] = state
	tableStatesValid = false
	model.Note("commits %v for table %d", state, relid)
}

func synced(state logical.RelState) bool { return state == logical.SYNCDONE || state == logical.READY }
