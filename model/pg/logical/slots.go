package logical

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// InvalidOid is no subscription or no table. Both are counted from 0.
const InvalidOid = -1

// WorkerType is LogicalRepWorkerType.
type WorkerType int

// The types of worker.
const (
	NoWorker WorkerType = iota
	ApplyWorker
	SyncWorker
	ParallelWorker

	workerTypes = iota
)

// Name is how a trace speaks of such a worker.
func (t WorkerType) Name() string {
	return [...]string{"worker", "apply worker", "sync worker", "parallel worker"}[t]
}

// Task is what a worker is launched for.
type Task struct {
	Type         WorkerType
	Subid, Relid int
	// LeaderPid is set for a parallel worker. Once that leader's process runs another
	// leader, it points to no process at all.
	LeaderPid *pg.Proc
	// Segment is the handle of a parallel worker's shared memory, if the model has such.
	Segment int
}

var noTask = Task{Subid: InvalidOid, Relid: InvalidOid}

// Apply is the task of a subscription's apply worker.
func Apply(subid int) Task { return Task{Type: ApplyWorker, Subid: subid, Relid: InvalidOid} }

// Sync is the task of a table's sync worker.
func Sync(subid, relid int) Task { return Task{Type: SyncWorker, Subid: subid, Relid: relid} }

// Parallel is the task of a parallel worker whose leader is the caller.
func Parallel(subid int) Task {
	return Task{Type: ParallelWorker, Subid: subid, Relid: InvalidOid, LeaderPid: pg.MyProc()}
}

// Occupancy says whether a slot is taken.
type Occupancy struct {
	InUse bool
	// Proc is nil until the worker attaches.
	Proc *pg.Proc
}

// Worker is a LogicalRepWorker: one slot. LogicalRepWorkerLock guards its Occupancy
// and the writes to its Task, and Relmutex guards its Progress.
type Worker struct {
	Occupancy
	Task
	Progress
	Relmutex pg.SpinLock
	// Index is the slot's place in [Workers.Slots].
	Index int

	// runners are the slot's own processes, and starting is the one that has been
	// launched and has neither attached nor exited.
	runners  []*pg.Proc
	starting *pg.Proc
}

// Find returns a subscription's apply worker, or with a relid its sync worker, attached
// or not. The caller holds the lock.
//
//mc:mirrors launcher.c:logicalrep_worker_find
func (ws *Workers) Find(subid, relid int) *Worker {
	for i := range ws.Slots {
		if w := &ws.Slots[i]; w.InUse && w.Type != ParallelWorker && w.Subid == subid && w.Relid == relid {
			return w
		}
	}
	return nil
}

// Has takes the lock, and reports whether Find finds a worker. One step.
func (ws *Workers) Has(subid, relid int) (found bool) {
	ws.Shared(func() { found = ws.Find(subid, relid) != nil })
	return found
}

// FindAll lists the slots of a subscription's workers. The caller holds the lock, and
// once it lets go, each slot may pass to any other worker.
//
//mc:mirrors launcher.c:logicalrep_workers_find
func (ws *Workers) FindAll(subid int, onlyRunning bool) (found []*Worker) {
	for i := range ws.Slots {
		if w := &ws.Slots[i]; w.InUse && w.Subid == subid && (!onlyRunning || w.Proc != nil) {
			found = append(found, w)
		}
	}
	return found
}

// Count counts a subscription's workers of one type, attached or not. The caller
// holds the lock.
//
//mc:mirrors launcher.c:logicalrep_sync_worker_count
//mc:mirrors launcher.c:logicalrep_pa_worker_count
func (ws *Workers) Count(subid int, t WorkerType) (count int) {
	for i := range ws.Slots {
		if w := &ws.Slots[i]; w.Type == t && w.Subid == subid {
			count++
		}
	}
	return count
}

// Wakeup sets the latch of the worker that Find finds, if it has attached, and
// reports whether there is one. One step.
//
//mc:mirrors launcher.c:logicalrep_worker_wakeup
func (ws *Workers) Wakeup(subid, relid int) (found bool) {
	ws.Shared(func() {
		w := ws.Find(subid, relid)
		if found = w != nil; found && w.Proc != nil {
			w.Wakeup()
		}
	})
	return found
}

// Wakeup sets an attached worker's latch. The caller holds the lock.
//
//mc:mirrors launcher.c:logicalrep_worker_wakeup_ptr
func (w *Worker) Wakeup() {
	pg.SetLatch(&w.Proc.Latch)
	model.Note("sets the latch of %v", w.Proc.ID)
}

// Cleanup frees a slot, whoever is in it. The caller holds the lock exclusively.
//
//mc:mirrors launcher.c:logicalrep_worker_cleanup
func (ws *Workers) Cleanup(w *Worker) {
	ws.Hooks.freeing(w)
	w.clear()
}

// clear also resets what the C leaves to the next launch, which saves states.
func (w *Worker) clear() {
	w.Occupancy, w.Task, w.starting = Occupancy{}, noTask, nil
	w.SetProgress(UNKNOWN, 0)
}

// Await explains a wait on the slot's worker, for [model.Waiting].
func (w *Worker) Await(what string) model.Wait {
	wait := model.Wait{For: what}
	if w.Proc != nil {
		wait.On = []model.ID{w.Proc.ID}
	} else if w.starting != nil {
		wait.On = []model.ID{w.starting.ID}
	}
	return wait
}
