package pg

import "github.com/mc/mc/model"

// WorkerPool is a fixed number of background worker slots, as max_worker_processes
// sets it, whose workers all run one main function and are never restarted.
type WorkerPool struct {
	// Workers holds the slots.
	Workers []BackgroundWorker
	// ForkFailures is how many forks may yet fail. Set it in set-up.
	ForkFailures int

	options PoolOptions
}

// PoolOptions says how a pool's workers are started.
type PoolOptions struct {
	// BlockSignals starts each worker as the C does: its signals wait for
	// BackgroundWorkerUnblockSignals, and SIGTERM ends it wherever it stands unless it
	// installs a handler. Otherwise a worker starts with the defaults of [Signal].
	BlockSignals bool
	// NoPostmaster has each worker fork and reap itself, and give the notice in the same
	// step. That saves many states, and leaves out the runs in which a notice comes late.
	NoPostmaster bool
	// PromptExit makes a worker's whole exit one step. That leaves out the runs in which
	// others meet it half gone, and suits no exit that waits for another process's.
	PromptExit bool
}

// BackgroundWorker is one slot of a pool, or the handle of one launch in it. A handle
// is for the process that registered the worker.
type BackgroundWorker struct {
	// Proc is the process that runs the slot's workers, one after another.
	Proc *Proc

	// slot is set in a handle, and all the rest in a slot.
	slot *BackgroundWorker

	pool               *WorkerPool
	status             launchStatus
	mainArg            int
	registrant, notify *Proc
	terminate          bool
	// dsmHandles are those that the worker may have been told at its launch.
	dsmHandles handleSet
	// newest is the last handle that the running process got for this slot. It does the
	// work of the C's generation, and unlike a counter it lets cycles close.
	newest *model.Static[*BackgroundWorker]
}

type launchStatus int

const (
	unused launchStatus = iota
	registered
	started
	exited
)

var pools []*WorkerPool

// NewWorkerPool declares size processes called name, which run main when they are
// launched and exit when it ends. Each has a postmaster process of its own, so that
// no slot's notices can starve another's. Set-up only.
func NewWorkerPool(name string, size int, main func(arg int)) *WorkerPool {
	return NewWorkerPoolWith(name, size, main, PoolOptions{})
}

// NewWorkerPoolWith is NewWorkerPool with options. Set-up only.
func NewWorkerPoolWith(name string, size int, main func(arg int), options PoolOptions) *WorkerPool {
	model.Require(size >= 0, "a worker pool cannot have a negative size")
	pool := &WorkerPool{Workers: make([]BackgroundWorker, size), options: options}
	for i := range pool.Workers {
		w := &pool.Workers[i]
		w.pool, w.newest = pool, model.NewStatic[*BackgroundWorker]("worker handle", nil)
		w.Proc = declare(name, func() { w.serve(main) })
		w.Proc.life, w.Proc.firstLife = gone, gone
		if options.BlockSignals {
			w.Proc.catches, w.Proc.firstCatches = blockable, blockable
		}
	}
	if !options.NoPostmaster {
		for i := range pool.Workers {
			declare("postmaster", pool.Workers[i].supervise)
		}
	}
	OnCrash(func() {
		for i := range pool.Workers {
			pool.Workers[i].forget()
		}
	})
	pools = append(pools, pool)
	return pool
}

// RegisterBackgroundWorker declares a worker that runs from the server's start, as the
// logical replication launcher does. It starts as with PoolOptions.BlockSignals, and is
// started again after each exit whose code is not 0. Set-up only.
func RegisterBackgroundWorker(name string, main func()) *Proc {
	p := declare(name, func() {
		for runStaticWorker(main) != 0 {
			model.Atomic(func() {
				model.Pause()
				MyProc().reset(running)
				model.Note("is started again by the postmaster")
			})
		}
	})
	p.catches, p.firstCatches = blockable, blockable
	return p
}

func runStaticWorker(main func()) (code int) {
	startAsBgworker()
	myExit.Get().codeMatters = true
	finishExit(attempt(main), func() {
		code = myExit.Get().code
		MyProc().reset(gone)
	})
	return code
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
func RegisterDynamicBackgroundWorker(pool *WorkerPool, arg int) (handle *BackgroundWorker) {
	return pool.Register(arg, MyProc())
}

// Register is RegisterDynamicBackgroundWorker with a bgw_notify_pid, which may be nil.
//
//mc:mirrors bgworker.c:RegisterDynamicBackgroundWorker
func (pool *WorkerPool) Register(arg int, notify *Proc) (handle *BackgroundWorker) {
	model.Atomic(func() {
		w := pool.freeSlot()
		if w == nil {
			return
		}
		pool.dropStoppedHandles()
		w.status, w.mainArg, w.registrant, w.notify = registered, arg, MyProc(), notify
		w.dsmHandles = myDSMHandles()
		handle = &BackgroundWorker{Proc: w.Proc, slot: w}
		*w.newest.Get() = handle
		model.Note("asks the postmaster for a worker, which will be %v", w.Proc.ID)
	})
	return handle
}

// dropStoppedHandles keeps launches that are over from telling states apart.
func (pool *WorkerPool) dropStoppedHandles() {
	for i := range pool.Workers {
		if w := &pool.Workers[i]; *w.newest.Get() != nil && w.registrant != MyProc() {
			*w.newest.Get() = nil
		}
	}
}

//mc:mirrors bgworker.c:BackgroundWorkerMain
func (w *BackgroundWorker) serve(main func(arg int)) {
	for {
		end := attempt(func() { main(w.awaitFork()) })
		if w.pool.options.PromptExit {
			model.Atomic(func() { finishExit(end, w.leave) })
		} else {
			finishExit(end, w.leave)
		}
	}
}

func (w *BackgroundWorker) leave() {
	w.Proc.reset(gone)
	w.status, w.mainArg, w.dsmHandles = exited, 0, 0
	if w.pool.options.NoPostmaster {
		sendNotice(w.advance())
	}
}

func (w *BackgroundWorker) awaitFork() (arg int) {
	model.Waiting(func() model.Wait { return model.Wait{For: "a launch"} })
	for forked := false; !forked; {
		model.Atomic(func() {
			if w.pool.options.NoPostmaster {
				model.Sleep(func() bool { return w.status == registered })
				sendNotice(w.advance())
			} else {
				model.Sleep(func() bool { return w.status == started })
			}
			if forked = w.status == started; forked {
				arg, w.mainArg = w.mainArg, 0
				model.Note("starts")
			}
		})
	}
	if w.pool.options.BlockSignals {
		startAsBgworker()
	}
	return arg
}
