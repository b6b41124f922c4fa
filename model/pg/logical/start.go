package logical

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// Entry is all that a forked worker is told at its launch. The slot's generation is
// not among it.
type Entry struct {
	Slot *Worker
	// Type picks the worker's main function since PostgreSQL 17, whatever the slot has
	// come to hold by the time that it attaches.
	Type    WorkerType
	Segment int
}

// UsePostmaster chooses the full handshake. It declares so many worker processes, as
// max_worker_processes would allow; a launch that finds none free fails. Each worker
// runs main, which must call Attach. A model that declares several pools chooses among
// them with Parts.PoolFor. Set-up only.
func (ws *Workers) UsePostmaster(name string, processes int, main func(Entry)) *pg.WorkerPool {
	ws.Pool = pg.NewWorkerPoolWith(name, processes, func(arg int) {
		slot, rest := arg%len(ws.Slots), arg/len(ws.Slots)
		main(Entry{Slot: &ws.Slots[slot], Type: WorkerType(rest % workerTypes), Segment: rest / workerTypes})
	}, pg.PoolOptions{NoPostmaster: ws.PromptNotices})
	return ws.Pool
}

// mainArg packs an Entry into the one number that a background worker is given.
func (ws *Workers) mainArg(w *Worker, task Task) int {
	return (task.Segment*workerTypes+int(task.Type))*len(ws.Slots) + w.Index
}

// Process declares a process that runs the workers of one slot, one after another. A
// slot with two can start a worker while the last is still exiting. Set-up only.
func (ws *Workers) Process(name string, w *Worker, main func(w *Worker)) *pg.Proc {
	p := pg.Process(name, func() {
		for {
			pg.Run(func() {
				// A worker that is attached at its launch may be failed before its first step.
				pg.RegisterBeforeShmemExit(func(int) { ws.leave(w) })
				ws.AwaitLaunch(w)
				main(w)
			})
		}
	})
	w.ServeWith(p)
	return p
}

// ServeWith makes p one of the slot's own processes. It is for a model that writes
// out such a process's life itself, from AwaitLaunch to OnExit. Set-up only.
func (w *Worker) ServeWith(p *pg.Proc) { w.runners = append(w.runners, p) }

// AwaitLaunch is where a slot's own process stands between two workers. One step.
func (ws *Workers) AwaitLaunch(w *Worker) {
	model.Waiting(func() model.Wait { return model.Wait{For: "a launch"} })
	model.Atomic(func() {
		launched := false
		ws.Shared(func() { launched = w.Proc == pg.MyProc() || w.starting == pg.MyProc() })
		model.Sleep(func() bool { return launched })
		model.Note("starts")
	})
}

// BeginLaunch is the first step of a launch with no postmaster, and returns the slot
// or nil. Under LateAttach, AwaitAttach must follow.
//
//mc:mirrors launcher.c:logicalrep_worker_launch
func (ws *Workers) BeginLaunch(task Task) (w *Worker) {
	model.Waiting(func() model.Wait { return model.Wait{For: "the slot's last worker to finish exiting"} })
	model.Atomic(func() {
		var runner *pg.Proc
		ws.Exclusive(func() {
			if w = ws.reserve(task); w == nil {
				return
			}
			runner = w.idleRunner()
			if ws.LateAttach {
				w.starting = runner
				ws.waits.Begin(w, false)
			} else {
				w.Proc = runner
			}
		})
		model.Await(func() bool { return w == nil || runner != nil })
		model.Narrate(func() {
			if w != nil && task.Type == SyncWorker {
				model.Note("launches %v for table %d", runner.ID, task.Relid)
			} else if w != nil {
				model.Note("launches %v", runner.ID)
			}
		})
	})
	return w
}

func (w *Worker) idleRunner() *pg.Proc {
	for _, p := range w.runners {
		if p.Running() {
			return p
		}
	}
	return nil
}

// AwaitAttach is the attach wait under LateAttach. One step.
//
//mc:mirrors launcher.c:WaitForReplicationWorkerAttach
func (ws *Workers) AwaitAttach(w *Worker) (attached bool) {
	model.Waiting(func() model.Wait { return w.Await("the new worker to attach") })
	model.Atomic(func() {
		ws.awaitSlot(func() bool { return w.starting == nil }, func() { attached = w.Proc != nil })
		ws.Exclusive(func() {
			if w.InUse && !attached && !ws.GenerationChanged() {
				ws.Cleanup(w)
			}
			noteAttachResult(w)
			ws.EndWait()
		})
	})
	return attached
}

// Attach makes the caller the worker in a reserved slot, for which it does not compare
// generations, and returns the task that it finds there. One step.
//
//mc:mirrors launcher.c:logicalrep_worker_attach
func (ws *Workers) Attach(w *Worker) (task Task) {
	ws.Exclusive(func() {
		if !w.InUse {
			pg.Ereport(pg.ERROR, "logical replication worker slot is empty, cannot attach")
		}
		if w.Proc != nil {
			pg.Ereport(pg.ERROR, "logical replication worker slot is already used by another worker, cannot attach")
		}
		task = w.Task
		model.Note("attaches to slots[%d] as subscription %d's %s", w.Index, task.Subid, task.Type.Name())
		ws.attach(w)
	})
	if ws.Pool != nil {
		pg.RegisterBeforeShmemExit(func(int) { ws.OnExit(w, task) })
	}
	return task
}

func (ws *Workers) attach(w *Worker) {
	me := pg.MyProc()
	w.Proc = me
	if ws.LateAttach {
		w.starting = nil
	}
	for i := range ws.Slots {
		if orphan := &ws.Slots[i]; orphan.LeaderPid == me {
			orphan.LeaderPid = ws.formerLeader
		}
	}
	ws.Hooks.attached(w)
}

// Occupy stands for the launcher in a model that has none: the caller waits until the
// slot is free, and is then launched and attached. It must call OnExit as it exits.
// One step.
func (ws *Workers) Occupy(w *Worker, task Task) {
	model.Atomic(func() {
		free := false
		ws.Exclusive(func() {
			if free = !w.InUse; free {
				w.InUse, w.Task = true, task
				ws.waits.NextGeneration(w)
				ws.attach(w)
			}
		})
		model.Sleep(func() bool { return free })
	})
}
