package origin

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// failProcesses makes the leader or a worker fail between any two steps, except those
// of a commit.
func failProcesses() {
	for range exits {
		model.Atomic(func() {
			model.Maybe()
			pg.Fail(chooseVictim(), "an error or SIGTERM")
		})
	}
}

func chooseVictim() *pg.Proc {
	n := model.Choose(len(workers) + 1)
	if n == 0 {
		model.Await(func() bool { return leader != nil })
		return leader
	}
	w := &workers[n-1]
	model.Await(func() bool { return w.state == attached })
	return w.proc
}

// crashServer ends every process, rebuilds shared memory and replays the WAL.
func crashServer() {
	for {
		model.Atomic(func() {
			model.Maybe()
			model.Await(func() bool { return crashesLeft > 0 })
			crashesLeft--
			model.Note("the subscriber crashes")
			observeCrash()
			pg.Crash()
			for i := range workers {
				workers[i].cleanup()
			}
			leader, workerFailed = nil, false
			xact_redo_commit()
		})
	}
}
