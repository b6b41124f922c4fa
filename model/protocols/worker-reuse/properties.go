package workerreuse

import (
	"slices"

	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

var (
	stateOrder, listCurrent, exitsReported func(ok bool)

	// crashed excuses a nap: after a crash the retry interval is a wait by design.
	crashed bool
	// putOff says which tables wait for that interval. It is kept only if a worker may crash.
	putOff []bool
)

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

	properties.Always("slot-matches-catalog", slotsMatchCatalog)
	model.Describe("slot-matches-catalog", "a worker is in SYNCWAIT or CATCHUP only while its table is COPIED")

	listCurrent = properties.Assertion("list-current")
	model.Describe("list-current", "the apply worker's list of tables is loaded before use, misses no invalidation, and shows its own writes")

	exitsReported = properties.Assertion("exits-reported")
	model.Describe("exits-reported", "only a launched worker exits, and each notice reports one exit, at a time that slow-exit allows")

	putOff = make([]bool, tables)
	if crashes > 0 && relatch {
		properties.AtRest("crash-noticed", func() bool { return finished() || slices.Contains(putOff, true) })
		model.Describe("crash-noticed", "even after a crash, the work waits for a timeout only where a launch is put off")
	}

	declareCoverage()
}

// declareCoverage shows that the search reaches the paths that the model is about.
func declareCoverage() {
	properties.Sometimes("list-cached", func() bool { return tableStatesValid })
	model.Describe("list-cached", "the apply worker's list of tables is valid, so that a pass need not reload it")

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

		properties.Sometimes("launch-put-off", func() bool { return slices.Contains(putOff, true) })
		model.Describe("launch-put-off", "the apply worker puts off a launch that would come too soon after the last")
	}
}

func slotsMatchCatalog() bool {
	for i := range slots {
		if w := &slots[i]; (w.relstate == SYNCWAIT || w.relstate == CATCHUP) && catalog[w.relid] != COPIED {
			return false
		}
	}
	return true
}

func observePass(list []relState) {
	listCurrent(!tableStatesValid || slices.Equal(list, catalog))
	if slowExit {
		exitsReported(!applyAsleep)
	}
}

func observeUse(listed relState) { listCurrent(listed != UNKNOWN) }

// observeSleep relies on the apply worker being the only one to write READY.
func observeSleep(list []relState) {
	for relid, listed := range list {
		listCurrent(listed == READY || catalog[relid] != READY)
	}
}

func observePutOff(relid Oid) {
	if crashes > 0 {
		putOff[relid] = true
	}
}

func observeLaunch(relid Oid) {
	if crashes > 0 {
		putOff[relid] = false
	}
}

func observeCrash() { crashed = true }

func observeNotice() { exitsReported(exitNotices >= 0 && (!slowExit || applyAsleep)) }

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

func observeExit(w *LogicalRepWorker) {
	exitsReported(w.inUse)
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
