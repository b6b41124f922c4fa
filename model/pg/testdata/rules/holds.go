package holds

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

func Model() {
	variant := model.Variant("weak-savepoints", "strong-savepoints", "cancelled", "prepared", "no-savepoint", "weak-together", "weak-apart")
	x, y, z := pg.NewLock("x"), pg.NewLock("y"), pg.NewLock("z")
	gxact := pg.NewPreparedXact("gid", nil)
	mode := pg.RowExclusiveLock
	if variant == "strong-savepoints" {
		mode = pg.ShareLock
	}
	var done [2]bool
	var first *pg.Proc
	take := func(l *pg.Lock) { pg.LockAcquire(l, mode, pg.ForTransaction) }
	holds := func(l *pg.Lock, want bool) {
		model.Assert(pg.LockHeldByMe(l, mode) == want && l.HeldBy(pg.MyProc(), mode) == want, "the wrong locks are held")
	}
	often := func(l *pg.Lock) func() {
		return func() {
			for range 3 {
				take(l)
				pg.LockAcquire(l, pg.AccessShareLock, pg.ForSession)
				pg.LockRelease(l, pg.AccessShareLock, pg.ForSession)
				pg.CommitTransactionCommand()
			}
		}
	}

	var one, two func()
	switch variant {
	case "weak-savepoints", "strong-savepoints":
		one = func() {
			take(x)
			pg.BeginSubTransaction()
			take(x)
			pg.BeginSubTransaction()
			take(y)
			pg.LockAcquire(z, mode, pg.ForSession)
			pg.CommitSubTransaction()
			holds(y, true)
			pg.AbortSubTransaction()
			holds(x, true)
			holds(y, false)
			holds(z, true)
			model.Assert(pg.LockOrStrongerHeldByMe(x, pg.AccessShareLock) && !pg.LockOrStrongerHeldByMe(x, pg.ExclusiveLock), "wrong strength")
			pg.LockRelease(x, mode, pg.ForTransaction)
			holds(x, false)
		}
		two = func() { pg.LockAcquireAndRelease(y, pg.AccessExclusiveLock) }
	case "cancelled":
		one = func() {
			pg.BeginSubTransaction()
			if pg.PG_TRY(func() { take(x) }) == nil {
				holds(x, true)
			}
			pg.AbortSubTransaction()
			holds(x, false)
		}
		two = func() {
			pg.LockAcquire(x, pg.ExclusiveLock, pg.ForTransaction)
			pg.Kill(first, pg.SIGINT)
			pg.CommitTransactionCommand()
		}
	case "prepared":
		one = func() {
			take(x)
			take(x)
			pg.PostPrepareLocks(gxact)
			holds(x, false)
		}
		two = func() {
			model.Await(func() bool { return done[0] })
			model.Assert(!pg.ConditionalLockAcquire(x, pg.ShareLock, pg.ForTransaction), "PREPARE drops a weak lock")
			pg.ReleasePreparedLocks(gxact)
			pg.LockAcquire(x, pg.ShareLock, pg.ForTransaction)
		}
	case "no-savepoint":
		one, two = pg.AbortSubTransaction, func() {}
	case "weak-together":
		one, two = often(x), often(x)
	case "weak-apart":
		one, two = often(x), often(y)
	}
	first = pg.Process("one", func() {
		one()
		done[0] = true
	})
	pg.Process("two", func() {
		two()
		done[1] = true
	})
	properties.AtRest("done", func() bool { return done[0] && done[1] })
}
