package tablesync

import (
	"slices"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/source/internal/catalog"
	"github.com/mc/mc/model/source/internal/node"
	"github.com/mc/mc/model/source/internal/origins"
	"github.com/mc/mc/model/source/internal/publisher"
	"github.com/mc/mc/model/source/internal/slots"
	"github.com/mc/mc/model/source/internal/syncing"
	"github.com/mc/mc/model/source/server"
	"github.com/mc/mc/properties"
)

var (
	exactlyOnce, dropUnused, stopOnTarget, noUnexpectedError, originBudget func(ok bool)
	stateOrder, atomicCommit, progressKept, slotAgrees, mayStream          func(ok bool)
	lockedWrites, locksReleased, stoppedFirst, slotDroppedLast             func(ok bool)
	launchNeeded, stopWellFormed                                           func(ok bool)
)

func declareProperties() {
	watch()
	exactlyOnce = server.Assertion("exactly-once", "a table gets each change once and in order, and a READY table has its copy and all that the apply worker has passed")
	properties.Recoverable("eventually-ready", func() bool { return !node.IsEnabled() || node.AllReady() })
	model.Describe("eventually-ready", "every table that stays subscribed can still become READY")
	properties.AtRest("no-deadlock", func() bool { return !deadlockReported && node.LockWaiters(pool, launcher, user) == 0 })
	model.Describe("no-deadlock", "no wait for a lock is left for a timeout or the deadlock detector to end")
	properties.AtRest("no-leak", func() bool { return !workIsOver() || cleanedUp() })
	model.Describe("no-leak", "once the work is over, no sync slot and no sync origin is left, and after DROP no slot or origin at all")
	dropUnused = server.Assertion("drop-unused", "a worker drops an origin only when no later worker needs it")
	properties.Always("monitor", func() bool {
		return everyTable(func(table int) bool { return !isReported(table) || !publisher.SlotOf(subscription, table).Exists })
	})
	model.Describe("monitor", "srsubstate IN ('s', 'r') means that the sync slot is gone")
	stopOnTarget = server.Assertion("stop-on-target", "a command signals no worker of another subscription, and a refresh only that of the table it removes")
	stopWellFormed = server.Assertion("stop-well-formed", "a stop that names a kind of worker names a table only for a table's sync worker, as the C asserts")
	noUnexpectedError = server.Assertion("no-unexpected-error", "the C raises an error only once its cause has occurred")
	if undisturbed() {
		originBudget = server.Assertion("origin-budget", "there are no more sync origins in memory than sync workers are allowed")
	}
	declareProgress()
	declareContracts()
	declareWitnesses()
}

func declareProgress() {
	properties.NeverStuck("never-stuck")
	model.Describe("never-stuck", "every wait for a lock, an origin or a worker's start or exit can end")
	properties.NoSpin("no-spin")
	model.Describe("no-spin", "no process loops without waiting")
	properties.Recoverable("recovers", func() bool { return !node.IsEnabled() || node.AllReady() || slices.Contains(doomed, true) })
	model.Describe("recovers", "only a slot that was dropped before SYNCDONE was committed keeps a table from READY")
	properties.Recoverable("settles", isSettled)
	model.Describe("settles", "the sync workers can all end, with every change applied, or all workers if the subscription is dropped or disabled")
	properties.AtRest("catchup-prompt", func() bool {
		return commanding || everySlot(func(slot int) bool { return !slots.InUse(slot) || syncing.State(slot) != catalog.CATCHUP })
	})
	model.Describe("catchup-prompt", "a worker that is told to catch up needs no timeout to do so")
	// A table's second launch waits for the retry interval by design.
	if undisturbed() {
		properties.AtRest("handover-prompt", func() bool {
			return node.AllReady() || !everyTable(func(table int) bool { return node.Row(table).State != catalog.SYNCDONE })
		})
		model.Describe("handover-prompt", "only the pass after a catch-up is ever left for a timeout to start")
	}
}

// declareContracts has the rules on which the claims above rest. A mistake breaks one of these at a smaller size.
func declareContracts() {
	stateOrder = server.Assertion("state-order", "a table's row goes through its states in order and skips none, and goes only if the user removes that table")
	atomicCommit = server.Assertion("atomic-commit", "a copy commits together with FINISHEDCOPY, and a subscription goes together with its tables")
	progressKept = server.Assertion("progress-kept", "a sync worker writes with its origin acquired, and the origin records what the table holds")
	slotAgrees = server.Assertion("slot-agrees", "a sync worker's slot agrees with the row that it commits")
	mayStream = server.Assertion("may-stream", "a sync worker that starts to stream has a slot, unless an earlier one was ended early")
	lockedWrites = server.Assertion("locked-writes", "a table's row changes only under the subscription's lock")
	locksReleased = server.Assertion("locks-released", "no worker keeps a lock on the subscription or a catalog through the handover's waits")
	stoppedFirst = server.Assertion("stopped-first", "no worker is at work on a table while a command takes it apart")
	slotDroppedLast = server.Assertion("slot-dropped-last", "a command drops a slot, which no abort brings back, only after its origin")
	launchNeeded = server.Assertion("launch-needed", "no more workers are launched than the tables, faults and commands explain")
}

func declareWitnesses() {
	properties.Scaffolding(func() {
		properties.Sometimes("becomes-ready", func() bool { return node.Row(0).State == catalog.READY })
		model.Describe("becomes-ready", "a table can become READY")
	})
}

func everyTable(cond func(table int) bool) bool { return every(n.tables, cond) }

func everySlot(cond func(slot int) bool) bool { return every(slots.Count, cond) }

func every(count int, cond func(int) bool) bool {
	for i := range count {
		if !cond(i) {
			return false
		}
	}
	return true
}

func isReported(table int) bool {
	return node.Row(table).State == catalog.SYNCDONE || node.Row(table).State == catalog.READY
}

func workIsOver() bool {
	return node.AllReady() && !commanding && everySlot(func(slot int) bool { return jobIn(slot).role <= applying })
}

func isSettled() bool {
	if !node.IsEnabled() {
		return !commanding && everySlot(func(slot int) bool { return jobIn(slot).role == bystander })
	}
	return workIsOver() && slots.Leader(catalog.SubscriptionOid(subscription)) >= 0 &&
		everyTable(func(table int) bool {
			return node.Row(table).State == catalog.NoRow || tables[table] >= contents(publisher.Published)
		})
}

func cleanedUp() bool {
	isGone := func(table int) bool {
		return !publisher.SlotOf(subscription, table).Exists && *catalog.OriginRow(subscription, table) == 0
	}
	// A subscription's own origin has the identifier that node.Start gave it.
	isOwn := func(entry int) bool {
		ident := origins.Ident(entry)
		return ident == 0 || ident <= n.subs && *catalog.OriginRow(ident-1, -1) == ident
	}
	return everyTable(isGone) && every(origins.Count, isOwn) && (catalog.Subscriptions[subscription] != catalog.NoSubscription || isGone(-1))
}
