package unused

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

// Model is one handoff through a flag, with or without the library.
func Model() {
	variant := model.Variant("plain", "library")
	var work, flag bool
	consume := func(wait func()) func() {
		return func() {
			for {
				wait()
				work = false
			}
		}
	}
	if variant == "plain" {
		model.Process("worker", consume(func() {
			model.Atomic(func() {
				model.Sleep(func() bool { return flag })
				flag = false
			})
		}))
		model.Process("backend", func() {
			work = true
			flag = true
		})
	} else {
		pg.NewLWLock("unused")
		pg.NewOrigin("unused")
		worker := pg.Process("worker", consume(func() {
			pg.CHECK_FOR_INTERRUPTS()
			pg.WaitAndResetLatch(pg.Idle)
		}))
		pg.Process("backend", func() {
			work = true
			pg.SetLatch(&worker.Latch)
		})
	}
	properties.AtRest("done", func() bool { return !work })
}
