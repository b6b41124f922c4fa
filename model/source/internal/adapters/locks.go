package adapters

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// Tag names a heavyweight lock: an object by its catalog and its identifier, or a relation, whose Class is 0.
type Tag struct{ Class, Object int }

type taggedLock struct {
	tag  Tag
	lock *pg.Lock
}

var locks []taggedLock

// NewLock creates a heavyweight lock that the C can take. Set-up only.
func NewLock(name string, tag Tag) *pg.Lock {
	locks = append(locks, taggedLock{tag, pg.NewLock(name)})
	return locks[len(locks)-1].lock
}

// AddLock is NewLock for the harness's C.
//
//mc:c mc_new_lock
func AddLock(name string, class, object int) { NewLock(name, Tag{class, object}) }

func tagged(class, object int) *pg.Lock {
	for _, l := range locks {
		if l.tag == (Tag{class, object}) {
			return l.lock
		}
	}
	model.Unchecked("a heavyweight lock", "the harness has not created one for this object")
	return nil
}

func scope(session bool) pg.LockScope {
	if session {
		return pg.ForSession
	}
	return pg.ForTransaction
}

// LockAcquire waits for a lock. The modes have the C's numbers.
//
//mc:c mc_lock
func LockAcquire(class, object, mode int, session bool) {
	model.Assert(session || pg.IsTransactionState(), "a heavyweight lock is taken outside a transaction")
	pg.LockAcquire(tagged(class, object), pg.LockMode(mode), scope(session))
}

// ConditionalLockAcquire does not wait.
//
//mc:c mc_try_lock
func ConditionalLockAcquire(class, object, mode int) bool {
	return pg.ConditionalLockAcquire(tagged(class, object), pg.LockMode(mode), pg.ForTransaction)
}

// LockRelease gives back one hold.
//
//mc:c mc_unlock
func LockRelease(class, object, mode int, session bool) {
	pg.LockRelease(tagged(class, object), pg.LockMode(mode), scope(session))
}

// HoldsLock reports whether the caller holds a lock in a mode, or if asked in a stronger one.
//
//mc:c mc_holds_lock
func HoldsLock(class, object, mode int, orStronger bool) bool {
	if orStronger {
		return pg.LockOrStrongerHeldByMe(tagged(class, object), pg.LockMode(mode))
	}
	return pg.LockHeldByMe(tagged(class, object), pg.LockMode(mode))
}

// LockReleaseAll gives back all the caller's locks, or only those of its transaction.
//
//mc:c mc_unlock_all
func LockReleaseAll(sessionToo bool) {
	if sessionToo {
		pg.LockReleaseAll()
	} else {
		pg.ReleaseTransactionLocks()
	}
}
