package pg

import "github.com/mc/mc/model"

// WorkerPool is a fixed number of background worker slots, as max_worker_processes
// sets it, whose workers all run one main function and are never restarted.
type WorkerPool struct {
	// Workers holds the slots.
	Workers []BackgroundWorker
	// ForkFailures is how many forks may yet fail. Set it in set-up.
	ForkFailures int
}

// BackgroundWorker is one slot of a pool. A pointer to it is also the handle of a
// launch, good until its holder registers another worker.
type BackgroundWorker struct {
	// Proc is the process that runs the slot's workers, one after another.
	Proc *Proc

	status  launchStatus
	mainArg int
	notify  *Proc
}

type launchStatus int

const (
	unused launchStatus = iota
	registered
	started
	exited
)

// BgwHandleStatus is what the process that registered a worker can learn of it.
type BgwHandleStatus int

const (
	// BGWH_NOT_YET_STARTED means that the postmaster has not forked it yet.
	BGWH_NOT_YET_STARTED BgwHandleStatus = iota
	// BGWH_STARTED says nothing of how far the worker has got.
	BGWH_STARTED
	// BGWH_STOPPED means that the fork failed, or that all exit callbacks have run.
	BGWH_STOPPED
)

var pools []*WorkerPool

// NewWorkerPool declares size processes called name, which run main when they are
// launched and exit when it ends. Each has a postmaster process of its own, so that
// no slot's notices can starve another's. Set-up only.
func NewWorkerPool(name string, size int, main func(arg int)) *WorkerPool {
	model.Require(size >= 0, "a worker pool cannot have a negative size")
	pool := &WorkerPool{Workers: make([]BackgroundWorker, size)}
	for i := range pool.Workers {
		w := &pool.Workers[i]
		w.Proc = declare(name, func() { w.serve(main) })
		w.Proc.life, w.Proc.firstLife = gone, gone
	}
	for i := range pool.Workers {
		w := &pool.Workers[i]
		declare("postmaster", func() { pool.supervise(w) })
	}
	OnCrash(func() {
		for i := range pool.Workers {
			pool.Workers[i].forget()
		}
	})
	pools = append(pools, pool)
	return pool
}

// HasFreeSlot reports whether RegisterDynamicBackgroundWorker would succeed.
func (pool *WorkerPool) HasFreeSlot() bool { return pool.freeSlot() != nil }

func (pool *WorkerPool) freeSlot() *BackgroundWorker {
	for i := range pool.Workers {
		if w := &pool.Workers[i]; w.status == unused {
			return w
		}
	}
	return nil
}

// RegisterDynamicBackgroundWorker asks the postmaster for a worker that runs
// main(arg), and returns its handle, or nil if no slot is free. The start may come
// arbitrarily late. The caller's latch is set after the start and after the exit.
// One step.
//
//mc:mirrors bgworker.c:RegisterDynamicBackgroundWorker
func RegisterDynamicBackgroundWorker(pool *WorkerPool, arg int) (handle *BackgroundWorker) {
	model.Atomic(func() {
		if handle = pool.freeSlot(); handle != nil {
			handle.status, handle.mainArg, handle.notify = registered, arg, MyProc()
			model.Note("asks the postmaster for a worker, which will be %v", handle.Proc.ID)
		}
	})
	return handle
}

// GetBackgroundWorkerPid tells the process that registered a worker how it stands.
// One step.
//
//mc:mirrors bgworker.c:GetBackgroundWorkerPid
func GetBackgroundWorkerPid(handle *BackgroundWorker) (status BgwHandleStatus) {
	model.Atomic(func() {
		switch {
		case handle.Stopped():
			status = BGWH_STOPPED
		case handle.status == registered:
			status = BGWH_NOT_YET_STARTED
		default:
			status = BGWH_STARTED
		}
	})
	return status
}

// Stopped is GetBackgroundWorkerPid(w) == BGWH_STOPPED, for a wait's condition.
func (w *BackgroundWorker) Stopped() bool { return w.notify != MyProc() }

// InUse reports whether the slot is taken: from registration until the postmaster
// has seen the worker end.
func (w *BackgroundWorker) InUse() bool { return w.status != unused }

//mc:mirrors bgworker.c:BackgroundWorkerMain
func (w *BackgroundWorker) serve(main func(arg int)) {
	for {
		finishExit(attempt(func() { main(w.awaitFork()) }), func() {
			w.Proc.reset(gone)
			w.status, w.mainArg = exited, 0
		})
	}
}

func (w *BackgroundWorker) awaitFork() (arg int) {
	model.Waiting(func() model.Wait { return model.Wait{For: "a launch"} })
	model.Atomic(func() {
		model.Sleep(func() bool { return w.status == started })
		arg, w.mainArg = w.mainArg, 0
		model.Note("starts")
	})
	return arg
}
