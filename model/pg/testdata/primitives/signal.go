package signal

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

func Model() {
	variant := model.Variant("term", "cancel", "usr1", "message", "held-off", "under-lock", "fail")
	lock := pg.NewLWLock("TheLock")
	var caught string
	critical := false

	target := pg.Process("target", func() {
		err := pg.PG_TRY(func() {
			switch variant {
			case "held-off", "fail":
				pg.HOLD_INTERRUPTS()
				critical = true
				pg.CHECK_FOR_INTERRUPTS()
				critical = false
				pg.RESUME_INTERRUPTS()
			case "under-lock":
				pg.LWLockAcquire(lock, pg.LW_SHARED)
				critical = true
				pg.CHECK_FOR_INTERRUPTS()
				critical = false
				pg.LWLockRelease(lock)
			}
			for {
				pg.CHECK_FOR_INTERRUPTS()
				pg.WaitAndResetLatch(pg.Idle)
			}
		})
		caught = err.Message
	})
	model.Process("sender", func() {
		switch variant {
		case "cancel":
			pg.Kill(target, pg.SIGINT)
		case "usr1":
			pg.Kill(target, pg.SIGUSR1)
		case "message":
			pg.Kill(target, pg.PROCSIG_PARALLEL_APPLY_MESSAGE)
		case "fail":
			pg.Fail(target, "injected")
		default:
			pg.Kill(target, pg.SIGTERM)
		}
	})

	properties.Always("critical-section-ends", func() bool { return !critical || target.Running() })
	properties.AtRest("outcome", func() bool {
		switch variant {
		case "cancel":
			return target.Running() && caught == "canceling statement due to user request"
		case "message":
			return target.Running() && caught == "logical replication parallel apply worker exited due to error"
		case "usr1":
			return target.Running() && caught == ""
		}
		return target.Gone() && caught == ""
	})
}
