package workerreuse

// This file keeps the names that the package has always exported, for models that import
// it. The model itself uses none of them.

import (
	"github.com/mc/mc/model/pg/logical"
)

// Oid names a table. Tables are counted from 0.
type Oid int

// InvalidOid is the relid of a worker that has no table.
const InvalidOid Oid = logical.InvalidOid

type relState int

// The states of a table. COPIED is FINISHEDCOPY.
const (
	UNKNOWN relState = iota
	INIT
	COPIED
	SYNCWAIT
	CATCHUP
	SYNCDONE
	READY
	SYNCIDLE
)

// UpdateSubscriptionRelState writes and commits a table's state.
func UpdateSubscriptionRelState(relid Oid, state relState) {
	states := [...]logical.RelState{
		logical.UNKNOWN, logical.INIT, logical.FINISHEDCOPY, logical.SYNCWAIT,
		logical.CATCHUP, logical.SYNCDONE, logical.READY, logical.SYNCIDLE,
	}
	updateSubscriptionRelState(int(relid), states[state])
}

// LogicalRepWorker is a sync worker's slot. The zero value is the first.
type LogicalRepWorker struct{ index int }

// TablesyncWorkerMain is one sync worker, from its launch on.
func (w *LogicalRepWorker) TablesyncWorkerMain() {
	workers.AwaitLaunch(&slots[1+w.index])
	TablesyncWorkerMain(&slots[1+w.index])
}

// LogicalRepSyncTableStart copies the table and waits to be told to catch up. It
// returns false if the table is synchronized already.
func (w *LogicalRepWorker) LogicalRepSyncTableStart(relid Oid) bool {
	slot := &slots[1+w.index]
	workers.Exclusive(func() { slot.Relid = int(relid) })
	_, needed := LogicalRepSyncTableStart(slot)
	return needed
}
