package parallelapply

// mc new copies this file into a user's design, so it uses only exported names.

import (
	"github.com/mc/mc/model/pg"
)

// pa_wait_for_xact_finish waits on a lock, so that the deadlock detector sees the wait.
//
//mc:mirrors applyparallelworker.c:pa_wait_for_xact_finish
func pa_wait_for_xact_finish(x Xact) {
	// Until the worker has its lock, passing it would prove nothing.
	x.AwaitStarted()
	pg.LockAcquireAndRelease(x.TransactionLock(), pg.AccessShareLock)
	x.RequireFinished()
}
