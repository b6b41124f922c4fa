/* Opening, scanning, looking up and changing the catalogs. */
#include "catalog.h"

#include "access/genam.h"
#include "access/heapam.h"
#include "access/tableam.h"
#include "catalog/indexing.h"
#include "storage/lmgr.h"
#include "utils/fmgroids.h"
#include "utils/inval.h"
#include "utils/rel.h"
#include "utils/syscache.h"

void	   *mc_snapshot(int catalog, int first, int end, bool dirty);

static const Oid mc_catalog_oids[] = {SubscriptionRelationId, SubscriptionRelRelationId, ReplicationOriginRelationId};
static const int mc_catalog_columns[] = {Natts_pg_subscription, Natts_pg_subscription_rel, Natts_pg_replication_origin};

/* The three catalogs, and then the user's tables. Nothing writes them after set-up. */
static MC_SHARED Relation relations[MC_CATALOGS + 9];

static Relation
mc_new_relation(Oid oid, const char *name)
{
	Relation	relation = palloc(sizeof(RelationData));

	relation->rd_id = oid;
	relation->rd_rel = palloc(sizeof(FormData_pg_class));
	relation->rd_rel->relkind = RELKIND_RELATION;
	relation->rd_att = palloc(sizeof(struct TupleDescData));
	mc_new_lock(name, 0, oid);
	return relation;
}

void
mc_start_catalog(int subscriptions, int tables)
{
	const char *names[] = {"pg_subscription", "pg_subscription_rel", "pg_replication_origin"};
	char		name[32];

	mc_subscriptions = subscriptions;
	mc_tables = tables;
	for (int c = 0; c < MC_CATALOGS; c++)
	{
		relations[c] = mc_new_relation(mc_catalog_oids[c], names[c]);
		relations[c]->rd_att->natts = mc_catalog_columns[c];
		relations[c]->rd_att->tdtypmod = c;
	}
	for (int t = 0; t < tables; t++)
	{
		sprintf(name, "table %d", MC_TABLE_OID(t));
		relations[MC_CATALOGS + t] = mc_new_relation(MC_TABLE_OID(t), name);
	}
	for (int s = 0; s < subscriptions; s++)
	{
		sprintf(name, "subscription %d", MC_SUBSCRIPTION_OID(s));
		mc_new_lock(name, SubscriptionRelationId, MC_SUBSCRIPTION_OID(s));
	}
	/* The C locks origin 0 when it drops one that does not exist. */
	for (int roident = 0; roident <= subscriptions * (1 + tables); roident++)
	{
		sprintf(name, "origin %d", roident);
		mc_new_lock(name, ReplicationOriginRelationId, roident);
	}
}

Oid mc_catalog_oid(int catalog) { return mc_catalog_oids[catalog]; }
void mc_make_sequence(int table) { relations[MC_CATALOGS + table]->rd_rel->relkind = RELKIND_SEQUENCE; }

static Relation
mc_relation(Oid oid)
{
	for (int i = 0; i < MC_CATALOGS + mc_tables; i++)
		if (relations[i]->rd_id == oid)
			return relations[i];
	__mc_trap("a relation", "the catalog's stand-in has no such relation");
}

Relation
standin_table_open(Oid oid, LOCKMODE mode)
{
	Relation	relation = mc_relation(oid);

	if (mode != NoLock)
		LockRelationOid(oid, mode);
	return relation;
}

/* No relation is ever dropped. */
Relation standin_try_table_open(Oid oid, LOCKMODE mode) { return table_open(oid, mode); }
char standin_get_rel_relkind(Oid oid) { return mc_relation(oid)->rd_rel->relkind; }
Oid standin_get_rel_namespace(void) { return InvalidOid; }
char *standin_get_namespace_name(void) { return "n"; }

void
standin_table_close(Relation relation, LOCKMODE mode)
{
	if (mode != NoLock)
		UnlockRelationOid(relation->rd_id, mode);
}

static mc_catalog
mc_catalog_of(Relation relation)
{
	if (relation->rd_att->natts == 0)
		__mc_trap("a user's table", "the catalog's stand-in does not keep its rows");
	return relation->rd_att->tdtypmod;
}

static int
mc_rows_in(mc_catalog catalog)
{
	return mc_subscriptions * (catalog == MC_SUBSCRIPTION ? 1 : catalog == MC_ORIGIN ? 1 + mc_tables : mc_tables);
}

/* Scans. */

void
standin_ScanKeyInit(ScanKey key, AttrNumber column, StrategyNumber strategy, RegProcedure comparison, Datum value)
{
	if (comparison != F_OIDEQ && comparison != F_CHAREQ && comparison != F_CHARNE)
		__mc_trap("ScanKeyInit", "the stand-in compares only for equality and inequality");
	key->sk_attno = column;
	key->sk_flags = comparison == F_CHARNE;
	key->sk_argument = value;
}

struct mc_scan
{
	mc_catalog	catalog;
	void	   *snapshot;
	int			next, nkeys;
	ScanKey		keys;
};

static void *
mc_begin_scan(mc_catalog catalog, int nkeys, ScanKey keys, bool dirty)
{
	struct mc_scan *scan = palloc(sizeof(*scan));

	Assert(IsTransactionState());
	*scan = (struct mc_scan) {catalog, mc_snapshot(catalog, 0, mc_rows_in(catalog), dirty), 0, nkeys, keys};
	return scan;
}

static HeapTuple
mc_next_tuple(struct mc_scan *scan)
{
	while (scan->next < mc_rows_in(scan->catalog))
	{
		int			number = scan->next++;
		HeapTuple	tuple = mc_tuple(scan->catalog, number, mc_take_row(scan->snapshot, number));

		for (int i = 0; i < scan->nkeys && tuple != NULL; i++)
		{
			bool		isnull;

			if ((mc_column((void *) tuple->t_data, scan->keys[i].sk_attno, &isnull) == scan->keys[i].sk_argument) == scan->keys[i].sk_flags)
				tuple = NULL;
		}
		if (tuple != NULL)
			return tuple;
	}
	return NULL;
}

void *standin_table_beginscan_catalog(Relation relation, int nkeys, ScanKey keys) { return mc_begin_scan(mc_catalog_of(relation), nkeys, keys, false); }
HeapTuple standin_heap_getnext(void *scan) { return mc_next_tuple(scan); }
HeapTuple standin_systable_getnext(void *scan) { return mc_next_tuple(scan); }
Snapshot standin_GetTransactionSnapshot(void) { return NULL; }

void *
standin_systable_beginscan(Relation relation, Oid index, bool use_index, Snapshot snapshot, int nkeys, ScanKey keys)
{
	return mc_begin_scan(mc_catalog_of(relation), nkeys, keys, snapshot != NULL && snapshot->snapshot_type == SNAPSHOT_DIRTY);
}

/*
 * The system caches, which are never stale. A miss locks the catalog for a moment. That
 * matters only for pg_subscription, whose rows are looked up at a start or after an
 * invalidation, and so always miss. The other two are open already, or never locked against readers.
 */

static HeapTuple
mc_look_up(int cache, Datum first, Datum second)
{
	mc_row		row = {MC_SUBSCRIPTION};
	int			number;
	HeapTuple	tuple;

	Assert(IsTransactionState());
	if (cache == REPLORIGIDENT)
	{
		ScanKeyData key = {.sk_attno = Anum_pg_replication_origin_roident,.sk_argument = first};

		return mc_next_tuple(mc_begin_scan(MC_ORIGIN, 1, &key, false));
	}
	if (cache == SUBSCRIPTIONOID)
		row.subid = DatumGetObjectId(first);
	else if (cache == SUBSCRIPTIONNAME)
		row.subid = MC_SUBSCRIPTION_OID(DatumGetCString(second)[0] - 'a');
	else if (cache == SUBSCRIPTIONRELMAP)
		row = (mc_row) {MC_SUBSCRIPTION_REL, DatumGetObjectId(second), DatumGetObjectId(first)};
	else if (cache == REPLORIGNAME)
	{
		row.catalog = MC_ORIGIN;
		mc_set_column(&row, Anum_pg_replication_origin_roname, first, false);
	}
	else
		__mc_trap("a system cache", "the catalog's stand-in does not have it");
	number = mc_row_number(&row);
	if (row.catalog == MC_SUBSCRIPTION)
		LockRelationOid(SubscriptionRelationId, AccessShareLock);
	tuple = number < 0 ? NULL : mc_tuple(row.catalog, number, mc_read_row(row.catalog, number));
	if (row.catalog == MC_SUBSCRIPTION)
		UnlockRelationOid(SubscriptionRelationId, AccessShareLock);
	return tuple;
}

HeapTuple standin_SearchSysCache1(int cache, Datum key) { return mc_look_up(cache, key, 0); }
HeapTuple standin_SearchSysCache2(int cache, Datum first, Datum second) { return mc_look_up(cache, first, second); }
HeapTuple standin_SearchSysCacheCopy(int cache, Datum first, Datum second) { return mc_look_up(cache, first, second); }
bool standin_SearchSysCacheExists(int cache, Datum first, Datum second) { return mc_look_up(cache, first, second) != NULL; }

static struct
{
	SyscacheCallbackFunction function;
	int			cache;
	Datum		arg;
}			mc_callbacks[MC_CATALOGS];

/* The other catalogs never change. */
void
standin_CacheRegisterSyscacheCallback(int cache, SyscacheCallbackFunction function, Datum arg)
{
	mc_catalog	catalog = cache == SUBSCRIPTIONOID || cache == SUBSCRIPTIONNAME ? MC_SUBSCRIPTION :
		cache == SUBSCRIPTIONRELMAP ? MC_SUBSCRIPTION_REL : cache == REPLORIGNAME || cache == REPLORIGIDENT ? MC_ORIGIN : MC_CATALOGS;

	if (catalog == MC_CATALOGS)
		return;
	if (mc_callbacks[catalog].function != NULL)
		__mc_trap("CacheRegisterSyscacheCallback", "the stand-in keeps one callback for each catalog");
	mc_callbacks[catalog].function = function;
	mc_callbacks[catalog].cache = cache;
	mc_callbacks[catalog].arg = arg;
	mc_listen(catalog);
}

void mc_run_callbacks(int catalog) { mc_callbacks[catalog].function(mc_callbacks[catalog].arg, mc_callbacks[catalog].cache, 0); }

/* Changes. */

static void
mc_change(Relation relation, const ItemPointerData *place, int value)
{
	if (!mc_write_row(mc_catalog_of(relation), place->ip_posid, place->ip_blkid.bi_hi << 16 | place->ip_blkid.bi_lo, value))
		elog(ERROR, "another transaction has changed the row since it was read");
}

void standin_CatalogTupleUpdate(Relation relation, const ItemPointerData *place, HeapTuple tuple) { mc_change(relation, place, mc_row_value((void *) tuple->t_data)); }
void standin_CatalogTupleDelete(Relation relation, const ItemPointerData *place) { mc_change(relation, place, 0); }

void
standin_CatalogTupleInsert(Relation relation, HeapTuple tuple)
{
	const mc_row *row = (void *) tuple->t_data;

	if (mc_row_number(row) < 0)
		__mc_trap("CatalogTupleInsert", "the catalog's stand-in has no room for this row");
	if (!mc_write_row(mc_catalog_of(relation), mc_row_number(row), 0, mc_row_value(row)))
		ereport(ERROR, errcode(ERRCODE_UNIQUE_VIOLATION), errmsg("the catalog has a row with this key already"));
}
