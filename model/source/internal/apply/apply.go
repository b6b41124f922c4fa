// Package apply links worker.c and pg_subscription.c, so that the real apply worker
// starts, reads its subscription, sets up its origin, applies what package publisher
// sends, fails and exits. It stands in for the executor, and for the way in which
// xact.c moves the origin.
//
// Table sync and parallel apply are left to the harness, which links them or stands in for them.
//
//mc:library
package apply

import (
	"slices"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/adapters"
	"github.com/mc/mc/model/source/internal/origins"

	// worker.c calls their C.
	_ "github.com/mc/mc/model/source/internal/publisher"
	_ "github.com/mc/mc/model/source/internal/slots"
)

//mc:tree src/backend/replication/logical/worker.c with executor.c
//mc:tree src/backend/catalog/pg_subscription.c

// The executor's bookkeeping round an insert.
//
//mc:ignore slot_fill_defaults finish_edata ExecOpenIndices ExecCloseIndices SwitchToUntrustedUser RestoreUserContext
//mc:ignore SetCurrentStatementStartTimestamp

// What a worker publishes for pg_stat_subscription, and its counters.
//
//mc:ignore UpdateWorkerStats pgstat_report_subscription_error

// Options are those of every subscription.
type Options struct {
	// Parallel is streaming = parallel, and TwoPhase is two_phase = on.
	Parallel, TwoPhase bool
}

// Row is what an event of the publisher's log inserts into the table with an identifier.
type Row struct{ Event, Table int }

type uncommitted struct {
	row Row
	// level is that of its subtransaction.
	level int
}

var (
	//mc:c mc_apply_worker_main
	ApplyWorkerMain func(slot int)
	//mc:c mc_start_apply
	StartApply func(parallel, twoPhase bool)
	//mc:c AtEOXact_LogicalRepWorkers
	AtEOXact func(committed bool)
	// Replays reports whether the caller's commits are on behalf of an origin.
	//
	//mc:c mc_replays
	Replays func() bool

	// OnInsert, if set, is called for each row, once its transaction has an xid. It may wait, or raise an error.
	OnInsert func(Row)

	myRows = model.NewStatic[[]uncommitted]("uncommitted inserts", nil)
)

// Start comes after those of the catalog, the slots and the origins. Set-up only.
func Start(options Options) {
	StartApply(options.Parallel, options.TwoPhase)
	adapters.AtEOXact(func(committed bool) { AtEOXact(committed) })
	adapters.OnCommit(adapters.Recorded, func() { record(0) })
	adapters.OnCommit(adapters.Over, func() { *myRows.Get() = nil })
	adapters.OnRollback(rollBack)
}

// record moves the origin for an abort as for a commit, as every version from 16 on does.
func record(level int) {
	if adapters.HasTransactionId(level) {
		AdvanceOrigin()
	}
}

// AdvanceOrigin is what writing a commit or abort record does to the caller's origin, if it has one.
func AdvanceOrigin() {
	if Replays() {
		origins.Advance(origins.MyLSN())
	}
}

func rollBack(level int) {
	model.Narrate(func() {
		if adapters.HasTransactionId(level) && Replays() && origins.MyLSN() != 0 {
			model.Note("rolls back, and its abort record carries the origin's position %d", origins.MyLSN())
		}
	})
	record(level)
	var kept []uncommitted
	for _, u := range *myRows.Get() {
		if u.level < level {
			kept = append(kept, u)
		}
	}
	*myRows.Get() = kept
}

// Insert is the executor.
//
//mc:c mc_insert
func Insert(event, table int) {
	model.Assert(adapters.IsTransactionState(), "a row is inserted outside a transaction")
	adapters.AssignTransactionId()
	row := Row{event, table}
	if OnInsert != nil {
		OnInsert(row)
	}
	*myRows.Get() = slices.Concat(*myRows.Get(), []uncommitted{{row, pg.SubTransactionDepth()}})
}

// Uncommitted lists what the caller's transaction has inserted and not rolled back, in order.
func Uncommitted() (rows []Row) {
	for _, u := range *myRows.Get() {
		rows = append(rows, u.row)
	}
	return rows
}
