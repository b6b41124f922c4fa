/* What worker.c and pg_subscription.c take from the rest of the server. */
#include "catalog.h"
#include "origins.h"

#include "access/xlog.h"
#include "replication/logicalworker.h"
#include "utils/resowner.h"

int			WalWriterDelay = 200;
ResourceOwner CurrentResourceOwner;
ResourceOwner TopTransactionResourceOwner;

/* Nothing asks how far the subscriber's own WAL has got. */
XLogRecPtr	XactLastCommitEnd;

void
mc_start_apply(bool parallel, bool two_phase)
{
	mc_subscription_options.substream = parallel ? LOGICALREP_STREAM_PARALLEL : LOGICALREP_STREAM_OFF;
	mc_subscription_options.subtwophasestate = two_phase ? LOGICALREP_TWOPHASE_STATE_ENABLED : LOGICALREP_TWOPHASE_STATE_DISABLED;
	mc_subscription_options.subrunasowner = true;
}

void mc_apply_worker_main(int slot) { ApplyWorkerMain(Int32GetDatum(slot)); }

bool mc_replays(void) { return mc_session_origin != 0 && mc_session_origin != DoNotReplicateId; }

/* A subscription's owner is a superuser, and its list of publications is empty and stays so. */
bool standin_superuser_arg(void) { return true; }
List *standin_textarray_to_stringlist(void) { return NIL; }
char *standin_get_rel_name(void) { return "t"; }

bool
standin_equal(const void *a, const void *b)
{
	if (a != NULL && b != NULL)
		__mc_trap("equal", "the stand-in compares only with an empty list");
	return a == b;
}

Name
standin_DatumGetName(Datum text)
{
	Name		name = palloc(sizeof(NameData));

	strcpy(NameStr(*name), DatumGetCString(text));
	return name;
}

/* The one option that is parsed is a subscription's own timeout, which is not set. */
bool
standin_parse_int(const char *text, int *value)
{
	*value = -1;
	return true;
}
