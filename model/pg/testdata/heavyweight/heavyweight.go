// Package heavyweight has one variant for each rule of the lock manager.
package heavyweight

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

const xact, session = pg.ForTransaction, pg.ForSession

var (
	x, y    *pg.Lock
	a, b, c *pg.Proc
	latches bool
	// done and failed are indexed by process.
	done, failed [4]bool
)

func Model() {
	scenarios := map[string]func(){
		"conflicts": conflicts, "queue-order": queueOrder, "counted": counted, "lifetimes": lifetimes,
		"jump": jump, "upgrade": upgrade, "cycle": cycle, "soft-cycle": softCycle, "cancel": cancel,
		"failure": failure, "prepared": prepared, "swallow": swallow, "xid-reuse": xidReuse, "pass": pass,
		"hidden-by-latch": hiddenByLatch, "hidden-by-prepare": hiddenByPrepare, "not-held": notHeld,
	}
	variant := model.Variant("conflicts", "queue-order", "counted", "lifetimes", "jump", "upgrade", "cycle",
		"soft-cycle", "cancel", "failure", "prepared", "swallow", "xid-reuse", "pass",
		"hidden-by-latch", "hidden-by-prepare", "not-held")
	if latches = model.Bool("latches", true, "lock waits use the latch"); !latches {
		pg.WaitWithoutLatches()
	}
	x, y = pg.NewLock("x"), pg.NewLock("y")
	scenarios[variant]()
	properties.Sometimes("first-ends", func() bool { return done[0] })
}

// transaction declares a process that runs body and then commits, or aborts.
func transaction(name string, body func()) *pg.Proc {
	return pg.Process(name, func() {
		if pg.PG_TRY(body) != nil {
			failed[model.Self()] = true
			pg.AbortCurrentTransaction()
		}
		pg.ReleaseTransactionLocks()
		done[model.Self()] = true
	})
}

func untilHeld(l *pg.Lock, p **pg.Proc, mode pg.LockMode) {
	model.Await(func() bool { return l.HeldBy(*p, mode) })
}

func untilQueued(p **pg.Proc) { model.Await(func() bool { return (*p).WaitsForLock() != nil }) }

func nobodyFails() {
	properties.Always("nobody-fails", func() bool { return failed == [4]bool{} })
}

func conflicts() {
	table := [...]string{
		".......X",
		"......XX",
		"....XXXX",
		"...XXXXX",
		"..XX.XXX",
		"..XXXXXX",
		".XXXXXXX",
		"XXXXXXXX",
	}
	held, asked := pg.NoLock, false
	a = transaction("a", func() {
		mode := pg.LockMode(1 + model.Choose(8))
		pg.LockAcquire(x, mode, xact)
		held = mode
		model.Await(func() bool { return asked })
	})
	b = transaction("b", func() {
		model.Await(func() bool { return held != pg.NoLock })
		mode := pg.LockMode(1 + model.Choose(8))
		model.Assert(pg.ConditionalLockAcquire(x, mode, xact) == (table[held-1][mode-1] == '.'), "wrong conflict")
		asked = true
	})
}

func queueOrder() {
	bWasFirst := false
	a = transaction("a", func() {
		pg.LockAcquire(x, pg.ShareLock, xact)
		untilQueued(&c)
		pg.LockRelease(x, pg.ShareLock, xact)
		pg.LockAcquire(x, pg.ShareLock, xact)
		model.Assert(bWasFirst, "a overtook b by releasing and retaking")
	})
	b = transaction("b", func() {
		untilHeld(x, &a, pg.ShareLock)
		pg.LockAcquire(x, pg.ExclusiveLock, xact)
		bWasFirst = true
	})
	c = transaction("c", func() {
		untilQueued(&b)
		model.Assert(!pg.ConditionalLockAcquire(x, pg.ShareLock, xact), "c overtook b without waiting")
		pg.LockAcquire(x, pg.ShareLock, xact)
		model.Assert(bWasFirst, "c overtook b")
	})
	nobodyFails()
}

func counted() {
	a = transaction("a", func() {
		pg.LockAcquire(x, pg.ExclusiveLock, xact)
		pg.LockAcquire(x, pg.AccessExclusiveLock, xact)
		pg.LockAcquire(x, pg.ExclusiveLock, xact)
		pg.LockRelease(x, pg.ExclusiveLock, xact)
		model.Assert(x.HeldBy(a, pg.ExclusiveLock), "one release undid two acquisitions")
		pg.LockRelease(x, pg.ExclusiveLock, xact)
		model.Assert(!x.HeldBy(a, pg.ExclusiveLock) && x.HeldBy(a, pg.AccessExclusiveLock), "wrong hold released")
	})
}

func lifetimes() {
	a = pg.Process("a", func() {
		pg.LockAcquire(x, pg.ShareLock, xact)
		pg.LockAcquire(y, pg.ShareLock, session)
		pg.LockAcquire(y, pg.ShareLock, xact)
		pg.ReleaseTransactionLocks()
		model.Assert(!x.HeldBy(a, pg.ShareLock) && y.HeldBy(a, pg.ShareLock), "commit keeps just session locks")
		pg.AbortCurrentTransaction()
		model.Assert(!y.HeldBy(a, pg.ShareLock), "abort keeps no lock")
		pg.LockAcquire(y, pg.ShareLock, session)
		done[0] = true
		pg.ProcExit()
	})
	b = transaction("b", func() {
		model.Await(func() bool { return done[0] })
		pg.LockAcquire(y, pg.ExclusiveLock, xact)
	})
}

func jump() {
	a = transaction("a", func() {
		pg.LockAcquire(x, pg.ShareLock, xact)
		untilQueued(&b)
		model.Assert(pg.ConditionalLockAcquire(x, pg.ExclusiveLock, xact), "a queued behind the waiter that it blocks")
	})
	b = transaction("b", func() {
		untilHeld(x, &a, pg.ShareLock)
		pg.LockAcquire(x, pg.ExclusiveLock, xact)
	})
	nobodyFails()
}

func upgrade() {
	a = transaction("a", func() {
		pg.LockAcquire(x, pg.ShareLock, xact)
		untilHeld(x, &b, pg.ShareLock)
		pg.LockAcquire(x, pg.ExclusiveLock, xact)
	})
	b = transaction("b", func() {
		pg.LockAcquire(x, pg.ShareLock, xact)
		untilQueued(&a)
		pg.LockAcquire(x, pg.ExclusiveLock, xact)
	})
	properties.Always("second-is-victim", func() bool {
		return !failed[0] && b.WaitsForLock() == nil && (failed[1] || !done[1])
	})
}

func cycle() {
	a = transaction("a", func() {
		pg.LockAcquire(x, pg.AccessExclusiveLock, xact)
		pg.LockAcquire(y, pg.ExclusiveLock, xact)
	})
	b = transaction("b", func() {
		pg.LockAcquire(y, pg.ExclusiveLock, xact)
		pg.LockAcquire(x, pg.RowShareLock, xact)
	})
	c = transaction("bystander", func() { pg.LockAcquire(x, pg.AccessShareLock, xact) })
	properties.Sometimes("a-is-victim", func() bool { return failed[0] })
	properties.Sometimes("b-is-victim", func() bool { return failed[1] })
	properties.Always("one-victim", func() bool { return !(failed[0] && failed[1]) && !failed[2] })
}

// softCycle has c wait behind b, b for a, and a for c: letting c go first cures it.
func softCycle() {
	a = transaction("a", func() {
		pg.LockAcquire(x, pg.ShareLock, xact)
		untilQueued(&c)
		pg.LockAcquire(y, pg.ShareLock, xact)
	})
	b = transaction("b", func() {
		untilHeld(x, &a, pg.ShareLock)
		pg.LockAcquire(x, pg.ExclusiveLock, xact)
	})
	c = transaction("c", func() {
		pg.LockAcquire(y, pg.ExclusiveLock, xact)
		untilQueued(&b)
		pg.LockAcquire(x, pg.ShareLock, xact)
	})
	nobodyFails()
}

// behindWaiter has c queue behind b, which stop then takes out of the way.
func behindWaiter(stop func()) {
	a = transaction("a", func() {
		pg.LockAcquire(x, pg.ShareLock, xact)
		untilQueued(&c)
		stop()
		model.Await(func() bool { return done[2] })
	})
	b = transaction("b", func() {
		untilHeld(x, &a, pg.ShareLock)
		pg.LockAcquire(x, pg.ExclusiveLock, xact)
		model.Assert(false, "b got the lock")
	})
	c = transaction("c", func() {
		untilQueued(&b)
		pg.LockAcquire(x, pg.ShareLock, xact)
	})
}

func cancel()  { behindWaiter(func() { pg.Kill(b, pg.SIGINT) }) }
func failure() { behindWaiter(func() { pg.Fail(b, "out of memory") }) }

func prepared() {
	gxact := pg.NewPreparedXact("the prepared one", nil)
	isPrepared, finished := false, false
	a = transaction("a", func() {
		if !isPrepared {
			model.Atomic(func() {
				pg.XactLockTableInsert(x)
				pg.LockAcquire(y, pg.ShareLock, session)
				pg.PostPrepareLocks(gxact)
				model.Assert(y.HeldBy(a, pg.ShareLock) && !x.HeldBy(a, pg.ExclusiveLock), "PREPARE keeps just session locks")
				isPrepared = true
			})
			pg.AbortCurrentTransaction()
		}
		finished = true
		pg.ReleasePreparedLocks(gxact)
	})
	b = transaction("b", func() {
		model.Await(func() bool { return isPrepared })
		pg.XactLockTableWait(x)
		model.Assert(finished, "the wait ended before COMMIT PREPARED")
	})
	model.Process("power", func() {
		model.Maybe()
		pg.Crash()
	})
	nobodyFails()
}

func swallow() {
	survives := false
	a = transaction("a", func() {
		pg.LockAcquire(x, pg.ExclusiveLock, xact)
		untilQueued(&b)
	})
	b = transaction("b", func() {
		untilHeld(x, &a, pg.ExclusiveLock)
		pg.SetLatch(pg.MyLatch())
		pg.LockAcquire(x, pg.ShareLock, xact)
		survives = pg.MyLatch().IsSet()
	})
	if latches {
		properties.Sometimes("swallowed", func() bool { return done[1] && !survives })
	} else {
		properties.Always("kept", func() bool { return !done[1] || survives })
	}
}

func xidReuse() {
	a = transaction("a", func() {
		pg.XactLockTableInsert(x)
		untilQueued(&b)
		pg.ReleaseTransactionLocks()
		pg.XactLockTableInsert(x)
		model.Await(func() bool { return done[1] })
	})
	b = transaction("b", func() {
		untilHeld(x, &a, pg.ExclusiveLock)
		pg.XactLockTableWait(x)
	})
}

func pass() {
	a = transaction("a", func() {
		pg.LockAcquire(x, pg.AccessExclusiveLock, session)
		untilQueued(&b)
		pg.LockRelease(x, pg.AccessExclusiveLock, session)
		pg.LockAcquire(x, pg.AccessExclusiveLock, xact)
	})
	b = transaction("b", func() {
		untilHeld(x, &a, pg.AccessExclusiveLock)
		pg.LockAcquireAndRelease(x, pg.AccessShareLock)
		pg.LockAcquireAndRelease(y, pg.AccessShareLock)
		model.Assert(!x.HeldBy(b, pg.AccessShareLock) && !y.HeldBy(b, pg.AccessShareLock), "b kept a lock")
	})
	properties.Sometimes("a-waits-for-b", func() bool { return a.WaitsForLock() == x })
}

func hiddenByLatch() {
	a = transaction("a", func() {
		pg.LockAcquire(x, pg.ExclusiveLock, xact)
		model.Waiting(func() model.Wait { return model.Wait{For: "a wakeup", On: []model.ID{b.ID}} })
		pg.WaitAndResetLatch(pg.Forever)
	})
	b = transaction("b", func() {
		pg.LockAcquire(x, pg.ShareLock, xact)
		pg.SetLatch(&a.Latch)
	})
}

func hiddenByPrepare() {
	var gxact *pg.PreparedXact
	a = transaction("a", func() {
		pg.XactLockTableInsert(x)
		pg.PostPrepareLocks(gxact)
		untilHeld(y, &b, pg.ExclusiveLock)
		pg.LockAcquire(y, pg.ShareLock, xact)
		pg.ReleasePreparedLocks(gxact)
	})
	b = transaction("b", func() {
		pg.LockAcquire(y, pg.ExclusiveLock, session)
		untilQueued(&a)
		pg.XactLockTableWait(x)
	})
	gxact = pg.NewPreparedXact("gid 1", a)
}

func notHeld() {
	a = transaction("a", func() {
		pg.LockAcquire(x, pg.ShareLock, xact)
		pg.LockRelease(x, pg.ShareLock, session)
	})
}
