package workerreuse

import (
	"slices"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg/logical"
	"github.com/mc/mc/properties"
)

// putOff says which tables wait for the retry interval. It is kept only if a worker may crash.
var putOff []bool

// declareScaffolding has the checks of the model itself, and the witnesses that the
// search reaches the paths that the model is about.
func declareScaffolding() {
	watchLaunches()
	properties.Scaffolding(func() {
		declareContracts()
		declareWitnesses()
	})
}

func declareContracts() {
	stateOrder := properties.Assertion("state-order")
	model.Describe("state-order", "a table goes through INIT, FINISHEDCOPY, SYNCDONE and READY")
	watched.catalogTupleUpdate = func(relid int, state logical.RelState) {
		stateOrder(mayFollow(catalog[relid], state))
		catalogTupleUpdate(relid, state)
	}

	properties.NoSpin("no-spin")
	model.Describe("no-spin", "no process goes round a loop without waiting")

	properties.Always("slot-matches-catalog", func() bool {
		return !anySlot(func(w *logical.Worker) bool {
			return (w.Relstate == logical.SYNCWAIT || w.Relstate == logical.CATCHUP) && catalog[w.Relid] != logical.FINISHEDCOPY
		})
	})
	model.Describe("slot-matches-catalog", "a worker is in SYNCWAIT or CATCHUP only while its table is in FINISHEDCOPY")

	listCurrent := properties.Assertion("list-current")
	model.Describe("list-current", "a pass begins with a list of tables that has missed no invalidation")
	watched.FetchTableStates = func(a *applyWorker) {
		a.FetchTableStates()
		listCurrent(slices.Equal(a.tableStates, catalog))
	}

	properties.AtRest("exits-reported", func() bool { return exitNotices.Pending == 0 })
	model.Describe("exits-reported", "at rest, the apply worker has been told of every exit")

	if crashes > 0 && relatch {
		properties.AtRest("crash-noticed", func() bool { return finished() || slices.Contains(putOff, true) })
		model.Describe("crash-noticed", "even after a crash, the work waits for a timeout only where a launch is put off")
	}
}

func declareWitnesses() {
	properties.Sometimes("list-cached", func() bool { return tableStatesValid })
	model.Describe("list-cached", "the apply worker's list of tables is valid, so that a pass need not reload it")

	properties.Sometimes("workers-all-busy", func() bool { return syncing(&slots[min(tables, maxSyncWorkers)]) && syncing(&slots[1]) })
	model.Describe("workers-all-busy", "as many workers as the tables and the limit allow can be at work together")

	if crashes > 0 {
		properties.Sometimes("copy-restarted", func() bool {
			return anySlot(func(w *logical.Worker) bool { return w.Relstate == logical.FINISHEDCOPY })
		})
		model.Describe("copy-restarted", "a worker can take over a table that another had copied")

		properties.Sometimes("launch-put-off", func() bool { return slices.Contains(putOff, true) })
		model.Describe("launch-put-off", "the apply worker puts off a launch that would come too soon after the last")
	}
}

func watchLaunches() {
	putOff = make([]bool, tables)
	workers.Hooks.Reserved = func(w *logical.Worker) { putOff[w.Relid] = false }
	watched.retryIntervalOver = func(a *applyWorker, relid int) bool {
		if a.retryIntervalOver(relid) {
			return true
		}
		putOff[relid] = crashes > 0
		return false
	}
}

func mayFollow(previous, next logical.RelState) bool {
	switch next {
	case logical.FINISHEDCOPY:
		return previous == logical.INIT || previous == logical.FINISHEDCOPY
	case logical.SYNCDONE:
		return previous == logical.FINISHEDCOPY
	default:
		return previous == logical.SYNCDONE
	}
}
