package workerreuse

import "github.com/mc/mc/model"

// Oid names a table. Tables are counted from 0.
type Oid int

// InvalidOid is the relid of a worker that has no table.
const InvalidOid Oid = -1

type relState int

// The states of a table. SYNCWAIT, CATCHUP and SYNCIDLE exist only in a worker's slot.
const (
	UNKNOWN relState = iota
	INIT
	COPIED // DATASYNC and FINISHEDCOPY in one
	SYNCWAIT
	CATCHUP
	SYNCDONE
	READY
	SYNCIDLE // pool-newstate: the worker is done with its table
)

var (
	// catalog is pg_subscription_rel.
	catalog []relState
	// tableStatesValid is false when the apply worker's copy of the catalog is stale.
	tableStatesValid bool
)

// UpdateSubscriptionRelState writes and commits a table's state.
//
//mc:mirrors pg_subscription.c:UpdateSubscriptionRelState
func UpdateSubscriptionRelState(relid Oid, state relState) {
	model.Atomic(func() {
		observeWrite(relid, state)
		catalog[relid] = state
		tableStatesValid = false
		model.Note("commits %v for table %d", state, relid)
	})
}

func synced(state relState) bool { return state == SYNCDONE || state == READY }
