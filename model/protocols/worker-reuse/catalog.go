package workerreuse

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg/logical"
)

// The states of a table. With nothing to copy, it goes from INIT to FINISHEDCOPY.
// SYNCIDLE is how a worker of pool-newstate shows that it is done with its table.
const (
	UNKNOWN      = logical.UNKNOWN
	INIT         = logical.INIT
	FINISHEDCOPY = logical.FINISHEDCOPY
	SYNCWAIT     = logical.SYNCWAIT
	CATCHUP      = logical.CATCHUP
	SYNCDONE     = logical.SYNCDONE
	READY        = logical.READY
	SYNCIDLE     = logical.SYNCIDLE
)

// noTable is the relid of a worker that has none.
const noTable = logical.InvalidOid

var (
	// catalog is pg_subscription_rel.
	catalog []logical.RelState
	// tableStatesValid is false when the apply worker's copy of the catalog is stale.
	tableStatesValid bool
)

// UpdateSubscriptionRelState writes and commits a table's state.
//
//mc:mirrors pg_subscription.c:UpdateSubscriptionRelState
func UpdateSubscriptionRelState(relid int, state logical.RelState) {
	model.Atomic(func() {
		observeWrite(relid, state)
		catalog[relid] = state
		tableStatesValid = false
		model.Note("commits %v for table %d", state, relid)
	})
}

func synced(state logical.RelState) bool { return state == SYNCDONE || state == READY }
