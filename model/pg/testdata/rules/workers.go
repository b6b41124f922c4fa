package workers

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

func Model() {
	variant := model.Variant("endless", "terminate", "stale-terminate", "no-notice", "bgworker-die", "restart", "pids", "fork-fails")
	options := pg.PoolOptions{NoPostmaster: !model.Bool("postmaster", true, "each slot has a postmaster process"), BlockSignals: true}
	options.PromptExit = model.Bool("prompt-exit", false, "an exit is one step")
	var done, inside, leaving bool
	lives := 0

	const quits, stays, unprepared = 0, 1, 2
	pool := pg.NewWorkerPoolWith("worker", 1, func(kind int) {
		if kind != unprepared {
			pg.Pqsignal(pg.SIGTERM, pg.Die)
		}
		pg.BackgroundWorkerUnblockSignals()
		if options.PromptExit {
			pg.RegisterBeforeShmemExit(func(int) { leaving = true })
			pg.RegisterOnShmemExit(func(int) { leaving = false })
		}
		inside = true
		inside = false
		for kind != quits {
			pg.CHECK_FOR_INTERRUPTS()
			pg.WaitAndResetLatch(pg.Idle)
		}
	}, options)
	worker := pool.Workers[0].Proc
	launch := func(kind int) *pg.BackgroundWorker { return pg.RegisterDynamicBackgroundWorker(pool, kind) }

	var body func()
	switch variant {
	case "endless":
		body = func() {
			for old := launch(quits); ; {
				pg.WaitForBackgroundWorkerShutdown(old)
				next := launch(quits)
				model.Assert(old.Stopped(), "a handle names the slot's next worker")
				old = next
			}
		}
	case "terminate", "bgworker-die":
		kind := map[string]int{"terminate": stays, "bgworker-die": unprepared}[variant]
		body = func() {
			handle := launch(kind)
			pg.TerminateBackgroundWorker(handle)
			pg.WaitForBackgroundWorkerShutdown(handle)
		}
		properties.Always("ends-at-a-check", func() bool { return !(inside && worker.Gone()) })
	case "stale-terminate":
		body = func() {
			old := launch(quits)
			model.Await(pool.HasFreeSlot)
			next := launch(stays)
			pg.TerminateBackgroundWorker(old)
			model.Assert(pg.WaitForBackgroundWorkerStartup(next) == pg.BGWH_STARTED, "not started")
		}
		properties.AtRest("survives", worker.Running)
	case "no-notice":
		body = func() { pg.WaitForBackgroundWorkerShutdown(pool.Register(quits, nil)) }
	case "fork-fails":
		pool.ForkFailures = 1
		failed := false
		body = func() { failed = pg.WaitForBackgroundWorkerStartup(launch(stays)) == pg.BGWH_STOPPED }
		properties.Sometimes("fails", func() bool { return failed })
		properties.AtRest("told", func() bool { return failed == worker.Gone() })
	case "restart":
		launcher := pg.RegisterBackgroundWorker("launcher", func() {
			pg.Pqsignal(pg.SIGTERM, pg.Die)
			pg.BackgroundWorkerUnblockSignals()
			lives++
			for lives == 1 {
				pg.CHECK_FOR_INTERRUPTS()
				pg.WaitAndResetLatch(pg.Idle)
			}
		})
		body = func() { pg.Kill(launcher, pg.SIGTERM) }
		properties.AtRest("restarted-once", func() bool { return lives == 2 && launcher.Gone() })
	case "pids":
		pg.FreshPids(2)
		body = func() {
			first := launch(stays)
			pg.WaitForBackgroundWorkerStartup(first)
			pid := first.Proc.Pid()
			model.Assert(pid > 0 && pg.ProcOfPid(pid) == worker && pg.KillPid(pid, pg.SIGTERM), "a pid does not lead back")
			pg.WaitForBackgroundWorkerShutdown(first)
			pg.WaitForBackgroundWorkerStartup(launch(stays))
			model.Assert(!pg.KillPid(pid, pg.SIGTERM) && pg.ProcOfPid(0) == nil && pg.ProcOfPid(-1) == nil, "a stale pid is signalled")
		}
	}
	pg.Process("backend", func() {
		body()
		done = true
	})
	if options.PromptExit {
		properties.Always("never-half-gone", func() bool { return !leaving })
	}
	if variant != "endless" {
		properties.AtRest("done", func() bool { return done })
	}
}
