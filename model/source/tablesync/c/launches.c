/* The harness bounds the launches, watches the stops, and has no parallel workers. */
#include "launch.h"

bool
standin_logicalrep_worker_launch(MC_LAUNCH_PARAMETERS)
{
	return mc_begin_launch(relid) && logicalrep_worker_launch(MC_LAUNCH_ARGUMENTS);
}

void
standin_logicalrep_worker_attach(int slot)
{
	logicalrep_worker_attach(slot);
	mc_attached(slot);
}

#if PG_VERSION_NUM >= 190000
/*
 * DROP SUBSCRIPTION can read the kind before a worker exits, and the table after. The Assert
 * that this fails would end the run and leave every other property undecided, so it has
 * a property of its own. A build without Asserts finds no such worker.
 */
void
standin_logicalrep_worker_stop(LogicalRepWorkerType kind, Oid subid, Oid relid)
{
	if (mc_stop_is_well_formed(OidIsValid(relid) ? kind == WORKERTYPE_TABLESYNC : kind != WORKERTYPE_TABLESYNC))
		logicalrep_worker_stop(kind, subid, relid);
}
#endif

void *standin_pa_find_worker(void) { return NULL; }
