package bgworker

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

func Model() {
	variant := model.Variant("one-by-one", "fork-fails", "registrant-exits")
	var sum, stopped int

	pool := pg.NewWorkerPool("worker", 1, func(arg int) {
		model.Assert(!pg.MyProc().InterruptPending(), "a worker inherits a signal")
		defer pg.BeforeShmemExit(func() { sum += arg })
		pg.Kill(pg.MyProc(), pg.SIGTERM)
	})
	if variant == "fork-fails" {
		pool.ForkFailures = 1
	}
	lives := 0
	backend := pg.Process("backend", func() {
		if variant == "registrant-exits" {
			pg.Run(func() { pg.RegisterDynamicBackgroundWorker(pool, 3) })
			lives++
			return
		}
		for arg := 1; arg <= 2; arg++ {
			var handle *pg.BackgroundWorker
			model.Atomic(func() {
				handle = pg.RegisterDynamicBackgroundWorker(pool, arg)
				model.Assert(pg.RegisterDynamicBackgroundWorker(pool, 9) == nil, "a full pool takes a worker")
				model.Assert(pg.GetBackgroundWorkerPid(handle) == pg.BGWH_NOT_YET_STARTED, "started at once")
			})
			// Only the postmaster's notices end this wait.
			for pg.GetBackgroundWorkerPid(handle) != pg.BGWH_STOPPED {
				pg.WaitAndResetLatch(pg.Forever)
			}
			model.Assert(handle.Proc.Gone() && !handle.InUse(), "stopped too early")
			stopped++
		}
	})

	properties.AtRest("all-ran", func() bool { return sum == 3 })
	properties.AtRest("all-stopped", func() bool { return pool.HasFreeSlot() && (stopped == 2 || lives == 1) })
	properties.Sometimes("notified", backend.Latch.IsSet)
}
