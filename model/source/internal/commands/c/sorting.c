/* qsort and bsearch, for arrays of identifiers. */
#include "server.h"

typedef int (*mc_order) (const void *, const void *);

int
standin_oid_cmp(const void *a, const void *b)
{
	return (*(const Oid *) a > *(const Oid *) b) - (*(const Oid *) a < *(const Oid *) b);
}

void
standin_pg_qsort(void *array, size_t count, size_t size, mc_order order)
{
	Oid		   *items = array;

	for (size_t end = 1; end < count; end++)
		for (size_t i = end; i > 0 && order(&items[i - 1], &items[i]) > 0; i--)
		{
			Oid			greater = items[i - 1];

			items[i - 1] = items[i];
			items[i] = greater;
		}
}

/* It halves the array as the real one does, so it misses in one that is not sorted. */
void *
standin_bsearch(const void *key, const void *array, size_t count, size_t size, mc_order order)
{
	Oid		   *items = (Oid *) array;

	for (size_t low = 0, high = count; low < high;)
	{
		size_t		middle = (low + high) / 2;
		int			side = order(key, &items[middle]);

		if (side == 0)
			return &items[middle];
		if (side < 0)
			high = middle;
		else
			low = middle + 1;
	}
	return NULL;
}
