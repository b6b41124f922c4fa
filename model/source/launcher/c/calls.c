/* The calls of launcher.c that the real workers and commands make, in the form that each version has. */
#include "launch.h"

#include "postmaster/bgworker.h"
#include "postmaster/interrupt.h"
#include "replication/logicallauncher.h"
#include "replication/walreceiver.h"
#include "replication/worker_internal.h"
#include "tcop/tcopprot.h"

/* The globals of other files that launcher.c reads. */
WalReceiverConn *LogRepWorkerWalRcvConn;
bool		InitializingApplyWorker;
int			max_replication_slots = 1;
int			max_active_replication_origins = 1;

#if PG_VERSION_NUM >= 190000
#define LAUNCH(kind, relid, segment) logicalrep_worker_launch(kind, MyDatabaseId, MyLogicalRepWorker->subid, "", 0, relid, segment, false)
#elif PG_VERSION_NUM >= 170000
#define LAUNCH(kind, relid, segment) logicalrep_worker_launch(kind, MyDatabaseId, MyLogicalRepWorker->subid, "", 0, relid, segment)
#else
#define LAUNCH(kind, relid, segment) logicalrep_worker_launch(MyDatabaseId, MyLogicalRepWorker->subid, "", 0, relid, segment)
#endif

bool
standin_logicalrep_worker_launch(MC_LAUNCH_PARAMETERS)
{
	bool		launched = logicalrep_worker_launch(MC_LAUNCH_ARGUMENTS);

	mc_end_launch(launched);
	return launched;
}

void mc_launch_sync_worker(void) { LAUNCH(WORKERTYPE_TABLESYNC, 101, DSM_HANDLE_INVALID); }
void mc_launch_parallel_worker(void) { LAUNCH(WORKERTYPE_PARALLEL_APPLY, InvalidOid, 1); }
bool mc_shutdown_requested(void) { return ShutdownRequestPending; }

void
mc_wake_leader(void)
{
#if PG_VERSION_NUM >= 190000
	logicalrep_worker_wakeup(WORKERTYPE_APPLY, MyLogicalRepWorker->subid, InvalidOid);
#else
	logicalrep_worker_wakeup(MyLogicalRepWorker->subid, InvalidOid);
#endif
}

void
mc_finish_starting(void)
{
	pqsignal(SIGTERM, die);
	BackgroundWorkerUnblockSignals();
	BackgroundWorkerInitializeConnectionByOid(MyDatabaseId, 0, 0);
}

/* As DropSubscription does, this lists the slots under the lock, and reads each later without it. */
void
mc_stop_subscription(Oid subid)
{
	List	   *found;
	ListCell   *cell;

#if PG_VERSION_NUM >= 180000
	found = logicalrep_workers_find(subid, false, true);
#else
	LWLockAcquire(LogicalRepWorkerLock, LW_SHARED);
	found = logicalrep_workers_find(subid, false);
	LWLockRelease(LogicalRepWorkerLock);
#endif
	foreach(cell, found)
	{
		LogicalRepWorker *w = lfirst(cell);
#if PG_VERSION_NUM >= 190000
		LogicalRepWorkerType its_kind = w->type;
#endif
		Oid			its_subid = w->subid;
		Oid			its_relid = w->relid;

#if PG_VERSION_NUM >= 190000
		/*
		 * A worker that exits between those reads fails an Assert, which would
		 * end the run. The tablesync harness reports that, as stop-well-formed.
		 * For a slot that is being freed, the call would find nothing.
		 */
		if (its_kind == WORKERTYPE_UNKNOWN || (its_kind == WORKERTYPE_TABLESYNC) != OidIsValid(its_relid))
			continue;
#endif
		mc_begin_stop(its_subid, its_relid);
#if PG_VERSION_NUM >= 190000
		logicalrep_worker_stop(its_kind, its_subid, its_relid);
#else
		logicalrep_worker_stop(its_subid, its_relid);
#endif
		mc_end_stop();
	}
	ApplyLauncherForgetWorkerStartTime(subid);
}
