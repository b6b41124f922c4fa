// Package latch checks, one memory access at a time, what package pg assumes when it
// makes a latch a single flag.
//
// That flag is is_set. A SetLatch takes effect when it writes it, or finds it set;
// ResetLatch is one write; what is left to show is that a wait ends if the flag is
// set, and reports it as set only then.
package latch

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

const (
	shipped         = "shipped"
	noRecheck       = "no-recheck"
	setterReordered = "setter-reordered"
	waiterReordered = "waiter-reordered"
	wakeNotKept     = "wake-not-kept"
	trustWake       = "trust-wake"
	flagLeftOn      = "flag-left-on"
	resetAfterWork  = "reset-after-work"
)

var (
	variant string

	isSet, maybeSleeping bool
	// wake is the owner's pending SIGURG, and blocked is its being inside epoll_wait.
	wake, blocked bool

	// work is what the setters want the owner to see.
	work bool
	// waiting is true while the owner is in WaitLatch. Only properties read it.
	waiting bool

	reportsOnlySet, awakeAtReset func(ok bool)
)

// Model declares the latch's owner and those who set it, each any number of times.
func Model() {
	variant = model.Variant(shipped, noRecheck, setterReordered, waiterReordered, wakeNotKept, trustWake, flagLeftOn, resetAfterWork)
	model.Describe(shipped, "latch.c and waiteventset.c as they are")
	model.Describe(noRecheck, "the waiter does not test is_set again after setting maybe_sleeping")
	model.Describe(setterReordered, "no barrier: the setter reads maybe_sleeping before it writes is_set")
	model.Describe(waiterReordered, "no barrier: the waiter tests is_set again before it writes maybe_sleeping")
	model.Describe(wakeNotKept, "a signal that comes before the waiter blocks is lost")
	model.Describe(trustWake, "the waiter takes any signal for a set latch")
	model.Describe(flagLeftOn, "the waiter leaves maybe_sleeping set when the second test succeeds")
	model.Describe(resetAfterWork, "the caller's fault: it resets the latch after looking for work")
	setters := model.Int("setters", 2, "processes that set the latch")
	timeout := model.Bool("timeout", true, "the wait has a fallback timeout")
	model.Require(setters >= 1, "setters must be at least 1")

	model.Process("owner", func() { own(timeout) })
	for range setters {
		model.Process("setter", func() {
			for {
				model.Maybe()
				work = true
				SetLatch()
			}
		})
	}

	properties.AtRest("set-ends-wait", func() bool { return !isSet })
	model.Describe("set-ends-wait", "the owner does not sleep on while the latch is set")
	properties.LeadsTo("wait-returns", func() bool { return waiting && isSet }, func() bool { return !waiting })
	model.Describe("wait-returns", "a wait on a set latch returns, however often it is set again")
	reportsOnlySet = properties.Assertion("reports-only-set")
	model.Describe("reports-only-set", "a wait returns WL_LATCH_SET only if the latch is set")
	awakeAtReset = properties.Assertion("awake-at-reset")
	model.Describe("awake-at-reset", "maybe_sleeping is off between waits, as ResetLatch asserts")
	properties.AtRest("no-lost-work", func() bool { return !work })
	model.Describe("no-lost-work", "a loop of reset, look for work, wait misses nothing")
	properties.Sometimes("stale-wake", func() bool { return wake && !isSet })
	model.Describe("stale-wake", "a signal arrives after the set that sent it has been consumed")
}

func own(timeout bool) {
	for {
		if variant != resetAfterWork {
			ResetLatch()
		}
		work = false
		if variant == resetAfterWork {
			ResetLatch()
		}

		waiting = true
		set := WaitLatch(timeout)
		model.Atomic(func() {
			waiting = false
			reportsOnlySet(!set || isSet)
		})
	}
}

// SetLatch signals the owner only if it may be asleep.
//
//mc:mirrors latch.c:SetLatch
func SetLatch() {
	if isSet {
		return
	}
	var sleeping bool
	if variant == setterReordered {
		sleeping = maybeSleeping
		isSet = true
	} else {
		isSet = true
		sleeping = maybeSleeping
	}
	if sleeping {
		model.Atomic(func() {
			wake = variant != wakeNotKept || blocked
			model.Note("signals the owner")
		})
	}
}

// ResetLatch is for the owner only.
//
//mc:mirrors latch.c:ResetLatch
func ResetLatch() {
	awakeAtReset(!maybeSleeping)
	isSet = false
}

// WaitLatch returns true for WL_LATCH_SET and false for WL_TIMEOUT.
//
//mc:mirrors waiteventset.c:WaitEventSetWait
func WaitLatch(timeout bool) bool {
	for !isSet {
		if announceSleep() {
			maybeSleeping = variant == flagLeftOn
			return true
		}
		signalled := epollWait(timeout)
		maybeSleeping = false
		if !signalled || variant == trustWake {
			return signalled
		}
	}
	return true
}

// announceSleep reports whether the latch was set meanwhile.
func announceSleep() (set bool) {
	if variant == waiterReordered {
		set = isSet
		maybeSleeping = true
		return set
	}
	maybeSleeping = true
	return variant != noRecheck && isSet
}

//mc:mirrors waiteventset.c:WaitEventSetWaitBlock
func epollWait(timeout bool) (signalled bool) {
	model.Waiting(func() model.Wait { return model.Wait{For: "a signal"} })
	blocked = true
	pending := func() bool { return wake }
	signalled = true
	if timeout {
		signalled = model.Nap(pending)
	} else {
		model.Sleep(pending)
	}
	blocked = false
	if signalled {
		wake = false
		model.Note("drains the signal")
	}
	return signalled
}
