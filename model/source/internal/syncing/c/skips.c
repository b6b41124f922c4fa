/* Read after worker.c. A change that is skipped touches nothing, so a trace would not show it. */

bool
standin_should_apply_changes_for_rel(LogicalRepRelMapEntry *table)
{
	if (should_apply_changes_for_rel(table))
		return true;
	mc_tell_skip(table->localreloid, table->state);
	return false;
}
