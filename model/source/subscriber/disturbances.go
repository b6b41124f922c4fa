package subscriber

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/adapters"
	"github.com/mc/mc/model/source/internal/commands"
	"github.com/mc/mc/model/source/internal/node"
	"github.com/mc/mc/model/source/internal/publisher"
	"github.com/mc/mc/model/source/internal/slots"
	"github.com/mc/mc/model/source/server"
)

var (
	// disturbed is true once something has happened that errors may follow from.
	disturbed bool
	// commanding is true from the start of one of the user's commands until its end.
	commanding bool
	// syncWorkers counts those that have been launched, and whose processes have not ended.
	syncWorkers int
)

func declareDisturbances() {
	// With every table READY, it does not matter when the log is written.
	if n.tables > 0 {
		publisher.Published = 0
		model.Process("publisher", publish)
		if !n.overlap {
			countSyncWorkers()
		}
	}
	if n.command != "none" {
		user = server.Backend("user", giveCommands)
	}
	if n.subs > 1 {
		server.Backend("other user", func() {
			model.Maybe()
			model.Note("begins to enable the other subscription")
			run(func() { commands.SetEnabled(subscription+1, true) })
		})
	}
	if n.exits > 0 {
		// It reads the slots under their lock, which only a process of the server can take.
		pg.Process("administrator", terminateWorkers)
	}
}

// countSyncWorkers lets the log wait for the last of them. One that lingers through
// a whole streamed transaction multiplies the states by more than ten.
func countSyncWorkers() {
	isSyncWorker := make([]bool, int(pool.Workers[0].Proc.ID)+len(pool.Workers))
	adapters.OnRegister = func(worker *pg.Proc, slot int) {
		adapters.Observe(func() {
			if slots.Table(slot) != 0 {
				isSyncWorker[worker.ID] = true
				syncWorkers++
			}
		})
	}
	pg.OnShmemExit(func() {
		model.Atomic(func() {
			if isSyncWorker[model.Self()] {
				isSyncWorker[model.Self()] = false
				syncWorkers--
			}
		})
	})
}

// publish goes on to the end, since a worker rightly waits for ever for the rest of a transaction.
func publish() {
	if !n.overlap {
		model.Atomic(func() {
			model.Sleep(func() bool { return node.AllReady() && syncWorkers == 0 })
			publisher.Published = len(publisher.Log)
		})
		return
	}
	for event := range len(publisher.Log) {
		publisher.Published = event + 1
	}
}

func giveCommands() {
	for _, command := range node.Commands {
		model.Atomic(func() {
			model.Maybe()
			commanding, disturbed = true, true
			model.Note("begins %s", command.Name)
		})
		run(command.Run)
		commanding = false
	}
}

func run(command func()) {
	if failure := server.Transaction(command); failure != nil {
		noError(false)
	}
}

func terminateWorkers() {
	for range n.exits {
		slots.Observe(func() {
			model.Maybe()
			slot := model.Choose(slots.Count)
			victim := pg.ProcOfPid(slots.Pid(slot))
			model.Await(func() bool { return victim != nil && victim.Running() && slots.Table(slot) == 0 })
			disturbed = true
			pg.Kill(victim, pg.SIGTERM)
			model.Note("terminates %v", victim.ID)
		})
	}
}
