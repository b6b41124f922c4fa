package tablesync

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// changes says what a subscriber's table holds: transactions 1 to n, or damaged.
type changes int

// damaged is a table that has missed a transaction before its last, or got one twice.
const damaged changes = -1

var contents []changes

// InitializeLogRepWorker is how both kinds of worker begin.
//
//mc:mirrors worker.c:InitializeLogRepWorker
func InitializeLogRepWorker() {
	if command != "none" {
		pg.LockAcquireAndRelease(subscriptionLock, pg.AccessShareLock)
	}
	if !subscribed {
		model.Note("finds that the subscription was dropped")
		pg.ProcExit()
	}
}

//mc:mirrors worker.c:apply_handle_insert
func apply_handle_insert(relid, n int) {
	model.Note("applies transaction %d to table %d", n, relid)
	if contents[relid] == changes(n-1) {
		contents[relid]++
	} else {
		contents[relid] = damaged
	}
}

// napFor waits on the latch with a timeout that is only a fallback, and resets it.
func napFor(what string) {
	if pg.WaitAndResetLatch(pg.Nap) {
		model.Note("resets its latch while waiting for %s", what)
	} else {
		model.Note("times out while waiting for %s", what)
	}
}
