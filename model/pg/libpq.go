package pg

import "github.com/mc/mc/model"

// LibpqGetResult waits for a remote server's answer, as libpqsrv_get_result and the
// walreceiver's calls do. Whenever the latch is set it resets it and checks for
// interrupts, so it swallows wakeups that were meant for the caller's own loop.
// what completes "waits for ...". arrived says whether the answer is there. If it is
// nil, the answer comes by itself, at any moment.
func LibpqGetResult(what string, arrived func() bool) {
	model.Waiting(func() model.Wait { return model.Wait{For: what} })
	if arrived == nil {
		for swallowsOrIsAnswered(what) {
			CHECK_FOR_INTERRUPTS()
		}
		return
	}
	for busy := true; busy; {
		model.Atomic(func() { busy = !arrived() })
		if busy && (latchWait{latch: MyLatch(), readable: arrived, reset: true}).sleep() {
			noteSwallowed(what)
			CHECK_FOR_INTERRUPTS()
		}
	}
}

func swallowsOrIsAnswered(what string) (swallowed bool) {
	model.Atomic(func() {
		if swallowed = WaitLatch(MyLatch(), Timer) && model.Choose(2) == 1; swallowed {
			ResetLatch(MyLatch())
			noteSwallowed(what)
		} else {
			model.Note("gets %s", what)
		}
	})
	return swallowed
}

func noteSwallowed(what string) { model.Note("resets its latch in libpq, while it waits for %s", what) }
