package subscriber

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg/logical"
	"github.com/mc/mc/properties"
)

// declareScaffolding has the witnesses that the three things do happen, and happen together.
func declareScaffolding() {
	witness := func(applies bool, name, doc string, cond func() bool) {
		if applies {
			properties.Sometimes(name, cond)
			model.Describe(name, doc)
		}
	}
	launchingSecond := func() bool {
		w := workers.WaitOf(launcher.Proc).Slot
		return w != nil && w.Subid == 1
	}
	properties.Scaffolding(func() {
		witness(true, "finishes", "some run does all the work", func() bool {
			return workDone() && published == streams && (workers.Find(1, logical.InvalidOid) != nil) == creates
		})
		witness(creates && syncs, "launch-during-catchup", "the launcher starts a worker while the table catches up", func() bool {
			w := workers.Find(subid, relid)
			return launchingSecond() && w != nil && w.Relstate == logical.CATCHUP
		})
		witness(creates && streams, "launch-during-stream", "the launcher starts a worker while a parallel worker applies", func() bool {
			return launchingSecond() && shared[0].xactState == transStarted
		})
		witness(streams, "waits-for-key", "the apply worker waits for its parallel worker's key", func() bool {
			w := workers.Find(subid, logical.InvalidOid)
			return w != nil && w.Proc != nil && w.Proc.WaitsForLock() == key && shared[0].xactState == transStarted
		})
	})
}
