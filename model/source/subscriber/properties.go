package subscriber

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/catalog"
	"github.com/mc/mc/model/source/internal/node"
	"github.com/mc/mc/model/source/internal/origins"
	"github.com/mc/mc/model/source/internal/parallel"
	"github.com/mc/mc/model/source/internal/slots"
	"github.com/mc/mc/model/source/server"
	"github.com/mc/mc/properties"
)

var (
	singleOwner, once, noError, readyFirst func(ok bool)

	// owners has, for each of the origins' entries, the process that has set it up as its own.
	owners []*pg.Proc
	// myEntry is the entry that the caller owns, or -1.
	myEntry = model.NewStatic("owned origin", -1)
)

func declareProperties() {
	owners = make([]*pg.Proc, origins.Count)
	properties.AtRest("no-lost-wakeup", nothingToLaunch)
	model.Describe("no-lost-wakeup", "no subscription waits for the launcher's 180 s nap to end while a slot is free")
	properties.AtRest("detected", func() bool { return node.LockWaiters(pool, launcher, user) == 0 && (isSettled() || !nothingToLaunch()) })
	model.Describe("detected", "nothing comes to rest with work undone: the deadlock detector sees every cycle of waits")
	singleOwner = server.Assertion("single-owner", "an origin has one owner at a time, and a parallel worker shares only its leader's")
	once = server.Assertion("once", "no row arrives twice, and none of a transaction that was rolled back")
	noError = server.Assertion("no-error", "no command fails, and no worker before a fault, a command or a deadlock over the key")
	readyFirst = server.Assertion("ready-first", "a leader looks for a parallel worker only when every table is READY, unless a refresh has added one")
	properties.AtRest("no-leaked-slot", slots.NoneLeaked)
	model.Describe("no-leaked-slot", "at rest, every slot in use has a running worker")
	properties.NeverStuck("never-stuck")
	model.Describe("never-stuck", "no wait lasts for ever, even while others keep busy")
	parallel.JudgeFiles()
	properties.Scaffolding(func() {
		properties.Sometimes("finishes", func() bool { return isComplete() && node.Row(allTables()-1).State == catalog.READY })
		model.Describe("finishes", "some run brings every table up to date")
	})
}

func nothingToLaunch() bool {
	for sub, row := range catalog.Subscriptions {
		if row == catalog.Enabled && slots.Leader(catalog.SubscriptionOid(sub)) < 0 && slots.HasFree() {
			return false
		}
	}
	return true
}

func isSettled() bool {
	return !commanding && (!node.IsEnabled() || isComplete())
}

func observeError(string) { noError(disturbed) }

func observeFailure(failure pg.ErrorData) {
	if failure.Message == pg.DeadlockDetected {
		model.Atomic(func() {
			noError(parallel.CanCollide())
			disturbed, keyIsDropped = true, true
		})
	}
}

// WantsParallelWorker comes before a leader looks for one, whether or not it may have any.
//
//mc:c mc_wants_parallel_worker
func WantsParallelWorker() {
	if n.tables > 0 {
		model.Atomic(func() { readyFirst(node.AllReady() || n.command == "add") })
	}
}

// SetUp is told of each session that has set up an origin, and of the pid that it shares it with, or 0.
//
//mc:c mc_origin_set_up
func SetUp(ownerPid int) {
	awaitLauncher()
	entry := origins.MyEntry()
	origins.Observe(func() {
		if ownerPid != 0 {
			singleOwner(owners[entry] == nil || owners[entry].Pid() == ownerPid || disturbed)
			return
		}
		singleOwner(owners[entry] == nil && origins.Owner(entry) == pg.MyProc().Pid())
		owners[entry], *myEntry.Get() = pg.MyProc(), entry
	})
	// This runs before origin.c's own callback.
	pg.RegisterOnShmemExit(func(int) { Release() })
}

// Release comes before a session gives its origin back.
//
//mc:c mc_origin_release
func Release() {
	if entry := *myEntry.Get(); entry >= 0 {
		origins.Observe(func() {
			singleOwner(owners[entry] == pg.MyProc() && origins.Owner(entry) == pg.MyProc().Pid())
			owners[entry], *myEntry.Get() = nil, -1
		})
	}
}
