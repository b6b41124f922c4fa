package groups

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

func Model() {
	stage, victims := 0, 0
	variant := model.Variant("shares", "no-group", "jumps", "cycle", "slow-cycle", "leader-gone")
	if variant == "slow-cycle" {
		variant = "cycle"
		pg.SlowDeadlockDetector()
		properties.Recoverable("broken", func() bool { return victims > 0 })
	}
	x, y := pg.NewLock("x"), pg.NewLock("y")
	var leader, worker, other *pg.Proc
	reach := func(n int) { model.Await(func() bool { return stage >= n }) }
	take := func(l *pg.Lock, mode pg.LockMode) {
		if pg.PG_TRY(func() { pg.LockAcquire(l, mode, pg.ForTransaction) }) != nil {
			model.Atomic(func() { victims++ })
			pg.AbortCurrentTransaction()
		}
	}

	leader = pg.Process("leader", func() {
		pg.BecomeLockGroupLeader()
		take(x, map[bool]pg.LockMode{true: pg.AccessShareLock, false: pg.AccessExclusiveLock}[variant == "jumps"])
		stage = 1
		model.Waiting(func() model.Wait { return model.Wait{For: "its worker", On: []model.ID{worker.ID}} })
		reach(2)
		if variant == "leader-gone" {
			pg.Run(pg.ProcExit)
			stage = 3
			model.Assert(!pg.ConditionalLockAcquire(y, pg.ShareLock, pg.ForTransaction), "the next life is in the old group")
		}
		pg.ReleaseTransactionLocks()
	})
	worker = pg.Process("worker", func() {
		reach(1)
		if variant != "no-group" {
			model.Assert(pg.BecomeLockGroupMember(leader), "cannot join")
		}
		switch variant {
		case "jumps":
			model.Await(func() bool { return other.WaitsForLock() == x })
			take(x, pg.AccessShareLock)
		case "cycle":
			model.Await(func() bool { return other.WaitsForLock() == x })
			take(y, pg.ShareLock)
		case "leader-gone":
			take(y, pg.ExclusiveLock)
		default:
			take(x, pg.AccessShareLock)
		}
		if variant != "leader-gone" {
			pg.ReleaseTransactionLocks()
		}
		stage = 2
	})
	other = pg.Process("other", func() {
		reach(1)
		switch variant {
		case "jumps":
			take(x, pg.AccessExclusiveLock)
		case "cycle":
			take(y, pg.ExclusiveLock)
			take(x, pg.ShareLock)
		case "leader-gone":
			reach(3)
			model.Assert(!pg.BecomeLockGroupMember(leader), "joins a leader that has gone")
		}
		pg.ReleaseTransactionLocks()
	})
	properties.AtRest("victims", func() bool { return (victims > 0) == (variant == "cycle") })
}
