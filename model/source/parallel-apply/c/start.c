/* Read after launcher.c. The stand-in for the launcher starts a leader, and does not wait for it to attach. */
#include "server.h"

void
mc_launch_leader(Oid subscription)
{
#if PG_VERSION_NUM >= 190000
	logicalrep_worker_launch(WORKERTYPE_APPLY, MyDatabaseId, subscription, "", 0, InvalidOid, DSM_HANDLE_INVALID, false);
#elif PG_VERSION_NUM >= 170000
	logicalrep_worker_launch(WORKERTYPE_APPLY, MyDatabaseId, subscription, "", 0, InvalidOid, DSM_HANDLE_INVALID);
#else
	logicalrep_worker_launch(MyDatabaseId, subscription, "", 0, InvalidOid, DSM_HANDLE_INVALID);
#endif
}

bool
standin_WaitForReplicationWorkerAttach(LogicalRepWorker *slot, uint16 generation, BackgroundWorkerHandle *handle)
{
	return MyLogicalRepWorker == NULL || WaitForReplicationWorkerAttach(slot, generation, handle);
}
