package workerreuse

import (
	"slices"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg/logical"
	"github.com/mc/mc/properties"
)

// declareProperties has what the model claims of PostgreSQL, and of each design.
func declareProperties() {
	// After a crash, the retry interval is a wait by design.
	properties.AtRest("no-lost-wakeup", func() bool { return faults.Left < crashes || finished() })
	model.Describe("no-lost-wakeup", "unless a worker has crashed, the work never has to wait for a nap to time out")

	properties.Always("one-worker-per-table", func() bool {
		return !anySlot(func(w *logical.Worker) bool {
			return syncing(w) && anySlot(func(other *logical.Worker) bool { return other != w && syncing(other) && other.Relid == w.Relid })
		})
	})
	model.Describe("one-worker-per-table", "no two workers synchronize the same table at once")

	properties.Eventually("all-ready", finished)
	model.Describe("all-ready", "every table becomes READY and every sync worker exits")

	properties.Always("worker-limit", func() bool { return syncSlotsInUse() <= maxSyncWorkers })
	model.Describe("worker-limit", "at most max_sync_workers_per_subscription slots are in use")
}

// syncing is true from a worker's look at the catalog until it commits SYNCDONE.
func syncing(w *logical.Worker) bool {
	return w.Relstate >= logical.INIT && w.Relstate <= logical.CATCHUP
}

func anySlot(cond func(w *logical.Worker) bool) bool {
	for i := range slots {
		if cond(&slots[i]) {
			return true
		}
	}
	return false
}

func finished() bool {
	return syncSlotsInUse() == 0 && !slices.ContainsFunc(catalog, func(state logical.RelState) bool { return state != logical.READY })
}

// syncSlotsInUse does not trust the count that the launch relies on.
func syncSlotsInUse() (n int) {
	for i := range slots[1:] {
		if slots[1+i].InUse {
			n++
		}
	}
	return n
}
