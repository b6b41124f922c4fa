/* Read before every unit: stand-ins that must be macros, because the originals deal in bytes or in casts. */
#define standin_MemSet memset
#define standin_MemSetAligned memset
#define standin_snprintf snprintf
#define standin_sprintf sprintf
#define standin_nodeTag(node) (*(const NodeTag *) (const void *) (node))
#define standin_castNode(type, node) ((type *) (void *) (node))
#define standin_AllocSetContextCreate(...) TopMemoryContext
#define standin__(text) (text)
#define standin_gettext(text) (text)

/* The tree's own keeps a flag in a pointer, as the address 1. */
#define standin_foreach_internal(kind, star, item, list, take) \
	for (bool item##__once = true; item##__once; item##__once = false) \
		for (kind star item = 0; item##__once; item##__once = false) \
			for (ForEachState item##__state = {.l = (list)}; \
				 item##__state.i < list_length(item##__state.l) && ((item = (kind star) take(list_nth_cell(item##__state.l, item##__state.i))), true); \
				 item##__state.i++)
