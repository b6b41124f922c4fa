package origin

import (
	"slices"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/source/internal/catalog"
	"github.com/mc/mc/model/source/internal/origins"
	"github.com/mc/mc/model/source/server"
	"github.com/mc/mc/properties"
)

var singleOwner, notTakenInUse, noCommitAfterTaken, rightEntry, noDuplicate, noLoss, noUnexpectedError func(ok bool)

func declareProperties() {
	singleOwner = server.Assertion("single-owner", "at most one process uses an origin through an exclusive setup, and it is the recorded owner")
	notTakenInUse = server.Assertion("not-taken-in-use", "nobody acquires, moves or drops an origin that another process uses")
	noCommitAfterTaken = server.Assertion("no-commit-after-taken", "a process from which the origin was taken does not commit")
	rightEntry = server.Assertion("right-entry", "a session's entry is its origin's, and the only one")
	noDuplicate = server.Assertion("no-duplicate", "no transaction is committed twice")
	noLoss = server.Assertion("no-loss", "no transaction is skipped, and no progress is reported that was not committed")
	noUnexpectedError = server.Assertion("no-unexpected-error", "origin.c refuses the leader or a worker only after a failure or a command")
	properties.AtRest("caught-up", func() bool { return dropping || disturbed || caughtUp() })
	model.Describe("caught-up", "at rest the origin is held, and the recorded progress is the last transaction")
	properties.AtRest("no-leaked-entry", noLeakedEntry)
	model.Describe("no-leaked-entry", "at rest an entry's owner is a process that uses it, and a free entry is clear")
	properties.AtRest("entry-has-origin", entriesHaveOrigins)
	model.Describe("entry-has-origin", "at rest every entry in use is that of an origin in the catalog")
	properties.NeverStuck("never-stuck")
	model.Describe("never-stuck", "every wait can end, even while the leader keeps restarting")
	properties.NoSpin("no-spin")
	model.Describe("no-spin", "no process loops without waiting")
	properties.Sometimes("all-applied", func() bool { return committed == n.txns })
	model.Describe("all-applied", "every transaction is committed")
}

func caughtUp() bool {
	entry := origins.EntryOf(catalog.Origins[0])
	return entry >= 0 && origins.Owner(entry) == leader.Pid() && origins.Progress(entry) == n.txns && committed == n.txns
}

func noLeakedEntry() bool {
	for entry := range origins.Count {
		owner := origins.Owner(entry)
		if owner != 0 && (owner != leader.Pid() || users[leader.ID] != owning) || origins.Ident(entry) == 0 && origins.Progress(entry) != 0 {
			return false
		}
	}
	return true
}

func entriesHaveOrigins() bool {
	for entry := range origins.Count {
		if roident := origins.Ident(entry); roident != 0 && !slices.Contains(catalog.Origins, roident) {
			return false
		}
	}
	return true
}
