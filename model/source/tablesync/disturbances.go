package tablesync

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/catalog"
	"github.com/mc/mc/model/source/internal/node"
	"github.com/mc/mc/model/source/internal/publisher"
	"github.com/mc/mc/model/source/server"
)

var (
	// syncCrashesLeft and applyCrashesLeft are what may yet happen in this run.
	syncCrashesLeft, applyCrashesLeft int
	// commanding is true from the start of one of the user's commands until its end, and commanded from the first on.
	commanding, commanded bool
)

func declareCommands() {
	if n.command != "none" {
		user = server.Backend("user", giveCommands)
	}
	if n.subs > 1 {
		model.Process("other user", enableOther)
	}
}

// enableOther is one step, since all that matters of the other subscription is the slot that its worker takes.
func enableOther() {
	model.Atomic(func() {
		model.Maybe()
		model.Await(func() bool { return commanded || user == nil })
		catalog.Subscriptions[subscription+1] = catalog.Enabled
		pg.SetLatch(&launcher.Latch)
		model.Note("enables the other subscription")
	})
}

func giveCommands() {
	for _, command := range node.Commands {
		model.Atomic(func() {
			model.Maybe()
			commanding, commanded = true, true
			model.Note("begins %s", command.Name)
		})
		if failure := server.Transaction(command.Run); failure != nil {
			observeFailure(*failure)
		}
		commanding = false
	}
}

// A worker fails only where a real one can: at a check for interrupts, or as it talks to the publisher.
func declareFaults() {
	syncCrashesLeft, applyCrashesLeft = n.syncCrashes, n.applyCrashes
	if n.syncCrashes+n.applyCrashes > 0 {
		model.Process("administrator", terminateWorkers)
		publisher.OnTalk = loseConnection
	}
}

// crashesOf is nil for a role that never crashes.
func crashesOf(r role) *int {
	switch {
	case r == applying && n.applyCrashes > 0:
		return &applyCrashesLeft
	case r != applying && r != bystander && n.syncCrashes > 0:
		return &syncCrashesLeft
	}
	return nil
}

func terminateWorkers() {
	for {
		model.Atomic(func() {
			model.Maybe()
			model.Await(func() bool { return syncCrashesLeft+applyCrashesLeft > 0 })
			i := model.Choose(len(roles))
			victim, left := pool.Workers[i].Proc, crashesOf(roles[i])
			model.Await(func() bool { return left != nil && *left > 0 && victim.Running() })
			*left--
			pg.Kill(victim, pg.SIGTERM)
			model.Note("terminates %v", victim.ID)
		})
	}
}

func loseConnection() {
	left := crashesOf(myJob.Get().role)
	if left == nil {
		return
	}
	model.Atomic(func() {
		if *left > 0 && model.Choose(2) == 1 {
			model.Maybe()
			*left--
			pg.Ereport(pg.ERROR, "the connection to the publisher is lost")
		}
	})
}
