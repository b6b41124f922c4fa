package publisher

import (
	"strconv"
	"strings"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/adapters"
	"github.com/mc/mc/model/source/internal/catalog"
)

// Slot is a replication slot. No abort on the subscriber undoes a change to one.
type Slot struct {
	Exists bool
	// Start is its consistent point.
	Start int
	// Active is the pid of the subscriber's process that streams from it, or 0.
	Active int
}

// Slots has, for each subscription, its own and then one for each table.
var Slots []Slot

func startSlots(subscriptions int) {
	Slots = make([]Slot, subscriptions*(1+tableCount))
	for sub := range subscriptions {
		*SlotOf(sub, -1) = Slot{Exists: true, Start: CommitLSN(0)}
	}
	pg.OnShmemExit(Disconnect)
}

// SlotOf returns a table's sync slot, or for table -1 the subscription's own.
func SlotOf(subscription, table int) *Slot { return &Slots[subscription*(1+tableCount)+1+table] }

// slotNamed takes any name but a sync slot's for the slot of the connection's subscription.
func slotNamed(name string) *Slot {
	if parts := strings.Split(name, "_"); len(parts) == 5 && parts[2] == "sync" {
		subid, _ := strconv.Atoi(parts[1]) // anything else is out of range
		relid, _ := strconv.Atoi(parts[3])
		return knownSlot(subid-catalog.SubscriptionOid(0), relid-catalog.TableOid(0), 0)
	}
	return knownSlot(myConnection.Get().subscription, -1, -1)
}

func knownSlot(subscription, table, firstTable int) *Slot {
	if subscription < 0 || subscription*(1+tableCount) >= len(Slots) || table < firstTable || table >= tableCount {
		model.Unchecked("a replication slot", "the publisher's stand-in has no room for one of this name")
	}
	return SlotOf(subscription, table)
}

// CreateSlot returns the new slot's consistent point, which can become the Snapshot of the connection's transaction.
//
//mc:c mc_create_slot
func CreateSlot(name string, useSnapshot bool) (lsn int) {
	slot := slotNamed(name)
	talk()
	if useSnapshot && !myConnection.Get().inTransaction {
		adapters.Raise(protocolViolation, "a slot's snapshot can be used only in a transaction")
	}
	model.Atomic(func() {
		if !slot.Exists {
			lsn = End()
			*slot = Slot{Exists: true, Start: lsn}
			model.Note("the publisher creates the slot %s at LSN %d", name, lsn)
		}
	})
	Ask("the new slot")
	if lsn == 0 {
		adapters.Raise(protocolViolation, "the publisher has a slot of this name already")
	}
	if useSnapshot {
		myConnection.Get().snapshot = lsn
	}
	return lsn
}

// SetTransaction begins or ends a read-only transaction at REPEATABLE READ.
func SetTransaction(open bool) {
	mine := myConnection.Get()
	mine.inTransaction, mine.snapshot = open, 0
}

// Snapshot says what a copy through this connection sees: the events that begin before this LSN.
// Without a slot's snapshot, that is all that have happened.
func Snapshot() int {
	if lsn := myConnection.Get().snapshot; lsn != 0 {
		return lsn
	}
	return End()
}

// DropSlot is DROP_REPLICATION_SLOT with WAIT.
//
//mc:c mc_drop_slot
func DropSlot(name string) (found bool) {
	slot := slotNamed(name)
	if OnDropSlot != nil {
		OnDropSlot(slot)
	}
	talk()
	for busy := true; busy; {
		model.Atomic(func() {
			if busy = slot.Active != 0 && slot.Active != pg.MyProc().Pid(); !busy && slot.Exists {
				found, *slot = true, Slot{}
				model.Note("the publisher drops the slot %s", name)
			}
		})
		if busy {
			pg.LibpqGetResult("the publisher to drop a slot that is in use", func() bool { return slot.Active == 0 })
		}
	}
	Ask("the end of DROP_REPLICATION_SLOT")
	return found
}
