package adapters

import (
	"slices"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// blockState is where a transaction block stands. As in xact.c, BEGIN and its kin
// only note what is wanted, and the next CommitTransactionCommand does it.
type blockState int

const (
	noBlock blockState = iota
	inBlock
	blockFailed
	subtransactionFailed

	beginPending
	commitPending
	abortPending
	preparePending
	savepointPending
	rollbackPending
)

func requireBlock(function string, ok bool) {
	model.Assert(ok, function+" is called in a state of the transaction block that does not allow it")
}

// IsTransactionBlock reports whether a block is open, failed or not.
//
//mc:c
func IsTransactionBlock() bool { return myTransaction.Get().block != noBlock }

// IsTransactionOrTransactionBlock is false only between transactions.
//
//mc:c
func IsTransactionOrTransactionBlock() bool { return pg.IsTransactionState() || IsTransactionBlock() }

// BeginTransactionBlock makes the open transaction a block.
//
//mc:c
func BeginTransactionBlock() {
	requireBlock("BeginTransactionBlock", !IsTransactionBlock() && pg.IsTransactionState())
	myTransaction.Get().block = beginPending
}

// EndTransactionBlock reports whether the block will commit.
//
//mc:c
func EndTransactionBlock() bool {
	mine := myTransaction.Get()
	if mine.block == inBlock {
		mine.block = commitPending
		return true
	}
	requireBlock("EndTransactionBlock", mine.block == blockFailed || mine.block == subtransactionFailed)
	mine.block = abortPending
	return false
}

// PrepareTransactionBlock reports whether the block will be prepared.
//
//mc:c
func PrepareTransactionBlock(gid string) bool {
	if !EndTransactionBlock() {
		return false
	}
	mine := myTransaction.Get()
	mine.block, mine.name = preparePending, gid
	return true
}

// DefineSavepoint asks for a subtransaction.
//
//mc:c
func DefineSavepoint(name string) {
	mine := myTransaction.Get()
	requireBlock("DefineSavepoint", mine.block == inBlock)
	mine.block, mine.name = savepointPending, name
}

// RollbackToSavepoint asks for the newest subtransaction of that name to start afresh.
//
//mc:c
func RollbackToSavepoint(name string) {
	mine := myTransaction.Get()
	requireBlock("RollbackToSavepoint", mine.block == inBlock || mine.block == subtransactionFailed)
	model.Assert(slices.Contains(mine.savepoints, name), "RollbackToSavepoint names no savepoint")
	mine.block, mine.name = rollbackPending, name
}

func finishBlockCommand() {
	mine := myTransaction.Get()
	name := mine.name
	mine.name = ""
	switch mine.block {
	case beginPending:
		mine.block = inBlock
	case commitPending:
		commit(func() { runCommitHooks(Visible) })
	case abortPending:
		AbortOutOfAnyTransaction()
	case preparePending:
		if OnPrepare == nil {
			model.Unchecked("PREPARE TRANSACTION", "this harness keeps no prepared transactions")
		}
		AssignTransactionId()
		commit(func() { OnPrepare(name) })
	case savepointPending:
		pg.BeginSubTransaction()
		mine.block, mine.savepoints = inBlock, slices.Concat(mine.savepoints, []string{name})
	case rollbackPending:
		level := len(mine.savepoints)
		for mine.savepoints[level-1] != name {
			level--
		}
		rollBackTo(level)
		mine.block = inBlock
	default:
	}
}

// rollBackTo aborts a subtransaction and those inside it, and starts it again.
func rollBackTo(level int) {
	mine := myTransaction.Get()
	runRollbackHooks(level)
	for pg.SubTransactionDepth() >= level {
		pg.AbortSubTransaction()
	}
	pg.BeginSubTransaction()
	mine.xids, mine.savepoints = min(mine.xids, level), slices.Clone(mine.savepoints[:level])
}
