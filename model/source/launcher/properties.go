package launcher

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/catalog"
	"github.com/mc/mc/model/source/internal/slots"
	"github.com/mc/mc/model/source/server"
	"github.com/mc/mc/properties"
)

var slotSafe, oneApplyWorker, waitsComplete, stopOnTarget, signalsSought, noUnexpectedError func(ok bool)

func declareProperties(n size) {
	watch(n)
	properties.AtRest("no-lost-wakeup", nothingToLaunch)
	model.Describe("no-lost-wakeup", "no subscription waits for the launcher's 180 s nap to end while a slot is free")
	// These are not LeadsTo, because two pollers' shared holds of a lock could overlap for
	// ever and starve a writer. That is a fair run, but their sleeps rule it out.
	properties.Recoverable("worker-started", nothingToLaunch)
	model.Describe("worker-started", "a subscription that lacks a worker can always get one, if a slot is free")
	properties.AtRest("no-leaked-slot", slots.NoneLeaked)
	model.Describe("no-leaked-slot", "at rest, every slot in use has a running worker")
	properties.AtRest("interrupt-heard", noInterruptPending)
	model.Describe("interrupt-heard", "nobody sleeps on after a cancel or a SIGTERM")
	slotSafe = server.Assertion("slot-safe", "a worker attaches only to the slot reserved for it, and nobody else frees it")
	oneApplyWorker = server.Assertion("one-apply-worker", "no subscription has two attached apply workers")
	waitsComplete = server.Assertion("waits-complete", "a launch returns only once its worker has attached or gone, and a stop or a leader's exit once it has gone")
	stopOnTarget = server.Assertion("stop-on-target", "DROP SUBSCRIPTION signals no worker of another subscription")
	signalsSought = server.Assertion("signals-sought", "a stop signals only the worker that it was asked to, and a leader only its parallel workers")
	noUnexpectedError = server.Assertion("no-unexpected-error", "launcher.c raises an error only in a worker whose slot was reclaimed")
	if n.stop > 0 {
		properties.Recoverable("stop-terminates", func() bool { return !stopping })
		model.Describe("stop-terminates", "every call of logicalrep_worker_stop can return")
	}
	properties.NeverStuck("never-stuck")
	model.Describe("never-stuck", "every wait can end, even while the launcher keeps retrying")
	properties.NoSpin("no-spin")
	model.Describe("no-spin", "no process loops without waiting")
	properties.Sometimes("all-running", func() bool { return runningLeaders() == min(n.subs, n.slots) })
	model.Describe("all-running", "as many apply workers run as there are subscriptions, or slots")
}

func nothingToLaunch() bool {
	if !slots.HasFree() {
		return true
	}
	for sub, row := range catalog.Subscriptions {
		if row == catalog.Enabled && slots.Leader(catalog.SubscriptionOid(sub)) < 0 {
			return false
		}
	}
	return true
}

func noInterruptPending() bool {
	waiting := func(p *pg.Proc) bool { return p.Running() && p.InterruptPending() }
	for i := range pool.Workers {
		if waiting(pool.Workers[i].Proc) {
			return false
		}
	}
	return !waiting(launcher) && (!stopping || !waiting(dropper))
}

func runningLeaders() (running int) {
	for _, count := range leaders {
		running += count
	}
	return running
}
