/* Read after subscriptioncmds.c: the statements that the parser would make, and what the commands ask of the rest of the server. */
#include "catalog.h"

#if PG_VERSION_NUM >= 190000
#define MC_REFRESH ALTER_SUBSCRIPTION_REFRESH_PUBLICATION
#else
#define MC_REFRESH ALTER_SUBSCRIPTION_REFRESH
#endif

/* What the statement under way says. */
static bool mc_enabling;
static int	mc_published_tables;

void
mc_drop_subscription(int subscription)
{
	char		name[] = {'a' + subscription, '\0'};
	DropSubscriptionStmt statement = {.subname = name};

	DropSubscription(&statement, true);
}

static void
mc_alter(int subscription, AlterSubscriptionType kind, List *options)
{
	char		name[] = {'a' + subscription, '\0'};
	AlterSubscriptionStmt statement = {.kind = kind,.subname = name,.options = options};

	AlterSubscription(NULL, &statement, true);
}

void
mc_set_enabled(int subscription, bool enabled)
{
	DefElem		option = {.defname = "enabled"};

	mc_enabling = enabled;
	mc_alter(subscription, ALTER_SUBSCRIPTION_ENABLED, lappend(NIL, &option));
	mc_enabling = false;
}

bool standin_defGetBoolean(void) { return mc_enabling; }

void
mc_refresh(int subscription, int tables)
{
	mc_published_tables = tables;
	mc_alter(subscription, MC_REFRESH, NIL);
	mc_published_tables = 0;
}

/* A table's name is its identifier, which travels as the place where it was written. */
List *
standin_fetch_table_list(void)
{
	List	   *found = NIL;

	mc_list_tables();
	for (int table = 0; table < mc_tables; table++)
		if (mc_published_tables & 1 << table)
		{
			RangeVar   *name = palloc(sizeof(RangeVar));
#if PG_VERSION_NUM >= 190000
			PublicationRelKind *item = palloc(sizeof(*item));

			item->rv = name;
			item->relkind = get_rel_relkind(MC_TABLE_OID(table));
#else
			RangeVar   *item = name;
#endif
			name->location = MC_TABLE_OID(table);
			found = lappend(found, item);
		}
	return found;
}

List *standin_fetch_relation_list(void) { return standin_fetch_table_list(); }

Oid
standin_RangeVarGetRelidExtended(const RangeVar *name, LOCKMODE mode)
{
	if (mode != NoLock)
		LockRelationOid(name->location, mode);
	return name->location;
}

bool standin_object_ownercheck(void) { return true; }
bool standin_superuser(void) { return true; }
