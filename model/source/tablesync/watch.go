package tablesync

import (
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/adapters"
	"github.com/mc/mc/model/source/internal/catalog"
	"github.com/mc/mc/model/source/internal/node"
	"github.com/mc/mc/model/source/internal/publisher"
	"github.com/mc/mc/model/source/internal/slots"
	"github.com/mc/mc/model/source/internal/syncing"
)

// What the properties need to know, and the C does not keep.

// The SQLSTATEs of the errors that can have a cause.
const (
	objectInUse       = "55006"
	limitExceeded     = "53400"
	protocolViolation = "08P01"
	internalError     = "XX000"
)

var deadlockReported bool

func watch() {
	for range n.tables {
		tables = append(tables, notCopied)
	}
	if n.ready {
		tables[n.tables-1] = 0
	}
	skipped = make([]contents, n.tables)
	syncing.OnSkip = observeSkip
	adapters.OnCommit(adapters.Recorded, observeCommit)
	pg.SlowDeadlockDetector()
	adapters.OnKill = observeKill
	publisher.OnDropSlot = observeSlotDrop
	adapters.OnWait = observeWait
}

func observeWait(milliseconds int, kind pg.Timeout) pg.Timeout {
	switch {
	case pg.MyProc() == launcher && kind != pg.Poll && !n.late:
		keepLauncherQuiet(kind)
	case myJob.Get().role != bystander && milliseconds == 1000:
		// These waits are fallbacks: whoever has news for a worker also sets its latch.
		locksReleased(!catalog.HoldsSubscriptionLock(subscription) && !catalog.HoldsCatalogLock())
		return pg.Nap
	}
	return kind
}

func observeError(sqlstate string) {
	mine := *myJob.Get()
	adapters.Observe(func() {
		switch {
		case sqlstate == objectInUse && pg.MyProc() != user && someWorkerIsExiting():
			refused = true
		case sqlstate == limitExceeded && undisturbed():
			originBudget(false)
		case sqlstate == protocolViolation && mine.role == syncingTable && hasLostSlot(mine.table):
			doomed[mine.table] = true
			mayStream(syncCrashesLeft < n.syncCrashes || commanded)
		default:
			// A refresh can remove the row that the apply worker is about to make READY.
			noUnexpectedError(sqlstate == internalError && mine.role == applying && commanded && node.Row(0).State == catalog.NoRow)
		}
	})
}

// observeFailure is given the ERROR that has ended a worker or a command. Some deadlocks are reported without a wait.
func observeFailure(failure pg.ErrorData) {
	if failure.Message == pg.DeadlockDetected {
		deadlockReported = true
	}
}

func observeKill(target *pg.Proc, signal pg.Signal) {
	if signal == pg.SIGUSR1 {
		return
	}
	slots.Observe(func() {
		stopOnTarget(!everySlot(func(slot int) bool {
			its := jobIn(slot)
			isWanted := n.command == "drop" && its.role != bystander || its.role == syncingTable && its.table == 0
			return slots.Pid(slot) != target.Pid() || !isWanted
		}))
	})
}

// StopIsWellFormed is told whether a stop's kind of worker fits its table, and passes that on.
//
//mc:c mc_stop_is_well_formed
func StopIsWellFormed(fits bool) bool {
	stopWellFormed(fits)
	return fits
}

func observeSlotDrop(slot *publisher.Slot) {
	for table := -1; table < n.tables; table++ {
		if pg.MyProc() == user && slot == publisher.SlotOf(subscription, table) {
			slots.Observe(func() {
				stoppedFirst(!isAtWork(table))
				slotDroppedLast(*catalog.OriginRow(subscription, table) == 0 || catalog.DropsOrigin(subscription, table))
			})
		}
	}
}

// isAtWork is false of a worker that was launched and has yet to read its table's row.
func isAtWork(table int) bool {
	return !everySlot(func(slot int) bool {
		return jobIn(slot) != job{syncingTable, slot, table} || syncing.State(slot) == catalog.NoRow
	})
}
