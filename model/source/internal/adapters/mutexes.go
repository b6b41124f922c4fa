package adapters

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

var (
	lwlocks   []*pg.LWLock
	spinlocks []*pg.SpinLock
	// TellSpinLock, if set, is narration for the end of a spinlock's section.
	TellSpinLock func(lock int)
	// observing is true while the harness looks at the C's memory for its own ends, which needs no lock.
	observing = model.NewStatic("observing", false)
)

// Observe runs look as one step, in which guarded data may be read without its lock.
func Observe(look func()) {
	model.Atomic(func() {
		*observing.Get() = true
		look()
		*observing.Get() = false
	})
}

// ObserveUnder is Observe for data that a lock guards. It waits until no update is half done.
func ObserveUnder(lock int, look func()) {
	Observe(func() {
		if pg.LWLockHeldByMe(lwlock(lock)) {
			look()
			return
		}
		pg.LWLockAcquire(lwlock(lock), pg.LW_SHARED)
		look()
		pg.LWLockRelease(lwlock(lock))
	})
}

// NewLWLock returns the number of a new one. Set-up only.
//
//mc:c mc_new_lwlock
func NewLWLock(name string) int {
	lwlocks = append(lwlocks, pg.NewLWLock(name))
	return len(lwlocks)
}

func lwlock(number int) *pg.LWLock { return numbered(lwlocks, number, "an LWLock") }

func mode(exclusive bool) pg.LWLockMode {
	if exclusive {
		return pg.LW_EXCLUSIVE
	}
	return pg.LW_SHARED
}

// LWLockAcquire waits for a lock.
//
//mc:c mc_acquire_lwlock
func LWLockAcquire(lock int, exclusive bool) { pg.LWLockAcquire(lwlock(lock), mode(exclusive)) }

// LWLockConditionalAcquire does not wait.
//
//mc:c mc_try_lwlock
func LWLockConditionalAcquire(lock int, exclusive bool) bool {
	return pg.LWLockConditionalAcquire(lwlock(lock), mode(exclusive))
}

// LWLockRelease gives a lock back.
//
//mc:c mc_release_lwlock
func LWLockRelease(lock int) { pg.LWLockRelease(lwlock(lock)) }

// LWLockReleaseAll gives them all back.
//
//mc:c
func LWLockReleaseAll() { pg.LWLockReleaseAll() }

// HoldsLWLock reports whether the caller holds a lock in a mode.
//
//mc:c mc_holds_lwlock
func HoldsLWLock(lock int, exclusive bool) bool {
	return pg.LWLockHeldByMeInMode(lwlock(lock), mode(exclusive))
}

// NewSpinLock returns the number of a new one. Set-up only.
//
//mc:c mc_new_spinlock
func NewSpinLock[T comparable](place *T) int {
	const most = 255 // what a slock_t holds
	model.Require(len(spinlocks) < most, "a harness has at most 255 spinlocks")
	// A trace calls such a struct after what its name points at.
	named := &struct {
		name *T
		pg.SpinLock
	}{name: place}
	spinlocks = append(spinlocks, &named.SpinLock)
	return len(spinlocks)
}

func spinlock(number int) *pg.SpinLock { return numbered(spinlocks, number, "a spinlock") }

// SpinLockInit frees a spinlock, whoever holds it.
//
//mc:c mc_free_spinlock
func SpinLockInit(lock int) { pg.SpinLockInit(spinlock(lock)) }

// SpinLockAcquire waits for a spinlock.
//
//mc:c mc_acquire_spinlock
func SpinLockAcquire(lock int) { pg.SpinLockAcquire(spinlock(lock)) }

// SpinLockRelease gives it back.
//
//mc:c mc_release_spinlock
func SpinLockRelease(lock int) {
	pg.SpinLockRelease(spinlock(lock))
	model.Narrate(func() {
		if TellSpinLock != nil {
			TellSpinLock(lock)
		}
	})
}

// HoldsSpinLock reports whether the caller holds one.
//
//mc:c mc_holds_spinlock
func HoldsSpinLock(lock int) bool { return pg.SpinLockHeldByMe(spinlock(lock)) }

// Guard fails "assertions" at each access to *data that allowed refuses. Set-up only.
//
//mc:c mc_guard_if
func Guard[T, Context any](data *T, lock string, allowed *func(bool, Context) bool, context Context) {
	model.Guard(data, lock, func(write bool) bool { return *observing.Get() || (*allowed)(write, context) })
}
