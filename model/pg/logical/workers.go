package logical

import (
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical/internal/waits"
)

// Config sizes the slots and picks the release. The zero value of each switch is
// what PostgreSQL 18 does.
type Config struct {
	// Slots is max_logical_replication_workers.
	Slots int
	// MaxSyncWorkers and MaxParallelWorkers are the two limits per subscription.
	MaxSyncWorkers, MaxParallelWorkers int
	// MaxLaunches makes every launch after so many fail, to bound a search. 0 is no limit.
	MaxLaunches int
	// SlowStarts is how many reserved slots may outlast wal_receiver_timeout, and so
	// be reclaimed.
	SlowStarts int

	// LateAttach makes the worker of a [Workers.Process] call Attach itself, at any
	// time after its launch.
	LateAttach bool
	// PromptNotices has the postmaster's notice of a start or an exit come in the same
	// step as what it reports, which saves many states under the full handshake.
	PromptNotices bool
	// DropsLatch is the attach wait before 16.10 and 17.6, which resets the caller's
	// latch and does not set it again.
	DropsLatch bool
}

// Parts are the functions that a model may replace or wrap, in set-up. Each starts
// as what its comment names.
type Parts struct {
	// FreeSlot picks the slot for a launch, or nil, with the lock held: FirstFreeSlot.
	FreeSlot func(task Task) *Worker
	// PoolFor picks the processes for a launch under the full handshake: Pool.
	PoolFor func(task Task) *pg.WorkerPool
	// WaitForAttach ends a launch under the full handshake: WaitForReplicationWorkerAttach.
	WaitForAttach func(ws *Workers, w *Worker, handle *pg.BackgroundWorker) bool
	// WaitForStop ends a stop, whose first step may have sent the signal: WaitForWorkerStop.
	WaitForStop func(w *Worker, signal pg.Signal, signalled bool)
	// Sleep is the 10 ms sleep in those two, and reports whether it reset a latch: PollLatch.
	Sleep func(w *Worker) bool
	// Replaced tells a stop that the slot has a later worker: GenerationChanged.
	Replaced func() bool
	// Signal is how a stop reaches its worker: pg.Kill.
	Signal func(p *pg.Proc, signal pg.Signal)
	// Detach frees an exiting worker's slot: DetachWorker.
	Detach func(w *Worker, task Task)
	// StopParallelWorkers is what an exiting leader does before that: the loop in logicalrep_worker_detach.
	StopParallelWorkers func(ws *Workers, subid int)
	// WaitForCatchUp lasts until read returns the expected state of a table: wait_for_relation_state_change.
	WaitForCatchUp func(ws *Workers, subid, relid int, expected RelState, read func() RelState)
	// Nap is the one-second sleep of a table's handover, which waits for what: NapFor.
	Nap func(what string)
}

// Workers is LogicalRepCtx, with the functions of launcher.c as its methods.
type Workers struct {
	Config
	Parts Parts
	Hooks Hooks

	// Lock is LogicalRepWorkerLock.
	Lock  *pg.LWLock
	Slots []Worker
	// Pool is the last that UsePostmaster has declared, and nil without the full handshake.
	Pool *pg.WorkerPool
	// Launcher is nil until NewLauncher.
	Launcher *Launcher
	// Launches is counted only if MaxLaunches is set.
	Launches int
	// Reclaims is what is left of SlowStarts.
	Reclaims Allowance

	notices *ExitNotices
	waits   waits.Table[Worker]
	// formerLeader stands for the pid of a leader that has exited.
	formerLeader *pg.Proc
}

// NewWorkers creates the slots, all free. Set-up only.
func NewWorkers(config Config) *Workers {
	ws := &Workers{
		Config: config, Lock: pg.NewLWLock("LogicalRepWorkerLock"), Slots: make([]Worker, config.Slots),
		Reclaims: Allowance{Left: config.SlowStarts}, formerLeader: &pg.Proc{},
	}
	ws.Parts = Parts{
		FreeSlot: ws.FirstFreeSlot, WaitForAttach: WaitForReplicationWorkerAttach,
		WaitForStop: ws.WaitForWorkerStop, Sleep: ws.PollLatch, Replaced: ws.GenerationChanged,
		PoolFor: func(Task) *pg.WorkerPool { return ws.Pool },
		Signal:  pg.Kill, Detach: ws.DetachWorker, Nap: ws.NapFor,
		StopParallelWorkers: stopParallelWorkers, WaitForCatchUp: wait_for_relation_state_change,
	}
	for i := range ws.Slots {
		w := &ws.Slots[i]
		w.Index, w.Task = i, noTask
		pg.Guard(&w.Occupancy, ws.Lock)
		// A worker reads its own task with no lock, and so does DropSubscription.
		pg.GuardWrites(&w.Task, ws.Lock)
		pg.Guard(&w.Progress, &w.Relmutex)
	}
	pg.OnCrash(ws.reinitialize)
	return ws
}

// Shared runs section as one step, with LogicalRepWorkerLock held in shared mode.
func (ws *Workers) Shared(section func()) { pg.WithLWLock(ws.Lock, pg.LW_SHARED, section) }

// Exclusive runs section as one step, with LogicalRepWorkerLock held exclusively.
func (ws *Workers) Exclusive(section func()) { pg.WithLWLock(ws.Lock, pg.LW_EXCLUSIVE, section) }

// reinitialize is the new shared memory after a crash.
func (ws *Workers) reinitialize() {
	ws.Exclusive(func() {
		for i := range ws.Slots {
			ws.Slots[i].clear()
		}
		ws.waits.Clear()
	})
}
