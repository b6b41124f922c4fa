/* Read after applyparallelworker.c: the ways in, a worker's error as its leader reads it, and what Go asks of the pool. */
#include "server.h"

void mc_parallel_worker_main(int slot) { ParallelApplyWorkerMain(Int32GetDatum(slot)); }

void
mc_process_worker_messages(void)
{
#if PG_VERSION_NUM >= 180000
	ProcessParallelApplyMessages();
#else
	HandleParallelApplyMessages();
#endif
}

int
standin_SendProcSignal(pid_t pid, ProcSignalReason reason)
{
	if (reason != PROCSIG_PARALLEL_APPLY_MESSAGE)
		__mc_trap("SendProcSignal", "the stand-in does not know this reason");
	return mc_signal_leader(pid) ? 0 : -1;
}

/* An error's message is its type byte alone. */
void standin_pq_parse_errornotice(StringInfo message, ErrorData *error) { error->context = NULL; }
void standin_resetStringInfo(StringInfo text) { *text = (StringInfoData) {0}; }
__attribute__((weak)) void standin_initStringInfo(StringInfo text) { resetStringInfo(text); }

void
standin_appendBinaryStringInfo(StringInfo text, const void *bytes, int length)
{
	if (text->len != 0)
		__mc_trap("appendBinaryStringInfo", "the stand-in fills only an empty buffer");
	text->data = palloc(length + 1);
	memcpy(text->data, bytes, length);
	text->len = length;
}

bool mc_is_parallel_worker(void) { return MyParallelShared != NULL; }
bool mc_says_finished(void) { return MyParallelShared->xact_state == PARALLEL_TRANS_FINISHED; }
static int mc_pool_size(void) { return list_length(ParallelApplyWorkerPool); }

int
mc_idle_workers(void)
{
	int			idle = 0;

	for (int i = 0; i < mc_pool_size(); i++)
		idle += !((ParallelApplyWorkerInfo *) list_nth(ParallelApplyWorkerPool, i))->in_use;
	return idle;
}

bool
mc_pool_is_tidy(void)
{
	for (int i = 0; i < mc_pool_size(); i++)
		if (((ParallelApplyWorkerInfo *) list_nth(ParallelApplyWorkerPool, i))->shared->pending_stream_count.value != 0)
			return false;
	for (TransactionId xid = 1; xid <= 9 && ParallelApplyTxnHash != NULL; xid++)
		if (hash_search(ParallelApplyTxnHash, &xid, HASH_FIND, NULL) != NULL)
			return false;
	return mc_idle_workers() == mc_pool_size() && mc_pool_size() <= max_parallel_apply_workers_per_subscription / 2;
}
