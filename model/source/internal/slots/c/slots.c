/* Read after launcher.c, whose static names it needs. */
#include "server.h"

#define mc_slot(n) (&LogicalRepCtx->workers[n])

/* The defaults, in milliseconds. */
int			wal_receiver_timeout = 60000;
int			wal_retrieve_retry_interval = 5000;

/* A worker's own slot is not given to another while it is attached, so it may read that without the lock. */
static bool
mc_slot_allows(bool write, void *slot)
{
	return mc_lwlock_allows(write, LogicalRepWorkerLock) || (!write && (LogicalRepWorker *) slot == MyLogicalRepWorker);
}

/* The table of start times: an entry for each subscription, under one lock. */
static MC_SHARED struct
{
	bool		present;
	LauncherLastStartTimesEntry entry;
}			start_times[10];
static MC_SHARED LWLock start_times_lock;

void
mc_start_slots(int slots, int sync_workers, int parallel_workers)
{
	max_logical_replication_workers = slots;
	max_sync_workers_per_subscription = sync_workers;
	max_parallel_apply_workers_per_subscription = parallel_workers;
	ApplyLauncherShmemInit();
	start_times_lock.tranche = mc_new_lwlock("the lock of the start times");
	for (int i = 0; i < slots; i++)
	{
		LogicalRepWorker *w = mc_slot(i);

		mc_guard_if(&w->proc, "LogicalRepWorkerLock", mc_slot_allows, w);
		mc_guard_if(&w->generation, "LogicalRepWorkerLock", mc_slot_allows, w);
		/* Released versions read these without the lock. */
		mc_guard_writes(&w->in_use, LogicalRepWorkerLock);
		mc_guard_writes(&w->subid, LogicalRepWorkerLock);
		mc_guard_writes(&w->relid, LogicalRepWorkerLock);
	}
}

void mc_launcher_main(void) { ApplyLauncherMain((Datum) 0); }

int mc_slots_lock(void) { return LogicalRepWorkerLock->tranche; }
LogicalRepWorker *mc_worker_slot(int n) { return mc_slot(n); }
bool mc_slot_in_use(int n) { return mc_slot(n)->in_use; }
int mc_slot_generation(int n) { return mc_slot(n)->generation; }
int mc_slot_pid(int n) { return mc_slot(n)->proc == NULL ? 0 : mc_slot(n)->proc->pid; }
Oid mc_slot_subid(int n) { return mc_slot(n)->subid; }
Oid mc_slot_relid(int n) { return mc_slot(n)->relid; }

bool
mc_slot_is_leader(int n)
{
#if PG_VERSION_NUM >= 170000
	return mc_slot(n)->in_use && mc_slot(n)->type == WORKERTYPE_APPLY;
#else
	return mc_slot(n)->in_use && !OidIsValid(mc_slot(n)->relid) && !isParallelApplyWorker(mc_slot(n));
#endif
}

void *standin_dsa_create(void) { return &start_times_lock; }
void *standin_dsa_attach(void) { return &start_times_lock; }
void *standin_dshash_create(void) { return &start_times_lock; }
void *standin_dshash_attach(void) { return &start_times_lock; }
dsa_handle standin_dsa_get_handle(void) { return 1; }
dshash_table_handle standin_dshash_get_hash_table_handle(void) { return 1; }
void standin_dshash_release_lock(void *table) { LWLockRelease(table); }

void *
standin_dshash_find(void *table, const void *key, bool exclusive)
{
	LWLockAcquire(table, exclusive ? LW_EXCLUSIVE : LW_SHARED);
	if (start_times[*(const Oid *) key].present)
		return &start_times[*(const Oid *) key].entry;
	LWLockRelease(table);
	return NULL;
}

void *
standin_dshash_find_or_insert(void *table, const void *key, bool *found)
{
	LWLockAcquire(table, LW_EXCLUSIVE);
	*found = start_times[*(const Oid *) key].present;
	start_times[*(const Oid *) key].present = true;
	return &start_times[*(const Oid *) key].entry;
}

bool
standin_dshash_delete_key(void *table, const void *key)
{
	bool		found;

	LWLockAcquire(table, LW_EXCLUSIVE);
	found = start_times[*(const Oid *) key].present;
	memset(&start_times[*(const Oid *) key], 0, sizeof(start_times[0]));
	LWLockRelease(table);
	return found;
}

#if PG_VERSION_NUM >= 190000
/* No subscription retains dead tuples, so the launcher never has a replication slot. */
ReplicationSlot *MyReplicationSlot;
void *standin_SearchNamedReplicationSlot(void) { return NULL; }
#endif
