package parallel

import (
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/apply"
	"github.com/mc/mc/model/source/internal/publisher"
)

// The subscriber has one unique key that the publisher lacks, so transactions that were independent can wait
// for each other. key stands for the xid of the local transaction or subtransaction that has it.
var key *pg.Lock

// TakeKey is the check for uniqueness. A change inserts the key and deletes it again, so it may wait but never fails.
func TakeKey(row apply.Row) {
	for publisher.Log[row.Event].Key && !pg.ConditionalLockAcquire(key, pg.ExclusiveLock, pg.ForTransaction) {
		pg.XactLockTableWait(key)
	}
}

// CanCollide reports whether two of the log's transactions touch the key.
func CanCollide() bool {
	for _, a := range publisher.Log {
		for _, b := range publisher.Log {
			if a.Key && b.Key && a.Xid != b.Xid {
				return true
			}
		}
	}
	return false
}
