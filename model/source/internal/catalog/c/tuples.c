/* Heap tuples. One's data is an mc_row, and its t_self says which row it was read from, and what that held. */
#include "catalog.h"

#include "utils/builtins.h"
#include "utils/pg_lsn.h"

FormData_pg_subscription mc_subscription_options;
int			mc_subscriptions, mc_tables;

/* Where a row is kept, or -1 if the catalog has no room for such a row. */
int
mc_row_number(const mc_row *row)
{
	int			subscription = (int) row->subid - MC_SUBSCRIPTION_OID(0);
	int			table = (int) row->relid - MC_TABLE_OID(0);
	bool		is_table = table >= 0 && table < mc_tables;

	if (subscription < 0 || subscription >= mc_subscriptions)
		return -1;
	if (row->catalog == MC_SUBSCRIPTION)
		return subscription;
	if (row->catalog == MC_SUBSCRIPTION_REL)
		return is_table ? subscription * mc_tables + table : -1;
	if (row->relid == InvalidOid)
		return subscription * (1 + mc_tables);
	return is_table ? subscription * (1 + mc_tables) + 1 + table : -1;
}

int
mc_row_value(const mc_row *row)
{
	if (row->catalog == MC_SUBSCRIPTION)
		return 1 + row->enabled;
	return row->catalog == MC_ORIGIN ? row->roident : row->lsn << 8 | row->state;
}

static HeapTuple
mc_tuple_holding(mc_row row)
{
	HeapTuple	tuple = palloc(sizeof(HeapTupleData));
	mc_row	   *data = palloc(sizeof(mc_row));

	*data = row;
	tuple->t_data = (void *) data;
	return tuple;
}

HeapTuple
mc_tuple(mc_catalog catalog, int number, int value)
{
	int			each = catalog == MC_SUBSCRIPTION ? 1 : catalog == MC_ORIGIN ? 1 + mc_tables : mc_tables;
	mc_row		row = {catalog, MC_SUBSCRIPTION_OID(number / each)};
	HeapTuple	tuple;

	if (value == 0)
		return NULL;
	if (catalog == MC_SUBSCRIPTION)
		row.enabled = value == 2;
	else if (catalog == MC_ORIGIN)
	{
		row.relid = number % each == 0 ? InvalidOid : MC_TABLE_OID(number % each - 1);
		row.roident = value;
	}
	else
	{
		row.relid = MC_TABLE_OID(number % each);
		row.state = value & 0xff;
		row.lsn = value >> 8;
	}
	tuple = mc_tuple_holding(row);
	tuple->t_self = (ItemPointerData) {{value >> 16, value}, number};
	return tuple;
}

void *
mc_form_of(const struct HeapTupleData *tuple)
{
	const mc_row *row = (void *) tuple->t_data;

	if (row->catalog == MC_SUBSCRIPTION)
	{
		Form_pg_subscription form = palloc(sizeof(*form));

		*form = mc_subscription_options;
		form->oid = row->subid;
		form->subdbid = MyDatabaseId;
		form->subenabled = row->enabled;
		NameStr(form->subname)[0] = 'a' + row->subid - MC_SUBSCRIPTION_OID(0);
		return form;
	}
	else if (row->catalog == MC_SUBSCRIPTION_REL)
	{
		Form_pg_subscription_rel form = palloc(sizeof(*form));

		form->srsubid = row->subid;
		form->srrelid = row->relid;
		form->srsubstate = row->state;
		return form;
	}
	else
	{
		Form_pg_replication_origin form = palloc(sizeof(*form));

		form->roident = row->roident;
		return form;
	}
}

/* GETSTRUCT is a function from 18 on. */
#undef standin_GETSTRUCT
void *standin_GETSTRUCT(const HeapTupleData *tuple) { return mc_form_of(tuple); }

Datum
mc_column(const mc_row *row, int column, bool *isnull)
{
	*isnull = false;
	if (row->catalog == MC_SUBSCRIPTION_REL)
		switch (column)
		{
			case Anum_pg_subscription_rel_srsubid:
				return ObjectIdGetDatum(row->subid);
			case Anum_pg_subscription_rel_srrelid:
				return ObjectIdGetDatum(row->relid);
			case Anum_pg_subscription_rel_srsubstate:
				return CharGetDatum(row->state);
			case Anum_pg_subscription_rel_srsublsn:
				*isnull = row->lsn == InvalidXLogRecPtr;
				return LSNGetDatum(row->lsn);
		}
	if (row->catalog == MC_ORIGIN && column == Anum_pg_replication_origin_roident)
		return ObjectIdGetDatum(row->roident);
	if (row->catalog == MC_SUBSCRIPTION && column == Anum_pg_subscription_oid)
		return ObjectIdGetDatum(row->subid);
	if (row->catalog == MC_SUBSCRIPTION && column == Anum_pg_subscription_subdbid)
		return ObjectIdGetDatum(MyDatabaseId);
	if (row->catalog == MC_SUBSCRIPTION && column == Anum_pg_subscription_suborigin)
		return PointerGetDatum(LOGICALREP_ORIGIN_ANY);
	if (row->catalog == MC_SUBSCRIPTION && column == Anum_pg_subscription_subname)
		return PointerGetDatum(pstrdup((char[]) {'a' + row->subid - MC_SUBSCRIPTION_OID(0), '\0'}));
	/* The connection, the slot's name and the like are the same for all, and mean nothing here. */
	if (row->catalog == MC_SUBSCRIPTION && column >= Anum_pg_subscription_subconninfo)
		return PointerGetDatum("s");
	__mc_trap("a column", "the catalog's stand-in does not keep it");
}

/* Reads a number, and the character after it. */
static Oid
mc_read_oid(const char **name)
{
	Oid			number = 0;

	while (**name >= '0' && **name <= '9')
		number = 10 * number + *(*name)++ - '0';
	if (**name == '_')
		++*name;
	return number;
}

void
mc_set_column(mc_row *row, int column, Datum value, bool isnull)
{
	if (row->catalog == MC_SUBSCRIPTION && column == Anum_pg_subscription_subenabled)
		row->enabled = DatumGetBool(value);
	else if (row->catalog == MC_SUBSCRIPTION)
		__mc_trap("a column of pg_subscription", "the catalog's stand-in changes only subenabled");
	else if (row->catalog == MC_ORIGIN && column == Anum_pg_replication_origin_roident)
		row->roident = DatumGetObjectId(value);
	else if (row->catalog == MC_ORIGIN && column == Anum_pg_replication_origin_roname)
	{
		const char *name = (void *) DatumGetPointer(value);

		if (strncmp(name, "pg_", 3) == 0)
			name += 3;
		row->subid = mc_read_oid(&name);
		row->relid = mc_read_oid(&name);
		if (*name != '\0')
			__mc_trap("an origin's name", "the catalog's stand-in knows only pg_SUBSCRIPTION and pg_SUBSCRIPTION_TABLE");
	}
	else if (row->catalog == MC_SUBSCRIPTION_REL && column == Anum_pg_subscription_rel_srsubid)
		row->subid = DatumGetObjectId(value);
	else if (row->catalog == MC_SUBSCRIPTION_REL && column == Anum_pg_subscription_rel_srrelid)
		row->relid = DatumGetObjectId(value);
	else if (row->catalog == MC_SUBSCRIPTION_REL && column == Anum_pg_subscription_rel_srsubstate)
		row->state = DatumGetChar(value);
	else if (row->catalog == MC_SUBSCRIPTION_REL && column == Anum_pg_subscription_rel_srsublsn)
		row->lsn = isnull ? InvalidXLogRecPtr : DatumGetLSN(value);
	else
		__mc_trap("a column", "the catalog's stand-in does not keep it");
}

Datum standin_SysCacheGetAttr(int cache, HeapTuple tuple, AttrNumber column, bool *isnull) { return mc_column((void *) tuple->t_data, column, isnull); }
Datum standin_heap_getattr(HeapTuple tuple, int column, TupleDesc layout, bool *isnull) { return mc_column((void *) tuple->t_data, column, isnull); }

Datum
standin_SysCacheGetAttrNotNull(int cache, HeapTuple tuple, AttrNumber column)
{
	bool		isnull;

	return mc_column((void *) tuple->t_data, column, &isnull);
}

HeapTuple
standin_heap_form_tuple(TupleDesc layout, const Datum *values, const bool *isnull)
{
	mc_row		row = {layout->tdtypmod};

	for (int i = 0; i < layout->natts; i++)
		mc_set_column(&row, i + 1, values[i], isnull[i]);
	return mc_tuple_holding(row);
}

HeapTuple
standin_heap_modify_tuple(HeapTuple old, TupleDesc layout, const Datum *values, const bool *isnull, const bool *replace)
{
	HeapTuple	tuple = mc_tuple_holding(*(mc_row *) old->t_data);

	tuple->t_self = old->t_self;
	for (int i = 0; i < layout->natts; i++)
		if (replace[i])
			mc_set_column((void *) tuple->t_data, i + 1, values[i], isnull[i]);
	return tuple;
}
