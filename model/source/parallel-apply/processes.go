package parallelapply

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/adapters"
	"github.com/mc/mc/model/source/internal/apply"
	"github.com/mc/mc/model/source/internal/catalog"
	"github.com/mc/mc/model/source/internal/parallel"
	"github.com/mc/mc/model/source/internal/slots"
)

//mc:c mc_launch_leader
var LaunchLeader func(subid int)

const injected = "an injected error"

// startLeaders stands in for the launcher. It waits for the old leader's process to end,
// unless it is hasty, and stops for good when its launches are used up.
func startLeaders() {
	adapters.BeginLife()
	model.Waiting(func() model.Wait { return model.Wait{For: "the leader to exit"} })
	for range 1 + n.restarts {
		model.Atomic(func() {
			if left.hasty > 0 && leaderLives > 0 {
				model.Maybe()
				left.hasty--
			} else {
				model.Sleep(func() bool { return leaderLives == 0 })
			}
			slots.Observe(func() {
				model.Sleep(func() bool {
					return slots.Leader(catalog.SubscriptionOid(0)) < 0 && slots.HasFree() && pool.HasFreeSlot()
				})
			})
			left.launches--
			leaderLives++
			LaunchLeader(catalog.SubscriptionOid(0))
		})
	}
}

// allowForkFailures keeps them from the leader's launches, which nobody here waits for.
func allowForkFailures(allowed bool) {
	if n.fail == 0 {
		return
	}
	if remaining := left.fail + pool.ForkFailures; allowed {
		left.fail, pool.ForkFailures = 0, remaining
	} else {
		left.fail, pool.ForkFailures = remaining, 0
	}
}

func lead(slot int) {
	// This is the first to be registered, and so the last to run.
	pg.RegisterOnShmemExit(func(int) { model.Atomic(func() { leaderLives-- }) })
	defer func() {
		ending := recover()
		observeLeaderEnd(ending)
		if ending != nil {
			panic(ending)
		}
	}()
	apply.ApplyWorkerMain(slot)
}

func follow(slot int) {
	pg.RegisterOnShmemExit(func(int) { observeWorkerEnd() })
	parallel.WorkerMain(slot, observeWorkerFailure)
}

func terminateWorkers() {
	for range n.exits {
		model.Atomic(func() {
			model.Maybe()
			target := pool.Workers[model.Choose(len(pool.Workers))].Proc
			model.Await(func() bool { return target.Running() && kin[target.ID].listed })
			kin[target.ID].mustFail = true
			pg.Kill(target, pg.SIGTERM)
			model.Note("terminates %v", target.ID)
		})
	}
}

// mayFail stands for any error in applying, such as a broken constraint or a lost connection.
func mayFail() {
	if n.errors == 0 {
		return
	}
	model.Atomic(func() {
		if left.errors > 0 && model.Choose(2) == 1 {
			model.Maybe()
			left.errors--
			pg.Ereport(pg.ERROR, injected)
		}
	})
}
