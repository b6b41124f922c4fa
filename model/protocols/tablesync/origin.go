package tablesync

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// origin is a table's replication origin. Its row is transactional; its entry in
// memory is not.
type origin struct {
	hasRow bool
	memory *pg.Origin
	lock   *pg.Lock
}

var (
	origins           []origin
	originCatalogLock *pg.Lock
)

//mc:mirrors origin.c:replorigin_create
func (tx *transaction) replorigin_create(relid int) {
	tx.lock(originCatalogLock, pg.ExclusiveLock)
	tx.writes[relid].originCreated = true
	pg.LockRelease(originCatalogLock, pg.ExclusiveLock, pg.ForTransaction)
	model.Note("has created table %d's origin", relid)
}

// replorigin_session_reset is one step because nothing can fail between the release
// and the broadcast.
//
//mc:mirrors origin.c:replorigin_session_reset
func replorigin_session_reset() { model.Atomic(pg.ReploriginSessionReset) }

// replorigin_drop_by_name drops a table's origin, if there is one.
//
//mc:mirrors origin.c:replorigin_drop_by_name
func (tx *transaction) replorigin_drop_by_name(relid int) {
	o := &origins[relid]
	if perOriginLock {
		tx.lock(originCatalogLock, pg.RowExclusiveLock)
		found := o.hasRow
		if found {
			tx.lock(o.lock, pg.AccessExclusiveLock)
			if found = o.hasRow; !found {
				pg.LockRelease(o.lock, pg.AccessExclusiveLock, pg.ForTransaction)
			}
		}
		if !found {
			pg.LockRelease(originCatalogLock, pg.RowExclusiveLock, pg.ForTransaction)
			model.Note("has found table %d's origin gone", relid)
			return
		}
	} else {
		tx.lock(originCatalogLock, pg.ExclusiveLock)
		if !o.hasRow {
			model.Note("finds table %d's origin gone, but keeps the lock", relid)
			return
		}
	}
	watched.replorigin_state_clear(relid, func() { model.Note("erases table %d's origin from memory", relid) })
	tx.writes[relid].originDropped = true
}

// replorigin_state_clear erases the origin's entry once no process has it acquired, and
// runs cleared in that step.
//
//mc:mirrors origin.c:replorigin_state_clear
func replorigin_state_clear(relid int, cleared func()) {
	pg.ReploriginStateClear(origins[relid].memory, false, cleared)
}
