package launcher

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical"
)

// stopCancelled is true once a cancel has ended DROP SUBSCRIPTION.
var stopCancelled bool

// DropSubscription stops a subscription's workers. It never commits, so the launcher
// still sees the subscription.
//
//mc:mirrors subscriptioncmds.c:DropSubscription
func DropSubscription(sub int) {
	var subworkers []*logical.Worker
	model.Atomic(func() {
		model.Maybe()
		model.Await(func() bool { return enabled[sub] })
		model.Note("begins DROP SUBSCRIPTION for subscription %d", sub)
		subworkers = workers.List(sub)
	})
	if pg.PG_TRY(func() { workers.StopListed(subworkers) }) != nil {
		model.Atomic(func() {
			pg.AbortCurrentTransaction()
			workers.AbandonWait()
			stopCancelled = true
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

// stopping reports whether logicalrep_worker_stop has found a worker and not seen it go.
func stopping() bool { return dropper != nil && workers.WaitOf(dropper).Slot != nil }
