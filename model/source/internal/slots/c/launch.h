/* What logicalrep_worker_launch takes in each version, for a stand-in that watches it. */
#ifndef MC_LAUNCH_H
#define MC_LAUNCH_H

#include "server.h"

#include "replication/worker_internal.h"

#if PG_VERSION_NUM >= 190000
#define MC_LAUNCH_PARAMETERS LogicalRepWorkerType kind, Oid database, Oid subid, const char *name, Oid user, Oid relid, dsm_handle segment, bool retain
#define MC_LAUNCH_ARGUMENTS kind, database, subid, name, user, relid, segment, retain
#elif PG_VERSION_NUM >= 170000
#define MC_LAUNCH_PARAMETERS LogicalRepWorkerType kind, Oid database, Oid subid, const char *name, Oid user, Oid relid, dsm_handle segment
#define MC_LAUNCH_ARGUMENTS kind, database, subid, name, user, relid, segment
#else
#define MC_LAUNCH_PARAMETERS Oid database, Oid subid, const char *name, Oid user, Oid relid, dsm_handle segment
#define MC_LAUNCH_ARGUMENTS database, subid, name, user, relid, segment
#endif

LogicalRepWorker *mc_worker_slot(int n);

#endif
