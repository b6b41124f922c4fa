package launcher

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/adapters"
	"github.com/mc/mc/model/source/internal/catalog"
	"github.com/mc/mc/model/source/internal/slots"
)

// What the properties need to know, and the C does not keep.

// reservation is one use of a slot. The zero value is none.
type reservation struct{ slot, generation int }

var (
	// reserved has, by process, the generation of the slot that it was launched for.
	reserved []int
	// leaders counts, by subscription, the apply workers that are attached.
	leaders  []int
	stopping bool
	// awaited is the reservation that the caller is launching or stopping.
	awaited = model.NewStatic("awaited reservation", reservation{})

	// sought is the subscription and the table that the caller is stopping the worker of.
	sought = model.NewStatic("sought worker", [2]int{})

	slowStarts int
)

func watch(n size) {
	reserved = make([]int, pool.Workers[0].Proc.ID+model.ID(len(pool.Workers)))
	leaders = make([]int, n.subs)
	slowStarts = n.slow
	adapters.OnRegister = observeRegistration
	adapters.OnKill = observeKill
}

func (r reservation) stands() bool {
	return r != reservation{} && slots.InUse(r.slot) && slots.Generation(r.slot) == r.generation
}

func observeRegistration(worker *pg.Proc, slot int) {
	slots.Observe(func() {
		reserved[worker.ID] = slots.Generation(slot)
		*awaited.Get() = reservation{slot, reserved[worker.ID]}
	})
}

// EndLaunch is told what logicalrep_worker_launch returns.
//
//mc:c mc_end_launch
func EndLaunch(launched bool) {
	slots.Observe(func() {
		if r := *awaited.Get(); r.stands() {
			waitsComplete(launched && slots.Pid(r.slot) != 0)
		}
		*awaited.Get() = reservation{}
	})
}

// BeginStop comes before logicalrep_worker_stop.
//
//mc:c mc_begin_stop
func BeginStop(subid, relid int) {
	slots.Observe(func() {
		stopping, *sought.Get() = true, [2]int{subid, relid}
		for slot := slots.Count - 1; slot >= 0; slot-- {
			if slots.InUse(slot) && slots.Subscription(slot) == subid && slots.Table(slot) == relid && (relid != 0 || slots.IsLeader(slot)) {
				*awaited.Get() = reservation{slot, slots.Generation(slot)}
			}
		}
	})
}

// EndStop comes after it.
//
//mc:c mc_end_stop
func EndStop() {
	slots.Observe(func() {
		stopping, *sought.Get() = false, [2]int{}
		waitsComplete(!awaited.Get().stands())
		*awaited.Get() = reservation{}
	})
}

func observeAttach(slot int) {
	subscription := -1
	slots.Observe(func() {
		slotSafe(reservation{slot, reserved[model.Self()]}.stands() && slots.Pid(slot) == pg.MyProc().Pid())
		reserved[model.Self()] = 0
		if slots.IsLeader(slot) {
			subscription = slots.Subscription(slot) - catalog.SubscriptionOid(0)
			leaders[subscription]++
			oneApplyWorker(leaders[subscription] == 1)
		}
	})
	// This runs before the callback that detaches.
	pg.RegisterBeforeShmemExit(func(int) {
		slots.Observe(func() {
			slotSafe(slots.InUse(slot) && slots.Pid(slot) == pg.MyProc().Pid())
			if subscription >= 0 {
				leaders[subscription]--
			}
		})
	})
}

func observeKill(target *pg.Proc, signal pg.Signal) {
	if signal == pg.SIGUSR1 {
		return
	}
	slots.Observe(func() {
		slot := 0
		for slot < slots.Count && slots.Pid(slot) != target.Pid() {
			slot++
		}
		switch {
		case slot == slots.Count:
			signalsSought(false)
		case pg.MyProc() == dropper:
			signalsSought(*sought.Get() == [2]int{slots.Subscription(slot), slots.Table(slot)})
			stopOnTarget(slots.Subscription(slot) == catalog.SubscriptionOid(0))
		default:
			signalsSought(isParallel(slot))
		}
	})
}

func isParallel(slot int) bool {
	return slots.InUse(slot) && !slots.IsLeader(slot) && slots.Table(slot) == 0
}

// expectParallelWorkerStopped is for a leader whose parallel worker has attached.
func expectParallelWorkerStopped() {
	pg.RegisterOnShmemExit(func(int) {
		slots.Observe(func() {
			for slot := range slots.Count {
				waitsComplete(!isParallel(slot))
			}
		})
	})
}

func observeError(string) {
	isWorker := model.Self() >= pool.Workers[0].Proc.ID
	noUnexpectedError(isWorker && left.slow < slowStarts)
}
