/* The calls of origin.c that workers and the SQL functions make. */
#include "origins.h"

#include "catalog/pg_replication_origin.h"
#include "storage/lmgr.h"

int
mc_find_origin(const char *name, bool create)
{
	int			roident = replorigin_by_name(name, create);

	return roident != 0 ? roident : replorigin_create(name);
}

void
mc_set_up_session(int roident, int owner_pid)
{
	replorigin_session_setup(roident, owner_pid);
	mc_session_origin = roident;
}

void
mc_reset_session(void)
{
	replorigin_session_reset();
	mc_session_origin = 0;
}

void mc_set_commit_lsn(int lsn) { mc_session_origin_lsn = lsn; }
int mc_progress_by_name(const char *name) { return replorigin_get_progress(replorigin_by_name(name, false), true); }
bool mc_sql_can_share(void) { return PG_VERSION_NUM >= 190000; }

/* Back to the start, which is somewhere that no commit would move it. */
void
mc_advance_by_name(const char *name)
{
	LockRelationOid(ReplicationOriginRelationId, RowExclusiveLock);
	replorigin_advance(replorigin_by_name(name, false), InvalidXLogRecPtr, InvalidXLogRecPtr, true, true);
	UnlockRelationOid(ReplicationOriginRelationId, RowExclusiveLock);
}

void standin_XLogInsert(void) { mc_origin_taken(); }
