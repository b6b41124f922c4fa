package launcher

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/catalog"
	"github.com/mc/mc/model/source/internal/slots"
)

var (
	//mc:c logicalrep_worker_attach
	Attach func(slot int)
	//mc:c mc_finish_starting
	FinishStarting func()
	//mc:c mc_launch_sync_worker
	LaunchSyncWorker func()
	//mc:c mc_wake_leader
	WakeLeader func()
	//mc:c mc_launch_parallel_worker
	LaunchParallelWorker func()
	//mc:c mc_shutdown_requested
	ShutdownRequested func() bool
)

// workerMain is the life of any worker. Which kind it is, it learns from its slot.
func workerMain(slot int) {
	Attach(slot)
	observeAttach(slot)
	FinishStarting()
	switch {
	case slots.IsLeader(slot):
		lead(slots.Subscription(slot) == catalog.SubscriptionOid(0))
	case slots.Table(slot) != 0:
		WakeLeader() // It has copied its table.
	default:
		for !ShutdownRequested() {
			pg.WaitAndResetLatch(pg.Idle)
			pg.CHECK_FOR_INTERRUPTS()
		}
	}
}

func lead(isFirst bool) {
	if isFirst && spend(&left.sync) {
		LaunchSyncWorker()
	}
	if isFirst && spend(&left.parallel) {
		LaunchParallelWorker()
		expectParallelWorkerStopped()
	}
	model.Waiting(func() model.Wait { return model.Wait{For: "changes from the publisher"} })
	for {
		model.Atomic(func() {
			if left.exit > 0 && model.Choose(2) == 1 {
				model.Maybe()
				left.exit--
				pg.Ereport(pg.ERROR, "the connection to the publisher is lost")
			}
			// No other wakeup matters here, so the wait is for an interrupt alone.
			model.Sleep(pg.MyProc().InterruptPending)
			pg.CHECK_FOR_INTERRUPTS()
		})
	}
}

func spend(budget *int) (spent bool) {
	model.Atomic(func() {
		if spent = *budget > 0; spent {
			*budget--
		}
	})
	return spent
}
