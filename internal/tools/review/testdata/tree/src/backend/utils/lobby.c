#include "postgres.h"
#include "replication/bell.h"

int
Add(int a, int b)
{
	return a + b;
}

void
CheckIn(bool late)
{
	if (late)
		RingBell();
}

void
CheckOut(void)
{
	NudgePorter(2);
}
