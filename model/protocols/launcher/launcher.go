package launcher

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// The launcher's two timeouts.
const (
	defaultNaptimePerCycle   = pg.Nap   // 180 s
	walRetrieveRetryInterval = pg.Timer // 5 s
)

// ApplyLauncherMain starts an apply worker for each subscription that lacks one.
//
//mc:mirrors launcher.c:ApplyLauncherMain
func ApplyLauncherMain() {
	model.Waiting(func() model.Wait { return model.Wait{For: "its latch, or the end of its nap"} })
	startedRecently := make([]bool, len(enabled))
	for {
		waitTime := defaultNaptimePerCycle
		for _, sub := range get_subscription_list() {
			if hasApplyWorker(sub) {
				continue
			}
			if startedRecently[sub] && model.Choose(2) == 0 {
				model.Note("started one for subscription %d less than 5 s ago, and will look again then", sub)
				observeDelay(sub)
				waitTime = walRetrieveRetryInterval
				continue
			}
			if startedRecently[sub] {
				model.Note("started the last one more than 5 s ago")
			}
			startedRecently[sub] = true
			launched := logicalrep_worker_launch(applyWorker, sub)
			observeLaunchResult(launched)
			if variant == retryAfterLaunch || retryFailed && !launched {
				waitTime = walRetrieveRetryInterval
			}
		}

		if pg.WaitAndResetLatch(waitTime) {
			model.Note("wakes in its main loop and resets its latch")
		} else {
			model.Note("wakes in its main loop, as its timeout has run out")
			clear(startedRecently)
		}
	}
}

//mc:mirrors launcher.c:get_subscription_list
func get_subscription_list() (subs []int) {
	model.Atomic(func() {
		for sub := range enabled {
			if enabled[sub] {
				subs = append(subs, sub)
			}
		}
		model.Note("takes a snapshot of pg_subscription, which lists %v", subs)
	})
	return subs
}

func hasApplyWorker(sub int) (found bool) {
	pg.WithLWLock(logicalRepWorkerLock, pg.LW_SHARED, func() {
		found = logicalrep_worker_find(applyWorker, sub) != nil
	})
	if found {
		model.Note("sees that subscription %d has an apply worker", sub)
	} else {
		model.Note("sees that subscription %d has no apply worker", sub)
	}
	return found
}

// ApplyLauncherWakeup tells the launcher that there may be a worker to start.
//
//mc:mirrors launcher.c:ApplyLauncherWakeup
func ApplyLauncherWakeup() {
	pg.Kill(launcher, pg.SIGUSR1)
	model.Note("sets the launcher's latch")
}
