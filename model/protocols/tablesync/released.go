package tablesync

// This file keeps the names that the package has always exported, for models that import
// it. The model itself uses none of them.

import (
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical"
)

type relState logical.RelState

// The states of a table, in order.
const (
	UNKNOWN relState = iota
	INIT
	DATASYNC
	FINISHEDCOPY
	SYNCWAIT
	CATCHUP
	PRE_SYNCDONE
	SYNCDONE
	CLEANUP
	READY
)

// LogicalRepWorker has given way to [logical.Worker].
type LogicalRepWorker struct{}

// TablesyncWorkerMain is one sync worker, from its launch to its exit.
func TablesyncWorkerMain(relid int) {
	slot := slotOf(relid)
	pg.RegisterBeforeShmemExit(func(int) { workers.OnExit(slot, logical.Sync(subid, relid)) })
	workers.AwaitLaunch(slot)
	tablesyncWorkerMain(slot)
}
