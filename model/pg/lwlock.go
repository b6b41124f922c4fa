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
	exclusive *Proc
	shared    procSet
}

var lwlocks []*LWLock

// NewLWLock creates a lock. Set-up only.
func NewLWLock(name string) *LWLock {
	l := &LWLock{name: name}
	lwlocks = append(lwlocks, l)
	return l
}

// LWLockAcquire waits for the lock and takes it. One step, which is strongly fair:
// a process that finds the lock free again and again gets it in the end.
//
//mc:mirrors lwlock.c:LWLockAcquire
func LWLockAcquire(l *LWLock, mode LWLockMode) {
	WithLWLock(l, mode, func() {
		if mode == LW_EXCLUSIVE {
			l.exclusive = MyProc()
			return
		}
		model.Assert(!l.heldBy(MyProc()), "LWLockAcquire of a lock that the caller holds")
		l.shared |= MyProc().bit()
	})
}

// LWLockRelease releases a lock that the caller holds. One step.
//
//mc:mirrors lwlock.c:LWLockRelease
func LWLockRelease(l *LWLock) {
	model.Atomic(func() {
		if !l.release(MyProc()) {
			misuse("lock " + l.name + " is not held")
		}
	})
}

// WithLWLock is LWLockAcquire, section and LWLockRelease as one step. That is sound
// if section does not wait, and all that it touches is only ever touched under l.
func WithLWLock(l *LWLock, mode LWLockMode, section func()) {
	model.Atomic(func() {
		l.await(mode)
		section()
	})
}

// LWLockHeldByMe reports whether the caller holds l in either mode. One step.
//
//mc:mirrors lwlock.c:LWLockHeldByMe
func LWLockHeldByMe(l *LWLock) (held bool) {
	model.Atomic(func() { held = l.heldBy(MyProc()) })
	return held
}

func (l *LWLock) await(mode LWLockMode) {
	model.Waiting(func() model.Wait {
		holders := l.shared
		if l.exclusive != nil {
			holders = l.exclusive.bit()
		}
		return model.Wait{For: l.name, On: holders.ids()}
	})
	model.Fairly()
	model.Await(func() bool { return l.exclusive == nil && (mode == LW_SHARED || l.shared == 0) })
}

func (l *LWLock) heldBy(p *Proc) bool { return l.exclusive == p || l.shared&p.bit() != 0 }

func (l *LWLock) release(p *Proc) (wasHeld bool) {
	switch {
	case l.exclusive == p:
		l.exclusive = nil
	case l.shared&p.bit() != 0:
		l.shared &^= p.bit()
	default:
		return false
	}
	return true
}

func (p *Proc) holdsLWLock() bool {
	for _, l := range lwlocks {
		if l.heldBy(p) {
			return true
		}
	}
	return false
}

//mc:mirrors lwlock.c:LWLockReleaseAll
func (p *Proc) releaseLWLocks() {
	for _, l := range lwlocks {
		l.release(p)
	}
}
