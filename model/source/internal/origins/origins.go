// Package origins links origin.c, and lets Go see its entries in shared memory.
//
//mc:library
package origins

import (
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/adapters"
)

//mc:tree src/backend/replication/logical/origin.c with origins.c

// No origin is checkpointed or recovered, so its WAL records go nowhere.
//
//mc:ignore XLogBeginInsert XLogRegisterData XLogInsert XLogFlush

var (
	//mc:c mc_start_origins
	StartOrigins func(entries int)
	//mc:c mc_origin_sleepers
	Sleepers func(entry int) int
	//mc:c mc_origins_lock
	LockNumber func() int

	// These read an entry as it stands. A process calls them in Observe.

	// Ident is the roident of the origin that has an entry, or 0 if the entry is free.
	//
	//mc:c mc_origin_ident
	Ident func(entry int) int
	// Owner is acquired_by.
	//
	//mc:c mc_origin_owner
	Owner func(entry int) int
	// Progress is remote_lsn.
	//
	//mc:c mc_origin_progress
	Progress func(entry int) int

	// These are about the caller's own session, and are no steps.

	// MyEntry is the entry that the caller has set up, or -1.
	//
	//mc:c mc_my_origin_entry
	MyEntry func() int
	// MyIdent is the origin that the caller's commits are for, or 0.
	//
	//mc:c mc_my_origin
	MyIdent func() int
	// MyLSN is the remote position that the caller's next commit or abort records.
	//
	//mc:c mc_my_origin_lsn
	MyLSN func() int

	// Advance is replorigin_session_advance, as a commit calls it.
	//
	//mc:c mc_advance_origin
	Advance func(remoteLSN int)

	// Count is the number of entries.
	Count int
)

// Start creates the origins' shared memory, and says what its locks guard. Set-up only.
func Start(entries int) {
	Count = entries
	StartOrigins(entries)
	for entry := range entries {
		pg.DescribeConditionVariable(adapters.ConditionVariable(Sleepers(entry)), "the origin to be released", func() []*pg.Proc {
			if owner := pg.ProcOfPid(Owner(entry)); owner != nil {
				return []*pg.Proc{owner}
			}
			return nil
		})
	}
}

// Observe runs look as one step, under ReplicationOriginLock.
func Observe(look func()) { adapters.ObserveUnder(LockNumber(), look) }

// EntryOf returns the entry of an origin, or -1.
func EntryOf(roident int) int {
	for entry := range Count {
		if roident != 0 && Ident(entry) == roident {
			return entry
		}
	}
	return -1
}
