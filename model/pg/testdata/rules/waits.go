package waits

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

func Model() {
	variant := model.Variant("poll", "usleep", "poll-for-ever", "usleep-for-ever", "libpq", "libpq-by-itself", "libpq-dies", "timed-sleep", "described", "undescribed")
	lock := pg.NewLWLock("TheLock")
	var cv pg.ConditionVariable
	var changed, answered, done bool
	look := func() (seen bool) {
		pg.WithLWLock(lock, pg.LW_SHARED, func() { seen = changed })
		return seen
	}

	waiter := pg.Process("waiter", func() {
		switch variant {
		case "poll", "poll-for-ever":
			for !look() {
				pg.WaitAndResetLatch(pg.Poll)
			}
		case "usleep", "usleep-for-ever":
			for !look() {
				pg.Usleep()
			}
		case "libpq", "libpq-by-itself":
			for !look() {
				pg.LibpqGetResult("a row", map[string]func() bool{"libpq": func() bool { return answered }}[variant])
				pg.WaitAndResetLatch(pg.Nap)
			}
		case "libpq-dies":
			pg.RegisterBeforeShmemExit(func(int) { done = true })
			pg.LibpqGetResult("a row", func() bool { return false })
		case "timed-sleep":
			pg.ConditionVariablePrepareToSleep(&cv)
			model.Assert(pg.ConditionVariableTimedSleep(&cv, pg.Timer), "signalled by nobody")
		default:
			for {
				pg.ConditionVariableSleep(&cv)
			}
		}
		done = true
	})
	other := pg.Process("other", func() {
		if variant != "poll-for-ever" && variant != "usleep-for-ever" {
			pg.WithLWLock(lock, pg.LW_EXCLUSIVE, func() { changed = true })
		}
		switch variant {
		case "libpq", "libpq-by-itself":
			pg.SetLatch(&waiter.Latch)
			answered = true
		case "libpq-dies":
			pg.Kill(waiter, pg.SIGTERM)
		}
	})
	if variant == "described" {
		pg.DescribeConditionVariable(&cv, "a free slot", func() []*pg.Proc { return []*pg.Proc{other} })
	}
	properties.AtRest("done", func() bool { return done })
}
