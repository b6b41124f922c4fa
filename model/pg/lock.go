package pg

import "github.com/mc/mc/model"

// LockAcquire takes a heavyweight lock. Holds are counted, and a process never
// conflicts with itself. If the request conflicts with a holder or with an earlier
// request, the caller queues and sleeps; it may then be interrupted, or get the
// ERROR [DeadlockDetected]. One step if it need not wait.
//
// A call that may have to wait must not be inside model.Atomic, where the caller
// would never be seen in the queue.
//
//mc:mirrors lock.c:LockAcquire
func LockAcquire(l *Lock, mode LockMode, scope LockScope) {
	queued := false
	model.Atomic(func() {
		if queued = !l.request(claim{proc: MyProc(), mode: mode, scope: scope}, true); !queued {
			model.Note("takes %v on %s", mode, l.name)
		}
	})
	if queued {
		procSleep(func() {})
	}
}

// ConditionalLockAcquire is a LockAcquire that returns false instead of waiting. One step.
func ConditionalLockAcquire(l *Lock, mode LockMode, scope LockScope) (acquired bool) {
	model.Atomic(func() {
		if acquired = l.request(claim{proc: MyProc(), mode: mode, scope: scope}, false); acquired {
			model.Note("takes %v on %s", mode, l.name)
		}
	})
	return acquired
}

// LockAcquireAndRelease is LockAcquire directly followed by LockRelease, in fewer
// steps. A caller that had to wait holds the lock from the grant until it runs again.
func LockAcquireAndRelease(l *Lock, mode LockMode) {
	queued := false
	model.Atomic(func() {
		if queued = !l.request(claim{proc: MyProc(), mode: mode, scope: ForSession}, true); !queued {
			l.release(mode, ForSession)
			model.Note("takes and releases %v on %s", mode, l.name)
		}
	})
	if queued {
		procSleep(func() { LockRelease(l, mode, ForSession) })
	}
}

// LockRelease gives back one hold, and grants the requests that this lets through.
// Releasing what the caller does not hold fails an assertion. One step.
//
//mc:mirrors lock.c:LockRelease
func LockRelease(l *Lock, mode LockMode, scope LockScope) {
	model.Atomic(func() {
		model.Note("releases %v on %s", mode, l.name)
		l.release(mode, scope)
	})
}

// ReleaseTransactionLocks is what a commit does to the caller's locks. One step.
//
//mc:mirrors proc.c:ProcReleaseLocks
func ReleaseTransactionLocks() {
	model.Atomic(func() { releaseLocal(forTransaction, nil) })
}

// LockReleaseAll releases all of the caller's locks, session locks too.
// An abort calls it. One step.
//
//mc:mirrors lock.c:LockReleaseAll
func LockReleaseAll() {
	model.Atomic(func() {
		MyProc().leaveWaitQueue()
		releaseLocal(func(*localHold) bool { return true }, noteLetGo)
	})
}

func noteLetGo(l *Lock) { model.Note("lets go of %s", l.name) }

// XactLockTableInsert makes xid stand for the caller's transaction until it ends.
// The same Lock may then serve another transaction. It never waits. One step.
//
//mc:mirrors lmgr.c:XactLockTableInsert
func XactLockTableInsert(xid *Lock) {
	model.Atomic(func() {
		free := xid.request(claim{proc: MyProc(), mode: ExclusiveLock}, false)
		model.Assert(free, "XactLockTableInsert of an xid that is still in use")
	})
}

// XactLockTableWait waits until the transaction that xid stands for, if any, has
// committed or aborted. PREPARE does not end the wait.
//
//mc:mirrors lmgr.c:XactLockTableWait
func XactLockTableWait(xid *Lock) {
	queued := false
	model.Atomic(func() {
		if queued = !xid.request(claim{proc: MyProc(), mode: ShareLock, scope: forAnInstant}, true); !queued {
			model.Note("finds that %s has ended", xid.name)
		}
	})
	if queued {
		procSleep(func() {})
	}
}

func (l *Lock) release(mode LockMode, scope LockScope) {
	if !l.forget(mode, scope) {
		model.Assert(false, "LockRelease of "+l.name+", which the caller does not hold in that mode and scope")
	}
	l.ungrant(claim{proc: MyProc(), mode: mode, scope: scope}, 1)
	l.wakeWaiters()
}
