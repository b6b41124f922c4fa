package logical

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// Launch starts a worker, waits for it to attach, and reports whether it has. It
// also returns the slot, or nil if none was reserved. With an instant attach it is
// one step.
//
//mc:mirrors launcher.c:logicalrep_worker_launch
func (ws *Workers) Launch(task Task) (w *Worker, attached bool) {
	if ws.Pool == nil {
		w = ws.BeginLaunch(task)
		return w, w != nil && (!ws.LateAttach || ws.AwaitAttach(w))
	}
	model.Log(`DEBUG: starting logical replication worker for subscription "<subscription %d>"`, task.Subid)
	ws.Exclusive(func() {
		if w = ws.reserve(task); w != nil {
			ws.waits.Begin(w, false)
			// The C checks for no interrupt before it registers, so FailWorkers must not strike here.
			pg.HOLD_INTERRUPTS()
			model.Note("reserves slots[%d] for subscription %d's %s", w.Index, task.Subid, task.Type.Name())
		}
	})
	if w == nil {
		return nil, false
	}

	var handle *pg.BackgroundWorker
	model.Atomic(func() {
		pg.RESUME_INTERRUPTS()
		if handle = pg.RegisterDynamicBackgroundWorker(ws.Parts.PoolFor(task), ws.mainArg(w, task)); handle != nil {
			ws.Hooks.registered(w, handle.Proc)
		}
	})
	if handle == nil {
		ws.Exclusive(func() {
			model.Note("is out of background worker slots, and frees slots[%d] again", w.Index)
			ws.Cleanup(w)
			ws.EndWait()
		})
		return w, false
	}
	return w, ws.Parts.WaitForAttach(ws, w, handle)
}

// reserve is the launch's first hold of the lock.
func (ws *Workers) reserve(task Task) *Worker {
	if ws.OutOfLaunches() {
		model.Note("launches nothing, as max-launches is reached")
		return nil
	}
	syncLimit := func() bool { return ws.Count(task.Subid, SyncWorker) >= ws.MaxSyncWorkers }
	if ws.SlowStarts > 0 && (ws.Parts.FreeSlot(task) == nil || syncLimit()) {
		ws.reclaimSlowStarters()
	}
	w := ws.Parts.FreeSlot(task)
	switch {
	case task.Type == SyncWorker && syncLimit(),
		task.Type == ParallelWorker && ws.Count(task.Subid, ParallelWorker) >= ws.MaxParallelWorkers:
		model.Note("launches no %s, as the subscription has as many as it may", task.Type.Name())
		return nil
	case w == nil:
		model.Note("finds no free slot")
		return nil
	}
	w.InUse, w.Task = true, task
	ws.waits.NextGeneration(w)
	if ws.MaxLaunches > 0 {
		ws.Launches++
	}
	ws.Hooks.reserved(w)
	return w
}

func (ws *Workers) reclaimSlowStarters() {
	for i := range ws.Slots {
		if w := &ws.Slots[i]; w.InUse && w.Proc == nil && ws.Reclaims.Strikes() {
			model.Note("reclaims slots[%d], whose worker has taken too long to start", i)
			ws.Cleanup(w)
		}
	}
}

// OutOfLaunches reports whether MaxLaunches is reached.
func (ws *Workers) OutOfLaunches() bool { return ws.MaxLaunches > 0 && ws.Launches == ws.MaxLaunches }

// FirstFreeSlot returns the first slot that is not in use and that some process can
// serve, or nil. The caller holds the lock.
func (ws *Workers) FirstFreeSlot(Task) *Worker {
	for i := range ws.Slots {
		if w := &ws.Slots[i]; !w.InUse && (ws.Pool != nil || w.runners != nil) {
			return w
		}
	}
	return nil
}
