package apply

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

//mc:tree src/backend/replication/logical/launcher.c with restarts.c

var (
	workers *pg.WorkerPool
	// hastyLeft is how many launches may yet overtake an exit.
	hastyLeft int
)

// BoundRestarts assumes that an exit does not outlast launch after launch. An apply worker
// that is started while an old worker is still on its way out may find the origin in use, or
// no process free, and each such try counts a generation up. That may happen hasty times in
// a run. After that the launcher's pause between launches lasts until the exit is over. Set-up only.
func BoundRestarts(pool *pg.WorkerPool, hasty int) { workers, hastyLeft = pool, hasty }

// BeforeLaunch is called when the launcher has decided to start an apply worker.
//
//mc:c mc_before_launch
func BeforeLaunch() {
	if workers == nil {
		return
	}
	model.Waiting(func() model.Wait { return model.Wait{For: "an old worker to finish its exit, as the harness assumes"} })
	model.Atomic(func() {
		if hastyLeft > 0 && !exitsAreOver() {
			hastyLeft--
		} else {
			model.Await(exitsAreOver)
		}
	})
}

func exitsAreOver() bool {
	for i := range workers.Workers {
		if p := workers.Workers[i].Proc; !p.Running() && !p.Gone() {
			return false
		}
	}
	return workers.HasFreeSlot()
}
