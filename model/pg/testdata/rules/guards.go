package guards

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

func Model() {
	variant := model.Variant("right", "write-shared", "read-unlocked", "writes-only", "writes-only-broken", "owner", "stranger",
		"spinlock", "spinlock-forgotten", "error-under-spinlock", "wait-under-spinlock", "held", "error-in-section",
		"wait-in-section", "nested", "both-orders", "held-inside", "readers", "own-lock", "lifted", "lifted-before")
	a, b := pg.NewLWLock("A"), pg.NewLWLock("B")
	var mutex pg.SpinLock
	var data, flag, slot, counter, seen int
	var first *pg.Proc
	pg.Guard(&data, a)
	pg.GuardWrites(&flag, a)
	pg.GuardOwned(&slot, a, func() bool { return pg.MyProc() == first })
	pg.Guard(&counter, &mutex)
	exclusive := func(l *pg.LWLock, section func()) func() {
		return func() { pg.WithLWLock(l, pg.LW_EXCLUSIVE, section) }
	}
	spin := func(section func()) func() {
		return func() {
			pg.SpinLockAcquire(&mutex)
			section()
			pg.SpinLockRelease(&mutex)
		}
	}
	nothing := func() {}

	one, two := nothing, exclusive(a, func() { data, flag, slot = 1, 1, 1 })
	switch variant {
	case "right", "write-shared":
		one = func() {
			pg.LWLockAcquire(a, pg.LW_SHARED)
			seen = data
			if variant == "write-shared" {
				data = 2
			}
			pg.LWLockRelease(a)
		}
	case "read-unlocked":
		one = func() { seen = data }
	case "writes-only":
		one = func() { seen = flag }
	case "writes-only-broken":
		one = func() { flag = 2 }
	case "owner":
		one = func() { seen = slot }
	case "stranger":
		two = func() { seen = slot }
	case "spinlock":
		one, two = spin(func() { counter++ }), func() { pg.WithSpinLock(&mutex, func() { counter++ }) }
		properties.AtRest("counted", func() bool { return counter == 2 })
	case "spinlock-forgotten":
		one = func() { counter++ }
	case "error-under-spinlock":
		one = spin(func() { pg.Ereport(pg.ERROR, "no") })
	case "wait-under-spinlock":
		one = spin(func() { pg.WaitLatch(pg.MyLatch(), pg.Timer) })
	case "held":
		one = func() {
			model.Assert(pg.LWLockConditionalAcquire(b, pg.LW_SHARED), "a free lock is refused")
			model.Assert(pg.LWLockHeldByMeInMode(b, pg.LW_SHARED) && !pg.LWLockHeldByMeInMode(b, pg.LW_EXCLUSIVE), "wrong mode")
			model.Assert(!pg.LWLockConditionalAcquire(b, pg.LW_EXCLUSIVE) && !pg.LWLockHeldByMe(a), "a held lock is granted")
			pg.LWLockReleaseAll()
			model.Assert(!pg.LWLockHeldByMe(b) && pg.MyProc().Interruptible(), "still held")
		}
	case "error-in-section":
		one = func() {
			pg.PG_TRY(exclusive(a, func() { pg.Ereport(pg.ERROR, "no") }))
			model.Assert(!pg.LWLockHeldByMe(a), "a section's hold outlasts it")
		}
	case "wait-in-section":
		one = exclusive(a, func() { pg.WaitLatch(pg.MyLatch(), pg.Idle) })
	case "nested":
		one, two = exclusive(b, exclusive(a, nothing)), exclusive(b, exclusive(a, nothing))
	case "both-orders":
		one, two = exclusive(a, exclusive(b, nothing)), exclusive(b, exclusive(a, nothing))
	case "held-inside":
		one, two = exclusive(a, exclusive(b, nothing)), func() {
			pg.LWLockAcquire(b, pg.LW_EXCLUSIVE)
			exclusive(a, nothing)()
			pg.LWLockRelease(b)
		}
	case "own-lock":
		var shared struct {
			mutex pg.SpinLock
			n     int
		}
		pg.Guard(&shared, &shared.mutex)
		pg.OnCrash(func() { shared.n = 0 })
		model.Process("crash", pg.Crash)
		one = func() {
			pg.SpinLockAcquire(&shared.mutex)
			shared.n++
			pg.SpinLockRelease(&shared.mutex)
		}
		two = one
	case "lifted", "lifted-before":
		one = func() {
			pg.Unguarded(func() { data, counter = 0, 0 })
			if variant == "lifted-before" {
				data = 0
			}
		}
	case "readers":
		one = func() { pg.WithLWLock(a, pg.LW_SHARED, func() { model.Assert(data == flag, "a torn read") }) }
	}
	first = pg.Process("one", one)
	pg.Process("two", two)
	properties.Always("sane", func() bool { return seen <= 1 })
}
