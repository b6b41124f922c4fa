package condvar

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

func Model() {
	variant := model.Variant("broadcast", "signal", "broadcast-early", "oldest-first", "exit-leaves-list")
	var cv pg.ConditionVariable
	ready, listed := false, 0

	sleeper := func() {
		for !ready {
			pg.ConditionVariableSleep(&cv)
		}
		pg.ConditionVariableCancelSleep()
	}
	switch variant {
	case "oldest-first", "exit-leaves-list":
		var order [2]*pg.Proc
		join := func() {
			model.Atomic(func() {
				pg.ConditionVariablePrepareToSleep(&cv)
				order[listed] = pg.MyProc()
				listed++
			})
			if variant == "exit-leaves-list" && order[0] == pg.MyProc() {
				pg.ProcExit()
			}
		}
		pg.Process("sleeper", join)
		pg.Process("sleeper", join)
		pg.Process("waker", func() {
			model.Await(func() bool { return listed == 2 && (variant == "oldest-first" || order[0].Gone()) })
			pg.ConditionVariableSignal(&cv)
			model.Assert(order[0].Latch.IsSet() == (variant == "oldest-first"), "the first sleeper")
			model.Assert(order[1].Latch.IsSet() != (variant == "oldest-first"), "the second sleeper")
			ready = true
		})
	default:
		pg.Process("sleeper", sleeper)
		pg.Process("sleeper", sleeper)
		pg.Process("waker", func() {
			if variant == "broadcast-early" {
				pg.ConditionVariableBroadcast(&cv)
			}
			ready = true
			if variant == "signal" {
				pg.ConditionVariableSignal(&cv)
			} else if variant == "broadcast" {
				pg.ConditionVariableBroadcast(&cv)
			}
		})
	}
	properties.Sometimes("ready", func() bool { return ready })
}
