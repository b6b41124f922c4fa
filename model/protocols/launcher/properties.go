package launcher

import (
	"slices"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical"
	"github.com/mc/mc/properties"
)

var (
	// panicked is true once a PANIC has ended every process.
	panicked bool
	// reservedFor holds, by slot, the process that is meant to attach.
	reservedFor []*pg.Proc
	// applyWorkerOf holds, by process, the subscription that it serves as an apply
	// worker, from its attach to its detach.
	applyWorkerOf []int
)

// declareProperties has what the model claims of PostgreSQL.
func declareProperties() {
	properties.AtRest("no-lost-wakeup", nothingToLaunch)
	model.Describe("no-lost-wakeup", "no subscription waits for the launcher's 180 s nap to end while a slot is free")

	latchOwner := properties.Assertion("latch-owner")
	model.Describe("latch-owner", "OwnLatch never PANICs, and no latch has two owners")
	pg.OnPanic(func(message string) {
		panicked = true
		latchOwner(false)
		classifyPanic(message)
	})

	watchReservations(properties.Assertion("slot-safe"))
	model.Describe("slot-safe", "a worker attaches only to the slot reserved for it, and nobody else frees it")

	lastWorker := workers.Pool.Workers[len(workers.Pool.Workers)-1].Proc
	applyWorkerOf = slices.Repeat([]int{logical.InvalidOid}, int(lastWorker.ID)+1)
	workers.Hooks.Detached = func() { applyWorkerOf[pg.MyProc().ID] = logical.InvalidOid }
	properties.Always("one-apply-worker", oneApplyWorker)
	model.Describe("one-apply-worker", "no subscription has two attached apply workers")

	properties.AtRest("no-leaked-slot", func() bool {
		return panicked || !anySlot(func(w *logical.Worker) bool { return w.InUse && (w.Proc == nil || !w.Proc.Running()) })
	})
	model.Describe("no-leaked-slot", "at rest, every slot in use has a running worker")

	properties.Always("stop-on-target", func() bool {
		return !anySlot(func(w *logical.Worker) bool { return signalled(w) && w.Subid != 0 })
	})
	model.Describe("stop-on-target", "DROP SUBSCRIPTION signals no worker of another subscription")

	properties.LeadsTo("stop-terminates", stopping, func() bool { return !stopping() || panicked })
	model.Describe("stop-terminates", "every call of logicalrep_worker_stop returns or is cancelled")
}

func nothingToLaunch() bool { return panicked || launcher.NothingToLaunch() }

func signalled(w *logical.Worker) bool { return w.Proc != nil && w.Proc.InterruptPending() }

func anySlot(cond func(w *logical.Worker) bool) bool {
	for i := range slots {
		if cond(&slots[i]) {
			return true
		}
	}
	return false
}

func oneApplyWorker() bool {
	for p, sub := range applyWorkerOf {
		if sub != logical.InvalidOid && slices.Contains(applyWorkerOf[:p], sub) {
			return false
		}
	}
	return true
}

func watchReservations(slotSafe func(ok bool)) {
	reservedFor = make([]*pg.Proc, len(slots))
	workers.Hooks.Registered = func(w *logical.Worker, worker *pg.Proc) {
		workers.Exclusive(func() {
			if !workers.GenerationChanged() && w.InUse {
				reservedFor[w.Index] = worker
			} else if reservedFor[w.Index] == worker {
				reservedFor[w.Index] = nil // That was an earlier launch, whose fork failed.
			}
		})
	}
	workers.Hooks.Attached = func(w *logical.Worker) {
		if reservedFor[w.Index] != pg.MyProc() {
			model.Note("but this reservation was made for another worker")
			slotSafe(false)
		}
		reservedFor[w.Index] = nil
	}
	workers.Hooks.Freeing = func(w *logical.Worker) {
		if w.Proc != nil && w.Proc != pg.MyProc() {
			model.Note("but %v is attached to it", w.Proc.ID)
			slotSafe(false)
		}
		reservedFor[w.Index] = nil
	}
}
