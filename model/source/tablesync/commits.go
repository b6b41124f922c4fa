package tablesync

import (
	"slices"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/source/internal/adapters"
	"github.com/mc/mc/model/source/internal/apply"
	"github.com/mc/mc/model/source/internal/catalog"
	"github.com/mc/mc/model/source/internal/node"
	"github.com/mc/mc/model/source/internal/origins"
	"github.com/mc/mc/model/source/internal/publisher"
	"github.com/mc/mc/model/source/internal/slots"
	"github.com/mc/mc/model/source/internal/syncing"
)

// contents is how many of the publisher's transactions a table holds, from the first on.
type contents int

const (
	notCopied contents = -1
	// outdated is a table that has joined the subscription again. Whatever it gets, the next copy replaces.
	outdated contents = -2
)

var (
	tables []contents
	// skipped has, by table, the last transaction that this apply worker has left to the sync worker.
	skipped []contents
)

func observeSkip(table int) {
	if myJob.Get().role == applying {
		skipped[table] = contents(publisher.Received() + 1)
	}
}

// observeCommit comes once the origin has moved, and before others see the catalog's rows.
func observeCommit() {
	mine := *myJob.Get()
	for relation := range relations() {
		if next, written := catalog.Written(subscription, relation); written {
			observeRow(relation, next)
		}
	}
	observeCopy()
	for _, r := range apply.Uncommitted() {
		adapters.Observe(func() { observeInsert(r.Table-catalog.TableOid(0), r.Event) })
	}
	for table := range n.tables {
		if mine.role == applying {
			adapters.Observe(func() { requireUpToDate(table) })
		}
		if mine.role != bystander && catalog.DropsOrigin(subscription, table) {
			dropUnused(node.Row(table).State == catalog.NoRow || isReported(table))
		}
		if catalog.Drops(subscription) {
			atomicCommit(catalog.Seen(subscription, table).State == catalog.NoRow)
		}
	}
}

func observeRow(relation int, next catalog.Table) {
	order := []catalog.State{catalog.NoRow, catalog.INIT, catalog.DATASYNC, catalog.FINISHEDCOPY, catalog.SYNCDONE, catalog.READY}
	if relation >= n.tables {
		order = []catalog.State{catalog.NoRow, catalog.INIT, catalog.READY}
	}
	previous := node.Row(relation).State
	copiesAgain := previous == catalog.DATASYNC && next.State == catalog.DATASYNC
	isRemoved := next.State == catalog.NoRow && (n.command == "drop" || relation == 0 && (n.command == "remove" || n.command == "readd"))
	stateOrder(isRemoved || copiesAgain || slices.Index(order, next.State) == slices.Index(order, previous)+1)
	lockedWrites(catalog.HoldsSubscriptionLock(subscription))

	switch mine := myJob.Get(); {
	case relation >= n.tables:
	case next.State == catalog.NoRow:
		slots.Observe(func() { stoppedFirst(!isAtWork(relation)) })
	case next.State == catalog.INIT && tables[relation] != notCopied:
		tables[relation] = outdated
	case mine.role != syncingTable:
	case next.State == catalog.SYNCDONE:
		adapters.Observe(func() { slotAgrees(syncing.State(mine.slot) == next.State && syncing.Position(mine.slot) == next.LSN) })
	default:
		adapters.Observe(func() { slotAgrees(syncing.State(mine.slot) == catalog.DATASYNC) })
	}
}

func observeCopy() {
	mine, copied := myJob.Get(), syncing.Uncommitted()
	if mine.role != syncingTable {
		return
	}
	next, _ := catalog.Written(subscription, mine.table)
	atomicCommit((copied != syncing.Copy{}) == (next.State == catalog.FINISHEDCOPY))
	if copied == (syncing.Copy{}) {
		return
	}
	adapters.Observe(func() {
		table := copied.Table - catalog.TableOid(0)
		exactlyOnce(tables[table] < 0)
		tables[table] = contents(copied.Before - publisher.CommitLSN(0))
		model.Note("commits its copy of table %d, which has %d transactions", table, int(tables[table]))
		requireProgress(table)
	})
}

func observeInsert(table, event int) {
	if tables[table] == outdated {
		return
	}
	model.Note("commits transaction %d to table %d", event+1, table)
	exactlyOnce(tables[table] == contents(event))
	tables[table] = contents(event + 1)
	if myJob.Get().role == syncingTable {
		requireProgress(table)
	}
}

func requireProgress(table int) {
	entry := origins.MyEntry()
	progressKept(entry >= 0 && origins.Progress(entry) == publisher.CommitLSN(int(tables[table])))
}

// requireUpToDate is for the apply worker, which will not see again what it has received.
func requireUpToDate(table int) {
	if catalog.Seen(subscription, table).State != catalog.READY {
		return
	}
	// The second test implies the first, which is there so that a trace shows the skip.
	exactlyOnce(tables[table] >= skipped[table] && tables[table] >= contents(publisher.Received()))
	model.Narrate(func() {
		if tables[table] < 0 {
			model.Note("table %d is READY without its copy", table)
		} else if tables[table] < contents(publisher.Received()) {
			model.Note("table %d is READY without transaction %d", table, int(tables[table])+1)
		}
	})
}
