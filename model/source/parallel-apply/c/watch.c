/* Read after applyparallelworker.c: the calls that the properties watch, and what stands in for other files. */
#include "server.h"

bool standin_AllTablesyncsReady(void) { return true; }
void standin_TwoPhaseTransactionGid(Oid subscription, TransactionId xid, char *gid, int size) { snprintf(gid, size, "%u", xid); }

void
standin_apply_dispatch(StringInfo message)
{
	mc_begin_message();
	apply_dispatch(message);
	/* The list's memory goes with the transaction, and mc does not see a use of freed memory. */
	Assert(subxactlist == NIL || IsTransactionOrTransactionBlock());
}

void
standin_BackgroundWorkerInitializeConnectionByOid(Oid database, Oid user, uint32 flags)
{
	BackgroundWorkerInitializeConnectionByOid(database, user, flags);
	mc_connected();
}

bool
standin_pa_process_spooled_messages_if_required(void)
{
	bool		found = pa_process_spooled_messages_if_required();

	if (found)
		mc_looked_for_file();
	return found;
}
