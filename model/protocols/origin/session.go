package origin

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// sessionOriginLSN is replorigin_session_origin_lsn: where the transaction that the
// process is about to commit ends, or 0.
var sessionOriginLSN = model.NewStatic("replorigin_session_origin_lsn", 0)

// InitializeLogRepWorker registers the exit callbacks that the leader and its workers
// share. They run newest first, so replorigin_reset comes before the abort.
//
//mc:mirrors worker.c:InitializeLogRepWorker
func InitializeLogRepWorker(isLeader bool) {
	pg.InitPostgres()
	if variant != abortAdvances && (variant != workerAbortAdvances || isLeader) {
		pg.RegisterBeforeShmemExit(replorigin_reset)
	}
}

//mc:mirrors worker.c:replorigin_reset
func replorigin_reset(int) { *sessionOriginLSN.Get() = 0 }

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
}

// apply_handle_commit_internal commits a transaction that has been applied, and runs
// finished in its last step.
//
//mc:mirrors worker.c:apply_handle_commit_internal
func apply_handle_commit_internal(txn, origin int, finished func()) {
	pg.StartTransactionCommand()
	*sessionOriginLSN.Get() = txn
	recordTransactionCommit(txn, origin, finished)
}

// recordTransactionCommit writes the commit record and then moves the origin. Neither
// step looks at acquired_by, and only a crash can come between them.
//
//mc:mirrors xact.c:RecordTransactionCommit
func recordTransactionCommit(txn, origin int, finished func()) {
	model.Atomic(func() {
		pg.START_CRIT_SECTION()
		watched.XactLogCommitRecord(txn, origin)
	})
	model.Atomic(func() {
		pg.ReploriginSessionAdvance(txn)
		pg.END_CRIT_SECTION()
		pg.CommitTransactionCommand()
		*sessionOriginLSN.Get() = 0
		finished()
		model.Note("advances the origin to %d", origins[origin].RemoteLSN)
	})
}

// RecordTransactionAbort moves the origin too, for the sake of a streamed ROLLBACK.
//
//mc:mirrors xact.c:RecordTransactionAbort
func RecordTransactionAbort() {
	if lsn := *sessionOriginLSN.Get(); lsn != 0 {
		pg.ReploriginSessionAdvance(lsn)
		model.Note("aborts transaction %d, and advances the origin past it", lsn)
	}
}
