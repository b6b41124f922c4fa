// A poller that would find nothing counts as blocked, and yet every pass is explored.
//
// want: --variant served => exit=0 ends=holds unstuck=holds calm=holds rested=holds
// want: --variant never => exit=1 deadlock=violated:0 ends=violated unstuck=violated calm=holds rested=violated
// want: --variant idle => exit=1 deadlock=holds unstuck=holds rested=violated
// want: --variant idle-served => exit=0 ends=holds rested=holds
// want: --variant two-polls => exit=1 deadlock=violated:0 unstuck=violated
// want: --variant noted => exit=1 deadlock=violated:0 unstuck=violated
// want: --variant latch => exit=1 deadlock=violated:4
// want: --variant gives-up => exit=0 ends=holds
// want: --variant busy-lock => exit=1 deadlock=holds unstuck=violated ends=violated
// want: --variant busy-lock-served => deadlock=holds unstuck=holds ends=holds
// want: --variant torn => exit=1 assertions=violated
package m

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

func Model() {
	variant := model.Variant("served", "never", "idle", "idle-served", "two-polls", "noted", "latch", "gives-up", "busy-lock", "busy-lock-served", "torn")
	var latch, locked, ready, done, a, b bool
	withLock := func(f func()) {
		model.Atomic(func() {
			model.Fairly()
			model.Await(func() bool { return !locked })
			locked = true
		})
		f()
		locked = false
	}
	sleep := func() {
		model.Atomic(func() {
			poll := model.Poll
			if variant == "idle" || variant == "idle-served" {
				poll = model.IdlePoll
			}
			if poll(func() bool { return latch }) {
				latch = false
			}
		})
	}
	model.Process("poller", func() {
		rounds := 0
		for tries, seen := 0, false; !seen && tries < 3; {
			sleep()
			switch variant {
			case "two-polls":
				sleep()
			case "noted":
				rounds++
				model.Note("round %d", rounds)
			case "gives-up":
				tries++
			case "torn":
				model.Assert(!a || !b, "a and b are never true together, but a pass can see both")
			}
			withLock(func() { seen = ready })
		}
		done = true
	})
	model.Process("other", func() {
		switch variant {
		case "served", "idle-served":
			withLock(func() { ready = true })
		case "latch":
			latch = true
		case "busy-lock", "busy-lock-served":
			for {
				withLock(func() { ready = variant == "busy-lock-served" })
			}
		case "torn":
			a = true
			model.Atomic(func() { a, b = false, true })
		}
	})
	properties.AtRest("rested", func() bool { return done })
	properties.Eventually("ends", func() bool { return done })
	properties.NeverStuck("unstuck")
	if variant != "busy-lock" {
		properties.NoSpin("calm")
	}
}
