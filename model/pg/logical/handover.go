package logical

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// RelState is the state of a table, in pg_subscription_rel or in a worker's slot.
type RelState int

// The states of a table, in order. SYNCWAIT and CATCHUP exist only in a slot.
// PRE_SYNCDONE, CLEANUP and SYNCIDLE belong to designs that were only proposed.
const (
	UNKNOWN RelState = iota // no row
	INIT
	DATASYNC
	FINISHEDCOPY
	SYNCWAIT
	CATCHUP
	PRE_SYNCDONE
	SYNCDONE
	CLEANUP
	READY
	SYNCIDLE
)

// Progress is how far a sync worker has got with its table.
type Progress struct {
	Relstate    RelState
	RelstateLSN int
}

// WithRelmutex runs section as one step, with the slot's spinlock held.
func (w *Worker) WithRelmutex(section func()) { pg.WithSpinLock(&w.Relmutex, section) }

// GetProgress reads the slot's Progress under its spinlock. One step.
func (w *Worker) GetProgress() (progress Progress) {
	w.WithRelmutex(func() { progress = w.Progress })
	return progress
}

// SetProgress writes the slot's Progress under its spinlock. One step.
func (w *Worker) SetProgress(state RelState, lsn int) {
	w.WithRelmutex(func() { w.Progress = Progress{state, lsn} })
}

// OrderCatchUp is the apply worker's look at a sync worker. It moves one in SYNCWAIT
// on to CATCHUP, with lsn as the least that it must reach, and returns what it found.
//
//mc:mirrors tablesync.c:process_syncing_tables_for_apply
func (w *Worker) OrderCatchUp(lsn int) (found Progress) {
	w.WithRelmutex(func() {
		if found = w.Progress; found.Relstate == SYNCWAIT {
			w.Progress = Progress{CATCHUP, max(found.RelstateLSN, lsn)}
			model.Note("finds table %d in SYNCWAIT, and tells %v to catch up to position %d", w.Relid, w.Proc.ID, w.RelstateLSN)
		}
	})
	return found
}

// WaitForCatchUpOrder is a sync worker's wait in SYNCWAIT. It returns false if the
// subscription has no apply worker.
//
//mc:mirrors tablesync.c:wait_for_worker_state_change
func (ws *Workers) WaitForCatchUpOrder(w *Worker, subid int) bool {
	model.Waiting(func() model.Wait { return ws.AwaitWorker(subid, InvalidOid, "CATCHUP") })
	for {
		pg.CHECK_FOR_INTERRUPTS()
		if w.GetProgress().Relstate == CATCHUP {
			return true
		}
		if !ws.Wakeup(subid, InvalidOid) {
			model.Note("finds no apply worker, and goes on while still in SYNCWAIT")
			return false
		}
		ws.Parts.Nap("CATCHUP")
	}
}

// AwaitWorker explains a wait on the worker that Find finds, for [model.Waiting].
func (ws *Workers) AwaitWorker(subid, relid int, what string) model.Wait {
	if w := ws.Find(subid, relid); w != nil {
		return w.Await(what)
	}
	return model.Wait{For: what}
}

// NapFor waits on the latch with a timeout that is only a fallback, and resets it. One step.
func (ws *Workers) NapFor(what string) {
	if pg.WaitAndResetLatch(pg.Nap) {
		model.Note("resets its latch while waiting for %s", what)
	} else {
		model.Note("times out while waiting for %s", what)
	}
}
