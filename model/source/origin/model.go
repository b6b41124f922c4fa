// Package origin runs origin.c: sessions, sharing, advance and drop.
//
// A leader sets up its subscription's origin and hands transactions to parallel
// workers, which share it. Both are stand-ins, which make the calls of origin.c that
// the real ones make, and so is the backend that meddles.
package origin

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/adapters"
	"github.com/mc/mc/model/source/internal/catalog"
	"github.com/mc/mc/model/source/internal/origins"
	"github.com/mc/mc/model/source/server"
)

// size holds the parameters.
type size struct {
	txns, workers, entries   int
	exits, outsider, drop    int
	stopWorkers, otherOrigin bool
}

var (
	n size
	// left holds what may yet happen in this run.
	left size

	leader *pg.Proc
)

// Model declares the leader, its workers and what may go wrong round them.
func Model() {
	readParameters()
	left = n
	server.Start(server.Options{OnError: observeError})
	catalog.Start(2, 0)
	origins.Start(n.entries)
	adapters.OnCommit(adapters.Recorded, recordCommit)

	leader = server.Worker("leader", lead)
	workers = make([]worker, n.workers)
	for i := range workers {
		w := &workers[i]
		w.proc = adapters.Adopt(pg.Process("worker", func() {
			for {
				pg.Run(w.main)
			}
		}))
	}
	if n.outsider > 0 {
		server.Backend("outsider", meddle)
	}
	if n.drop > 0 {
		server.Backend("dropper", drop)
	}
	if n.otherOrigin {
		server.Backend("neighbour", useOtherOrigin)
	}
	if n.exits > 0 {
		model.Process("fault", failProcesses)
	}
	declareProperties()
}

func readParameters() {
	n.txns = server.Count("txns", 1, 9, "transactions on the publisher")
	n.workers = server.Count("workers", 1, 4, "parallel workers alive at once")
	n.stopWorkers = model.Bool("stop-workers", true, "an exiting leader first stops its workers")
	n.exits = server.Count("exits", 0, 9, "how often the leader or a worker may fail")
	n.outsider = server.Count("outsider", 0, 9, "how often another backend may try to acquire, share, advance or drop the origin")
	n.drop = server.Count("drop", 0, 1, "1: DROP SUBSCRIPTION may end the leader, and wait for the origin in order to drop it")
	n.otherOrigin = model.Bool("other-origin", false, "a backend creates and uses an origin of its own")
	n.entries = server.Count("entries", 2, 4, "max_active_replication_origins")
	model.Require(n.txns >= 1 && n.entries >= 1, "txns and entries must be at least 1")
}
