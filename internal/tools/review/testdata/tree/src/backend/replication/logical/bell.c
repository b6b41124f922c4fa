#include "postgres.h"
#include "replication/bell.h"
#include "storage/latch.h"

Desk		desk;

extern void record_tip(int coins);
extern void pg_write_barrier(void);
extern void note_change(int served);

void
RingBell(void)
{
	int			before = desk.waiting;

	if (before > MOST_GUESTS)
	{
		desk.served = 0;
		return;
	}
	desk.waiting = before + 1;
	pg_write_barrier();
	SetLatch(PORTER);
}

/* This has a fault from the start: it does not wake the porter. */
void
RingQuietly(void)
{
	desk.express = true;
	desk.waiting++;
}

void
PorterMain(void)
{
	for (;;)
	{
		ResetLatch();
		CHECK_FOR_INTERRUPTS();
		while (desk.served < desk.waiting)
		{
			desk.served++;
			record_tip(TIP);
		}
		WaitLatch(-1);
	}
}

int
Unserved(void)
{
	return desk.waiting - desk.served;
}

void
record_tip(int coins)
{
	elog(DEBUG1, "%d coins", coins);
}

int
ShowDesk(void)
{
	return desk.waiting * 100;
}

void
NudgePorter(int urgency)
{
	int			level = urgency + 1;
	bool		urgent = level > 2;

	if (urgent)
		SetLatch(PORTER);
}
