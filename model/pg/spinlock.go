package pg

import "github.com/mc/mc/model"

// SpinLock is a slock_t. The zero value is free. Its holder may not wait, take another
// lock, raise an error or exit: each of those fails an assertion.
type SpinLock struct{ holder *Proc }

var mySpinLock = model.NewStatic[*SpinLock]("held spinlock", nil)

// SpinLockInit frees s. One step.
func SpinLockInit(s *SpinLock) { Unguarded(func() { s.holder = nil }) }

// SpinLockAcquire waits for s and takes it. One step, which is strongly fair.
func SpinLockAcquire(s *SpinLock) {
	model.Atomic(func() {
		s.await()
		s.holder, MyProc().spinLock = MyProc(), s
	})
}

// SpinLockRelease releases s, which the caller must hold. One step.
func SpinLockRelease(s *SpinLock) {
	model.Atomic(func() {
		model.Assert(s.holder == MyProc(), "SpinLockRelease of a spinlock that the caller does not hold")
		s.holder, MyProc().spinLock = nil, nil
		*mySpinLock.Get() = nil
	})
}

// WithSpinLock is SpinLockAcquire, section and SpinLockRelease as one step. Use [Guard]
// to check that nobody touches the section's data without the lock.
func WithSpinLock(s *SpinLock, section func()) {
	model.Atomic(func() {
		s.await()
		section()
		*mySpinLock.Get() = nil
	})
}

// SpinLockHeldByMe reports whether the caller holds s. It is not a step.
func SpinLockHeldByMe(s *SpinLock) bool { return *mySpinLock.Get() == s }

func (s *SpinLock) await() {
	model.Waiting(func() model.Wait { return waitOnPeer("a spinlock", s.holder) })
	requireNoSpinLock("takes a spinlock")
	*mySpinLock.Get() = s // first, since s may lie in the struct that it guards
	model.Fairly()
	model.Await(func() bool { return s.holder == nil })
}

func requireNoSpinLock(action string) {
	if *mySpinLock.Get() != nil {
		model.Assert(false, action+" while it holds a spinlock: release the spinlock first")
	}
}
