// Package parallelquery has a leader gather a row from each of its workers, while
// another backend wants to alter the table that they scan.
package parallelquery

import (
	"fmt"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

var (
	variant string
	table   = pg.NewLock("the table")
	leader  *pg.Proc
	pool    *pg.WorkerPool

	// The query's segment holds a queue for each worker.
	segments *pg.DSMPool
	handle   int
	queues   []*pg.ShmMq[int]

	sent, gathered int
	finished       bool
)

// Model runs one query.
func Model() {
	variant = model.Variant("no-group", "unwatched", "group")
	model.Describe("no-group", "Each worker takes its lock as a stranger to the leader.")
	model.Describe("unwatched", "The leader does not tell a queue which worker it is for.")
	model.Describe("group", "The workers join the leader's lock group, and the queues know their workers.")
	workers := model.Int("workers", 1, "parallel workers")
	model.Require(workers >= 1, "workers must be at least 1")

	for i := range workers {
		queues = append(queues, pg.NewShmMqForHandles[int](fmt.Sprint("queue ", i), 1))
	}
	segments = pg.NewDSMPool("the query", 1, nil)
	leader = pg.Process("leader", Gather)
	pool = pg.NewWorkerPool("worker", workers, ParallelWorkerMain)
	pool.ForkFailures = 1
	pg.Process("alter", func() {
		pg.LockAcquire(table, pg.AccessExclusiveLock, pg.ForTransaction)
		pg.ReleaseTransactionLocks()
	})

	properties.AtRest("all-gathered", func() bool { return finished && gathered == sent && !segments.InUse(0) })
	model.Describe("all-gathered", "The query ends, with every row that a worker sent, and frees its segment.")
}

// Gather launches the workers, and reads each one's queue to its end.
func Gather() {
	pg.StartTransactionCommand()
	pg.LockAcquire(table, pg.AccessShareLock, pg.ForTransaction)
	pg.BecomeLockGroupLeader()
	seg := pg.DSMCreate(segments)
	handle = seg.Handle()

	var readers []*pg.ShmMqHandle[int]
	var launched []*pg.BackgroundWorker
	for i, queue := range queues {
		pg.ShmMqSetReceiver(queue, leader)
		readers = append(readers, pg.ShmMqAttach(queue, seg, nil))
		launched = append(launched, pg.RegisterDynamicBackgroundWorker(pool, i))
		if variant != "unwatched" {
			readers[i].SetHandle(launched[i])
		}
	}
	for i, reader := range readers {
		for {
			if _, result := reader.Receive(false); result == pg.SHM_MQ_DETACHED {
				break
			}
			model.Atomic(func() { gathered++ })
		}
		pg.WaitForBackgroundWorkerShutdown(launched[i])
	}
	pg.CommitTransactionCommand()
	finished = true
}

// ParallelWorkerMain scans its share of the table.
func ParallelWorkerMain(number int) {
	seg := pg.DSMAttach(segments, handle)
	if variant != "no-group" && !pg.BecomeLockGroupMember(leader) {
		return
	}
	pg.InitPostgres()
	pg.ShmMqSetSender(queues[number], pg.MyProc())
	writer := pg.ShmMqAttach(queues[number], seg, nil)

	pg.StartTransactionCommand()
	pg.LockAcquire(table, pg.AccessShareLock, pg.ForTransaction)
	writer.Send(number, false)
	model.Atomic(func() { sent++ })
	pg.CommitTransactionCommand()
}
