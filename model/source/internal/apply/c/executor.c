/* Read after worker.c. Of an insert, all runs but the making of the tuple and its storing. */
#include "catalog.h"

/* As relation.c does, this reads a table's state afresh until it has once been READY. */
static bool mc_known_ready[9];

LogicalRepRelMapEntry *
standin_logicalrep_rel_open(LogicalRepRelId table, LOCKMODE mode)
{
	LogicalRepRelMapEntry *entry = palloc(sizeof(*entry));

	entry->localreloid = table;
	entry->localrel = table_open(table, mode);
	entry->state = SUBREL_STATE_READY;
	if (!mc_known_ready[table - MC_TABLE_OID(0)])
		entry->state = GetSubscriptionRelState(MySubscription->oid, table, &entry->statelsn);
	mc_known_ready[table - MC_TABLE_OID(0)] = entry->state == SUBREL_STATE_READY;
	return entry;
}

void standin_logicalrep_rel_close(LogicalRepRelMapEntry *entry, LOCKMODE mode) { table_close(entry->localrel, mode); }

ApplyExecutionData *
standin_create_edata_for_relation(LogicalRepRelMapEntry *entry)
{
	ApplyExecutionData *execution = palloc(sizeof(*execution));

	execution->targetRel = entry;
	return execution;
}

/* A slot is the tuple that was stored in it. */
static int	mc_stored_row;

TupleTableSlot *standin_ExecInitExtraTupleSlot(void) { return NULL; }
MemoryContext standin_GetPerTupleMemoryContext(void) { return CurrentMemoryContext; }
void standin_slot_store_data(TupleTableSlot *slot, LogicalRepRelMapEntry *entry, LogicalRepTupleData *row) { mc_stored_row = row->ncols; }

void
standin_apply_handle_insert_internal(ApplyExecutionData *execution)
{
	int			row = mc_stored_row;

	mc_stored_row = 0;
	mc_insert(row, execution->targetRel->localreloid);
}
