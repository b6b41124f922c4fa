package latch

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

func Model() {
	variant := model.Variant("idle", "nap", "forever", "timer", "poll", "reset-late", "foreign", "foreign-judged", "own-twice", "own-race")
	var work, done, refused bool
	var shared pg.Latch
	if variant == "foreign-judged" {
		pg.OnPanic(func(string) {})
	}
	owners := 0

	worker := pg.Process("worker", func() {
		switch variant {
		case "idle", "nap":
			timeout := map[string]pg.Timeout{"idle": pg.Idle, "nap": pg.Nap}[variant]
			for !work {
				pg.WaitAndResetLatch(timeout)
			}
		case "reset-late":
			for !work {
				pg.ResetLatch(pg.MyLatch())
				pg.WaitLatch(pg.MyLatch(), pg.Nap)
			}
		case "forever":
			for {
				pg.WaitAndResetLatch(pg.Forever)
			}
		case "timer":
			pg.ResetLatch(pg.MyLatch())
			pg.WaitLatch(pg.MyLatch(), pg.Timer)
		case "poll":
			for !work {
				pg.ResetLatch(pg.MyLatch())
				pg.PollAndResetLatch(func() bool { return work })
			}
		case "foreign", "foreign-judged":
			refused = pg.PG_TRY(func() { pg.WaitLatch(&shared, pg.Idle) }) != nil
			model.Assert(refused, "waited on a latch that it does not own")
		case "own-twice":
			pg.OwnLatch(&shared)
			pg.OwnLatch(&shared)
		case "own-race":
			pg.OwnLatch(&shared)
			model.Atomic(func() { owners++ })
		}
		done = true
	})
	pg.Process("backend", func() {
		work = true
		pg.SetLatch(&worker.Latch)
		if variant == "own-race" {
			pg.OwnLatch(&shared)
			model.Atomic(func() { owners++ })
		}
	})

	panicked := false
	if variant == "own-race" {
		pg.OnPanic(func(string) { panicked = true })
		properties.Sometimes("panics", func() bool { return panicked })
		properties.Always("one-owner", func() bool { return owners < 2 })
	}
	properties.AtRest("done", func() bool { return done || panicked })
}
