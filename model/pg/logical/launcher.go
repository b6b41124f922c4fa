package logical

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// Retry says after which launches the launcher looks again in 5 s, rather than 180 s.
type Retry int

const (
	// RetryFailed is 16.10, 17.6 and later: after a launch that failed.
	RetryFailed Retry = iota
	// RetryNever is 16 and 17 before those.
	RetryNever
	// RetryAlways is 15.
	RetryAlways
)

// The launcher's two timeouts.
const (
	defaultNaptimePerCycle   = pg.Nap   // 180 s
	walRetrieveRetryInterval = pg.Timer // 5 s
)

// Launcher is the logical replication launcher, with the catalog that it reads.
type Launcher struct {
	Proc *pg.Proc
	// Enabled holds the committed rows of pg_subscription.
	Enabled []bool
	// Retry may be set in set-up.
	Retry Retry

	workers *Workers
}

// NewLauncher declares the launcher, for so many subscriptions, none of them created
// yet. It needs the full handshake. Set-up only.
func NewLauncher(ws *Workers, subscriptions int) *Launcher {
	l := &Launcher{Enabled: make([]bool, subscriptions), workers: ws}
	l.Proc = pg.Process("launcher", l.ApplyLauncherMain)
	ws.Launcher = l
	return l
}

// ApplyLauncherMain starts an apply worker for each subscription that lacks one.
//
//mc:mirrors launcher.c:ApplyLauncherMain
func (l *Launcher) ApplyLauncherMain() {
	model.Waiting(func() model.Wait { return model.Wait{For: "its latch, or the end of its nap"} })
	startedRecently := make([]bool, len(l.Enabled))
	for {
		waitTime := defaultNaptimePerCycle
		for _, subid := range l.get_subscription_list() {
			if l.workers.Has(subid, InvalidOid) {
				model.Note("sees that subscription %d has an apply worker", subid)
				continue
			}
			model.Note("sees that subscription %d has no apply worker", subid)
			if startedRecently[subid] && l.mustDelay(subid) {
				waitTime = walRetrieveRetryInterval
				continue
			}
			startedRecently[subid] = true
			_, launched := l.workers.Launch(Apply(subid))
			if l.Retry == RetryAlways || l.Retry == RetryFailed && !launched {
				waitTime = walRetrieveRetryInterval
			}
		}

		if l.sleep(waitTime) {
			model.Note("wakes in its main loop and resets its latch")
		} else {
			model.Note("wakes in its main loop, as its timeout has run out")
			clear(startedRecently)
		}
	}
}

//mc:mirrors launcher.c:get_subscription_list
func (l *Launcher) get_subscription_list() (subids []int) {
	model.Atomic(func() {
		for subid, enabled := range l.Enabled {
			if enabled {
				subids = append(subids, subid)
			}
		}
		model.Note("takes a snapshot of pg_subscription, which lists %v", subids)
	})
	return subids
}

// mustDelay tests wal_retrieve_retry_interval, which may have passed at any time.
func (l *Launcher) mustDelay(subid int) (delay bool) {
	model.Atomic(func() {
		if delay = model.Choose(2) == 0; delay {
			model.Note("started one for subscription %d less than 5 s ago, and will look again then", subid)
			l.workers.Hooks.restartDelayed(subid)
		} else {
			model.Note("started the last one more than 5 s ago")
		}
	})
	return delay
}

// sleep counts a retry that cannot succeed as a nap. It comes just the same, but the
// system is then at rest, so the properties that look at rest still see it.
func (l *Launcher) sleep(waitTime pg.Timeout) (woken bool) {
	model.Atomic(func() {
		if waitTime == walRetrieveRetryInterval {
			l.workers.Shared(func() {
				if !l.canLaunch() {
					waitTime = defaultNaptimePerCycle
				}
			})
		}
		woken = pg.WaitAndResetLatch(waitTime)
	})
	return woken
}

func (l *Launcher) canLaunch() bool {
	return !l.workers.OutOfLaunches() && l.workers.FirstFreeSlot(noTask) != nil
}

// NothingToLaunch reports whether each subscription has an apply worker, or else none
// could be launched. It is for properties.
func (l *Launcher) NothingToLaunch() bool {
	for subid, enabled := range l.Enabled {
		if enabled && l.workers.Find(subid, InvalidOid) == nil {
			return !l.canLaunch()
		}
	}
	return true
}

// CreateSubscription is a backend that may commit a new subscription, and then wakes
// the launcher.
//
//mc:mirrors subscriptioncmds.c:CreateSubscription
//mc:mirrors launcher.c:AtEOXact_ApplyLauncher
func (l *Launcher) CreateSubscription(subid int) {
	model.Maybe()
	model.Note("begins CREATE SUBSCRIPTION")
	model.Log("LOG: statement: ALTER SUBSCRIPTION <subscription %d> ENABLE", subid)
	l.Enabled[subid] = true
	model.Note("commits subscription %d", subid)
	l.ApplyLauncherWakeup()
}

// ApplyLauncherWakeup tells the launcher that there may be a worker to start. One step.
//
//mc:mirrors launcher.c:ApplyLauncherWakeup
func (l *Launcher) ApplyLauncherWakeup() {
	pg.Kill(l.Proc, pg.SIGUSR1)
	model.Note("sets the launcher's latch")
}
