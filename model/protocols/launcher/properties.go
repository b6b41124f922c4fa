package launcher

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

var (
	latchOwner, latchNotBusy, latchNotStale, latchNotSilent func(ok bool)
	slotSafe, waitsComplete                                 func(ok bool)

	// applyWorkers counts, by subscription, those between attach and detach.
	applyWorkers            []int
	panicked, stopCancelled bool
)

func declareProperties(n size) {
	applyWorkers = make([]int, n.subs)
	pg.OnPanic(observePanic)

	properties.AtRest("no-lost-wakeup", nothingToLaunch)
	model.Describe("no-lost-wakeup", "no subscription waits for the launcher's 180 s nap to end while a slot is free")

	latchOwner = assertion("latch-owner", "OwnLatch never PANICs, and no latch has two owners")
	latchNotBusy = assertion("latch-not-busy", "part of latch-owner: OwnLatch never finds an owner who is still in its wait")
	latchNotStale = assertion("latch-not-stale", "part of latch-owner: OwnLatch never finds an owner who has left its wait")
	latchNotSilent = assertion("latch-not-silent", "part of latch-owner: two callers never both pass OwnLatch's test unnoticed")
	slotSafe = assertion("slot-safe", "a worker attaches only to the slot reserved for it, and nobody else frees it")

	properties.LeadsTo("stop-terminates", stopping, func() bool { return !stopping() || panicked })
	model.Describe("stop-terminates", "every call of logicalrep_worker_stop returns or is cancelled")

	properties.Always("one-apply-worker", oneApplyWorker)
	model.Describe("one-apply-worker", "no subscription has two attached apply workers")

	properties.AtRest("no-leaked-slot", noLeakedSlot)
	model.Describe("no-leaked-slot", "at rest, every slot in use has a running worker")

	properties.LeadsTo("launch-terminates", launching, func() bool { return !launching() || panicked })
	model.Describe("launch-terminates", "every call of logicalrep_worker_launch returns, or its caller exits")

	waitsComplete = assertion("waits-complete", "a launch returns only once its worker has attached or gone, and a stop once it has gone")

	properties.NeverStuck("never-stuck")
	model.Describe("never-stuck", "every wait can end, even while the launcher keeps retrying")

	if maxLaunches == 0 {
		declareCoverage(n)
	}
	if n.slow > 0 && n.sync > 0 && n.slots == n.subs && n.subs > 1 && (maxLaunches == 0 || maxLaunches > n.slots) {
		sometimes("slot-reclaimed", "a slow starter's slot is reclaimed", func() bool { return slowStartsLeft < n.slow })
	}
}

func assertion(name, doc string) func(ok bool) {
	check := properties.Assertion(name)
	model.Describe(name, doc)
	return check
}

func sometimes(name, doc string, cond func() bool) {
	properties.Sometimes(name, cond)
	model.Describe(name, doc)
}

// declareCoverage shows that the search reaches the races that the model is about.
func declareCoverage(n size) {
	sometimes("all-running", "as many apply workers run as there are subscriptions, or slots", func() bool {
		running := 0
		for _, count := range applyWorkers {
			running += count
		}
		return running == min(n.subs, n.slots)
	})
	sometimes("wakeup-during-launch", "the launcher's latch is set while it launches a worker", func() bool {
		return remembered[launcher.ID].slot != nil && launcher.Latch.IsSet()
	})
	if n.sync > 0 && n.slots > 1 {
		sometimes("sync-attached", "a sync worker attaches", func() bool {
			w := logicalrep_worker_find(syncWorker, 0)
			return w != nil && w.proc != nil
		})
	}
	if n.exit > 0 {
		sometimes("worker-exits", "an apply worker exits by itself", func() bool { return exitsLeft < n.exit })
	}
	if n.cancel > 0 {
		sometimes("stop-cancelled", "a cancel ends the stop wait", func() bool { return stopCancelled })
	}
	if n.stop > 0 {
		sometimes("stop-before-attach", "the stop wait meets a worker that has not attached", func() bool {
			m := remembered[dropper.ID]
			return m.current && m.slot.inUse && m.slot.proc == nil
		})
		sometimes("slot-reused-under-stop", "a slot is reserved again before the stop wait has seen it free", func() bool {
			return stopping() && !remembered[dropper.ID].current
		})
	}
}

func nothingToLaunch() bool {
	if panicked || outOfLaunches() || firstFreeSlot() < 0 {
		return true
	}
	for sub := range enabled {
		if enabled[sub] && logicalrep_worker_find(applyWorker, sub) == nil {
			return false
		}
	}
	return true
}

func noLeakedSlot() bool {
	for i := range slots {
		if w := &slots[i]; !panicked && w.inUse && (w.proc == nil || !w.proc.Running()) {
			return false
		}
	}
	return true
}

func launching() bool {
	for p := range remembered {
		if remembered[p].slot != nil && (dropper == nil || model.ID(p) != dropper.ID) {
			return true
		}
	}
	return false
}

func oneApplyWorker() bool {
	for _, count := range applyWorkers {
		if count > 1 {
			return false
		}
	}
	return true
}

func observeRegistration(w *workerSlot, worker *pg.Proc) {
	if sameGeneration() && w.inUse {
		w.reservedFor = worker
	} else if w.reservedFor == worker {
		w.reservedFor = nil // That was an earlier launch, whose fork failed.
	}
}

func observeAttach(w *workerSlot) {
	if w.reservedFor != pg.MyProc() {
		model.Note("but this reservation was made for another worker")
		slotSafe(false)
	}
	w.reservedFor = nil
	if w.kind == applyWorker {
		applyWorkers[w.subid]++
	}
}

func observeDetach(kind workerType, sub int) {
	if kind == applyWorker {
		applyWorkers[sub]--
	}
}

func observeCleanup(w *workerSlot) {
	if w.proc != nil && w.proc != pg.MyProc() {
		model.Note("but %v is attached to it", w.proc.ID)
		slotSafe(false)
	}
	w.reservedFor = nil
}

func observeEndOfWait() {
	if m := remembered[model.Self()]; m.current && m.slot.inUse {
		waitsComplete(m.slot.proc != nil && pg.MyProc() != dropper)
	}
}

func observeCancel() { stopCancelled = true }

const twoOwners = "the latch has had two owners"

// observeLatchUse ends the run if the caller's OwnLatch was overwritten.
func observeLatchUse(latch *pg.Latch) {
	if latch.Owner() != pg.MyProc() {
		model.Note("silent: two callers passed OwnLatch's test, and the later write won")
		pg.Ereport(pg.PANIC, twoOwners)
	}
}

func observePanic(message string) {
	panicked = true
	latchOwner(false)
	w := remembered[model.Self()].slot
	switch owner := w.launcherWakeupLatch.Owner(); {
	case message == twoOwners:
		latchNotSilent(false)
	case owner != pg.MyProc() && remembered[owner.ID].slot == w:
		model.Note("busy: %v is still in its wait", owner.ID)
		latchNotBusy(false)
	default:
		model.Note("stale: %v left its wait without DisownLatch", owner.ID)
		latchNotStale(false)
	}
}
