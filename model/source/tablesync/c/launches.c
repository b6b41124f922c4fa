/* The harness bounds the launches, and has no parallel workers. */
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

void *standin_pa_find_worker(void) { return NULL; }
