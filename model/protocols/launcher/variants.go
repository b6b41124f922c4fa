package launcher

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical"
)

const (
	restoreLatch     = "restore-latch"
	original         = "original"
	separateLatch    = "separate-latch"
	pollOnly         = "poll-only"
	retryAfterLaunch = "retry-after-launch"
	noGeneration     = "no-generation"
)

var (
	variant string
	// slotLatches has a latch for each slot, in separate-latch.
	slotLatches []pg.Latch
)

func chooseVariant() {
	variant = model.Variant(restoreLatch, original, separateLatch, pollOnly, retryAfterLaunch, noGeneration)
	model.Describe(restoreLatch, "PostgreSQL 18: the attach wait sets the latch again if it has reset it, as in 16.10 and 17.6")
	model.Describe(original, "PostgreSQL 16.0 to 16.9: the attach wait resets the launcher's only latch, as in 17.0 to 17.5")
	model.Describe(separateLatch, "a patch proposed for original: the attach and stop waits own a latch in the worker's slot")
	model.Describe(pollOnly, "original, but the attach wait sleeps 10 ms and leaves the latch alone")
	model.Describe(retryAfterLaunch, "PostgreSQL 15.1: as original, but the launcher looks again 5 s after every launch")
	model.Describe(noGeneration, "a control: restore-latch without the generation tests in the stop wait")
}

// basedOn18 is false of the variants that start from PostgreSQL 16 or 15.
func basedOn18() bool { return variant == restoreLatch || variant == noGeneration }

// applyVariant replaces the parts in which a design differs from PostgreSQL 18.
func applyVariant(n size) {
	workers.DropsLatch = !basedOn18()
	if !n.retryFailed {
		launcher.Retry = logical.RetryNever
	}
	switch variant {
	case separateLatch:
		waitOnSlotLatches()
	case pollOnly:
		workers.Parts.Sleep = sleepWithoutLatch
	case retryAfterLaunch:
		launcher.Retry = logical.RetryAlways
	case noGeneration:
		workers.Parts.Replaced = func() bool { return false }
	}
}

// sleepWithoutLatch leaves the stop wait as it is.
func sleepWithoutLatch(w *logical.Worker) (reset bool) {
	model.Atomic(func() {
		if workers.WaitOf(pg.MyProc()).Stops {
			reset = workers.PollLatch(w)
		} else {
			pg.Usleep()
			model.Note("sleeps 10 ms")
		}
	})
	return reset
}

// waitOnSlotLatches makes the attach wait and the stop wait sleep on the slot's latch,
// which its worker sets when it has attached and when it has detached.
func waitOnSlotLatches() {
	slotLatches = make([]pg.Latch, len(slots))
	unpatched := workers.Parts
	workers.Parts.WaitForAttach = func(ws *logical.Workers, w *logical.Worker, handle *pg.BackgroundWorker) (attached bool) {
		withSlotLatch(w, func() { attached = unpatched.WaitForAttach(ws, w, handle) })
		return attached
	}
	workers.Parts.WaitForStop = func(w *logical.Worker, signal pg.Signal, signalled bool) {
		withSlotLatch(w, func() { unpatched.WaitForStop(w, signal, signalled) })
	}
	workers.Parts.Sleep = func(w *logical.Worker) (reset bool) {
		model.Atomic(func() {
			latch := ownedLatch(w)
			if reset = pg.WaitLatch(latch, pg.Poll); reset {
				pg.ResetLatch(latch)
			}
		})
		return reset
	}
	workers.Parts.Detach = func(w *logical.Worker, task logical.Task) {
		unpatched.Detach(w, task)
		setSlotLatch(w)
	}
}

// withSlotLatch owns the latch during wait, with no lock held. An error skips DisownLatch.
func withSlotLatch(w *logical.Worker, wait func()) {
	*latchWanted.Get() = w
	pg.OwnLatch(&slotLatches[w.Index])
	model.Note("now owns the latch of slots[%d]", w.Index)
	wait()
	model.Atomic(func() {
		pg.DisownLatch(ownedLatch(w))
		model.Note("disowns the latch of slots[%d]", w.Index)
	})
	*latchWanted.Get() = nil
}

func setSlotLatch(w *logical.Worker) {
	pg.SetLatch(&slotLatches[w.Index])
	model.Note("sets the latch of slots[%d]", w.Index)
}
