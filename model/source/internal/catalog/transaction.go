package catalog

import (
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/adapters"
)

// What the caller's open transaction has done to the catalogs. None of these is a step but Seen.

// ClassOf is a catalog's own identifier.
//
//mc:c mc_catalog_oid
var ClassOf func(catalog int) int

func pending(r relation, row int) (value int, written bool) {
	for _, w := range *myWrites.Get() {
		if w.relation == r && w.row == row {
			value, written = w.value, true
		}
	}
	return value, written
}

// Written returns the row that the caller has written for a table, if it has.
func Written(subscription, table int) (_ Table, written bool) {
	value, written := pending(pgSubscriptionRel, tableNumber(subscription, table))
	return tableOf(value), written
}

// Seen returns a table's row as the caller sees it.
func Seen(subscription, table int) Table {
	return tableOf(Read(int(pgSubscriptionRel), tableNumber(subscription, table)))
}

// Drops reports whether the caller has deleted a subscription's row.
func Drops(subscription int) bool {
	value, written := pending(pgSubscription, subscription)
	return written && value == 0
}

// DropsOrigin reports whether it has deleted that of a table's origin, or for table -1 of the subscription's own.
func DropsOrigin(subscription, table int) bool {
	value, written := pending(pgReplicationOrigin, originNumber(subscription, table))
	return written && value == 0
}

// HoldsSubscriptionLock reports whether the caller has locked a subscription, in any mode.
func HoldsSubscriptionLock(subscription int) bool {
	return adapters.HoldsLock(ClassOf(int(pgSubscription)), SubscriptionOid(subscription), int(pg.AccessShareLock), true)
}

// HoldsCatalogLock reports whether it has locked one of the catalogs.
func HoldsCatalogLock() bool {
	for r := range relations {
		if adapters.HoldsLock(0, ClassOf(int(r)), int(pg.AccessShareLock), true) {
			return true
		}
	}
	return false
}
