/* A process's own hash tables, for keys of 32 bits. Entries are kept in order, so equal tables are one state. */
#include "server.h"

#include "utils/hsearch.h"

struct mc_entry
{
	uint32		key;
	void	   *value;
	struct mc_entry *next;
};

struct HTAB
{
	Size		entry_size;
	struct mc_entry *first;
};

HTAB *
standin_hash_create(const char *name, long expected, const HASHCTL *layout, int flags)
{
	HTAB	   *table = palloc(sizeof(HTAB));

	if (layout->keysize != sizeof(uint32) || (flags & HASH_BLOBS) == 0)
		__mc_trap("hash_create", "the stand-in takes only keys of 32 bits");
	table->entry_size = layout->entrysize;
	return table;
}

void standin_hash_destroy(HTAB *table) {}

void *
standin_hash_search(HTAB *table, const void *key_address, HASHACTION action, bool *was_there)
{
	uint32		key = *(const uint32 *) key_address;
	struct mc_entry **link = &table->first;
	struct mc_entry *entry;

	while (*link != NULL && (*link)->key < key)
		link = &(*link)->next;
	entry = *link != NULL && (*link)->key == key ? *link : NULL;
	if (was_there != NULL)
		*was_there = entry != NULL;
	if (entry != NULL && action == HASH_REMOVE)
		*link = entry->next;
	if (entry == NULL && (action == HASH_ENTER || action == HASH_ENTER_NULL))
	{
		entry = palloc(sizeof(*entry));
		*entry = (struct mc_entry) {key, __mc_alloc_keyed(table->entry_size, key), *link};
		*link = entry;
	}
	return entry == NULL ? NULL : entry->value;
}
