// Package retry shows a run that never ends: a transaction that is retried the
// way it failed.
package retry

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

// Model has a worker apply one transaction. In parallel that may fail, and the
// launcher then starts the worker again.
func Model() {
	variant := model.Variant("retry-parallel", "retry-serial")
	model.Describe("retry-parallel", "Every attempt is made in parallel.")
	model.Describe("retry-serial", "After a failure the transaction is applied serially.")
	var running, failedBefore, applied bool

	model.Process("launcher", func() {
		for {
			model.Sleep(func() bool { return !running && !applied })
			running = true
			model.Note("starts the worker")
			model.Count("launches") // for mc compare; not part of the state
		}
	})
	model.Process("worker", func() {
		for {
			model.Sleep(func() bool { return running })
			serial := variant == "retry-serial" && failedBefore
			model.Atomic(func() {
				// Choose is not fair: it may pick the failure every time.
				if !serial && model.Choose(2) == 0 {
					failedBefore = true
					model.Note("fails with a deadlock, and exits")
				} else {
					applied = true
					model.Note("commits, and exits")
				}
				running = false
			})
		}
	})

	properties.Eventually("applied", func() bool { return applied })
	model.Describe("applied", "Every fair run applies the transaction.")
	properties.Recoverable("can-apply", func() bool { return applied })
	model.Describe("can-apply", "With luck, the transaction can always be applied.")
}
