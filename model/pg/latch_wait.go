package pg

import "github.com/mc/mc/model"

// latchWait is any of the waits on a latch.
type latchWait struct {
	latch   *Latch
	timeout Timeout
	// readable, unless nil, also ends the wait.
	readable func() bool
	reset    bool
	// forCV means that the wait is a sleep on a condition variable.
	forCV bool
}

// latchWaitFor completes "waits for ...". It is set only within the step of a wait.
var latchWaitFor = model.NewStatic("latch wait", "")

// explainLatchWait is each process's outermost explanation, so that any of the model's
// own comes first.
func explainLatchWait() model.Wait { return model.Wait{For: *latchWaitFor.Get()} }

// sleep reports whether the latch was set. It is one step, unless a signal's handler
// runs and does not end the wait.
func (w latchWait) sleep() (set bool) {
	requireFreeToWait()
	model.Assert(!myDispositions.Get().blocked,
		"waits on a latch with signals blocked, so that no signal can wake it: call BackgroundWorkerUnblockSignals first")
	for over := false; !over; {
		model.Atomic(func() {
			if w.latch.owner != MyProc() {
				misuse("cannot wait on a latch owned by another process")
			}
			if MyProc().runHandlers() && !w.ready() {
				return
			}
			w.block()
			set, over = w.latch.isSet, true
			if set && w.reset {
				w.latch.isSet = false
			}
		})
	}
	return set
}

func (w latchWait) ready() bool { return w.latch.isSet || w.readable != nil && w.readable() }

func (w latchWait) block() {
	what := latchWaitFor.Get()
	*what = "its latch"
	if w.forCV {
		*what = "a signal on a condition variable"
	}
	switch w.timeout {
	case Forever:
		model.Await(w.ready)
	case Idle:
		model.Sleep(w.ready)
	case Nap:
		model.Nap(w.ready)
	case Poll:
		model.Poll(w.ready)
	case IdlePoll:
		model.IdlePoll(w.ready)
	case Timer:
		if w.ready() {
			model.Await(w.ready)
		} else {
			model.Pause()
		}
	default:
		model.Assert(false, "a timeout is a kind, not a number: write pg.Forever or pg.Idle for none, pg.Poll for a short one in a loop, "+
			"pg.Nap for a fallback, or pg.Timer for one that the design relies on")
	}
	*what = ""
}
