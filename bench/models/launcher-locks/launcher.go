// Package launcherlocks is PostgreSQL 18's launcher as a C programmer would first
// write it: real LWLocks, a step for every field, and nothing merged by hand. It
// measures what the checker's reduction saves.
package launcherlocks

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

type logicalRepWorker struct {
	inUse      bool
	generation int
	proc       *pg.Proc
	subid      int
	relid      int
	relstate   byte
	lastLSN    int
}

var (
	logicalRepWorkerLock = pg.NewLWLock("LogicalRepWorkerLock")
	workers              []logicalRepWorker
	enabled              []bool

	launcher     *pg.Proc
	pool         *pg.WorkerPool
	restoreLatch bool
	slotSafe     func(ok bool)
)

// Model declares the launcher, a backend for each subscription, and some that stop a
// worker or read the slots.
func Model() {
	restoreLatch = model.Variant("restore-latch", "original") == "restore-latch"
	subs := model.Int("subs", 2, "subscriptions, and worker slots")
	stops := model.Int("stops", 0, "how many of them have their worker stopped once")
	monitors := model.Int("monitors", 0, "backends that read pg_stat_subscription once")
	model.Require(subs >= 1, "subs must be at least 1")
	model.Require(stops >= 0 && stops <= subs, "stops must be from 0 to subs")
	model.Require(monitors >= 0, "monitors must not be negative")

	workers = make([]logicalRepWorker, subs)
	enabled = make([]bool, subs+1)
	launcher = pg.Process("launcher", applyLauncherMain)
	for subid := 1; subid <= subs; subid++ {
		pg.Process("backend", func() {
			enabled[subid] = true
			pg.SetLatch(&launcher.Latch)
			if subid <= stops {
				workerStop(subid)
			}
		})
	}
	for range monitors {
		pg.Process("monitor", statGetSubscription)
	}
	pool = pg.NewWorkerPool("worker", subs+stops, applyWorkerMain)

	slotSafe = properties.Assertion("slot-safe")
	properties.AtRest("no-lost-wakeup", func() bool {
		for subid := range enabled {
			if enabled[subid] && workerFind(subid) == nil {
				return false
			}
		}
		return true
	})
}

func applyLauncherMain() {
	for {
		for subid := 1; subid < len(enabled); subid++ {
			if !enabled[subid] {
				continue
			}
			pg.LWLockAcquire(logicalRepWorkerLock, pg.LW_SHARED)
			w := workerFind(subid)
			pg.LWLockRelease(logicalRepWorkerLock)
			if w == nil {
				workerLaunch(subid)
			}
		}
		if pg.WaitLatch(pg.MyLatch(), pg.Nap) {
			pg.ResetLatch(pg.MyLatch())
		}
	}
}

func workerFind(subid int) *logicalRepWorker {
	for i := range workers {
		if w := &workers[i]; w.inUse && w.subid == subid && w.relid == 0 {
			return w
		}
	}
	return nil
}

func workerLaunch(subid int) {
	pg.LWLockAcquire(logicalRepWorkerLock, pg.LW_EXCLUSIVE)
	slot := 0
	for workers[slot].inUse {
		slot++
	}
	w := &workers[slot]
	w.inUse = true
	w.generation++
	w.proc = nil
	w.subid = subid
	w.relid = 0
	w.relstate = 0
	w.lastLSN = 0
	generation := w.generation
	pg.LWLockRelease(logicalRepWorkerLock)

	handle := pg.RegisterDynamicBackgroundWorker(pool, slot)
	waitForWorkerAttach(w, generation, handle)
}

func waitForWorkerAttach(w *logicalRepWorker, generation int, handle *pg.BackgroundWorker) {
	droppedLatch := false
	for {
		pg.LWLockAcquire(logicalRepWorkerLock, pg.LW_SHARED)
		if !w.inUse || w.proc != nil {
			pg.LWLockRelease(logicalRepWorkerLock)
			break
		}
		pg.LWLockRelease(logicalRepWorkerLock)

		if pg.GetBackgroundWorkerPid(handle) == pg.BGWH_STOPPED {
			pg.LWLockAcquire(logicalRepWorkerLock, pg.LW_EXCLUSIVE)
			if generation == w.generation {
				workerCleanup(w)
			}
			pg.LWLockRelease(logicalRepWorkerLock)
			break
		}

		if pg.PollLatch(pg.MyLatch(), func() bool { return !w.inUse || w.proc != nil || handle.Stopped() }) {
			pg.ResetLatch(pg.MyLatch())
			droppedLatch = true
		}
	}
	if droppedLatch && restoreLatch {
		pg.SetLatch(pg.MyLatch())
	}
}

func workerCleanup(w *logicalRepWorker) {
	slotSafe(w.proc == nil || w.proc == pg.MyProc())
	w.inUse = false
	w.proc = nil
	w.subid = 0
	w.relid = 0
}

func workerStop(subid int) {
	pg.LWLockAcquire(logicalRepWorkerLock, pg.LW_SHARED)
	if w := workerFind(subid); w != nil {
		workerStopInternal(w)
	}
	pg.LWLockRelease(logicalRepWorkerLock)
}

func workerStopInternal(w *logicalRepWorker) {
	generation := w.generation
	for w.inUse && w.proc == nil {
		pollUnlocked(func() bool { return !w.inUse || w.generation != generation || w.proc != nil })
		if !w.inUse || w.generation != generation {
			return
		}
	}
	pg.Kill(w.proc, pg.SIGTERM)
	detached := func() bool { return w.proc == nil || w.generation != generation }
	for !detached() {
		pollUnlocked(detached)
	}
}

func pollUnlocked(changed func() bool) {
	pg.LWLockRelease(logicalRepWorkerLock)
	if pg.PollLatch(pg.MyLatch(), changed) {
		pg.ResetLatch(pg.MyLatch())
		pg.CHECK_FOR_INTERRUPTS()
	}
	pg.LWLockAcquire(logicalRepWorkerLock, pg.LW_SHARED)
}

func statGetSubscription() {
	pg.LWLockAcquire(logicalRepWorkerLock, pg.LW_SHARED)
	for i := range workers {
		if w := &workers[i]; w.proc != nil {
			slotSafe(w.inUse && w.subid != 0)
		}
	}
	pg.LWLockRelease(logicalRepWorkerLock)
}

func applyWorkerMain(slot int) {
	w := &workers[slot]
	pg.LWLockAcquire(logicalRepWorkerLock, pg.LW_EXCLUSIVE)
	slotSafe(w.inUse && w.proc == nil)
	w.proc = pg.MyProc()
	defer pg.BeforeShmemExit(func() {
		pg.LWLockAcquire(logicalRepWorkerLock, pg.LW_EXCLUSIVE)
		workerCleanup(w)
		pg.LWLockRelease(logicalRepWorkerLock)
		pg.SetLatch(&launcher.Latch)
	})
	pg.LWLockRelease(logicalRepWorkerLock)

	for {
		pg.CHECK_FOR_INTERRUPTS()
		if pg.WaitLatch(pg.MyLatch(), pg.Idle) {
			pg.ResetLatch(pg.MyLatch())
		}
	}
}
