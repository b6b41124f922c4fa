package launcher

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/catalog"
	"github.com/mc/mc/model/source/server"
)

var (
	//mc:c ApplyLauncherWakeupAtCommit
	WakeupAtCommit func()
	//mc:c mc_stop_subscription
	StopSubscription func(subid int)
)

func createSubscription(sub int) {
	model.Maybe()
	model.Note("begins CREATE SUBSCRIPTION")
	server.Transaction(func() {
		catalog.SetSubscription(sub, catalog.Enabled)
		WakeupAtCommit()
	})
}

// dropSubscription never commits a change, so the launcher still sees the subscription.
func dropSubscription() {
	model.Atomic(func() {
		model.Maybe()
		model.Await(func() bool { return catalog.Subscriptions[0] == catalog.Enabled })
		model.Note("begins DROP SUBSCRIPTION")
	})
	if server.Transaction(func() { StopSubscription(catalog.SubscriptionOid(0)) }) != nil {
		stopping = false
	}
}

func cancelDrop() {
	model.Atomic(func() {
		model.Maybe()
		model.Await(func() bool { return stopping })
		pg.Kill(dropper, pg.SIGINT)
		model.Note("cancels DROP SUBSCRIPTION")
	})
}

func disturbLauncher() {
	for {
		model.Atomic(func() {
			model.Maybe()
			budget, signal := &left.restart, pg.SIGTERM
			if model.Choose(2) == 1 {
				budget, signal = &left.reload, pg.SIGHUP
			}
			model.Await(func() bool { return *budget > 0 && launcher.Running() })
			*budget--
			pg.Kill(launcher, signal)
			model.Note("sends %v to the launcher", signal)
		})
	}
}

func stall() bool {
	return mayHappen(&left.slow, "finds that the slot was reserved more than wal_receiver_timeout ago")
}

func noRoom() bool { return mayHappen(&left.refuse, "finds max_worker_processes reached") }

func mayHappen(budget *int, note string) (happens bool) {
	model.Atomic(func() {
		if happens = *budget > 0 && model.Choose(2) == 1; happens {
			*budget--
			model.Note("%s", note)
		}
	})
	return happens
}
