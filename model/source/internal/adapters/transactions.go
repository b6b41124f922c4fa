package adapters

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// Stage is a point in a commit. The stages come in the order of their values.
type Stage int

// The stages of a commit.
const (
	// Recorded is where the commit record is written, and the origin moves.
	Recorded Stage = iota
	// Visible is where others come to see the transaction's writes, and then its invalidations.
	Visible
	// Over comes after the locks have gone. It is where the C's AtEOXact functions run.
	Over
)

var (
	commitHooks [Over + 1][]func()

	// OnInvalidationPoint, if set, is what AcceptInvalidationMessages does.
	OnInvalidationPoint func()
)

// OnCommit adds a hook to every commit. Those for an abort go to pg.OnAbortTransaction. Set-up only.
func OnCommit(stage Stage, hook func()) { commitHooks[stage] = append(commitHooks[stage], hook) }

// AtEOXact adds one of the C's functions that are told how each transaction has ended. Set-up only.
func AtEOXact(hook func(committed bool)) {
	OnCommit(Over, func() { hook(true) })
	pg.OnAbortTransaction(func() { hook(false) })
}

// AcceptInvalidationMessages is called at a transaction's start, and at each lock.
//
//mc:c
func AcceptInvalidationMessages() {
	if OnInvalidationPoint != nil {
		OnInvalidationPoint()
	}
}

// StartTransactionCommand opens a transaction.
//
//mc:c
func StartTransactionCommand() {
	if pg.IsTransactionState() {
		pg.Ereport(pg.PANIC, "StartTransactionCommand in a transaction that is open")
	}
	pg.StartTransactionCommand()
	AcceptInvalidationMessages()
}

// CommitTransactionCommand commits. Nothing in it checks for interrupts.
//
//mc:c
func CommitTransactionCommand() {
	model.Assert(pg.IsTransactionState(), "CommitTransactionCommand with no transaction open")
	runCommitHooks(Recorded)
	runCommitHooks(Visible)
	pg.CommitTransactionCommand()
	runCommitHooks(Over)
}

func runCommitHooks(stage Stage) {
	for _, hook := range commitHooks[stage] {
		hook()
	}
}

// AbortCurrentTransaction aborts the transaction, if one is open.
//
//mc:c AbortCurrentTransaction AbortOutOfAnyTransaction
func AbortCurrentTransaction() { pg.AbortCurrentTransaction() }

// IsTransactionState reports whether one is open.
//
//mc:c IsTransactionState IsTransactionOrTransactionBlock
func IsTransactionState() bool { return pg.IsTransactionState() }
