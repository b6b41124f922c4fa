// Package launcher runs launcher.c: the launcher's main loop, the launch and attach of workers, and stopping them.
//
// The workers and the commands round it are stand-ins, which make the calls of launcher.c that the real ones make.
package launcher

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/adapters"
	"github.com/mc/mc/model/source/internal/catalog"
	"github.com/mc/mc/model/source/internal/slots"
	"github.com/mc/mc/model/source/server"
)

// The stand-in workers have no connection, spool files or queues.
//
//mc:ignore pa_detach_all_error_mq

// size holds the parameters.
type size struct {
	subs, existing, slots, sync, parallel                   int
	stop, cancel, exit, fail, refuse, slow, restart, reload int
	lateNotices                                             bool
}

var (
	launcher, dropper *pg.Proc
	pool              *pg.WorkerPool
	// left holds what may yet happen in this run.
	left size
)

// Model declares the launcher, its workers and the backends that disturb them.
func Model() {
	n := readParameters()
	left = n
	server.Start(server.Options{OnError: observeError})
	catalog.Start(n.subs, 0)
	slots.Start(n.slots, 1, 1)
	adapters.Stall, adapters.NoRoom, adapters.WaitForRoom = stall, noRoom, true

	launcher = server.Worker("launcher", func() { slots.LauncherMain() })
	for sub := range n.subs {
		if sub < n.existing {
			catalog.Subscriptions[sub] = catalog.Enabled
		} else {
			server.Backend("backend", func() { createSubscription(sub) })
		}
	}
	if n.stop > 0 {
		dropper = server.Backend("dropper", dropSubscription)
	}
	if n.cancel > 0 {
		model.Process("user", cancelDrop)
	}
	if n.restart > 0 || n.reload > 0 {
		model.Process("administrator", disturbLauncher)
	}
	var mains []server.Entry
	for _, name := range []string{"ApplyWorkerMain", "TablesyncWorkerMain", "TableSyncWorkerMain", "ParallelApplyWorkerMain"} {
		mains = append(mains, server.Entry{Name: name, Main: workerMain})
	}
	// A worker's process outlives its slot, so there are more processes than slots.
	processes := min(n.subs+n.sync+n.parallel+n.stop+n.exit+2*n.slow, n.slots+2)
	pool = adapters.NewPool("worker", processes, pg.PoolOptions{NoPostmaster: !n.lateNotices}, mains...)
	pool.ForkFailures = n.fail
	declareProperties(n)
}

func readParameters() (n size) {
	n.subs = server.Count("subs", 2, 9, "subscriptions, each created by a backend of its own")
	n.existing = server.Count("existing", 0, n.subs, "how many of them are there from the start instead")
	n.slots = server.Count("slots", n.subs, 9, "max_logical_replication_workers; as many as subs unless set")
	n.sync = server.Count("sync", 0, 1, "1: the first apply worker of subscription 0 launches a sync worker")
	n.parallel = server.Count("parallel", 0, 1, "1: the first apply worker of subscription 0 launches a parallel worker, which it stops when it exits")
	n.stop = server.Count("stop", 0, 1, "1: a DROP SUBSCRIPTION that never commits stops the workers of subscription 0")
	n.cancel = server.Count("cancel", 0, n.stop, "1: that command may be cancelled while it waits; needs stop=1")
	n.exit = server.Count("exit", 0, 9, "how many apply workers may exit by themselves")
	n.fail = server.Count("fail", 0, 9, "how many forks may fail")
	n.slow = server.Count("slow", 0, 9, "how many reserved slots may outlast wal_receiver_timeout and be reclaimed")
	n.restart = server.Count("restart", 0, 9, "how often the launcher itself may be terminated")
	n.reload = server.Count("reload", 0, 9, "how often the configuration may be reloaded")
	n.refuse = server.Count("refuse", 0, 9, "how many launches may find max_worker_processes reached")
	n.lateNotices = model.Bool("late-notices", true, "the postmaster's notice of a worker's start or end is a step of its own")
	model.Require(n.subs >= 1 && n.slots >= 1, "subs and slots must be at least 1")
	return n
}
