/* Lists, under the tree's own macros. Each has just the room that it uses, so equal lists are one state. */
#include "server.h"

#include "nodes/pg_list.h"

static List *
mc_append(List *list, NodeTag kind, ListCell cell)
{
	if (list == NIL)
	{
		list = palloc(sizeof(List));
		list->type = kind;
	}
	Assert(list->type == kind);
	list->elements = __mc_realloc(list->elements, (list->length + 1) * sizeof(ListCell));
	list->elements[list->length++] = cell;
	return list;
}

List *standin_lappend(List *list, void *item) { return mc_append(list, T_List, (ListCell) {.ptr_value = item}); }
List *standin_lappend_int(List *list, int item) { return mc_append(list, T_IntList, (ListCell) {.int_value = item}); }
List *standin_lappend_oid(List *list, Oid item) { return mc_append(list, T_OidList, (ListCell) {.oid_value = item}); }
List *standin_lappend_xid(List *list, TransactionId item) { return mc_append(list, T_XidList, (ListCell) {.xid_value = item}); }
List *standin_list_make1_impl(NodeTag kind, ListCell first) { return mc_append(NIL, kind, first); }

List *
standin_list_make2_impl(NodeTag kind, ListCell first, ListCell second)
{
	return mc_append(mc_append(NIL, kind, first), kind, second);
}

List *
standin_list_concat(List *list, const List *more)
{
	for (int i = 0, n = list_length(more); i < n; i++)
		list = mc_append(list, more->type, more->elements[i]);
	return list;
}

List *standin_list_copy(const List *list) { return list_concat(NIL, list); }

List *
standin_list_truncate(List *list, int length)
{
	if (length <= 0)
		return NIL;
	if (length < list_length(list))
	{
		list->length = length;
		list->elements = __mc_realloc(list->elements, length * sizeof(ListCell));
	}
	return list;
}

List *
standin_list_delete_nth_cell(List *list, int n)
{
	Assert(n >= 0 && n < list_length(list));
	for (int i = n + 1; i < list->length; i++)
		list->elements[i - 1] = list->elements[i];
	return list_truncate(list, list->length - 1);
}

List *standin_list_delete_cell(List *list, ListCell *cell) { return list_delete_nth_cell(list, cell - list->elements); }
List *standin_list_delete_first(List *list) { return list == NIL ? NIL : list_delete_nth_cell(list, 0); }

#define MC_FIND(member, item) \
	int at = 0; \
	while (at < list_length(list) && list->elements[at].member != (item)) \
		at++

List *
standin_list_delete_ptr(List *list, void *item)
{
	MC_FIND(ptr_value, item);
	return at < list_length(list) ? list_delete_nth_cell(list, at) : list;
}

bool standin_list_member_ptr(const List *list, const void *item) { MC_FIND(ptr_value, item); return at < list_length(list); }
bool standin_list_member_int(const List *list, int item) { MC_FIND(int_value, item); return at < list_length(list); }
bool standin_list_member_oid(const List *list, Oid item) { MC_FIND(oid_value, item); return at < list_length(list); }
bool standin_list_member_xid(const List *list, TransactionId item) { MC_FIND(xid_value, item); return at < list_length(list); }

List *standin_list_append_unique_oid(List *list, Oid item) { return list_member_oid(list, item) ? list : lappend_oid(list, item); }
