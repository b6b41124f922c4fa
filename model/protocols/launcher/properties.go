package launcher

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

var (
	latchOwner, latchNotBusy, latchNotStale, latchNotSilent func(ok bool)
	slotSafe, waitsComplete, interruptHeard                 func(ok bool)
	waitsPrompt, launchResult, noNeedlessDelay              func(ok bool)

	// applyWorkers counts, by subscription, those between attach and detach.
	applyWorkers            []int
	panicked, stopCancelled bool

	// restartDelayed lasts from a delay that no wakeup has ended until the next launch.
	// It costs states, and so is kept only if watchDelays.
	watchDelays, restartDelayed bool
	// lastLaunch is kept only under retry-failed, as nothing else reads a launch's result.
	lastLaunch outcome
)

// outcome is how a launch of the launcher's has ended.
type outcome int

const (
	notAttached outcome = iota
	workerAttached
	// slotReused allows either result: the attach wait does not compare generations.
	slotReused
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
	waitsPrompt = assertion("waits-prompt", "a launch or a stop does not sleep again once it has seen what it waits for")

	properties.NeverStuck("never-stuck")
	model.Describe("never-stuck", "every wait can end, even while the launcher keeps retrying")

	properties.NoSpin("no-spin")
	model.Describe("no-spin", "no process loops without waiting")

	properties.LeadsTo("worker-started", func() bool { return !nothingToLaunch() }, nothingToLaunch)
	model.Describe("worker-started", "a subscription that lacks a worker gets one in the end, if a slot is free")

	properties.Always("slots-consistent", slotsConsistent)
	model.Describe("slots-consistent", "a free slot has no worker, and a slot in use has one, expects one, or is being launched")

	properties.Always("stop-on-target", stopOnTarget)
	model.Describe("stop-on-target", "DROP SUBSCRIPTION signals no worker of another subscription")

	interruptHeard = assertion("interrupt-heard", "nobody polls on after resetting the wakeup of a cancel or a SIGTERM")

	properties.Always("within-limits", func() bool { return withinLimits(n) })
	model.Describe("within-limits", "there are no more launches and sync workers than the parameters allow")

	if retryFailed {
		launchResult = assertion("launch-result", "the launcher is told that a launch succeeded just when its worker has attached")
	}
	if watchDelays = n.exit > 0; watchDelays {
		noNeedlessDelay = assertion("no-needless-delay", "the restart delay runs only for a subscription that has no apply worker")
	}

	if maxLaunches == 0 {
		declareCoverage(n)
	} else if maxLaunches <= min(n.subs, n.slots) {
		sometimes("launches-run-out", "max-launches is reached", outOfLaunches)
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
		sometimes("restart-delayed", "the launcher puts off a restart even after the exit has woken it", func() bool { return restartDelayed })
	}
	if n.exit > 0 && variant != separateLatch && variant != pollOnly {
		sometimes("wakeup-swallowed", "the attach wait resets the wakeup of a worker that has exited", exitWakeupSwallowed)
	}
	if n.cancel > 0 {
		sometimes("stop-cancelled", "a cancel ends the stop wait", func() bool { return stopCancelled })
		sometimes("cancelled-after-signal", "a cancel ends the wait for a worker that has been signalled", func() bool {
			return stopCancelled && slots[0].signalled()
		})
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

// slotsConsistent is what LogicalRepWorkerLock protects.
func slotsConsistent() bool {
	for i := range slots {
		w := &slots[i]
		if w.inUse && w.proc == nil && w.reservedFor == nil && !w.beingLaunched() || !w.inUse && w.proc != nil {
			return false
		}
	}
	return true
}

func (w *workerSlot) beingLaunched() bool {
	for p, m := range remembered {
		if m.slot == w && m.current && !isDropper(p) {
			return true
		}
	}
	return false
}

func launching() bool {
	for p := range remembered {
		if remembered[p].slot != nil && !isDropper(p) {
			return true
		}
	}
	return false
}

func isDropper(p int) bool { return dropper != nil && model.ID(p) == dropper.ID }

func (w *workerSlot) signalled() bool { return w.proc != nil && w.proc.InterruptPending() }

func stopOnTarget() bool {
	for i := range slots {
		if w := &slots[i]; w.signalled() && w.subid != 0 {
			return false
		}
	}
	return true
}

func withinLimits(n size) bool {
	if logicalrep_worker_find(syncWorker, 0) != nil && syncsLeft == n.sync {
		return false
	}
	return syncsLeft >= 0 && launches <= maxLaunches
}

func exitWakeupSwallowed() bool {
	w := remembered[launcher.ID].slot
	return w != nil && !w.inUse && workersGone() && !launcher.Latch.IsSet()
}

func workersGone() bool {
	for i := range pool.Workers {
		if !pool.Workers[i].Proc.Gone() {
			return false
		}
	}
	return true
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
	if watchDelays {
		restartDelayed = false
	}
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
	m := remembered[model.Self()]
	if m.current && m.slot.inUse {
		waitsComplete(m.slot.proc != nil && pg.MyProc() != dropper)
	}
	if retryFailed && pg.MyProc() == launcher {
		if !m.current {
			lastLaunch = slotReused
		} else if m.slot.proc != nil {
			lastLaunch = workerAttached
		}
	}
}

func observeLaunchResult(launched bool) {
	if retryFailed {
		model.Atomic(func() {
			launchResult(lastLaunch == slotReused || launched == (lastLaunch == workerAttached))
			lastLaunch = notAttached
		})
	}
}

func observeDelay(sub int) {
	if watchDelays {
		model.Atomic(func() {
			noNeedlessDelay(logicalrep_worker_find(applyWorker, sub) == nil)
			restartDelayed = workersGone() && !launcher.Latch.IsSet()
		})
	}
}

func observeSleep() {
	interruptHeard(!pg.MyProc().InterruptPending() || pg.MyLatch().IsSet())
	waitsPrompt(remembered[model.Self()].slot != nil)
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
