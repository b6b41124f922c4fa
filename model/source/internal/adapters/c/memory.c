/* Allocation and strings. There is one memory context, and it is never reset. */
#include "server.h"

#include "lib/stringinfo.h"
#include "storage/shmem.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

static MC_SHARED MemoryContextData memory;

MemoryContext CurrentMemoryContext = &memory;
MemoryContext TopMemoryContext = &memory;
MemoryContext TopTransactionContext = &memory;
MemoryContext CurTransactionContext = &memory;
MemoryContext CacheMemoryContext = &memory;

void *standin_palloc(Size size) { return __mc_alloc(size); }
void *standin_palloc0(Size size) { return __mc_alloc(size); }
void *standin_repalloc(void *old, Size size) { return __mc_realloc(old, size); }
void *standin_MemoryContextAlloc(MemoryContext context, Size size) { return __mc_alloc(size); }
void *standin_MemoryContextAllocZero(MemoryContext context, Size size) { return __mc_alloc(size); }
Size standin_add_size(Size a, Size b) { return a + b; }
Size standin_mul_size(Size a, Size b) { return a * b; }

/* What set-up allocates is shared. A process that asks later finds it by its name. */
static MC_SHARED struct
{
	const char *name;
	void	   *memory;
}			shmem[16];

void *
standin_ShmemInitStruct(const char *name, Size size, bool *found)
{
	int			i = 0;

	while (i < lengthof(shmem) - 1 && shmem[i].name != NULL && strcmp(shmem[i].name, name) != 0)
		i++;
	*found = shmem[i].name != NULL;
	if (!*found && (!mc_in_set_up() || i == lengthof(shmem) - 1))
		__mc_trap("ShmemInitStruct", "shared memory is created in set-up, in at most 15 pieces: call this function there first");
	if (!*found)
	{
		shmem[i].name = name;
		shmem[i].memory = __mc_alloc(size);
	}
	return shmem[i].memory;
}

char *
standin_pstrdup(const char *string)
{
	char	   *copy = palloc(strlen(string) + 1);

	strcpy(copy, string);
	return copy;
}

char *standin_MemoryContextStrdup(MemoryContext context, const char *string) { return pstrdup(string); }

int
standin_pg_strcasecmp(const char *a, const char *b)
{
	for (;; a++, b++)
	{
		int			x = *a >= 'A' && *a <= 'Z' ? *a - 'A' + 'a' : *a;
		int			y = *b >= 'A' && *b <= 'Z' ? *b - 'A' + 'a' : *b;

		if (x != y || x == 0)
			return x - y;
	}
}

/* A text is a C string. */
void *standin_cstring_to_text(const char *string) { return pstrdup(string); }
char *standin_text_to_cstring(const void *value) { return pstrdup(value); }
void *standin_pg_detoast_datum_packed(void *value) { return value; }
void *standin_pg_detoast_datum(void *value) { return value; }
