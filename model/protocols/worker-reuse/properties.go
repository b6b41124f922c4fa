package workerreuse

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

// crashed excuses a nap: after a crash the retry interval is a wait by design.
var crashed bool

var stateOrder func(ok bool)

func declareProperties() {
	properties.AtRest("no-lost-wakeup", func() bool { return crashed || finished() })
	model.Describe("no-lost-wakeup", "unless a worker has crashed, the work never has to wait for a nap to time out")

	properties.Always("one-worker-per-table", func() bool {
		for i := range slots {
			for j := range i {
				if slots[i].syncing() && slots[j].syncing() && slots[i].relid == slots[j].relid {
					return false
				}
			}
		}
		return true
	})
	model.Describe("one-worker-per-table", "no two workers synchronize the same table at once")

	properties.Eventually("all-ready", finished)
	model.Describe("all-ready", "every table becomes READY and every sync worker exits")

	properties.Always("worker-limit", func() bool { return slotsInUse() <= maxSyncWorkers })
	model.Describe("worker-limit", "at most max_sync_workers_per_subscription slots are in use")

	stateOrder = properties.Assertion("state-order")
	model.Describe("state-order", "a table goes through INIT, COPIED, SYNCDONE and READY, and a worker finishes only from CATCHUP")

	properties.NoSpin("no-spin")
	model.Describe("no-spin", "no process goes round a loop without waiting")

	properties.Sometimes("workers-all-busy", func() bool {
		return slots[min(tables, maxSyncWorkers)-1].syncing() && slots[0].syncing()
	})
	model.Describe("workers-all-busy", "as many workers as the tables and the limit allow can be at work together")

	if crashes > 0 {
		properties.Sometimes("copy-restarted", func() bool {
			for i := range slots {
				if slots[i].relstate == COPIED {
					return true
				}
			}
			return false
		})
		model.Describe("copy-restarted", "a worker can take over a table that another had copied")
	}
}

func observeWrite(relid Oid, next relState) {
	switch previous := catalog[relid]; next {
	case COPIED:
		stateOrder(previous == INIT || previous == COPIED)
	case SYNCDONE:
		stateOrder(previous == COPIED)
	default:
		stateOrder(previous == SYNCDONE)
	}
}

func observeFinish(w *LogicalRepWorker) { stateOrder(w.relstate == CATCHUP) }

func observeExit() {
	model.Assert(exitNotices < tables+crashes, "more workers exit than the tables and the crashes account for")
}

// syncing is true from a worker's look at the catalog until it commits SYNCDONE.
func (w *LogicalRepWorker) syncing() bool { return w.relstate >= INIT && w.relstate <= CATCHUP }

func finished() bool {
	for _, state := range catalog {
		if state != READY {
			return false
		}
	}
	return slotsInUse() == 0
}

// slotsInUse does not trust logicalrep_sync_worker_count, which is under check.
func slotsInUse() (n int) {
	for i := range slots {
		if slots[i].inUse {
			n++
		}
	}
	return n
}
