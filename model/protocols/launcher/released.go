package launcher

// This file keeps the names that the package has always exported, for models that import
// it. The model itself uses none of them.

import (
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical"
)

type workerSlot struct{ slot *logical.Worker }

// ApplyLauncherMain is the launcher's life.
func ApplyLauncherMain() { launcher.ApplyLauncherMain() }

// ApplyLauncherWakeup tells the launcher that there may be a worker to start.
func ApplyLauncherWakeup() { launcher.ApplyLauncherWakeup() }

// CreateSubscription commits a new subscription and then wakes the launcher.
func CreateSubscription(sub int) { launcher.CreateSubscription(sub) }

// ApplyWorkerMain is the life of a worker that learns its role from the slot.
func ApplyWorkerMain(slot int) {
	applyWorkerMain(logical.Entry{Slot: &slots[slot], Type: slots[slot].Type})
}

// WaitForReplicationWorkerAttach waits until the worker has attached or is gone.
func WaitForReplicationWorkerAttach(w *workerSlot, handle *pg.BackgroundWorker) (result bool) {
	return workers.Parts.WaitForAttach(workers, w.slot, handle)
}
