// Package catalog stands in for the heap under pg_subscription, pg_subscription_rel
// and pg_replication_origin. The C's own accessors run over it, so the order of their
// locks is the tree's. A transaction's writes are its own until it commits, and
// invalidations arrive as late as they can.
//
// Subscription n, from 0, has the identifier n+1, and table n has n+101.
//
//mc:library
package catalog

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/adapters"
)

// A scan sees the latest commits, and a tuple is a private copy of its row.
//
//mc:ignore ReleaseSysCache heap_freetuple table_endscan systable_endscan PushActiveSnapshot PopActiveSnapshot
//mc:ignore InvalidateCatalogSnapshot
//mc:sealed RelationData except rd_id rd_rel rd_att
//mc:sealed FormData_pg_class except relkind reltoastrelid
//mc:sealed HeapTupleData except t_self
//mc:opaque TableScanDescData SysScanDescData

// Subscription is a row of pg_subscription.
type Subscription int

// What a subscription can be.
const (
	NoSubscription Subscription = iota
	Disabled
	Enabled
)

// State is a table's srsubstate.
type State int

// The states, with the C's values.
const (
	NoRow        State = 0
	INIT         State = 'i'
	DATASYNC     State = 'd'
	FINISHEDCOPY State = 'f'
	SYNCDONE     State = 's'
	READY        State = 'r'
	// Only a sync worker's slot has these two.
	SYNCWAIT State = 'w'
	CATCHUP  State = 'c'
)

// Table is a row of pg_subscription_rel.
type Table struct {
	State State
	LSN   int
}

// The committed rows. A subscription has one row of Tables for each table, and one of
// Origins for itself and then for each table, which holds its roident, or 0.
var (
	Subscriptions []Subscription
	Tables        []Table
	Origins       []int
)

var (
	//mc:c mc_start_catalog
	StartCatalog func(subscriptions, tables int)
	// MakeSequence turns a table into a sequence. Set-up only.
	//
	//mc:c mc_make_sequence
	MakeSequence func(table int)

	tablesEach int
)

// Start creates the catalogs, empty, with their locks. Set-up only.
func Start(subscriptions, tables int) {
	model.Require(subscriptions <= 9 && tables <= 9, "the catalog has room for nine subscriptions and nine tables")
	tablesEach = tables
	Subscriptions = make([]Subscription, subscriptions)
	Tables = make([]Table, subscriptions*tables)
	Origins = make([]int, subscriptions*(1+tables))
	insertedOrigins = make([]int, len(Origins))
	for c, name := range []string{"pg_subscription", "pg_subscription_rel", "pg_replication_origin"} {
		for range size(relation(c)) {
			rowLocks[c] = append(rowLocks[c], pg.NewLock("the transaction that has changed a row of "+name))
		}
	}
	StartCatalog(subscriptions, tables)
	adapters.OnCommit(adapters.Visible, commit)
	adapters.OnInvalidationPoint = acceptInvalidations
	pg.OnAbortTransaction(abort)
}

// SubscriptionOid is a subscription's identifier.
func SubscriptionOid(subscription int) int { return subscription + 1 }

// TableOid is a table's identifier.
func TableOid(table int) int { return table + 101 }

// TableRow returns a table's committed row.
func TableRow(subscription, table int) *Table { return &Tables[tableNumber(subscription, table)] }

// OriginRow returns the committed row of a table's origin, or for table -1 of the subscription's own.
func OriginRow(subscription, table int) *int { return &Origins[originNumber(subscription, table)] }

func tableNumber(subscription, table int) int { return subscription*tablesEach + table }

func originNumber(subscription, table int) int { return subscription*(1+tablesEach) + 1 + table }

// SetSubscription writes a row in the caller's transaction, for a command that is not run from the C.
func SetSubscription(subscription int, row Subscription) {
	*myWrites.Get() = append(*myWrites.Get(), write{pgSubscription, subscription, int(row)})
}
