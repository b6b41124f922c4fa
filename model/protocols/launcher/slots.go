package launcher

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

type workerType int

const (
	noWorker workerType = iota
	applyWorker
	syncWorker
)

func (t workerType) name() string {
	if t == syncWorker {
		return "sync worker"
	}
	return "apply worker"
}

// workerSlot is a LogicalRepWorker. Its generation is kept in remembered.
type workerSlot struct {
	inUse bool
	kind  workerType
	subid int
	// proc is nil until the worker attaches.
	proc *pg.Proc
	// launcherWakeupLatch is used by separate-latch only.
	launcherWakeupLatch pg.Latch

	// reservedFor is the process that is meant to attach. Only slot-safe reads it.
	reservedFor *pg.Proc
}

var (
	logicalRepWorkerLock = pg.NewLWLock("LogicalRepWorkerLock")
	slots                []workerSlot
)

//mc:mirrors launcher.c:logicalrep_worker_find
func logicalrep_worker_find(kind workerType, sub int) *workerSlot {
	for i := range slots {
		if w := &slots[i]; w.inUse && w.kind == kind && w.subid == sub {
			return w
		}
	}
	return nil
}

// logicalrep_workers_find lists a subscription's workers, attached or not.
//
//mc:mirrors launcher.c:logicalrep_workers_find
func logicalrep_workers_find(sub int) (kinds []workerType) {
	pg.WithLWLock(logicalRepWorkerLock, pg.LW_SHARED, func() {
		for i := range slots {
			if w := &slots[i]; w.inUse && w.subid == sub {
				kinds = append(kinds, w.kind)
				model.Note("lists the %s in %v", w.kind.name(), w)
			}
		}
	})
	return kinds
}

// firstFreeSlot returns -1 if all are in use.
func firstFreeSlot() int {
	for i := range slots {
		if !slots[i].inUse {
			return i
		}
	}
	return -1
}

//mc:mirrors launcher.c:logicalrep_worker_cleanup
func logicalrep_worker_cleanup(w *workerSlot) {
	observeCleanup(w)
	w.inUse, w.kind, w.subid, w.proc = false, noWorker, 0, nil
}

// memory is a waiting process's copy of a slot's generation. A counter would make
// every launch a new state, and all that the C asks is whether it has changed.
type memory struct {
	slot    *workerSlot
	current bool
}

// remembered is indexed by process.
var remembered []memory

// nextGeneration is worker->generation++.
func (w *workerSlot) nextGeneration() {
	for p := range remembered {
		if remembered[p].slot == w {
			remembered[p].current = false
		}
	}
}

// rememberGeneration is generation = worker->generation.
func (w *workerSlot) rememberGeneration() { remembered[model.Self()] = memory{slot: w, current: true} }

// sameGeneration is generation == worker->generation.
func sameGeneration() bool { return remembered[model.Self()].current }

// forgetGeneration is that variable going out of scope.
func forgetGeneration() { remembered[model.Self()] = memory{} }
