package launcher

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// CreateSubscription commits a new subscription and then wakes the launcher.
//
//mc:mirrors subscriptioncmds.c:CreateSubscription
//mc:mirrors launcher.c:AtEOXact_ApplyLauncher
func CreateSubscription(sub int) {
	model.Maybe()
	model.Note("begins CREATE SUBSCRIPTION")
	model.Log("LOG: statement: ALTER SUBSCRIPTION <subscription %d> ENABLE", sub)
	enabled[sub] = true
	model.Note("commits subscription %d", sub)
	ApplyLauncherWakeup()
}

// DropSubscription stops a subscription's workers. It never commits, so the launcher
// still sees the subscription.
//
//mc:mirrors subscriptioncmds.c:DropSubscription
func DropSubscription(sub int) {
	var subworkers []workerType
	model.Atomic(func() {
		model.Maybe()
		model.Await(func() bool { return enabled[sub] })
		model.Note("begins DROP SUBSCRIPTION for subscription %d", sub)
		subworkers = logicalrep_workers_find(sub)
	})
	cancelled := pg.PG_TRY(func() {
		for _, kind := range subworkers {
			logicalrep_worker_stop(kind, sub)
		}
	})
	if cancelled != nil {
		model.Atomic(func() {
			pg.AbortCurrentTransaction()
			forgetGeneration()
			observeCancel()
			model.Note("aborts, which disowns no latch")
		})
	}
}

func cancelDrop() {
	model.Atomic(func() {
		model.Maybe()
		model.Await(stopping)
		pg.Kill(dropper, pg.SIGINT)
		model.Note("cancels DROP SUBSCRIPTION")
	})
}

// stopping reports whether logicalrep_worker_stop has found a worker and not returned.
func stopping() bool { return dropper != nil && remembered[dropper.ID].slot != nil }
