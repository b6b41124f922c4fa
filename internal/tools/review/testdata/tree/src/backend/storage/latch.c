#include "postgres.h"
#include "storage/latch.h"

static Latch latches[2];

static void
wake(int process)
{
	latches[process].is_set = true;
}

void
SetLatch(int process)
{
	wake(process);
}

int
CountLatches(void)
{
	return 2;
}
