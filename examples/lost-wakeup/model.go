// Package lostwakeup is the smallest lost wakeup: a latch that is reset too late.
package lostwakeup

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

// Model has a backend leave work for a worker, and set its latch.
func Model() {
	variant := model.Variant("reset-late", "reset-first")
	model.Describe("reset-late", "The worker looks for work, and then resets its latch.")
	model.Describe("reset-first", "The worker resets its latch, and then looks for work.")
	var latch, work bool

	model.Process("backend", func() {
		model.Maybe() // the user may never come
		work = true
		latch = true
	})
	model.Process("worker", func() {
		for {
			if variant == "reset-first" {
				latch = false
			}
			if work {
				work = false
			}
			if variant == "reset-late" {
				latch = false
			}
			model.Nap(func() bool { return latch })
		}
	})

	properties.AtRest("no-lost-wakeup", func() bool { return !work })
	model.Describe("no-lost-wakeup", "No work is left for the worker's timeout to find.")
}
