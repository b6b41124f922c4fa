package launcher

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical"
	"github.com/mc/mc/properties"
)

// declareScaffolding has the checks of the model itself, and the witnesses that the
// search reaches the races that the model is about.
func declareScaffolding(n size) {
	properties.Scaffolding(func() {
		declareLatchFaults()
		declareLiveness()
		watchWaits(n)

		properties.Always("slots-consistent", func() bool { return !anySlot(inconsistent) })
		model.Describe("slots-consistent", "a free slot has no worker, and a slot in use has one, expects one, or is being launched")
		properties.Always("within-limits", func() bool {
			return workers.Launches <= n.maxLaunches && workers.Count(0, logical.SyncWorker) <= n.sync-syncsLeft
		})
		model.Describe("within-limits", "there are no more launches and sync workers than the parameters allow")

		if n.exit > 0 {
			watchDelays(n)
		}
		declareWitnesses(n)
	})
}

func declareLiveness() {
	launching := func() bool { return workers.Waiting(func(wait logical.Wait) bool { return !wait.Stops }) }
	properties.LeadsTo("launch-terminates", launching, func() bool { return !launching() || panicked })
	model.Describe("launch-terminates", "every call of logicalrep_worker_launch returns, or its caller exits")
	properties.LeadsTo("worker-started", func() bool { return !nothingToLaunch() }, nothingToLaunch)
	model.Describe("worker-started", "a subscription that lacks a worker gets one in the end, if a slot is free")
	properties.NeverStuck("never-stuck")
	model.Describe("never-stuck", "every wait can end, even while the launcher keeps retrying")
	properties.NoSpin("no-spin")
	model.Describe("no-spin", "no process loops without waiting")
}

func inconsistent(w *logical.Worker) bool {
	if !w.InUse {
		return w.Proc != nil
	}
	beingLaunched := workers.Waiting(func(wait logical.Wait) bool { return wait == logical.Wait{Slot: w, Current: true} })
	return w.Proc == nil && reservedFor[w.Index] == nil && !beingLaunched
}

var (
	latchNotBusy, latchNotStale, latchNotSilent func(ok bool)
	// latchWanted is the slot whose latch a process is about to own, or owns.
	latchWanted = model.NewStatic[*logical.Worker]("latchWanted", nil)
	// abandoned tells, by slot, whether an error has thrown its latch's owner out of the wait.
	abandoned []bool
)

func declareLatchFaults() {
	latchNotBusy = properties.Assertion("latch-not-busy")
	model.Describe("latch-not-busy", "part of latch-owner: OwnLatch never finds an owner who is still in its wait")
	latchNotStale = properties.Assertion("latch-not-stale")
	model.Describe("latch-not-stale", "part of latch-owner: OwnLatch never finds an owner who has left its wait")
	latchNotSilent = properties.Assertion("latch-not-silent")
	model.Describe("latch-not-silent", "part of latch-owner: two callers never both pass OwnLatch's test unnoticed")
	if variant == separateLatch {
		abandoned = make([]bool, len(slots))
		workers.Hooks.WaitAbandoned = func(w *logical.Worker) { abandoned[w.Index] = slotLatches[w.Index].Owner() == pg.MyProc() }
	}
}

const twoOwners = "the latch has had two owners"

// ownedLatch returns the slot's latch, and ends the run if the caller's OwnLatch was overwritten.
func ownedLatch(w *logical.Worker) *pg.Latch {
	latch := &slotLatches[w.Index]
	if latch.Owner() != pg.MyProc() {
		model.Note("silent: two callers passed OwnLatch's test, and the later write won")
		pg.Ereport(pg.PANIC, twoOwners)
	}
	return latch
}

func classifyPanic(message string) {
	switch w := *latchWanted.Get(); {
	case w == nil:
	case message == twoOwners:
		latchNotSilent(false)
	case abandoned[w.Index]:
		model.Note("stale: %v left its wait without DisownLatch", slotLatches[w.Index].Owner().ID)
		latchNotStale(false)
	default:
		model.Note("busy: %v is still in its wait", slotLatches[w.Index].Owner().ID)
		latchNotBusy(false)
	}
}

// outcome is how the launcher's attach wait has ended.
type outcome int

const (
	notAttached outcome = iota
	workerAttached
	// slotReused allows either result: the attach wait does not compare generations.
	slotReused
)

func watchWaits(n size) {
	waitsComplete := properties.Assertion("waits-complete")
	model.Describe("waits-complete", "a launch returns only once its worker has attached or gone, and a stop once it has gone")
	properties.AtRest("waits-prompt", func() bool {
		return panicked || !workers.Waiting(func(wait logical.Wait) bool { return !wait.Slot.InUse || !wait.Stops && wait.Slot.Proc != nil })
	})
	model.Describe("waits-prompt", "no launch or stop is left asleep once what it waits for has happened")
	properties.AtRest("interrupt-heard", func() bool {
		return panicked || !anySlot(signalled) && (!stopping() || !dropper.InterruptPending())
	})
	model.Describe("interrupt-heard", "nobody is left asleep with a cancel or a SIGTERM pending")

	lastLaunch := model.NewStatic("lastLaunch", notAttached)
	workers.Hooks.WaitEnding = func(wait logical.Wait) {
		if wait.Current && wait.Slot.InUse {
			waitsComplete(wait.Slot.Proc != nil && !wait.Stops)
		}
		switch {
		case !n.retryFailed || pg.MyProc() != launcher.Proc:
		case !wait.Current:
			*lastLaunch.Get() = slotReused
		case wait.Slot.Proc != nil:
			*lastLaunch.Get() = workerAttached
		}
	}
	if !n.retryFailed {
		return
	}
	launchResult := properties.Assertion("launch-result")
	model.Describe("launch-result", "the launcher is told that a launch succeeded just when its worker has attached")
	waitForAttach := workers.Parts.WaitForAttach
	workers.Parts.WaitForAttach = func(ws *logical.Workers, w *logical.Worker, handle *pg.BackgroundWorker) bool {
		attached := waitForAttach(ws, w, handle)
		if pg.MyProc() == launcher.Proc {
			last := lastLaunch.Get()
			launchResult(*last == slotReused || attached == (*last == workerAttached))
			*last = notAttached
		}
		return attached
	}
}

func watchDelays(n size) {
	noNeedlessDelay := properties.Assertion("no-needless-delay")
	model.Describe("no-needless-delay", "the restart delay runs only for a subscription that has no apply worker")

	// delayed lasts from a delay that no wakeup has ended until the next launch.
	delayed := false
	workers.Hooks.Reserved = func(*logical.Worker) { delayed = false }
	workers.Hooks.RestartDelayed = func(sub int) {
		noNeedlessDelay(!workers.Has(sub, logical.InvalidOid))
		delayed = workersGone() && !launcher.Proc.Latch.IsSet()
	}
	if n.maxLaunches == 0 {
		properties.Sometimes("restart-delayed", func() bool { return delayed })
		model.Describe("restart-delayed", "the launcher puts off a restart even after the exit has woken it")
	}
}

func workersGone() bool {
	for i := range workers.Pool.Workers {
		if !workers.Pool.Workers[i].Proc.Gone() {
			return false
		}
	}
	return true
}

func declareWitnesses(n size) {
	witness := func(applies bool, name, doc string, cond func() bool) {
		if applies {
			properties.Sometimes(name, cond)
			model.Describe(name, doc)
		}
	}
	unbounded := n.maxLaunches == 0
	witness(!unbounded && n.maxLaunches <= min(n.subs, n.slots), "launches-run-out", "max-launches is reached", workers.OutOfLaunches)
	canReclaim := n.slow > 0 && n.sync > 0 && n.slots == n.subs && n.subs > 1 && (unbounded || n.maxLaunches > n.slots)
	witness(canReclaim, "slot-reclaimed", "a slow starter's slot is reclaimed", func() bool { return workers.Reclaims.Left < n.slow })
	if !unbounded {
		return
	}

	witness(true, "all-running", "as many apply workers run as the subscriptions, slots and processes allow", func() bool {
		running := 0
		for _, sub := range applyWorkerOf {
			if sub != logical.InvalidOid {
				running++
			}
		}
		return running == min(n.subs, n.slots, n.processes)
	})
	witness(true, "wakeup-during-launch", "the launcher's latch is set while it launches a worker", func() bool {
		return workers.WaitOf(launcher.Proc).Slot != nil && launcher.Proc.Latch.IsSet()
	})
	witness(n.sync > 0 && n.slots > 1 && n.processes > 1, "sync-attached", "a sync worker attaches", func() bool {
		w := workers.Find(0, 0)
		return w != nil && w.Proc != nil
	})
	witness(n.exit > 0, "worker-exits", "an apply worker exits by itself", func() bool { return exits.Left < n.exit })
	resetsLatch := variant != separateLatch && variant != pollOnly
	witness(n.exit > 0 && resetsLatch, "wakeup-swallowed", "the attach wait resets the wakeup of a worker that has exited", func() bool {
		w := workers.WaitOf(launcher.Proc).Slot
		return w != nil && !w.InUse && workersGone() && !launcher.Proc.Latch.IsSet()
	})
	witness(n.cancel > 0, "stop-cancelled", "a cancel ends the stop wait", func() bool { return stopCancelled })
	witness(n.cancel > 0, "cancelled-after-signal", "a cancel ends the wait for a worker that has been signalled", func() bool {
		return stopCancelled && signalled(&slots[0])
	})
	witness(n.stop > 0, "stop-before-attach", "the stop wait meets a worker that has not attached", func() bool {
		wait := workers.WaitOf(dropper)
		return wait.Current && wait.Slot.InUse && wait.Slot.Proc == nil
	})
	witness(n.stop > 0, "slot-reused-under-stop", "a slot is reserved again before the stop wait has seen it free", func() bool {
		return stopping() && !workers.WaitOf(dropper).Current
	})
}
