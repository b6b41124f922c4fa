// Package parallelapply models the leader apply worker and its parallel apply workers,
// and the locks that show their waits to the deadlock detector.
//
// The publisher is a log that the leader reads. The subscriber has one unique key that
// the publisher lacks, so transactions that were independent can wait for each other.
package parallelapply

import (
	"fmt"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical"
)

// A transaction's number, and a chunk's, is one digit.
const maxDigit = 9

// bounds limits the workloads that the publisher may produce.
var bounds struct {
	txns, chunks             int
	keys, prepare, subaborts bool
	ruleW, ruleWAborts       bool
}

// subid is the only subscription.
const subid = 0

var (
	// ctx has the leader's slot, and then one for each of workers.
	ctx        *logical.Workers
	slots      []logical.Worker
	leaderProc *pg.Proc
	workers    []parallelWorker
	// txns is indexed by remote xid, from 1.
	txns []remoteTransaction
	// injected is how many errors may yet strike.
	injected logical.Allowance
)

// Model declares the leader, a fixed pool of parallel workers, and the properties.
func Model() { Declare(func(*Parts) {}) }

// Declare is Model with a design of one's own, which replaces some of the parts. The
// variants then start from that design.
func Declare(replace func(*Parts)) {
	chooseVariant()
	log := model.String("log", "", `one fixed workload, such as "k1 nk2 c1"; empty means every workload within the bounds`)
	bounds.txns = model.Int("txns", 2, "transactions in a workload")
	bounds.chunks = model.Int("chunks", 1, "most chunks in a streamed transaction")
	poolSize := model.Int("workers", 2, "max_parallel_apply_workers_per_subscription")
	queueCap := model.Int("queue-cap", 1, "messages that fit in a worker's queue")
	bounds.keys = model.Bool("keys", true, "changes may touch the key that is unique only on the subscriber")
	bounds.prepare = model.Bool("prepare", true, "streamed transactions may be prepared")
	bounds.subaborts = model.Bool("subaborts", false, "subtransactions may be rolled back")
	bounds.ruleW = model.Bool("rule-w", true, "while a transaction that touched the key is prepared, no other that touches it ends")
	bounds.ruleWAborts = model.Bool("rule-w-aborts", true, "rule W holds back aborts too")
	injected.Left = model.Int("errors", 0, "errors that may be injected into the leader or a worker")

	model.Require(bounds.txns >= 1 && bounds.txns <= maxDigit, "txns must be from 1 to 9")
	model.Require(bounds.chunks >= 1 && bounds.chunks <= maxDigit, "chunks must be from 1 to 9")
	model.Require(poolSize >= 0 && poolSize <= maxDigit, "workers must be from 0 to 9")
	model.Require(queueCap >= 1, "queue-cap must be at least 1")
	model.Require(injected.Left >= 0, "errors cannot be negative")
	setUpPublisher(log)

	// No transaction has more messages than this, so no queue needs more room.
	messages := 3*bounds.chunks + 1
	if bounds.subaborts {
		messages += bounds.chunks
	}
	if queueCap > messages || design.endlessQueue {
		queueCap = messages
	}

	// Every latch wait here has a short timeout, so no wakeup can be lost for long.
	pg.WaitWithoutLatches()
	ctx = logical.NewWorkers(logical.Config{Slots: 1 + poolSize, MaxParallelWorkers: poolSize})
	slots = ctx.Slots
	ctx.Parts.FreeSlot = slotWithoutSegment
	leaderProc = pg.Process("leader", func() {
		for {
			ApplyWorkerMain()
		}
	})
	workers = make([]parallelWorker, poolSize)
	for i := range workers {
		w := &workers[i]
		w.queue = pg.NewShmMq[message](fmt.Sprintf("the queue of worker %d", i), queueCap)
		w.queue.Fragments = design.fragments
		w.proc = pg.Process("worker", func() {
			for {
				w.ParallelApplyWorkerMain()
			}
		})
		w.slot = &slots[1+i]
		w.slot.ServeWith(w.proc)
	}
	txns = make([]remoteTransaction, bounds.txns+1)
	for xid := 1; xid <= bounds.txns; xid++ {
		txns[xid].setUp(xid, messages)
	}

	parts = Parts{Workers: ctx, WaitForXactFinish: pa_wait_for_xact_finish}
	replace(&parts)
	if !design.transactionLock {
		parts.WaitForXactFinish = waitWithoutTransactionLock
	}
	declareProperties()
	declareScaffolding(queueCap < messages && !design.blockingSend)
}
