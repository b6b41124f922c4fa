package pg

import "github.com/mc/mc/model"

// LWLockMode is how an LWLock is held.
type LWLockMode int

// The modes of an LWLock.
const (
	LW_EXCLUSIVE LWLockMode = iota
	LW_SHARED
)

// LWLock is a reader/writer lock with no queue order, no re-entry and no deadlock
// detection. Its holder is not interrupted.
type LWLock struct {
	name      string
	index     int
	exclusive *Proc
	// shared has a cell for each reader, so that the steps of two readers commute.
	shared [maxProcs]bool
	// nested has the locks that have been taken inside a WithLWLock of this one.
	nested lwlockSet
}

// lwlockHold is an entry in the list of what a process holds, newest first. It lets
// the process answer for its own locks without a step.
type lwlockHold struct {
	lock *LWLock
	mode LWLockMode
	// section marks the hold of a WithLWLock, which the lock itself never records.
	section bool
	older   *lwlockHold
}

var (
	lwlocks   []*LWLock
	myLWLocks = model.NewStatic[*lwlockHold]("held LWLocks", nil)
)

// NewLWLock creates a lock. Set-up only.
func NewLWLock(name string) *LWLock {
	l := &LWLock{name: name, index: len(lwlocks)}
	lwlocks = append(lwlocks, l)
	return l
}

// LWLockAcquire waits for the lock and takes it. One step, which is strongly fair:
// a process that finds the lock free again and again gets it in the end.
//
//mc:mirrors lwlock.c:LWLockAcquire
func LWLockAcquire(l *LWLock, mode LWLockMode) {
	model.Atomic(func() {
		l.await(mode)
		l.take(mode)
	})
}

// LWLockConditionalAcquire takes the lock if that needs no wait. One step.
func LWLockConditionalAcquire(l *LWLock, mode LWLockMode) (acquired bool) {
	model.Atomic(func() {
		if acquired = l.isFreeFor(mode) && !LWLockHeldByMe(l); acquired {
			l.take(mode)
		}
	})
	return acquired
}

// LWLockRelease releases a lock that the caller holds. One step.
//
//mc:mirrors lwlock.c:LWLockRelease
func LWLockRelease(l *LWLock) {
	model.Atomic(func() {
		hold := l.myHold()
		if hold == nil || hold.section {
			misuse("lock " + l.name + " is not held")
		}
		hold.release()
		l.forgetHold()
	})
}

// LWLockReleaseAll releases the caller's LWLocks. One step, if it holds any.
//
//mc:mirrors lwlock.c:LWLockReleaseAll
func LWLockReleaseAll() {
	if held := myLWLocks.Get(); *held != nil {
		model.Atomic(func() {
			for ; *held != nil; *held = (*held).older {
				(*held).release()
			}
		})
	}
}

// LWLockHeldByMe reports whether the caller holds l in either mode. It is not a step.
//
//mc:mirrors lwlock.c:LWLockHeldByMe
func LWLockHeldByMe(l *LWLock) bool { return l.myHold() != nil }

// LWLockHeldByMeInMode reports whether the caller holds l in this mode. It is not a step.
func LWLockHeldByMeInMode(l *LWLock, mode LWLockMode) bool {
	hold := l.myHold()
	return hold != nil && hold.mode == mode
}

func (l *LWLock) await(mode LWLockMode) {
	model.Waiting(func() model.Wait {
		var holders procSet
		for _, p := range procs {
			if l.heldBy(p) {
				holders |= p.bit()
			}
		}
		return model.Wait{For: l.name, On: holders.ids()}
	})
	model.Assert(mode == LW_EXCLUSIVE || mode == LW_SHARED, "not an LWLock mode: write pg.LW_EXCLUSIVE or pg.LW_SHARED")
	requireNoSpinLock("takes an LWLock")
	l.checkNesting(mode)
	model.Fairly()
	model.Await(func() bool { return l.isFreeFor(mode) })
}

func (l *LWLock) isFreeFor(mode LWLockMode) bool {
	if l.exclusive != nil {
		return false
	}
	if mode == LW_EXCLUSIVE {
		for _, p := range procs {
			if l.shared[p.ID] {
				return false
			}
		}
	}
	return true
}

func (l *LWLock) take(mode LWLockMode) {
	model.Assert(!LWLockHeldByMe(l), "LWLockAcquire of a lock that the caller holds")
	if mode == LW_EXCLUSIVE {
		l.exclusive = MyProc()
	} else {
		l.shared[MyProc().ID] = true
	}
	l.rememberHold(mode, false)
}

func (l *LWLock) rememberHold(mode LWLockMode, section bool) {
	held := myLWLocks.Get()
	*held = &lwlockHold{lock: l, mode: mode, section: section, older: *held}
}

func (l *LWLock) myHold() *lwlockHold {
	hold := *myLWLocks.Get()
	for hold != nil && hold.lock != l {
		hold = hold.older
	}
	return hold
}

func (l *LWLock) forgetHold() {
	for link := myLWLocks.Get(); *link != nil; link = &(*link).older {
		if (*link).lock == l {
			*link = (*link).older
			return
		}
	}
}

func (hold *lwlockHold) release() {
	switch {
	case hold.section:
	case hold.mode == LW_EXCLUSIVE:
		hold.lock.exclusive = nil
	default:
		hold.lock.shared[MyProc().ID] = false
	}
}

func (l *LWLock) heldBy(p *Proc) bool { return l.exclusive == p || l.shared[p.ID] }

func (p *Proc) holdsLWLock() bool {
	for _, l := range lwlocks {
		if l.heldBy(p) {
			return true
		}
	}
	return false
}

// releaseLWLocks is for a crash, in which p can do nothing itself.
func (p *Proc) releaseLWLocks() {
	for _, l := range lwlocks {
		if l.heldBy(p) {
			l.exclusive, l.shared[p.ID] = nil, false
		}
	}
}
