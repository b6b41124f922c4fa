/* Each process's PGPROC and globals, and its signals. */
#include "server.h"

#include "libpq/pqsignal.h"
#include "postmaster/interrupt.h"
#include "storage/procarray.h"

MC_SHARED PGPROC procs[32];
LWLockPadded *MainLWLockArray;

PGPROC	   *MyProc;
int			MyProcPid;
struct Latch *MyLatch;
Oid			MyDatabaseId = 1;
bool		IsUnderPostmaster;
bool		IsBinaryUpgrade;
volatile sig_atomic_t ConfigReloadPending;
volatile sig_atomic_t ShutdownRequestPending;

void
mc_start_server(void)
{
	MainLWLockArray = __mc_alloc(NUM_INDIVIDUAL_LWLOCKS * sizeof(LWLockPadded));
#define MC_LWLOCK(number, name) MainLWLockArray[number].lock.tranche = mc_new_lwlock(name);
#include "mc_lwlocks.h"
}

void
mc_add_process(int id, int pid, int latch)
{
	if (id >= lengthof(procs))
		__mc_trap("a process", "a harness has at most 32");
	procs[id].pid = pid;
	mc_latch_number(&procs[id].procLatch) = latch;
}

void
mc_start_process(int id)
{
	IsUnderPostmaster = true;
	MyProc = &procs[id];
	MyProcPid = MyProc->pid;
	MyLatch = &MyProc->procLatch;
}

bool standin_RecoveryInProgress(void) { return false; }
bool standin_PostmasterIsAlive(void) { return true; }

void
standin_pqsignal(int signal, void (*handler) (int))
{
	if (handler == SIG_DFL)
		__mc_trap("pqsignal", "the stand-in does not take SIG_DFL");
	mc_install_handler(signal, handler == SIG_IGN ? NULL : handler);
}

void
standin_SignalHandlerForConfigReload(void)
{
	ConfigReloadPending = true;
	SetLatch(MyLatch);
}

void
standin_SignalHandlerForShutdownRequest(void)
{
	ShutdownRequestPending = true;
	SetLatch(MyLatch);
}
