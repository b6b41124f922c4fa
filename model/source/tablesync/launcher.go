package tablesync

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/catalog"
	"github.com/mc/mc/model/source/internal/slots"
)

// A launcher that may lag behind for a whole handover multiplies the states by five.
// Unless late is set, it keeps up. Its own races are for the harness launcher.

// launching is true from the launch of an apply worker until the launcher has nothing left to do.
var launching bool

// awaitLauncher holds a new apply worker back until the launcher sleeps.
func awaitLauncher() {
	if !n.late {
		model.Waiting(func() model.Wait { return model.Wait{For: "the launcher to go back to sleep, as the harness assumes"} })
		model.Await(func() bool { return !launching || launcher.WaitsForLock() != nil })
	}
}

// keepLauncherQuiet comes before the wait of its main loop, which then ends when an apply worker is missing, and not before.
func keepLauncherQuiet(kind pg.Timeout) {
	model.Atomic(func() {
		launching = false
		if kind == pg.Nap && every(n.subs, hasItsWorker) {
			pg.SetLatch(pg.MyLatch())
		}
	})
	model.Waiting(func() model.Wait { return model.Wait{For: "a subscription that lacks a worker"} })
	model.Sleep(func() bool { return !every(n.subs, hasItsWorker) })
}

// hasItsWorker lets the launcher sleep through DROP SUBSCRIPTION. A launch that it has begun still races with the command.
func hasItsWorker(sub int) bool {
	if sub == subscription && n.command == "drop" && commanding {
		return true
	}
	return catalog.Subscriptions[sub] != catalog.Enabled || slots.Leader(catalog.SubscriptionOid(sub)) >= 0
}
