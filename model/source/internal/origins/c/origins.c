/* Read after origin.c, whose static names it needs. */
#include "origins.h"

#if PG_VERSION_NUM < 180000
int			max_replication_slots;
#define max_active_replication_origins max_replication_slots
#endif

/* A session may read the identifier of the entry that it has set up. */
static bool
mc_origin_table_allows(bool write, void *entry)
{
	return mc_lwlock_allows(write, ReplicationOriginLock) || (!write && (ReplicationState *) entry == session_replication_state);
}

/* An entry that nobody has set up is cleared, and checked to be clear, under the table's lock alone. */
static bool
mc_origin_progress_allows(bool write, void *entry)
{
	return mc_lwlock_allows(write, &((ReplicationState *) entry)->lock) || mc_lwlock_allows(true, ReplicationOriginLock);
}

void
mc_start_origins(int entries)
{
	max_active_replication_origins = entries;
	ReplicationOriginShmemInit();
	for (int i = 0; i < entries; i++)
	{
		ReplicationState *entry = &replication_states[i];

		mc_guard_if(&entry->roident, "ReplicationOriginLock", mc_origin_table_allows, entry);
		mc_guard_if(&entry->acquired_by, "ReplicationOriginLock", mc_origin_table_allows, entry);
		mc_guard_if(&entry->remote_lsn, "the entry's lock", mc_origin_progress_allows, entry);
		mc_guard_if(&entry->local_lsn, "the entry's lock", mc_origin_progress_allows, entry);
#if PG_VERSION_NUM >= 190000
		mc_guard_if(&entry->refcount, "ReplicationOriginLock", mc_origin_table_allows, entry);
#endif
	}
}

int mc_origins_lock(void) { return ReplicationOriginLock->tranche; }
int mc_origin_sleepers(int n) { return mc_cv_number(&replication_states[n].origin_cv); }
int mc_origin_ident(int n) { return replication_states[n].roident; }
int mc_origin_owner(int n) { return replication_states[n].acquired_by; }
int mc_origin_progress(int n) { return replication_states[n].remote_lsn; }

int mc_my_origin_entry(void) { return session_replication_state == NULL ? -1 : session_replication_state - replication_states; }
int mc_my_origin(void) { return mc_session_origin; }
int mc_my_origin_lsn(void) { return mc_session_origin_lsn; }

/* The local position decides only what is flushed, so it is always the same. */
void mc_advance_origin(int remote_lsn) { replorigin_session_advance(remote_lsn, 1); }
