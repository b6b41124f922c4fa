/* Read after tablesync.c, whose static names it needs. */
#include "launch.h"

void standin_copy_table(Relation table) { mc_copy_table(RelationGetRelid(table)); }

/* In 16, a sync worker starts as an apply worker does, and is never asked for by this name. */
void
mc_table_sync_main(int slot)
{
#if PG_VERSION_NUM >= 190000
	TableSyncWorkerMain(Int32GetDatum(slot));
#elif PG_VERSION_NUM >= 170000
	TablesyncWorkerMain(Int32GetDatum(slot));
#endif
}

/*
 * A worker reads its own state without the spinlock, and whoever reserves a slot fills it
 * in under the lock of all slots.
 */
static bool
mc_relstate_allows(bool write, void *slot)
{
	LogicalRepWorker *w = slot;

	return mc_spinlock_allows(write, &w->relmutex) || (write ? mc_lwlock_allows(true, LogicalRepWorkerLock) : w == MyLogicalRepWorker);
}

void
mc_guard_relstates(int slots)
{
	for (int i = 0; i < slots; i++)
	{
		LogicalRepWorker *w = mc_worker_slot(i);

		mc_guard_if(&w->relstate, "relmutex", mc_relstate_allows, w);
		mc_guard_if(&w->relstate_lsn, "relmutex", mc_relstate_allows, w);
	}
}

int mc_slot_relmutex(int n) { return mc_worker_slot(n)->relmutex; }
int mc_slot_relstate(int n) { return mc_worker_slot(n)->relstate; }
int mc_slot_relstate_lsn(int n) { return mc_worker_slot(n)->relstate_lsn; }

/* The subscription's owner may write to every table. */
Oid standin_GetUserId(void) { return 10; }
AclResult standin_pg_class_aclcheck(void) { return ACLCHECK_OK; }
int standin_check_enable_rls(void) { return RLS_NONE; }

uint64 standin_GetSystemIdentifier(void) { return 1; }
XLogRecPtr standin_GetXLogWriteRecPtr(void) { return 1; }
