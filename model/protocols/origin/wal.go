package origin

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// commitRecord holds a transaction's rows and its origin's progress, so a crash keeps
// both or neither.
type commitRecord struct {
	txn, origin int
}

var (
	// commits counts the records of each transaction in the WAL.
	commits []int

	// The order of the records matters only while a crash may come. wal[:walLength]
	// is what it may cut short, and recovered what earlier recoveries have made of
	// each origin.
	wal       []commitRecord
	walLength int
	recovered []int
)

func createWAL() {
	commits = make([]int, txns+1)
	recovered = make([]int, len(origins))
	// Every process may commit every transaction, and again after each drop.
	wal = make([]commitRecord, (intrusions.Left+1)*txns*len(slots))
}

// XactLogCommitRecord does not flush, as subscriptions have synchronous_commit off.
//
//mc:mirrors xact.c:XactLogCommitRecord
func XactLogCommitRecord(txn, origin int) {
	commits[txn]++
	model.Note("commits transaction %d", txn)
	if crashes.Left > 0 {
		wal[walLength] = commitRecord{txn, origin}
		walLength++
	}
}

// xact_redo_commit recovers from any prefix of the WAL.
//
//mc:mirrors xact.c:xact_redo_commit
func xact_redo_commit() {
	flushed := model.Choose(walLength + 1)
	for i := range walLength {
		record := wal[i]
		if i < flushed {
			recovered[record.origin] = max(recovered[record.origin], record.txn)
		} else {
			commits[record.txn]--
			model.Note("the commit of transaction %d was not flushed", record.txn)
		}
	}
	clear(wal)
	walLength = 0
	for i, o := range origins {
		o.RemoteLSN = recovered[i]
	}
	if crashes.Left == 0 {
		clear(recovered)
	}
}

// crashServer ends every process, rebuilds shared memory and replays the WAL.
func crashServer() {
	for {
		model.Atomic(func() {
			crashes.Spend()
			model.Note("the subscriber crashes")
			pg.Crash()
			clear(segments)
			xact_redo_commit()
		})
	}
}
