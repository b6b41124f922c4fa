package pg

import "github.com/mc/mc/model"

// BeginSubTransaction sets a savepoint. The end of the transaction ends its
// subtransactions too. It is not a step.
func BeginSubTransaction() { mySession.Get().level++ }

// SubTransactionDepth returns the number of the caller's open subtransactions. It is
// not a step.
func SubTransactionDepth() int { return mySession.Get().level }

// CommitSubTransaction releases the newest savepoint, whose locks pass to its parent.
// It is not a step.
func CommitSubTransaction() {
	inside := endSubTransaction()
	for link := findLocal(inside); link != nil; link = findLocal(inside) {
		hold := *link
		*link = hold.next
		hold.level--
		addLocal(hold)
	}
}

// AbortSubTransaction rolls back to the newest savepoint, and ends it. It releases the
// transaction-level locks taken since, and all LWLocks, and ends any wait. Session locks
// stay, and no hook runs. One step.
func AbortSubTransaction() {
	model.Atomic(func() {
		LWLockReleaseAll()
		MyProc().cancelSleep()
		MyProc().leaveWaitQueue()
		releaseLocal(endSubTransaction(), noteLetGo)
	})
}

// endSubTransaction returns a test for the holds of the subtransaction that it ends.
func endSubTransaction() func(*localHold) bool {
	mine := mySession.Get()
	model.Assert(mine.level > 0, "there is no subtransaction to end: call BeginSubTransaction first")
	level := mine.level
	mine.level--
	return func(h *localHold) bool { return h.level == level }
}
