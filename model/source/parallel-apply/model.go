// Package parallelapply runs applyparallelworker.c and worker.c's stream handlers, from the
// real start of the leader and of its workers to their real exits.
//
// The publisher sends one fixed workload. The subscriber has one unique key that the
// publisher lacks, so transactions that were independent can wait for each other. Its one
// table is READY, and a stand-in starts the leader: the harness subscriber has the rest.
package parallelapply

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/adapters"
	"github.com/mc/mc/model/source/internal/apply"
	"github.com/mc/mc/model/source/internal/catalog"
	"github.com/mc/mc/model/source/internal/origins"
	"github.com/mc/mc/model/source/internal/parallel"
	"github.com/mc/mc/model/source/internal/publisher"
	"github.com/mc/mc/model/source/internal/slots"
	"github.com/mc/mc/model/source/server"
)

//mc:tree src/backend/replication/logical/launcher.c with start.c
//mc:tree src/backend/replication/logical/applyparallelworker.c with watch.c

// No table is being synchronised.
//
//mc:ignore process_syncing_tables ProcessSyncingRelations invalidate_syncing_table_states InvalidateSyncingRelStates

// size holds the parameters.
type size struct {
	workers, queueCap                    int
	errors, exits, fail, restarts, hasty int
	victim                               string
	immediate, delays, spin              bool
}

var (
	n size
	// left holds what may yet happen in this run.
	left struct{ errors, launches, hasty, fail int }

	pool *pg.WorkerPool
)

// Model declares the processes that the leader and its workers run in, and what may go wrong.
func Model() {
	log := parallel.ParseLog(model.String("log", "k1 nk2 c1", "the workload"))
	readParameters()
	left.errors, left.launches, left.hasty, left.fail = n.errors, 1+n.restarts, n.hasty, n.fail

	server.Start(server.Options{OnError: observeError})
	catalog.Start(1, 1)
	catalog.Subscriptions[0], catalog.TableRow(0, 0).State, *catalog.OriginRow(0, -1) = catalog.Enabled, catalog.READY, 1
	slots.Start(1+n.workers, 1, n.workers)
	origins.Start(1)
	publisher.Start(1, 1, log)
	publisher.Delays = n.delays
	apply.Start(apply.Options{Parallel: true, TwoPhase: true})
	// A segment outlasts its worker's slot, and the leader makes one before it asks for a slot.
	parallel.Start(parallel.Options{
		Segments: n.workers + 2, QueueCapacity: n.queueCap, Transactions: parallel.Transactions(log), Immediate: n.immediate,
	})

	adapters.Adopt(pg.Process("launcher", startLeaders))
	if n.exits > 0 {
		model.Process("administrator", terminateWorkers)
	}
	// Every wait for a worker's start or end here is a poll, so nothing depends on when the postmaster's notice comes.
	pool = adapters.NewPool("worker", 1+min(n.workers, streamed(log)*(1+n.restarts))+n.hasty, pg.PoolOptions{NoPostmaster: true},
		adapters.Entry{Name: "ApplyWorkerMain", Main: lead}, adapters.Entry{Name: "ParallelApplyWorkerMain", Main: follow})
	startDatabase()
	declareProperties()
}

// streamed counts the transactions for which a leader may launch a worker.
func streamed(log []publisher.Event) (count int) {
	for _, e := range log {
		if e.Kind == publisher.StreamCommit || e.Kind == publisher.StreamPrepare || e.Kind == publisher.StreamAbort {
			count++
		}
	}
	return count
}

func readParameters() {
	n.workers = server.Count("workers", 2, 4, "max_parallel_apply_workers_per_subscription")
	n.queueCap = server.Count("queue-cap", 1, 99, "messages that fit in a worker's queue, besides the one that it is handling")
	n.immediate = model.Bool("immediate", false, "debug_logical_replication_streaming = immediate: every transaction goes to its worker by file")
	n.delays = model.Bool("delays", false, "the leader may find that the next message has not arrived yet")
	n.errors = server.Count("errors", 0, 9, "errors that may be injected into the leader or a worker")
	n.exits = server.Count("exits", 0, 9, "how often the leader or a worker may be terminated")
	n.victim = model.String("victim", "any", "who may be terminated: leader, worker or any")
	n.fail = server.Count("fail", 0, 9, "how many forks of a parallel worker may fail")
	n.restarts = server.Count("restarts", min(n.errors+n.exits, 9), 9, "how often the leader is started again; as often as errors and exits unless set")
	n.hasty = server.Count("hasty", 0, 2, "how many of those starts may come before the old leader's process has ended")
	n.spin = model.Bool("spin", false, "no-spin also judges a worker whose leader has failed")
	model.Require(n.victim == "any" || n.victim == "leader" || n.victim == "worker", "victim must be leader, worker or any")
}
