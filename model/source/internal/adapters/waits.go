package adapters

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// A wait takes its kind from its timeout. Up to longestPoll it is a short sleep in a
// loop, from shortestNap a fallback, and between them a delay that the design relies on.
const (
	longestPoll = 1000
	shortestNap = 10_000
)

var (
	// NoTimeout is the kind of a wait that has none. pg.Idle suits a worker that sleeps until there is work.
	NoTimeout = pg.Forever
	// Stall, if set, says whether so much time has passed that a fallback timeout has run out.
	Stall func() bool
	// OnWait, if set, is called before each wait on a latch, and may give it another kind.
	OnWait func(milliseconds int, kind pg.Timeout) pg.Timeout

	latches            []*pg.Latch
	conditionVariables []*pg.ConditionVariable
	// myDelayIsOver lasts from a delay that has run out until the next wait.
	myDelayIsOver = model.NewStatic("delay is over", false)
)

func timeoutOf(milliseconds int) pg.Timeout {
	switch {
	case milliseconds < 0:
		return NoTimeout
	case milliseconds <= longestPoll:
		return pg.Poll
	case milliseconds < shortestNap:
		return pg.Timer
	}
	return pg.Nap
}

// numbered returns the twin of something in the C's memory, which holds its number from 1.
func numbered[T any](twins []*T, number int, what string) *T {
	if number < 1 || number > len(twins) {
		model.Unchecked(what, "it was not initialised in set-up, or has been overwritten")
	}
	return twins[number-1]
}

// NewLatch returns the number of a new shared latch. Set-up only.
//
//mc:c mc_new_latch
func NewLatch() int {
	latches = append(latches, new(pg.Latch))
	return len(latches)
}

// Latch returns a latch by its number.
func Latch(number int) *pg.Latch { return numbered(latches, number, "a latch") }

// WaitLatch reports whether the latch is set. A negative timeout is none. idle marks a worker's wait for work.
//
//mc:c mc_wait_latch
func WaitLatch(latch, milliseconds int, idle bool) (set bool) {
	return WaitLatchOrSocket(latch, milliseconds, idle, nil)
}

// WaitLatchOrSocket also ends when readable, unless nil, is true.
func WaitLatchOrSocket(latch, milliseconds int, idle bool, readable func() bool) (set bool) {
	*myDelayIsOver.Get() = false
	timeout := timeoutOf(milliseconds)
	if OnWait != nil {
		timeout = OnWait(milliseconds, timeout)
	}
	if idle && timeout == pg.Poll {
		timeout = pg.IdlePoll
	} else if idle && timeout == pg.Forever {
		timeout = pg.Idle
	}
	set = pg.WaitLatchOrSocket(Latch(latch), timeout, readable)
	*myDelayIsOver.Get() = !set && timeout == pg.Timer
	return set
}

// Sleep is a wait that no latch ends.
//
//mc:c mc_sleep
func Sleep(milliseconds int) {
	*myDelayIsOver.Get() = false
	switch timeoutOf(milliseconds) {
	case pg.Poll:
		pg.Usleep()
	case pg.Timer:
		model.Pause()
		*myDelayIsOver.Get() = true
	case pg.Nap:
		model.Nap(func() bool { return false })
	default:
		model.Await(func() bool { return false })
	}
}

// HasPassed says whether an interval has passed since something that happened
// recently. A delay may have at any moment, and has once the caller has slept it out.
//
//mc:c mc_has_passed
func HasPassed(milliseconds int) bool {
	if milliseconds >= shortestNap {
		return Stall != nil && Stall()
	}
	return milliseconds <= 0 || *myDelayIsOver.Get() || model.Choose(2) == 1
}

// SetLatch wakes the latch's owner.
//
//mc:c mc_set_latch
func SetLatch(latch int) { pg.SetLatch(Latch(latch)) }

// ResetLatch clears a latch.
//
//mc:c mc_reset_latch
func ResetLatch(latch int) { pg.ResetLatch(Latch(latch)) }

// OwnLatch takes a shared latch.
//
//mc:c mc_own_latch
func OwnLatch(latch int) { pg.OwnLatch(Latch(latch)) }

// DisownLatch gives it up.
//
//mc:c mc_disown_latch
func DisownLatch(latch int) { pg.DisownLatch(Latch(latch)) }

// NewConditionVariable returns the number of a new one. Set-up only.
//
//mc:c mc_new_condition_variable
func NewConditionVariable() int {
	conditionVariables = append(conditionVariables, new(pg.ConditionVariable))
	return len(conditionVariables)
}

// ConditionVariable returns one by its number.
func ConditionVariable(number int) *pg.ConditionVariable {
	return numbered(conditionVariables, number, "a condition variable")
}

// PrepareToSleep lists the caller.
//
//mc:c mc_prepare_to_sleep
func PrepareToSleep(cv int) { pg.ConditionVariablePrepareToSleep(ConditionVariable(cv)) }

// SleepOn waits for a signal. A negative timeout is none.
//
//mc:c mc_sleep_on
func SleepOn(cv, milliseconds int) (timedOut bool) {
	return pg.ConditionVariableTimedSleep(ConditionVariable(cv), timeoutOf(milliseconds))
}

// ConditionVariableCancelSleep takes the caller off its list.
//
//mc:c
func ConditionVariableCancelSleep() { pg.ConditionVariableCancelSleep() }

// Signal wakes the oldest sleeper.
//
//mc:c mc_signal
func Signal(cv int) { pg.ConditionVariableSignal(ConditionVariable(cv)) }

// Broadcast wakes them all.
//
//mc:c mc_broadcast
func Broadcast(cv int) { pg.ConditionVariableBroadcast(ConditionVariable(cv)) }
