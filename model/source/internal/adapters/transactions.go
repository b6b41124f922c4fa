package adapters

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// Stage is a point in a commit. The stages come in the order of their values.
type Stage int

// The stages of a commit. A PREPARE has them too, with OnPrepare in place of Visible.
const (
	// Committing is where deferred triggers run: the last point at which an error aborts the transaction.
	Committing Stage = iota
	// Recorded is where the commit record is written, and the origin moves.
	Recorded
	// Visible is where others come to see the transaction's writes, and then its invalidations.
	Visible
	// Over comes after the locks have gone. It is where the C's AtEOXact functions run.
	Over
)

// transaction is what pg does not keep of the caller's transaction.
type transaction struct {
	block blockState
	// xids counts the levels that have an xid, from the top one down.
	xids int
	// savepoints has a name for each subtransaction. name is that of the pending command's savepoint or prepared transaction.
	savepoints []string
	name       string
}

var (
	myTransaction = model.NewStatic("transaction", transaction{})

	commitHooks   [Over + 1][]func()
	rollbackHooks []func(level int)

	// OnInvalidationPoint, if set, is what AcceptInvalidationMessages does.
	OnInvalidationPoint func()
	// OnPrepare takes over a transaction that is being prepared, with its locks.
	OnPrepare func(gid string)
)

func init() { pg.OnAbortTransaction(forgetAborted) }

// OnCommit adds a hook to every commit. Set-up only.
func OnCommit(stage Stage, hook func()) { commitHooks[stage] = append(commitHooks[stage], hook) }

// OnRollback adds a hook to every abort, which runs before the locks go. The level
// is 0 for the whole transaction, and n for its nth subtransaction. Set-up only.
func OnRollback(hook func(level int)) { rollbackHooks = append(rollbackHooks, hook) }

// AtEOXact adds one of the C's functions that are told how each transaction has ended. Set-up only.
func AtEOXact(hook func(committed bool)) {
	OnCommit(Over, func() { hook(true) })
	pg.OnAbortTransaction(func() { hook(false) })
}

// AssignTransactionId notes that the caller writes, at its level and so at those above it.
func AssignTransactionId() { myTransaction.Get().xids = pg.SubTransactionDepth() + 1 }

// HasTransactionId reports whether a level has written. Only then does its end write a record.
func HasTransactionId(level int) bool { return level < myTransaction.Get().xids }

// AcceptInvalidationMessages is called at a transaction's start, and at each lock.
//
//mc:c
func AcceptInvalidationMessages() {
	if OnInvalidationPoint != nil {
		OnInvalidationPoint()
	}
}

// StartTransactionCommand opens a transaction, unless a block is open.
//
//mc:c
func StartTransactionCommand() {
	if block := myTransaction.Get().block; block != noBlock {
		requireBlock("StartTransactionCommand", block == inBlock || block == blockFailed || block == subtransactionFailed)
		return
	}
	if pg.IsTransactionState() {
		pg.Ereport(pg.PANIC, "StartTransactionCommand in a transaction that is open")
	}
	pg.StartTransactionCommand()
	AcceptInvalidationMessages()
}

// CommitTransactionCommand commits, or carries out a block's pending command. Nothing in it checks for interrupts.
//
//mc:c
func CommitTransactionCommand() {
	if myTransaction.Get().block != noBlock {
		finishBlockCommand()
		return
	}
	model.Assert(pg.IsTransactionState(), "CommitTransactionCommand with no transaction open")
	commit(func() { runCommitHooks(Visible) })
}

func commit(publish func()) {
	runCommitHooks(Committing)
	runCommitHooks(Recorded)
	publish()
	pg.CommitTransactionCommand()
	*myTransaction.Get() = transaction{}
	runCommitHooks(Over)
}

func runCommitHooks(stage Stage) {
	for _, hook := range commitHooks[stage] {
		hook()
	}
}

func runRollbackHooks(level int) {
	for _, hook := range rollbackHooks {
		hook(level)
	}
}

func forgetAborted() {
	runRollbackHooks(0)
	*myTransaction.Get() = transaction{}
}

// AbortCurrentTransaction aborts the innermost level, if there is one. A block stays, failed, until its end.
//
//mc:c
func AbortCurrentTransaction() {
	mine := myTransaction.Get()
	switch {
	case mine.block == blockFailed || mine.block == subtransactionFailed:
	case mine.block == inBlock && len(mine.savepoints) > 0:
		rollBackTo(len(mine.savepoints))
		mine.block = subtransactionFailed
	case mine.block == inBlock:
		pg.AbortCurrentTransaction()
		mine.block = blockFailed
	default:
		AbortOutOfAnyTransaction()
	}
}

// AbortOutOfAnyTransaction aborts every level, and ends any block.
//
//mc:c
func AbortOutOfAnyTransaction() {
	pg.AbortCurrentTransaction()
	*myTransaction.Get() = transaction{}
}

// IsTransactionState reports whether a transaction is open, and has not failed.
//
//mc:c
func IsTransactionState() bool {
	return pg.IsTransactionState() && myTransaction.Get().block != subtransactionFailed
}
