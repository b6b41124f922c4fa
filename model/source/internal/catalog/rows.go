package catalog

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/adapters"
)

// relation is a catalog, as c/catalog.c numbers them. There, a row is one number, which is 0 for none.
type relation int

const (
	pgSubscription relation = iota
	pgSubscriptionRel
	pgReplicationOrigin
	relations
)

const stateBits = 8

type write struct {
	relation   relation
	row, value int
}

var (
	myWrites = model.NewStatic[[]write]("uncommitted rows", nil)
	// A writer holds its row's lock to the end of its transaction.
	rowLocks [relations][]*pg.Lock
	// insertedOrigins has the identifiers that open transactions have taken, which a dirty snapshot sees.
	insertedOrigins []int
)

func size(r relation) int { return []int{len(Subscriptions), len(Tables), len(Origins)}[r] }

func committed(r relation, row int) int {
	switch r {
	case pgSubscription:
		return int(Subscriptions[row])
	case pgSubscriptionRel:
		table := Tables[row]
		return table.LSN<<stateBits | int(table.State)
	}
	return Origins[row]
}

func tableOf(value int) Table { return Table{State(value % (1 << stateBits)), value >> stateBits} }

func (w write) publish() {
	switch w.relation {
	case pgSubscription:
		Subscriptions[w.row] = Subscription(w.value)
	case pgSubscriptionRel:
		Tables[w.row] = tableOf(w.value)
	default:
		Origins[w.row] = w.value
	}
}

func (w write) tell() {
	switch next := tableOf(w.value); {
	case w.relation == pgSubscription:
		model.Note("commits subscription %d as %s", SubscriptionOid(w.row), []string{"dropped", "disabled", "enabled"}[w.value])
	case w.relation == pgSubscriptionRel && next.State == NoRow:
		model.Note("commits the removal of table %d", w.row%tablesEach)
	case w.relation == pgSubscriptionRel:
		model.Note("commits %v for table %d, at LSN %d", next.State, w.row%tablesEach, next.LSN)
	case w.value == 0:
		model.Note("commits the drop of an origin")
	default:
		model.Note("commits origin %d", w.value)
	}
}

// Read returns a row as the caller sees it.
//
//mc:c mc_read_row
func Read(catalog, row int) int {
	if value, written := pending(relation(catalog), row); written {
		return value
	}
	return committed(relation(catalog), row)
}

// Snapshot reads a run of rows in one step, for Take.
//
//mc:c mc_snapshot
func Snapshot(catalog, first, end int, dirty bool) adapters.Opaque {
	rows := make([]int, end)
	model.Atomic(func() {
		for row := first; row < end; row++ {
			if rows[row] = Read(catalog, row); rows[row] == 0 && dirty && relation(catalog) == pgReplicationOrigin {
				rows[row] = insertedOrigins[row]
			}
		}
	})
	return rows
}

// Take returns a row of a snapshot, which then forgets it.
//
//mc:c mc_take_row
func Take(snapshot adapters.Opaque, row int) (value int) {
	rows := snapshot.([]int)
	value, rows[row] = rows[row], 0
	return value
}

// Write changes a row from old, once any other writer has finished. It reports false if the row is no longer old.
//
//mc:c mc_write_row
func Write(catalog, row, old, value int) bool {
	r := relation(catalog)
	model.Assert(pg.IsTransactionState(), "a catalog is written outside a transaction")
	pg.LockAcquire(rowLocks[r][row], pg.ExclusiveLock, pg.ForTransaction)
	if Read(catalog, row) != old {
		return false
	}
	adapters.AssignTransactionId()
	if r == pgReplicationOrigin && value != 0 {
		insertedOrigins[row] = value
	}
	*myWrites.Get() = append(*myWrites.Get(), write{r, row, value})
	return true
}

func commit() {
	if len(*myWrites.Get()) == 0 {
		return
	}
	CommandCounterIncrement()
	changed := written()
	model.Atomic(func() {
		for _, w := range *myWrites.Get() {
			w.publish()
			model.Narrate(w.tell)
		}
		forgetWrites()
	})
	sendInvalidations(changed)
}

func abort() {
	changed := written()
	forgetWrites()
	invalidate(changed)
}

func written() (changed relationSet) {
	for _, w := range *myWrites.Get() {
		changed |= 1 << w.relation
	}
	return changed
}

func forgetWrites() {
	for _, w := range *myWrites.Get() {
		if w.relation == pgReplicationOrigin && w.value != 0 {
			insertedOrigins[w.row] = 0
		}
	}
	*myWrites.Get() = nil
}
