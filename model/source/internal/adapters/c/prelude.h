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
