package subscriber

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/pg/logical"
	"github.com/mc/mc/properties"
)

var singleOwner func(ok bool)

// declareProperties has what the model claims of PostgreSQL.
func declareProperties() {
	properties.AtRest("no-lost-wakeup", launcher.NothingToLaunch)
	model.Describe("no-lost-wakeup", "no subscription waits for the launcher's 180 s nap to end while a slot is free")

	// A subscription with no apply worker is no-lost-wakeup's business.
	properties.AtRest("detected", func() bool { return workDone() || workers.Find(subid, logical.InvalidOid) == nil })
	model.Describe("detected", "no apply worker comes to rest with work undone: the deadlock detector sees every cycle of waits")

	singleOwner = properties.Assertion("single-owner")
	model.Describe("single-owner", "nobody acquires the origin while an apply worker that has acquired it is at work")
	watched.acquireOrigin = func() {
		acquireOrigin()
		checkOtherOwners()
	}
}

func workDone() bool {
	return tableState == logical.READY && (!published || message(origin.RemoteLSN) == streamCommit)
}

// checkOtherOwners looks for an apply worker, other than the caller, that uses the origin.
// One that has left its slot has ended its work.
func checkOtherOwners() {
	workers.Shared(func() {
		for _, w := range workers.FindAll(subid, true) {
			if w.Type == logical.ApplyWorker && w.Proc != pg.MyProc() && w.Proc.SessionOrigin() == origin {
				model.Note("but %v has acquired it, and still uses it", w.Proc.ID)
				singleOwner(false)
			}
		}
	})
}
