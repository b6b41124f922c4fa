// Package origin models a replication origin that a leader apply worker shares with
// its parallel workers, through exits and crashes.
//
// The origin's own functions are in package pg, which is where both-write and
// refcount differ from what is shipped.
package origin

import (
	"fmt"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

const (
	leaderOnly = "leader-only"
	bothWrite  = "both-write"
	refcount   = "refcount"
	perWorker  = "per-worker"
)

var (
	variant              string
	txns, exits          int
	ordered, stopWorkers bool
	eagerRestart         bool

	// origins[0] is the subscription's. In per-worker, each worker slot's follows.
	origins []*pg.Origin

	// leaders has a second process only if one leader may start while another exits.
	leaders  []*pg.Proc
	outsider *pg.Proc

	// What may yet happen in this run.
	crashesLeft, intrusionsLeft int
)

// Model declares the leader, its workers and what may go wrong around them.
func Model() {
	chooseVariant()
	readParameters()

	addOrigin("pg_sub")
	addLeader()
	if eagerRestart {
		addLeader()
	}
	for i := range workers {
		w := &workers[i]
		if variant == perWorker {
			w.origin = addOrigin(fmt.Sprintf("pg_sub_worker%d", i))
		}
		w.proc = pg.Process("worker", func() {
			for {
				pg.Run(func() { ParallelApplyWorkerMain(w) })
			}
		})
	}
	if intrusionsLeft > 0 {
		outsider = pg.Process("outsider", intrude)
	}
	if exits > 0 {
		model.Process("fault", failProcesses)
	}
	if crashesLeft > 0 {
		model.Process("crash", crashServer)
	}

	createWAL()
	declareProperties()
}

func addLeader() {
	leaders = append(leaders, pg.Process("leader", func() {
		for {
			pg.Run(ApplyWorkerMain)
		}
	}))
}

func addOrigin(name string) (index int) {
	o := pg.NewOrigin(name)
	switch variant {
	case bothWrite:
		o.Sharing = pg.BothWrite
	case refcount:
		o.Sharing = pg.Refcount
	}
	origins = append(origins, o)
	return len(origins) - 1
}

func chooseVariant() {
	variant = model.Variant(leaderOnly, bothWrite, refcount, perWorker)
	model.Describe(leaderOnly, "PostgreSQL 16 to 18: a worker checks that its leader owns the origin, and writes nothing")
	model.Describe(bothWrite, "the patch under review: a worker writes its own pid to acquired_by")
	model.Describe(refcount, "the origin counts its users, and is busy until the last has left")
	model.Describe(perWorker, "the leader and each worker have an origin of their own")
}

func readParameters() {
	txns = model.Int("txns", 1, "transactions on the publisher")
	slots := model.Int("workers", 1, "parallel workers alive at once")
	ordered = model.Bool("ordered", true, "the leader waits for each transaction that it hands out")
	stopWorkers = model.Bool("stop-workers", true, "an exiting leader first stops its attached workers")
	exits = model.Int("exits", 0, "how often the leader or a worker may fail")
	crashesLeft = model.Int("crashes", 0, "how often the whole subscriber may crash")
	intrusionsLeft = model.Int("outsider", 0, "how often another backend may acquire or drop an origin")
	eagerRestart = model.Bool("eager-restart", false, "a leader starts as soon as the last has left its slot, and fails if the origin is busy")

	model.Require(txns >= 1 && txns <= 32, "txns must be from 1 to 32")
	model.Require(slots >= 0 && slots <= 8, "workers must be from 0 to 8")
	model.Require(exits >= 0, "exits must not be negative")
	model.Require(crashesLeft >= 0, "crashes must not be negative")
	model.Require(intrusionsLeft >= 0 && intrusionsLeft <= 16, "outsider must be from 0 to 16")
	workers = make([]workerSlot, slots)
}
