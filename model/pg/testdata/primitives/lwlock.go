package lwlock

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

func Model() {
	variant := model.Variant("exclusive", "shared", "section", "error", "exit", "twice", "not-held")
	lock := pg.NewLWLock("TheLock")
	inside, finished := 0, 0
	enter := func(mode pg.LWLockMode) {
		pg.LWLockAcquire(lock, mode)
		model.Assert(pg.LWLockHeldByMe(lock), "not held")
		model.Atomic(func() { inside++ })
		model.Atomic(func() { inside-- })
	}

	pg.Process("first", func() {
		switch variant {
		case "shared":
			enter(pg.LW_SHARED)
			pg.LWLockRelease(lock)
		case "section":
			pg.WithLWLock(lock, pg.LW_EXCLUSIVE, func() { model.Assert(inside == 0, "the section overlaps a holder") })
		case "error":
			pg.PG_TRY(func() {
				enter(pg.LW_EXCLUSIVE)
				pg.Ereport(pg.ERROR, "no")
			})
			model.Assert(pg.LWLockHeldByMe(lock), "released before the abort")
			pg.AbortCurrentTransaction()
		case "exit":
			enter(pg.LW_EXCLUSIVE)
			pg.ProcExit()
		case "twice":
			enter(pg.LW_EXCLUSIVE)
			enter(pg.LW_EXCLUSIVE)
		case "not-held":
			pg.LWLockRelease(lock)
		default:
			// Only the lock's strong fairness lets the second process in.
			for {
				enter(pg.LW_EXCLUSIVE)
				pg.LWLockRelease(lock)
			}
		}
	})
	pg.Process("second", func() {
		enter(pg.LW_SHARED)
		pg.LWLockRelease(lock)
		finished++
	})
	properties.Always("alone", func() bool { return inside < 2 })
	properties.Eventually("second-gets-in", func() bool { return finished > 0 })
}
