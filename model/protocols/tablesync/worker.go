package tablesync

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// changes says what a subscriber's table holds: transactions 1 to n, or one of the two below.
type changes int

const (
	// damaged is a table that has missed a transaction before its last, or got one twice.
	damaged changes = -1
	// outdated is a table that has left the subscription, and so lacks what was written
	// meanwhile. Only a new copy mends it.
	outdated changes = -2
)

var contents []changes

// InitializeLogRepWorker is how both kinds of worker begin.
//
//mc:mirrors worker.c:InitializeLogRepWorker
func InitializeLogRepWorker() {
	pg.InitPostgres()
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
