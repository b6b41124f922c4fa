package pg

import "github.com/mc/mc/model"

// WithLWLock is LWLockAcquire, section and LWLockRelease as one step. That hides no
// run if nothing can disturb the section and it never waits. So a wait in it fails an
// assertion, and LW_SHARED sections that race with each other are refused. Use [Guard]
// to check that nobody touches the section's data without the lock.
func WithLWLock(l *LWLock, mode LWLockMode, section func()) {
	model.Atomic(func() {
		l.await(mode)
		l.rememberHold(mode, true)
		defer l.forgetHold()
		if mode == LW_SHARED {
			model.Overlapping(l.name, section)
		} else {
			section()
		}
	})
}

const holdInSteps = ", and a section that is one step would hide what follows from that: use LWLockAcquire and LWLockRelease"

// lwlockSet is a set of locks, one bit each. Locks past the 64th share bits, which can
// only make the check of nesting stricter.
type lwlockSet uint64

func (l *LWLock) bit() lwlockSet { return 1 << (l.index % 64) }

// checkNesting looks for the deadlocks that taking l inside a section could hide.
func (l *LWLock) checkNesting(mode LWLockMode) {
	for hold := *myLWLocks.Get(); hold != nil; hold = hold.older {
		if !hold.section {
			continue
		}
		outer := hold.lock
		switch {
		case outer == l:
			model.Assert(mode == LW_SHARED && hold.mode == LW_SHARED, "takes "+l.name+" inside its own WithLWLock, and would wait for itself")
		case !l.isFreeFor(mode):
			model.Assert(false, "waits for "+l.name+" inside WithLWLock of "+outer.name+holdInSteps)
		case l.leadsTo(outer):
			model.Assert(false, l.name+" and "+outer.name+" are taken in both orders"+holdInSteps)
		default:
			outer.nested |= l.bit()
		}
	}
}

func (l *LWLock) leadsTo(inner *LWLock) bool {
	for reached, before := l.nested, lwlockSet(0); reached != before; {
		if reached&inner.bit() != 0 {
			return true
		}
		before = reached
		for _, next := range lwlocks {
			if reached&next.bit() != 0 {
				reached |= next.nested
			}
		}
	}
	return false
}

// requireFreeToWait is for the waits that can last.
func requireFreeToWait() {
	requireNoSpinLock("waits")
	for hold := *myLWLocks.Get(); hold != nil; hold = hold.older {
		if hold.section {
			model.Assert(false, "waits inside WithLWLock of "+hold.lock.name+holdInSteps)
		}
	}
}
