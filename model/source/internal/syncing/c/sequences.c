/* Read after sequencesync.c, whose static names it needs. */
#include "server.h"

bool mc_has_sequence_sync(void) { return true; }
void mc_sequence_sync_main(int slot) { SequenceSyncWorkerMain(Int32GetDatum(slot)); }

/* All the sequences are one batch, and the publisher has each of them. */
void
standin_copy_sequences(void)
{
	StartTransactionCommand();
	mc_fetch_sequences();
	for (int i = 0; i < list_length(seqinfos); i++)
	{
		LogicalRepSequenceInfo *wanted = list_nth(seqinfos, i);

		LockRelationOid(wanted->localrelid, RowExclusiveLock);
		copy_sequence(wanted, InvalidOid);
	}
	CommitTransactionCommand();
}
