// Package starter has backends hand work to a worker, and wake it with its latch.
package starter

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

// variant is the design under check. It is fixed before any process runs.
var variant string

// What exists when Model returns is shared memory. Each read or write of it is a
// step, and mc tries every order of the processes' steps.
var (
	pending int // requests that the worker has not seen
	worker  *pg.Proc
)

// Model runs once, alone, to declare the processes and the properties.
func Model() {
	// --variant picks a design; the first is the default.
	variant = model.Variant("reset-first", "reset-late")
	model.Describe("reset-first", "The worker resets its latch, and then looks for work.")
	model.Describe("reset-late", "The worker looks for work, and then resets its latch.")

	// -D backends=3 sets a parameter.
	backends := model.Int("backends", 2, "backends that may each make one request")
	model.Require(backends >= 1, "backends must be at least 1")

	worker = pg.Process("worker", workerMain)
	for range backends {
		pg.Process("backend", backendMain)
	}

	// "At rest", nothing can happen but a user's command or a fallback timer.
	properties.AtRest("no-lost-wakeup", func() bool { return pending == 0 })
	model.Describe("no-lost-wakeup", "No request has to wait for the worker's timeout.")

	// A model that does nothing passes every other kind of property.
	properties.Sometimes("all-pending", func() bool { return pending == backends })
	model.Describe("all-pending", "Every backend can get its request in before the worker looks.")
}

func backendMain() {
	model.Maybe() // the user may never come

	// Atomic stands for a section under a spinlock. Without it, ++ is two steps.
	model.Atomic(func() {
		pending++
		model.Note("makes a request") // a sentence for the trace
	})
	pg.SetLatch(&worker.Latch)
}

func workerMain() {
	for {
		if variant == "reset-first" {
			pg.ResetLatch(pg.MyLatch())
		}
		model.Atomic(func() {
			model.Note("takes the requests, of which there are %d", pending)
			pending = 0
		})
		if variant == "reset-late" {
			pg.ResetLatch(pg.MyLatch())
		}
		pg.WaitLatch(pg.MyLatch(), pg.Nap) // with a timeout that progress must not need
	}
}
