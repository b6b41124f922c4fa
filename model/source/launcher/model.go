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
	subs, slots, processes, sync, parallel          int
	stop, cancel, exit, fail, slow, restart, reload int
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
	adapters.Stall = stall

	launcher = server.Worker("launcher", func() { slots.LauncherMain() })
	for sub := range n.subs {
		server.Backend("backend", func() { createSubscription(sub) })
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
	pool = server.DynamicWorkers("worker", n.processes, mains...)
	pool.ForkFailures = n.fail
	declareProperties(n)
}

func readParameters() (n size) {
	count := func(name string, def, most int, doc string) int {
		value := model.Int(name, def, doc)
		model.Require(value >= 0 && value <= most, name+" must be from 0 to "+string(rune('0'+most)))
		return value
	}
	n.subs = count("subs", 2, 9, "subscriptions, each created by a backend of its own")
	n.slots = count("slots", n.subs, 9, "max_logical_replication_workers; as many as subs unless set")
	n.sync = count("sync", 0, 1, "1: the first apply worker of subscription 0 launches a sync worker")
	n.parallel = count("parallel", 0, 1, "1: the first apply worker of subscription 0 launches a parallel worker, which it stops when it exits")
	n.stop = count("stop", 0, 1, "1: a DROP SUBSCRIPTION that never commits stops the workers of subscription 0")
	n.cancel = count("cancel", 0, n.stop, "1: that command may be cancelled while it waits; needs stop=1")
	n.exit = count("exit", 0, 9, "how many apply workers may exit by themselves")
	n.fail = count("fail", 0, 9, "how many forks may fail")
	n.slow = count("slow", 0, 9, "how many reserved slots may outlast wal_receiver_timeout and be reclaimed")
	n.restart = count("restart", 0, 9, "how often the launcher itself may be terminated")
	n.reload = count("reload", 0, 9, "how often the configuration may be reloaded")
	// A worker's process outlives its slot, so there are more processes than slots.
	enough := min(n.subs+n.sync+n.parallel+n.stop+n.exit+2*n.slow, n.slots+2, 9)
	n.processes = count("processes", enough, 9, "the room that max_worker_processes leaves for workers; enough unless set")
	model.Require(n.subs >= 1 && n.slots >= 1, "subs and slots must be at least 1")
	return n
}
