package subscriber

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/source/internal/adapters"
	"github.com/mc/mc/model/source/internal/apply"
	"github.com/mc/mc/model/source/internal/catalog"
	"github.com/mc/mc/model/source/internal/node"
	"github.com/mc/mc/model/source/internal/parallel"
	"github.com/mc/mc/model/source/internal/publisher"
	"github.com/mc/mc/model/source/internal/syncing"
)

// rowSet has a bit for each event of the log whose row a table holds.
type rowSet uint64

var (
	tables []rowSet
	// keyIsDropped is set by the first deadlock, as a user would drop the index. Otherwise the same deadlock could recur for ever.
	keyIsDropped bool
)

func startDatabase() {
	tables = make([]rowSet, allTables())
	apply.OnInsert = func(row apply.Row) {
		if publisher.Log[row.Event].Key && !keyIsDropped {
			parallel.TakeKey(row)
		}
	}
	adapters.OnCommit(adapters.Visible, commit)
}

// committedBefore is what the publisher's tables hold at an LSN.
func committedBefore(lsn int) (rows rowSet) {
	for i, e := range publisher.Log {
		if publisher.CommitLSN(i) < lsn && (e.Kind == publisher.Whole || e.Kind == publisher.StreamCommit) {
			for _, event := range parallel.Survivors(e.Xid) {
				rows |= 1 << event
			}
		}
	}
	return rows
}

func allRows() rowSet { return committedBefore(publisher.CommitLSN(len(publisher.Log))) }

func commit() {
	copied, inserted := syncing.Uncommitted(), apply.Uncommitted()
	if copied.Table == 0 && len(inserted) == 0 {
		return
	}
	model.Atomic(func() {
		if copied.Table != 0 {
			add(copied.Table, committedBefore(copied.Before))
		}
		for _, row := range inserted {
			add(row.Table, 1<<row.Event)
		}
	})
}

func add(relid int, rows rowSet) {
	table := &tables[relid-catalog.TableOid(0)]
	once(*table&rows == 0 && rows&^allRows() == 0)
	*table |= rows
}

// isComplete reports whether each subscribed table is READY, and has every row.
func isComplete() bool {
	for table, rows := range tables {
		if node.Row(table).State == catalog.READY && rows != allRows() {
			return false
		}
	}
	return node.AllReady()
}
