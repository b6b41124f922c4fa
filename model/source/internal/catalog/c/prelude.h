/* The tree's inline functions use this before the stand-in is defined. */
struct HeapTupleData;
void	   *mc_form_of(const struct HeapTupleData *tuple);
#define standin_GETSTRUCT(tuple) mc_form_of(tuple)
#define standin_InitDirtySnapshot(snapshot) ((snapshot).snapshot_type = SNAPSHOT_DIRTY)

/* Names mean nothing here. */
#define standin_RelationGetRelationName(relation) "t"
#define standin_RelationGetNamespace(relation) InvalidOid
