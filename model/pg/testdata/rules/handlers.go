package handlers

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

func Model() {
	variant := model.Variant("reload", "clears-late", "shutdown", "no-set-latch", "ignored", "die", "shared-write",
		"blocked", "waits-blocked", "hook", "hook-in-lock-wait", "die-first", "number")
	table := pg.NewLock("table")
	var ready, done bool
	setting, loaded, served := 0, 0, 0
	message := pg.NewProcSignal(func() { served++ })
	pg.OnProcSignal(pg.PROCSIG_PARALLEL_APPLY_MESSAGE, func() { served++ })
	idle := func(pass func()) {
		ready = true
		for {
			pg.CHECK_FOR_INTERRUPTS()
			pass()
			pg.WaitAndResetLatch(pg.Idle)
		}
	}

	var target *pg.Proc
	var receive, send func()
	outcome := func() bool { return target.Gone() }
	kill := func(signals ...pg.Signal) func() {
		return func() {
			for _, signal := range signals {
				pg.Kill(target, signal)
			}
		}
	}
	switch variant {
	case "reload", "clears-late":
		receive = func() {
			pg.Pqsignal(pg.SIGHUP, pg.SignalHandlerForConfigReload)
			idle(func() {
				if pg.ConfigReloadPending.Get() {
					if variant == "reload" {
						pg.ConfigReloadPending.Set(false)
					}
					loaded = setting
					if variant == "clears-late" {
						pg.ConfigReloadPending.Set(false)
					}
				}
			})
		}
		send = func() {
			for setting < 2 {
				setting++
				pg.Kill(target, pg.SIGHUP)
			}
		}
		outcome = func() bool { return loaded == 2 }
	case "shutdown", "no-set-latch":
		send, receive = kill(pg.SIGTERM), func() {
			pg.Pqsignal(pg.SIGTERM, pg.SignalHandlerForShutdownRequest)
			if variant == "no-set-latch" {
				pg.Pqsignal(pg.SIGTERM, func() { pg.ShutdownRequestPending.Set(true) })
			}
			idle(func() {
				if pg.ShutdownRequestPending.Get() {
					done = true
					pg.ProcExit()
				}
			})
		}
		outcome = func() bool { return done }
	case "ignored":
		send, receive = kill(pg.SIGTERM, pg.SIGUSR2, pg.SIGHUP), func() {
			pg.Pqsignal(pg.SIGTERM, nil)
			ready = true
			pg.WaitLatch(pg.MyLatch(), pg.Idle)
			done = true
		}
		outcome = func() bool { return !done && !target.InterruptPending() }
	case "die":
		send, receive = kill(pg.SIGUSR2), func() {
			pg.Pqsignal(pg.SIGUSR2, pg.Die)
			idle(func() {})
		}
	case "shared-write":
		send, receive = kill(pg.SIGUSR2), func() {
			pg.Pqsignal(pg.SIGUSR2, func() { done = true })
			idle(func() {})
		}
		outcome = func() bool { return done }
	case "blocked", "waits-blocked":
		send, receive = kill(pg.SIGTERM), func() {
			pg.BackgroundWorkerBlockSignals()
			ready = true
			pg.CHECK_FOR_INTERRUPTS()
			done = true
			if variant == "blocked" {
				pg.BackgroundWorkerUnblockSignals()
			}
			idle(func() {})
		}
		outcome = func() bool { return done && target.Gone() }
	case "hook":
		send, receive = kill(message, pg.PROCSIG_PARALLEL_APPLY_MESSAGE), func() { idle(func() {}) }
		outcome = func() bool { return served == 2 && target.Running() }
	case "hook-in-lock-wait":
		receive = func() {
			ready = true
			model.Await(func() bool { return setting == 1 })
			pg.LockAcquire(table, pg.ShareLock, pg.ForSession)
			done = table.HeldBy(target, pg.ShareLock)
		}
		send = func() {
			pg.LockAcquire(table, pg.ExclusiveLock, pg.ForTransaction)
			setting = 1
			pg.Kill(target, message)
			model.Await(func() bool { return served == 1 })
			pg.ReleaseTransactionLocks()
		}
		outcome = func() bool { return done }
	case "die-first":
		send, receive = func() { model.Atomic(kill(message, pg.SIGINT, pg.SIGTERM)) }, func() {
			pg.PG_TRY(func() { idle(func() {}) })
		}
		outcome = func() bool { return target.Gone() && served == 0 }
	case "number":
		send, receive = kill(15), func() { ready = true }
	}
	target = pg.Process("target", receive)
	pg.Process("sender", func() {
		model.Await(func() bool { return ready })
		send()
	})
	properties.AtRest("outcome", outcome)
}
