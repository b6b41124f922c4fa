package pg

import "github.com/mc/mc/model"

// Latch is a wakeup flag: two sets before a reset count as one. The zero value is
// a shared latch that nobody owns.
type Latch struct {
	isSet bool
	owner *Proc
}

// IsSet reports whether the latch is set. It is for properties and wait conditions.
func (l *Latch) IsSet() bool { return l.isSet }

// Owner returns the process that owns the latch, or nil.
func (l *Latch) Owner() *Proc { return l.owner }

// Timeout says what, besides the latch, ends a WaitLatch.
//
//mc:named
type Timeout int

const (
	// Forever is no timeout. Staying in the wait is a deadlock.
	Forever Timeout = iota
	// Idle is no timeout, in a process that has nothing to do. Staying is fine.
	Idle
	// Nap is a fallback timeout, which progress must not need.
	Nap
	// Timer is a timeout that the design relies on. It may fire at any moment, and
	// does in the end. In a loop, use Poll instead.
	Timer
	// Poll is a short timeout in a loop that looks again. While another pass of the
	// loop would change nothing, the process counts as blocked.
	Poll
	// IdlePoll is Poll in a worker's main loop. Staying is fine.
	IdlePoll
)

// SetLatch sets l. One step.
//
//mc:mirrors latch.c:SetLatch
func SetLatch(l *Latch) { l.isSet = true }

// ResetLatch clears l, which the caller must own. One step.
//
//mc:mirrors latch.c:ResetLatch
func ResetLatch(l *Latch) {
	model.Atomic(func() {
		if l.owner != MyProc() {
			Ereport(PANIC, "ResetLatch on a latch that the caller does not own")
		}
		MyProc().runHandlers()
		l.isSet = false
	})
}

// WaitLatch waits until l is set or the timeout fires, and reports whether it is
// set. It leaves the latch as it is. One step.
//
//mc:mirrors latch.c:WaitLatch
func WaitLatch(l *Latch, timeout Timeout) bool {
	return latchWait{latch: l, timeout: timeout}.sleep()
}

// WaitLatchOrSocket is a WaitLatch that also ends when readable is true.
//
//mc:mirrors latch.c:WaitLatchOrSocket
func WaitLatchOrSocket(l *Latch, timeout Timeout, readable func() bool) (set bool) {
	return latchWait{latch: l, timeout: timeout, readable: readable}.sleep()
}

// PollLatch is WaitLatch(l, Poll) with the condition written out. The timeout fires
// only once changed is true, which must cover all that the loop tests.
func PollLatch(l *Latch, changed func() bool) (set bool) {
	return WaitLatchOrSocket(l, Forever, changed)
}

// WaitAndResetLatch is WaitLatch on MyLatch and, if it is set, ResetLatch. Making
// them one step loses nothing, since a set that falls between them has no effect.
func WaitAndResetLatch(timeout Timeout) (wasSet bool) {
	return latchWait{latch: MyLatch(), timeout: timeout, reset: true}.sleep()
}

// PollAndResetLatch is PollLatch on MyLatch and, if it is set, ResetLatch. One step.
func PollAndResetLatch(changed func() bool) (wasSet bool) {
	return latchWait{latch: MyLatch(), readable: changed, reset: true}.sleep()
}

// Usleep is pg_usleep in a loop that looks again: a Poll that leaves the latch alone.
// One step.
func Usleep() {
	requireFreeToWait()
	what := latchWaitFor.Get()
	model.Atomic(func() {
		*what = "a change in what it polls"
		model.Poll(func() bool { return false })
		*what = ""
	})
}

// OwnLatch takes a shared latch, and PANICs if it has an owner. The test and the
// write are two steps with no lock, so two callers can both pass.
//
//mc:mirrors latch.c:OwnLatch
func OwnLatch(l *Latch) {
	model.Atomic(func() {
		if l.owner != nil {
			model.Note("OwnLatch finds %v as the owner", l.owner.ID)
			Ereport(PANIC, "latch already owned")
		}
		model.Note("OwnLatch finds no owner")
	})
	l.owner = MyProc()
}

// DisownLatch gives up a shared latch. Neither ERROR nor exit does that. One step.
//
//mc:mirrors latch.c:DisownLatch
func DisownLatch(l *Latch) {
	model.Atomic(func() {
		if l.owner != MyProc() {
			Ereport(PANIC, "DisownLatch on a latch that the caller does not own")
		}
		l.owner = nil
	})
}
