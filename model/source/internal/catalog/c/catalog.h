/* A row of one of the three catalogs, with the columns that can differ. */
#ifndef MC_CATALOG_H
#define MC_CATALOG_H

#include "server.h"

#include "access/htup_details.h"
#include "catalog/pg_replication_origin.h"
#include "catalog/pg_subscription.h"
#include "catalog/pg_subscription_rel.h"

#define MC_SUBSCRIPTION_OID(n) ((n) + 1)
#define MC_TABLE_OID(n) ((n) + 101)

typedef enum mc_catalog
{
	MC_SUBSCRIPTION, MC_SUBSCRIPTION_REL, MC_ORIGIN, MC_CATALOGS
} mc_catalog;

typedef struct mc_row
{
	mc_catalog	catalog;
	/* An origin's name is made of these two. */
	Oid			subid, relid;
	bool		enabled;
	char		state;
	XLogRecPtr	lsn;
	Oid			roident;
} mc_row;

/* What every subscription's other columns hold. A harness sets them in set-up. */
extern FormData_pg_subscription mc_subscription_options;
extern int	mc_subscriptions, mc_tables;

int			mc_row_number(const mc_row *row);
int			mc_row_value(const mc_row *row);
HeapTuple	mc_tuple(mc_catalog catalog, int number, int value);
Datum		mc_column(const mc_row *row, int column, bool *isnull);
void		mc_set_column(mc_row *row, int column, Datum value, bool isnull);

#endif
