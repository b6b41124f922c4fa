package origin

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/adapters"
	"github.com/mc/mc/model/source/internal/origins"
)

const subscriptionOrigin, otherOrigin = "pg_1", "pg_2"

var (
	//mc:c mc_find_origin
	FindOrigin func(name string, create bool) (roident int)
	//mc:c mc_set_up_session
	SetUpSession func(roident, ownerPid int)
	//mc:c replorigin_session_get_progress
	SessionProgress func(flush bool) int
	//mc:c mc_set_commit_lsn
	SetCommitLSN func(lsn int)
)

// worker is a parallel worker's slot.
type worker struct {
	proc *pg.Proc
	// leaderPid is 0 while the slot is free.
	leaderPid int
	// txn is the transaction that it has been given, counted from 1.
	txn int
}

var (
	workers []worker
	// workerFailed tells the leader of an error, as the error queue does.
	workerFailed bool
	// dropping means that the subscription is being dropped, so no leader starts.
	dropping bool
)

// A transaction's number is also its commit's position on the publisher.
func lead() {
	pg.Pqsignal(pg.SIGTERM, pg.Die)
	pg.BackgroundWorkerUnblockSignals()
	pg.RegisterBeforeShmemExit(func(int) { dismissWorkers() })
	pg.InitPostgres()
	model.Atomic(func() {
		model.Sleep(func() bool { return !dropping && !busy() })
		workerFailed = false
	})
	setUp(subscriptionOrigin, 0)
	for txn := SessionProgress(false) + 1; txn <= n.txns; txn++ {
		if !handOut(txn) {
			apply(txn)
		}
	}
	await(model.Sleep, func() bool { return false })
}

// await is a wait of the leader's, which an interrupt or a worker's error ends.
func await(wait func(func() bool), done func() bool) {
	model.Atomic(func() {
		wait(func() bool { return done() || workerFailed || pg.MyProc().InterruptPending() })
		pg.CHECK_FOR_INTERRUPTS()
		if workerFailed {
			pg.Ereport(pg.ERROR, "a parallel worker has failed")
		}
	})
}

// handOut may give a transaction to a worker, and then waits until that has committed it.
func handOut(txn int) (handedOut bool) {
	var w *worker
	model.Atomic(func() {
		if i := model.Choose(len(workers) + 1); i < len(workers) && workers[i].txn == 0 && (workers[i].leaderPid == 0 || workers[i].leaderPid == pg.MyProc().Pid()) {
			w = &workers[i]
			w.leaderPid, w.txn = pg.MyProc().Pid(), txn
			model.Note("gives transaction %d to %v", txn, w.proc.ID)
		}
	})
	if w != nil {
		await(model.Await, func() bool { return w.txn == 0 && !workerFailed })
	}
	return w != nil
}

func dismissWorkers() {
	for i := range workers {
		w := &workers[i]
		model.Atomic(func() {
			if w.leaderPid > 0 {
				w.leaderPid = orphaned
			}
		})
		if n.stopWorkers {
			model.Await(func() bool { return w.leaderPid == 0 })
		}
	}
}

// orphaned is the leaderPid of a worker whose leader has begun to exit.
const orphaned = -1

func (w *worker) main() {
	adapters.BeginLife()
	model.Sleep(func() bool { return w.leaderPid != 0 })
	pg.RegisterBeforeShmemExit(func(code int) {
		model.Atomic(func() {
			workerFailed = workerFailed || code != 0 && w.leaderPid != orphaned
			w.leaderPid, w.txn = 0, 0
		})
	})
	pg.InitPostgres()
	setUp(subscriptionOrigin, leader.Pid())
	for {
		txn := 0
		model.Atomic(func() {
			model.Sleep(func() bool { return w.txn != 0 || w.leaderPid == orphaned })
			if txn = w.txn; w.leaderPid == orphaned && (txn == 0 || model.Choose(2) == 0) {
				pg.ProcExit()
			}
		})
		apply(txn)
		w.txn = 0
	}
}

// setUp makes an origin the session's, as its owner or with the owner's pid.
func setUp(name string, ownerPid int) {
	adapters.StartTransactionCommand()
	roident := FindOrigin(name, ownerPid == 0)
	SetUpSession(roident, ownerPid)
	observeSetUp(name, ownerPid)
	adapters.CommitTransactionCommand()
}

func apply(txn int) {
	adapters.StartTransactionCommand()
	SetCommitLSN(txn)
	pg.HOLD_INTERRUPTS()
	adapters.CommitTransactionCommand()
	SetCommitLSN(0)
	pg.RESUME_INTERRUPTS()
}

// recordCommit is what writing the commit record does for the origin. A worker's own
// transactions have no position on the publisher, and must not move it back.
func recordCommit() {
	txn := origins.MyLSN()
	if txn != 0 {
		observeCommit(txn)
	}
	if origins.MyIdent() != 0 {
		origins.Advance(txn)
	}
}

// failProcesses makes the leader or a worker fail between any two steps, except those of a commit.
func failProcesses() {
	for range n.exits {
		model.Atomic(func() {
			model.Maybe()
			victim := leader
			if i := model.Choose(len(workers) + 1); i < len(workers) {
				model.Await(func() bool { return workers[i].leaderPid != 0 })
				victim = workers[i].proc
			}
			model.Await(func() bool { return users[victim.ID] != none })
			left.exits--
			pg.Fail(victim, "an error or SIGTERM")
		})
	}
}
