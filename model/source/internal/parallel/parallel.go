// Package parallel links applyparallelworker.c, and stands in for what it and worker.c's
// stream handlers use: shared memory segments and their queues, the files that
// transactions are spooled to, and the locks on a remote transaction.
//
//mc:library
package parallel

import (
	"strconv"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/adapters"

	// applyparallelworker.c calls its C.
	_ "github.com/mc/mc/model/source/internal/apply"
)

//mc:tree src/backend/replication/logical/applyparallelworker.c with segments.c pool.c
//mc:tree src/backend/replication/logical/worker.c with files.c

// Options are the sizes.
type Options struct {
	// Segments is how many workers' segments may exist at once.
	Segments int
	// QueueCapacity is how many messages fit in a worker's queue besides the one that it is
	// handling, whose room it gives back only at its next receive.
	QueueCapacity int
	// Transactions is the highest remote xid.
	Transactions int
	// Immediate is debug_logical_replication_streaming = immediate: every transaction goes by file.
	Immediate bool
}

// The locks of a remote transaction, as applyparallelworker.c numbers them.
const (
	streamLock = iota
	transactionLock
)

var (
	//mc:c mc_start_parallel
	StartParallel func(segments int, immediate bool)
	//mc:c mc_parallel_worker_main
	Main func(slot int)
	//mc:c mc_process_worker_messages
	ProcessMessages func()

	// These are about the caller.

	//mc:c mc_is_parallel_worker
	IsWorker func() bool
	// SaysFinished reports whether a worker's xact_state is FINISHED.
	//
	//mc:c mc_says_finished
	SaysFinished func() bool
	// PoolIsTidy reports whether a leader has no worker in use or in its hash table, no count of
	// pending chunks left, and at most half as many workers as it may have.
	//
	//mc:c mc_pool_is_tidy
	PoolIsTidy func() bool
	// IdleWorkers counts those of a leader that have no transaction.
	//
	//mc:c mc_idle_workers
	IdleWorkers func() int

	// StreamLocks and TransactionLocks are indexed by remote xid.
	StreamLocks, TransactionLocks []*pg.Lock
)

// Start comes after apply.Start. Only the first subscription can stream. Set-up only.
func Start(options Options) {
	startSegments(options)
	StartParallel(options.Segments, options.Immediate)
	pg.OnProcSignal(pg.PROCSIG_PARALLEL_APPLY_MESSAGE, func() { ProcessMessages() })
	key = pg.NewLock("the transaction that has the key")
	StreamLocks, TransactionLocks = make([]*pg.Lock, 1), make([]*pg.Lock, 1)
	for xid := 1; xid <= options.Transactions; xid++ {
		StreamLocks = append(StreamLocks, pg.NewLock("stream lock "+strconv.Itoa(xid)))
		TransactionLocks = append(TransactionLocks, pg.NewLock("transaction lock "+strconv.Itoa(xid)))
	}
}

// WorkerMain is a parallel worker's life. An error that ends it goes to the leader first.
func WorkerMain(slot int, failed func(pg.ErrorData)) {
	defer func() {
		ending := recover()
		if failure, ok := ending.(pg.ErrorData); ok {
			failed(failure)
			reportError()
		}
		if ending != nil {
			panic(ending)
		}
	}()
	Main(slot)
}

func lockOf(xid, which int) *pg.Lock {
	if xid < 1 || xid >= len(StreamLocks) || which > transactionLock {
		model.Unchecked("LockApplyTransactionForSession", "the harness has no such lock")
	}
	if which == streamLock {
		return StreamLocks[xid]
	}
	return TransactionLocks[xid]
}

// Lock takes one of a remote transaction's locks.
//
//mc:c LockApplyTransactionForSession
func Lock(_, xid, which, mode int) {
	pg.LockAcquire(lockOf(xid, which), pg.LockMode(mode), pg.ForSession)
}

// Unlock gives it back.
//
//mc:c UnlockApplyTransactionForSession
func Unlock(_, xid, which, mode int) {
	pg.LockRelease(lockOf(xid, which), pg.LockMode(mode), pg.ForSession)
}

// SignalLeader is SendProcSignal, for the one reason that these files use.
//
//mc:c mc_signal_leader
func SignalLeader(pid int) (sent bool) {
	model.Atomic(func() {
		if sent = pg.KillPid(pid, pg.PROCSIG_PARALLEL_APPLY_MESSAGE); sent {
			model.Note("tells the leader to read its error queues")
		}
	})
	return sent
}

// AtomicAdd returns the new value. One step.
//
//mc:c mc_atomic_add
func AtomicAdd[T ~uint32](value *T, amount int) (sum uint32) {
	model.Atomic(func() {
		*value += T(amount)
		sum = uint32(*value)
	})
	return sum
}

// InOneStep runs C that touches nothing which another process can reach yet.
//
//mc:c mc_in_one_step
func InOneStep(run *func()) { adapters.Observe(func() { (*run)() }) }
