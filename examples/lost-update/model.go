// Package lostupdate shows what a step is: n++ on shared memory is two of them.
package lostupdate

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

// Model has each worker add one to a shared counter.
func Model() {
	variant := model.Variant("no-lock", "shared-lock", "exclusive-lock")
	model.Describe("no-lock", "The counter has no lock.")
	model.Describe("shared-lock", "Workers take the lock in a mode that admits them all.")
	model.Describe("exclusive-lock", "Workers take the lock one at a time.")
	workers := model.Int("workers", 2, "workers that each add one")
	model.Require(workers >= 1, "workers must be at least 1")

	lock := pg.NewLWLock("CounterLock")
	mode := pg.LW_EXCLUSIVE
	if variant == "shared-lock" {
		mode = pg.LW_SHARED
	}
	var attached int
	for range workers {
		pg.Process("worker", func() {
			if variant != "no-lock" {
				pg.LWLockAcquire(lock, mode)
				defer pg.LWLockRelease(lock)
			}
			attached++
		})
	}

	properties.AtRest("all-counted", func() bool { return attached == workers })
	model.Describe("all-counted", "In the end the counter has every worker.")
}
