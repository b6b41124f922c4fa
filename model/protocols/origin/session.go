package origin

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// setUpOrigin is an exclusive setup if leaderPid is nil, and else a shared one.
func setUpOrigin(o *pg.Origin, leaderPid *pg.Proc) {
	pg.ReploriginSessionSetup(o, leaderPid)
	model.Narrate(func() {
		switch {
		case leaderPid == nil:
			model.Note("acquires the origin")
		case o.AcquiredBy() == pg.MyProc():
			model.Note("sets up the origin, and writes its own pid to acquired_by")
		default:
			model.Note("sets up the origin that its leader has acquired")
		}
	})
	observeSetup(o, leaderPid == nil)
}

// RecordTransactionCommit writes the commit record and then moves the origin. Neither
// step looks at acquired_by, and only a crash can come between them. w is nil in the
// leader.
//
//mc:mirrors xact.c:RecordTransactionCommit
func RecordTransactionCommit(txn, origin int, w *workerSlot) {
	model.Atomic(func() {
		pg.HOLD_INTERRUPTS()
		XactLogCommitRecord(txn, origin)
		model.Note("commits transaction %d", txn)
		observeCommit(txn)
	})
	model.Atomic(func() {
		pg.ReploriginSessionAdvance(txn)
		pg.RESUME_INTERRUPTS()
		if w != nil {
			w.txn = 0
		}
		model.Note("advances the origin to %d", origins[origin].RemoteLSN)
	})
}
