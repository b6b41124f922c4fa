// Package lockorder deadlocks on two LWLocks, which no detector watches.
package lockorder

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// Model has two processes that each need both locks. It declares no property:
// "deadlock" is built in.
func Model() {
	variant := model.Variant("any-order", "one-order")
	model.Describe("any-order", "Each process takes its own lock first.")
	model.Describe("one-order", "Both take WorkerLock first.")

	workerLock, slotLock := pg.NewLWLock("WorkerLock"), pg.NewLWLock("SlotLock")
	pg.Process("launcher", func() { withBoth(workerLock, slotLock) })
	pg.Process("backend", func() {
		if variant == "one-order" {
			withBoth(workerLock, slotLock)
		} else {
			withBoth(slotLock, workerLock)
		}
	})
}

func withBoth(first, second *pg.LWLock) {
	pg.LWLockAcquire(first, pg.LW_EXCLUSIVE)
	pg.LWLockAcquire(second, pg.LW_EXCLUSIVE)
	pg.LWLockRelease(second)
	pg.LWLockRelease(first)
}
