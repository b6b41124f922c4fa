// Package syncing links tablesync.c, and where the tree has them syncutils.c and
// sequencesync.c. All of it runs but the copy itself, which is one round trip.
//
//mc:library
package syncing

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/adapters"
	"github.com/mc/mc/model/source/internal/catalog"
	_ "github.com/mc/mc/model/source/internal/commands" // A sync worker drops its slot with a function of subscriptioncmds.c.
	"github.com/mc/mc/model/source/internal/publisher"
	"github.com/mc/mc/model/source/internal/slots"
	"github.com/mc/mc/model/source/server"
)

//mc:tree src/backend/replication/logical/tablesync.c with tables.c
//mc:tree-if-present src/backend/replication/logical/syncutils.c
//mc:tree-if-present src/backend/replication/logical/sequencesync.c with sequences.c
//mc:tree src/backend/replication/logical/worker.c with skips.c

// A sequence's value is not kept.
//
//mc:ignore SetSequence

var (
	//mc:c mc_guard_relstates
	GuardStates func(slots int)
	//mc:c mc_table_sync_main
	TableWorkerMain func(slot int)
	//mc:c mc_sequence_sync_main
	SequenceWorkerMain func(slot int)
	// HasSequences reports whether the tree synchronizes sequences.
	//
	//mc:c mc_has_sequence_sync
	HasSequences func() bool

	// These read a worker's slot as it stands. A process calls them in adapters.Observe.

	//mc:c mc_slot_relstate
	StateNumber func(slot int) int
	// Position is relstate_lsn.
	//
	//mc:c mc_slot_relstate_lsn
	Position func(slot int) int
	//mc:c mc_slot_relmutex
	SpinLockNumber func(slot int) int

	// OnSkip, if set, is called when a worker passes over a change to a table.
	OnSkip func(table int)

	myCopy = model.NewStatic("uncommitted copy", Copy{})
)

// State is a slot's relstate.
func State(slot int) catalog.State { return catalog.State(StateNumber(slot)) }

// Copy is a table as of a snapshot, which has the transactions that commit before an LSN. The zero value is none.
type Copy struct{ Table, Before int }

// Start says what the slots' spinlocks guard. It comes after slots.Start. Set-up only.
func Start() {
	GuardStates(slots.Count)
	adapters.TellSpinLock = tellState
	adapters.AtEOXact(func(bool) { *myCopy.Get() = Copy{} })
}

// tellState gives a name to relstate, which in the C is a char.
func tellState(lock int) {
	for slot := range slots.Count {
		if SpinLockNumber(slot) == lock && slots.Table(slot) != 0 && State(slot) != catalog.NoRow {
			model.Note("the slot of table %d's worker says %v, at LSN %d", slots.Table(slot)-catalog.TableOid(0), State(slot), Position(slot))
		}
	}
}

// TellSkip is called when a worker finds that a change is not its to apply.
//
//mc:c mc_tell_skip
func TellSkip(relid, state int) {
	table := relid - catalog.TableOid(0)
	if OnSkip != nil {
		OnSkip(table)
	}
	model.Note("skips a change to table %d, which is %v", table, catalog.State(state))
}

// Entries lists the sync workers' main functions, under each name that a version has for them.
func Entries() []server.Entry {
	table := func(slot int) { TableWorkerMain(slot) }
	return []server.Entry{
		{Name: "TablesyncWorkerMain", Main: table},
		{Name: "TableSyncWorkerMain", Main: table},
		{Name: "SequenceSyncWorkerMain", Main: func(slot int) { SequenceWorkerMain(slot) }},
	}
}

// Uncommitted returns what the caller's open transaction has copied.
func Uncommitted() Copy { return *myCopy.Get() }

// CopyTable copies a table, given by its identifier, as of the slot that the caller has created.
//
//mc:c mc_copy_table
func CopyTable(relid int) {
	model.Assert(pg.IsTransactionState(), "a table is copied outside a transaction")
	publisher.Ask("the table's rows")
	adapters.AssignTransactionId()
	*myCopy.Get() = Copy{relid, publisher.Snapshot()}
}

// FetchSequences is the round trip for the sequences' values.
//
//mc:c mc_fetch_sequences
func FetchSequences() { publisher.Ask("the sequences' values") }
