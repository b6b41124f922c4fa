package parallelapply

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/adapters"
	"github.com/mc/mc/model/source/internal/parallel"
	"github.com/mc/mc/model/source/internal/publisher"
)

// What the properties need to know, and the C does not keep.

// relative is what has happened round one process.
type relative struct {
	// leader is a parallel worker's, until that fails.
	leader *pg.Proc
	// isLeader lasts from a leader's launch until it fails.
	isLeader bool
	// listed means that pg_stat_activity shows the process, and that it may be terminated.
	listed bool
	// bereaved means that one of a leader's workers has failed.
	bereaved bool
	// mustFail means that the process has been sent SIGTERM.
	mustFail bool
}

const objectInUse = "55006"

var (
	kin []relative
	// leaderLives counts the leaders that have been launched, and whose processes have not ended.
	leaderLives int
	// drained is true while a leader has handled the whole log.
	drained bool
	// Unless canCollide, no deadlock is in order.
	canCollide bool

	// overdue means that the caller began its last message with a reason to fail.
	overdue = model.NewStatic("overdue", false)
)

func watch() {
	kin = make([]relative, int(pool.Workers[0].Proc.ID)+len(pool.Workers))
	canCollide = parallel.CanCollide()
	adapters.OnRegister = observeRegistration
	adapters.OnKill = observeKill
	publisher.OnDrained = observeEndOfLog
	adapters.OnRollback(func(int) {
		if !parallel.IsWorker() {
			disown()
		}
	})
}

func currentLeader() *pg.Proc {
	for i := range pool.Workers {
		if p := pool.Workers[i].Proc; kin[p.ID].isLeader {
			return p
		}
	}
	return nil
}

func observeRegistration(worker *pg.Proc, _ int) {
	if model.Self() < pool.Workers[0].Proc.ID {
		kin[worker.ID] = relative{isLeader: true}
		allowForkFailures(false)
		return
	}
	kin[worker.ID] = relative{leader: pg.MyProc()}
	allowForkFailures(true)
	poolReuse(parallel.IdleWorkers() == 0)
}

// Connected is told when a worker has connected to the database.
//
//mc:c mc_connected
func Connected() {
	if n.exits > 0 && (n.victim == "any" || (n.victim == "worker") == parallel.IsWorker()) {
		kin[model.Self()].listed = true
	}
}

func observeKill(target *pg.Proc, signal pg.Signal) {
	if signal == pg.SIGTERM {
		poolReuse(pg.ProcExitInProgress())
		kin[target.ID].mustFail = true
	}
}

// observeError sees the errors that the C raises, each of which needs a cause.
func observeError(sqlstate string) {
	model.Atomic(func() {
		me := kin[model.Self()]
		if me.isLeader {
			noError(me.bereaved || sqlstate == objectInUse && (leaderLives > 1 || someoneLingers()))
		} else {
			noError(me.leader == nil)
		}
	})
}

// someoneLingers explains an origin in use: from 19 on, a worker keeps its share until its process ends, even if its leader has gone.
func someoneLingers() bool {
	for i := range pool.Workers {
		if p := pool.Workers[i].Proc; !p.Gone() && (!p.Running() || !kin[p.ID].isLeader && kin[p.ID].leader == nil) {
			return true
		}
	}
	return false
}

func observeDeadlock(failure pg.ErrorData) {
	if failure.Message == pg.DeadlockDetected {
		noError(canCollide)
	}
}

func observeLeaderEnd(ending any) {
	model.Atomic(func() {
		failure, failed := ending.(pg.ErrorData)
		noError(failed)
		observeDeadlock(failure)
		kin[model.Self()], drained = relative{}, false
		disown()
	})
}

// disown is called as soon as a leader is bound to exit, which its abort shows too.
func disown() {
	model.Atomic(func() {
		for id := range kin {
			if kin[id].leader == pg.MyProc() {
				kin[id].leader = nil
			}
		}
	})
}

func observeWorkerFailure(failure pg.ErrorData) {
	model.Atomic(func() {
		observeDeadlock(failure)
		if leader := kin[model.Self()].leader; leader != nil {
			kin[leader.ID].bereaved = true
		}
		kin[model.Self()] = relative{}
	})
}

func observeWorkerEnd() { model.Atomic(func() { kin[model.Self()] = relative{} }) }

// BeginMessage comes before each message is handled. One is allowed after SIGTERM, which may come just after a check for interrupts.
//
//mc:c mc_begin_message
func BeginMessage() {
	if parallel.IsWorker() {
		mayFail()
	}
	if n.exits > 0 {
		mustFail := kin[model.Self()].mustFail
		heedsErrors(!mustFail || !*overdue.Get())
		*overdue.Get() = mustFail
	}
}

// LookedForFile comes after a worker with an empty queue has found that a file is in the making.
// One whose leader has failed, and so dropped the stream lock, goes round with no sleep until it is terminated.
//
//mc:c mc_looked_for_file
func LookedForFile() {
	if n.spin {
		return
	}
	model.Atomic(func() {
		if kin[model.Self()].leader == nil {
			model.Pause()
		}
	})
}

func observeCommitLocks(xid int) {
	if parallel.IsWorker() {
		commitLocks(!parallel.SaysFinished() && pg.LockHeldByMe(parallel.TransactionLocks[xid], pg.AccessExclusiveLock))
	}
}

func observeEndOfLog() {
	adapters.Observe(func() {
		once(settledBefore(len(publisher.Log)))
		noLeak(parallel.PoolIsTidy() && !parallel.HasFiles())
		for _, lock := range parallel.StreamLocks[1:] {
			noLeak(!pg.LockHeldByMe(lock, pg.AccessExclusiveLock))
		}
		drained = true
	})
}
