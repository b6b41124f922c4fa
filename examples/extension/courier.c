/*
 * courier.c
 *		An extension whose background worker delivers what backends post.
 *
 * It has a lost wakeup, which fix.patch repairs. README.md shows how mc finds it.
 */
#include "postgres.h"

#include "fmgr.h"
#include "miscadmin.h"
#include "postmaster/bgworker.h"
#include "postmaster/interrupt.h"
#include "storage/ipc.h"
#include "storage/latch.h"
#include "storage/lwlock.h"
#include "storage/shmem.h"
#include "storage/spin.h"
#include "utils/wait_event.h"

PG_MODULE_MAGIC;

PG_FUNCTION_INFO_V1(courier_post);
PGDLLEXPORT void courier_main(Datum arg);

typedef struct Mailbox
{
	slock_t		mutex;			/* guards the other fields */
	int			parcels;		/* posted, and not yet taken */
	Latch	   *courier;		/* NULL while no worker runs */
} Mailbox;

static Mailbox *mailbox;

static shmem_request_hook_type next_request_hook;
static shmem_startup_hook_type next_startup_hook;

static void
courier_shmem_request(void)
{
	if (next_request_hook)
		next_request_hook();
	RequestAddinShmemSpace(sizeof(Mailbox));
}

static void
courier_shmem_startup(void)
{
	bool		found;

	if (next_startup_hook)
		next_startup_hook();
	LWLockAcquire(AddinShmemInitLock, LW_EXCLUSIVE);
	mailbox = ShmemInitStruct("courier", sizeof(Mailbox), &found);
	if (!found)
	{
		SpinLockInit(&mailbox->mutex);
		mailbox->parcels = 0;
		mailbox->courier = NULL;
	}
	LWLockRelease(AddinShmemInitLock);
}

void
_PG_init(void)
{
	BackgroundWorker worker = {
		.bgw_name = "courier",
		.bgw_type = "courier",
		.bgw_flags = BGWORKER_SHMEM_ACCESS,
		.bgw_start_time = BgWorkerStart_ConsistentState,
		.bgw_restart_time = 1,
		.bgw_library_name = "courier",
		.bgw_function_name = "courier_main",
	};

	if (!process_shared_preload_libraries_in_progress)
		ereport(ERROR, errmsg("courier must be loaded by shared_preload_libraries"));
	next_request_hook = shmem_request_hook;
	shmem_request_hook = courier_shmem_request;
	next_startup_hook = shmem_startup_hook;
	shmem_startup_hook = courier_shmem_startup;
	RegisterBackgroundWorker(&worker);
}

/* SELECT courier_post() leaves one parcel, and wakes the worker. */
Datum
courier_post(PG_FUNCTION_ARGS)
{
	Latch	   *courier;

	SpinLockAcquire(&mailbox->mutex);
	mailbox->parcels++;
	courier = mailbox->courier;
	SpinLockRelease(&mailbox->mutex);
	if (courier != NULL)
		SetLatch(courier);
	PG_RETURN_VOID();
}

static void
publish_latch(Latch *latch)
{
	SpinLockAcquire(&mailbox->mutex);
	mailbox->courier = latch;
	SpinLockRelease(&mailbox->mutex);
}

static void
courier_exit(int code, Datum arg)
{
	publish_latch(NULL);
}

static void
deliver_parcels(void)
{
	int			taken;

	SpinLockAcquire(&mailbox->mutex);
	taken = mailbox->parcels;
	mailbox->parcels = 0;
	SpinLockRelease(&mailbox->mutex);
	if (taken > 0)
		elog(LOG, "courier: %d delivered", taken);
}

void
courier_main(Datum arg)
{
	pqsignal(SIGTERM, SignalHandlerForShutdownRequest);
	BackgroundWorkerUnblockSignals();
	before_shmem_exit(courier_exit, (Datum) 0);
	publish_latch(MyLatch);

	while (!ShutdownRequestPending)
	{
		deliver_parcels();
		ResetLatch(MyLatch);
		(void) WaitLatch(MyLatch, WL_LATCH_SET | WL_TIMEOUT | WL_EXIT_ON_PM_DEATH,
						 60 * 1000L, PG_WAIT_EXTENSION);
	}
	/* The postmaster starts a worker again unless it exits with 0. */
	proc_exit(1);
}
