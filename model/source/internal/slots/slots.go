// Package slots links launcher.c, and lets Go see its worker slots. Every harness that starts workers uses it.
//
//mc:library
package slots

import (
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/adapters"
)

//mc:tree src/backend/replication/logical/launcher.c with slots.c

// The table of start times is there from the first, and needs no pinning.
//
//mc:ignore dsa_pin dsa_pin_mapping

var (
	//mc:c mc_start_slots
	StartSlots func(slots, syncWorkers, parallelWorkers int)
	//mc:c mc_launcher_main
	LauncherMain func()
	//mc:c AtEOXact_ApplyLauncher
	AtEOXact func(committed bool)
	//mc:c mc_slots_lock
	LockNumber func() int

	// These read a slot as it stands. A process calls them in Observe.

	//mc:c mc_slot_in_use
	InUse func(slot int) bool
	//mc:c mc_slot_generation
	Generation func(slot int) int
	// Pid is 0 if no worker is attached.
	//
	//mc:c mc_slot_pid
	Pid func(slot int) int
	// Subscription is the subscription's identifier.
	//
	//mc:c mc_slot_subid
	Subscription func(slot int) int
	// Table is the identifier of a sync worker's table, and otherwise 0.
	//
	//mc:c mc_slot_relid
	Table func(slot int) int
	//mc:c mc_slot_is_leader
	IsLeader func(slot int) bool

	// Count is max_logical_replication_workers.
	Count int
)

// Start creates the launcher's shared memory, and says what its lock guards. Set-up only.
func Start(slots, syncWorkers, parallelWorkers int) {
	Count = slots
	StartSlots(slots, syncWorkers, parallelWorkers)
	adapters.AtEOXact(func(committed bool) { AtEOXact(committed) })
}

// Observe runs look as one step, under LogicalRepWorkerLock.
func Observe(look func()) { adapters.ObserveUnder(LockNumber(), look) }

// HasFree reports whether a slot is free.
func HasFree() bool {
	for slot := range Count {
		if !InUse(slot) {
			return true
		}
	}
	return false
}

// Leader returns the first slot that is for a subscription's apply worker, or -1.
func Leader(subid int) int {
	for slot := range Count {
		if IsLeader(slot) && Subscription(slot) == subid {
			return slot
		}
	}
	return -1
}

// NoneLeaked reports whether each slot in use has a worker that is running.
func NoneLeaked() bool {
	for slot := range Count {
		if InUse(slot) {
			if worker := pg.ProcOfPid(Pid(slot)); worker == nil || !worker.Running() {
				return false
			}
		}
	}
	return true
}
