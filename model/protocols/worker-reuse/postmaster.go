package workerreuse

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

var (
	// exitNotices counts the exits that the apply worker has yet to be told of.
	exitNotices int
	// applyAsleep is kept only under slow-exit.
	applyAsleep bool
)

// postmaster tells the apply worker of each exit, at some later time.
//
//mc:mirrors bgworker.c:ReportBackgroundWorkerExit
func postmaster() {
	model.Waiting(func() model.Wait { return model.Wait{For: "a worker's exit"} })
	for {
		model.Atomic(func() {
			model.Sleep(func() bool {
				return exitNotices > 0 && (!slowExit || applyAsleep && !apply.Latch.IsSet())
			})
			exitNotices--
			pg.SetLatch(&apply.Latch)
			observeNotice()
			model.Note("reports a worker's exit, which sets the apply worker's latch")
		})
	}
}
