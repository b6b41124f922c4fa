// Package handoff hands work to a worker.
package handoff

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

func Model() {
	variant := model.Variant("reset-late", "reset-first")
	model.Describe("reset-late", "Resets the latch after it has looked.")
	var latch, work bool

	model.Process("backend", func() {
		model.Maybe()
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
}
