package adapters

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// Opaque is a pointer that the C carries for Go, and never looks through.
type Opaque any

// Entry is what a background worker runs, by its bgw_function_name.
type Entry struct {
	Name string
	Main func(arg int)
}

var (
	//mc:c mc_start_worker
	StartWorker func(arg, extra int)

	// OnRegister, if set, is called in the step in which the C asks for a worker that it gets.
	OnRegister func(worker *pg.Proc, arg int)

	// NoRoom, if set, says whether other workers have taken the last process.
	NoRoom func() bool
	// WaitForRoom makes a launch wait for a process that is exiting, as if the pool were larger.
	// Otherwise the launch fails, and if each retry counts a generation, the search never ends.
	WaitForRoom bool

	pool    *pg.WorkerPool
	entries []Entry
)

// A launch is one number: the entry, the start of bgw_extra and bgw_main_arg, three digits each.
const launchDigits = 1000

// NewPool declares the processes that RegisterDynamicBackgroundWorker starts. Set-up only.
func NewPool(name string, size int, options pg.PoolOptions, mains ...Entry) *pg.WorkerPool {
	model.Require(pool == nil, "a harness has one pool of workers")
	options.BlockSignals, entries = true, mains
	pool = pg.NewWorkerPoolWith(name, size, runWorker, options)
	for i := range pool.Workers {
		Adopt(pool.Workers[i].Proc)
	}
	return pool
}

func runWorker(launch int) {
	arg := launch % launchDigits
	BeginLife()
	StartWorker(arg, launch/launchDigits%launchDigits)
	entries[launch/launchDigits/launchDigits].Main(arg)
}

// RegisterWorker returns a handle, or nil if no process is free.
//
//mc:c mc_register_worker
func RegisterWorker(function string, arg, extra, notifyPid int) (handle Opaque) {
	entry := 0
	for entry < len(entries) && entries[entry].Name != function {
		entry++
	}
	if entry == len(entries) {
		model.Unchecked(function, "the harness has no worker with this main function")
	}
	if arg < 0 || arg >= launchDigits || extra < 0 || extra >= launchDigits {
		model.Unchecked("RegisterDynamicBackgroundWorker", "bgw_main_arg and bgw_extra must be numbers from 0 to 999")
	}
	model.Atomic(func() {
		if NoRoom != nil && NoRoom() {
			return
		}
		if WaitForRoom {
			model.Await(pool.HasFreeSlot)
		}
		if worker := pool.Register((entry*launchDigits+extra)*launchDigits+arg, pg.ProcOfPid(notifyPid)); worker != nil {
			handle = worker
			if OnRegister != nil {
				OnRegister(worker.Proc, arg)
			}
		}
	})
	return handle
}

// What c/workers.c is told of a worker, if not its pid.
const notYetStarted, stopped = 0, -1

// WorkerPid is GetBackgroundWorkerPid.
//
//mc:c mc_worker_pid
func WorkerPid(handle Opaque) int {
	worker := handle.(*pg.BackgroundWorker)
	return pidOf(worker, pg.GetBackgroundWorkerPid(worker))
}

// AwaitWorkerStart is WaitForBackgroundWorkerStartup.
//
//mc:c mc_await_worker_start
func AwaitWorkerStart(handle Opaque) int {
	worker := handle.(*pg.BackgroundWorker)
	return pidOf(worker, pg.WaitForBackgroundWorkerStartup(worker))
}

// AwaitWorkerEnd is WaitForBackgroundWorkerShutdown.
//
//mc:c mc_await_worker_end
func AwaitWorkerEnd(handle Opaque) { pg.WaitForBackgroundWorkerShutdown(handle.(*pg.BackgroundWorker)) }

func pidOf(worker *pg.BackgroundWorker, status pg.BgwHandleStatus) int {
	switch status {
	case pg.BGWH_STARTED:
		return worker.Proc.Pid()
	case pg.BGWH_STOPPED:
		return stopped
	}
	return notYetStarted
}

// TerminateBackgroundWorker asks the postmaster to end a worker.
//
//mc:c
func TerminateBackgroundWorker(handle Opaque) {
	pg.TerminateBackgroundWorker(handle.(*pg.BackgroundWorker))
}

// BackgroundWorkerBlockSignals holds signals back.
//
//mc:c
func BackgroundWorkerBlockSignals() { pg.BackgroundWorkerBlockSignals() }

// BackgroundWorkerUnblockSignals lets them in.
//
//mc:c
func BackgroundWorkerUnblockSignals() { pg.BackgroundWorkerUnblockSignals() }

// InitPostgres connects to the one database.
//
//mc:c BackgroundWorkerInitializeConnection BackgroundWorkerInitializeConnectionByOid
func InitPostgres() { pg.InitPostgres() }
