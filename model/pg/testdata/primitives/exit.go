package exit

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

func Model() {
	variant := model.Variant("return", "error", "fail", "error-in-callback", "signal-in-callback", "panic", "crash", "bug")
	lock := pg.NewLWLock("TheLock")
	var log string
	var armed bool
	record := func(event string) func() {
		return func() { model.Atomic(func() { log += event }) }
	}
	pg.OnAbort(record("a"))
	pg.OnShmemExit(record("y"))
	pg.OnShmemExit(record("x"))
	pg.OnDSMDetach(record("d"))
	pg.OnCrash(record("c"))
	if variant == "panic" {
		pg.OnPanic(func(message string) { log += message })
	}

	p := pg.Process("worker", func() {
		defer pg.BeforeShmemExit(record("1"))
		defer pg.BeforeShmemExit(func() {
			model.Assert(!pg.LWLockHeldByMe(lock), "a callback runs before the abort")
			if variant == "signal-in-callback" {
				pg.Kill(pg.MyProc(), pg.SIGTERM)
				pg.CHECK_FOR_INTERRUPTS()
			}
			record("2")()
			if variant == "error-in-callback" {
				pg.Ereport(pg.ERROR, "again")
			}
		})
		if variant != "fail" {
			pg.LWLockAcquire(lock, pg.LW_EXCLUSIVE)
		}
		armed = true
		switch variant {
		case "error", "fail":
			pg.Ereport(pg.ERROR, "no")
		case "panic":
			pg.Ereport(pg.PANIC, "p")
		case "crash":
			model.Sleep(func() bool { return false })
		case "bug":
			var missing *int
			*missing = 1
		}
	})
	model.Process("fate", func() {
		switch variant {
		case "fail":
			model.Atomic(func() {
				model.Maybe()
				pg.Fail(p, "injected")
			})
		case "crash":
			model.Await(func() bool { return armed })
			pg.Crash()
		}
	})

	want := "a21dxy"
	switch variant {
	case "error-in-callback":
		want = "a2a1dxy"
	case "panic":
		want = "p"
	case "crash":
		want = "c"
	}
	properties.AtRest("order", func() bool { return log == want })
}
