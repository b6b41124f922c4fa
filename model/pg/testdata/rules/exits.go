package exits

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

var (
	log  string
	lock = pg.NewLWLock("TheLock")
	own  = model.NewStatic("own", 0)
)

func record(event string) { model.Atomic(func() { log += event }) }

func callback(event string) func(int) { return func(int) { record(event) } }

func Model() {
	variant := model.Variant("order", "no-transaction", "lock-left", "unconnected", "error-in-callback", "codes",
		"cancel", "cancel-nothing", "ensure", "ensure-exit", "new-life", "critical", "abort", "fail-anywhere")
	table := pg.NewLock("table")
	segments := pg.NewDSMPool("segments", 1, nil)
	holds := func() bool { return table.HeldBy(pg.MyProc(), pg.ShareLock) }
	pg.OnAbortTransaction(func() {
		model.Assert(holds() || variant == "fail-anywhere", "the locks go before the abort's hook")
		record("a")
	})
	pg.OnShmemExit(func() { record("h") })
	want := ""

	var body func()
	switch variant {
	case "order":
		want, body = "32a1dcyxh", func() {
			pg.RegisterOnShmemExit(callback("x"))
			pg.RegisterBeforeShmemExit(func(int) {
				model.Assert(!holds(), "a session lock outlasts the abort")
				record("1")
			})
			pg.InitPostgres()
			pg.RegisterBeforeShmemExit(callback("2"))
			pg.RegisterBeforeShmemExit(func(int) {
				model.Assert(!pg.LWLockHeldByMe(lock) && pg.ProcExitInProgress(), "an LWLock is held in a callback")
				record("3")
			})
			pg.RegisterOnShmemExit(callback("y"))
			seg := pg.DSMCreate(segments)
			pg.RegisterOnDSMDetach(seg, func() { record("c") })
			pg.RegisterOnDSMDetach(seg, func() { record("d") })
			pg.StartTransactionCommand()
			pg.LockAcquire(table, pg.ShareLock, pg.ForSession)
			pg.LWLockAcquire(lock, pg.LW_EXCLUSIVE)
			pg.Ereport(pg.ERROR, "no")
		}
	case "no-transaction", "lock-left":
		want, body = "1h", func() {
			pg.RegisterBeforeShmemExit(func(int) {
				model.Assert(holds(), "a session lock goes with no transaction to abort")
				record("1")
				if variant == "no-transaction" {
					pg.LockReleaseAll()
				}
			})
			pg.InitPostgres()
			pg.StartTransactionCommand()
			pg.LockAcquire(table, pg.ShareLock, pg.ForSession)
			pg.CommitTransactionCommand()
		}
	case "unconnected":
		want, body = "1a2h", func() {
			defer pg.BeforeShmemExit(func() { record("2") })
			pg.RegisterBeforeShmemExit(callback("1"))
			pg.StartTransactionCommand()
			pg.LockAcquire(table, pg.ShareLock, pg.ForTransaction)
		}
	case "error-in-callback":
		want, body = "1h", func() {
			pg.RegisterBeforeShmemExit(func(code int) {
				model.Assert(code == 1, "the error does not change the code")
				pg.WithLWLock(lock, pg.LW_EXCLUSIVE, func() { record("1") })
			})
			pg.RegisterBeforeShmemExit(func(int) {
				pg.LWLockAcquire(lock, pg.LW_EXCLUSIVE)
				pg.PG_TRY(func() { pg.Ereport(pg.ERROR, "again") })
				record("caught")
			})
		}
	case "codes":
		want, body = "0h1h7h", func() {
			tell := func() { pg.RegisterBeforeShmemExit(func(code int) { record(string(rune('0' + code))) }) }
			pg.Run(tell)
			pg.Run(func() { tell(); pg.Ereport(pg.FATAL, "no") })
			tell()
			pg.ProcExitWith(7)
		}
	case "cancel":
		want, body = "1h", func() {
			pg.RegisterBeforeShmemExit(callback("1"))
			pg.RegisterBeforeShmemExit(callback("2"))
			pg.CancelBeforeShmemExit()
		}
	case "cancel-nothing":
		body = func() {
			pg.InitPostgres()
			pg.CancelBeforeShmemExit()
		}
	case "ensure":
		want, body = "2h", func() {
			pg.PG_ENSURE_ERROR_CLEANUP(callback("1"), func() {})
			err := pg.PG_TRY(func() { pg.PG_ENSURE_ERROR_CLEANUP(callback("2"), func() { pg.Ereport(pg.ERROR, "no") }) })
			model.Assert(err != nil, "the error is swallowed")
		}
	case "ensure-exit":
		want, body = "1h", func() { pg.PG_ENSURE_ERROR_CLEANUP(callback("1"), func() { pg.Ereport(pg.FATAL, "no") }) }
	case "new-life":
		want, body = "hh", func() {
			pg.Run(func() { *own.Get() = 1 })
			model.Assert(*own.Get() == 0 && !pg.ProcExitInProgress(), "a static outlives its process")
		}
	case "critical":
		body = func() {
			pg.START_CRIT_SECTION()
			pg.END_CRIT_SECTION()
			pg.PG_TRY(func() { pg.Ereport(pg.ERROR, "outside") })
			pg.START_CRIT_SECTION()
			pg.PG_TRY(func() { pg.Ereport(pg.ERROR, "inside") })
		}
	case "abort":
		want, body = "ah", func() {
			pg.InitPostgres()
			pg.LockAcquire(table, pg.ShareLock, pg.ForSession)
			pg.AbortCurrentTransaction()
			pg.StartTransactionCommand()
			pg.DSMCreate(segments)
			pg.AbortCurrentTransaction()
			model.Assert(!holds() && !segments.InUse(0) && !pg.IsTransactionState() && pg.MyProc().Interruptible(), "the abort leaves something")
		}
	case "fail-anywhere":
		body = func() {
			pg.InitPostgres()
			for _, end := range []func(){pg.CommitTransactionCommand, pg.AbortCurrentTransaction} {
				pg.StartTransactionCommand()
				pg.LockAcquire(table, pg.ShareLock, pg.ForTransaction)
				pg.RegisterOnDSMDetach(pg.DSMCreate(segments), func() { record("d") })
				end()
			}
		}
	}
	p := pg.Process("p", func() {
		body()
		pg.ProcExit()
	})
	if variant == "fail-anywhere" {
		model.Process("fault", func() {
			model.Atomic(func() {
				model.Maybe()
				pg.Fail(p, "injected")
			})
		})
	}
	properties.AtRest("order", func() bool { return p.Gone() && !segments.InUse(0) && (want == "" || log == want) })
}
