// Package slotsync has a standby stop its slot sync worker before it is promoted.
package slotsync

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

var (
	// SlotSyncCtx
	mutex                 pg.SpinLock
	stopSignaled, syncing bool
	workerPid             int

	stopSignal = pg.SIGUSR1
	// answered is nil while the primary is up: its answers then come by themselves.
	answered func() bool

	promoted bool
)

// Model has one worker, and a promotion that comes at any moment.
func Model() {
	if model.Variant("sigusr1", "interrupt") == "interrupt" {
		stopSignal = pg.NewProcSignal(exitIfStopped)
	}
	model.Describe("sigusr1", "PostgreSQL 18.3: the signal only sets the worker's latch.")
	model.Describe("interrupt", "The signal makes CHECK_FOR_INTERRUPTS look at the stop flag.")
	if model.Bool("silent", false, "the primary never answers, and the connection does not time out") {
		answered = func() bool { return false }
	}
	pg.GuardWrites(&stopSignaled, &mutex)
	pg.Guard(&syncing, &mutex)
	pg.Guard(&workerPid, &mutex)

	pg.Process("worker", ReplSlotSyncWorkerMain)
	pg.Process("startup", func() {
		ShutDownSlotSync()
		promoted = true
	})

	properties.Always("stopped-first", func() bool { return !promoted || !syncing })
	model.Describe("stopped-first", "No slot is synchronized after the promotion.")
	properties.AtRest("prompt", func() bool { return promoted || !stopSignaled })
	model.Describe("prompt", "A promotion does not have to wait for the end of the worker's nap, or for the primary.")
	properties.Eventually("promotes", func() bool { return promoted })
	model.Describe("promotes", "The promotion ends, however late.")
}

// ReplSlotSyncWorkerMain copies the primary's slots, again and again.
func ReplSlotSyncWorkerMain() {
	pg.WithSpinLock(&mutex, func() {
		if !stopSignaled {
			syncing, workerPid = true, pg.MyProc().Pid()
			model.Note("starts syncing")
			pg.RegisterBeforeShmemExit(stopSyncing)
		}
	})
	for {
		pg.CHECK_FOR_INTERRUPTS()
		exitIfStopped()
		pg.LibpqGetResult("the primary's slots", answered)
		pg.WaitAndResetLatch(pg.Nap) // from 200 ms to 30 s
	}
}

func exitIfStopped() {
	if stopSignaled {
		model.Note("sees stopSignaled")
		pg.ProcExit()
	}
	model.Note("sees no stopSignaled")
}

func stopSyncing(int) {
	pg.WithSpinLock(&mutex, func() { syncing, workerPid = false, 0 })
}

// ShutDownSlotSync returns once no worker is syncing.
func ShutDownSlotSync() {
	var busy bool
	var pid int
	pg.WithSpinLock(&mutex, func() {
		stopSignaled, busy, pid = true, syncing, workerPid
		model.Note("sets stopSignaled")
	})
	if !busy {
		return
	}
	pg.KillPid(pid, stopSignal)
	model.Note("signals the worker")

	model.Waiting(func() model.Wait { return model.Wait{For: "the worker to stop syncing"} })
	for busy {
		pg.WaitAndResetLatch(pg.Poll) // 10 ms
		pg.WithSpinLock(&mutex, func() { busy = syncing })
	}
}
