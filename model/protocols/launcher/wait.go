package launcher

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// The attach wait and the stop wait share this file, which is where separate-latch
// differs: they sleep on the slot's latch instead of MyLatch.

// beginWait comes before a wait's loop, with no lock held.
func beginWait(w *workerSlot) {
	if variant == separateLatch {
		pg.OwnLatch(&w.launcherWakeupLatch)
		model.Note("now owns the latch of %v", w)
	}
}

// poll is WaitLatch for 10 ms and, if the latch is set, ResetLatch.
func poll(w *workerSlot, changed func() bool) (wasSet bool) {
	latch := pg.MyLatch()
	if variant == separateLatch {
		latch = &w.launcherWakeupLatch
	}
	model.Atomic(func() {
		observeLatchUse(latch)
		observeSleep()
		if wasSet = pg.PollLatch(latch, changed); wasSet {
			pg.ResetLatch(latch)
		} else {
			model.Note("its 10 ms wait times out")
		}
	})
	return wasSet
}

// leaveLoop comes in the last step of a wait's loop.
func leaveLoop() {
	observeEndOfWait()
	if variant != separateLatch {
		forgetGeneration()
	}
}

// endWait comes after a wait's loop. An error skips it.
func endWait(w *workerSlot) {
	if variant == separateLatch {
		model.Atomic(func() {
			observeLatchUse(&w.launcherWakeupLatch)
			pg.DisownLatch(&w.launcherWakeupLatch)
			forgetGeneration()
			model.Note("disowns the latch of %v", w)
		})
	}
}

// wakeWaiter is how a worker announces that it has attached or detached.
func wakeWaiter(w *workerSlot) {
	if variant == separateLatch {
		pg.SetLatch(&w.launcherWakeupLatch)
		model.Note("sets the latch of %v", w)
	}
}
