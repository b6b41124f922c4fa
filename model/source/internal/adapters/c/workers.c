/* Background workers. A launch carries bgw_main_arg and the first four bytes of bgw_extra. */
#include "server.h"

#include "postmaster/bgworker.h"
#include "tcop/tcopprot.h"

void	   *mc_register_worker(const char *function, int arg, int extra, int notify_pid);

static BackgroundWorker my_entry;
BackgroundWorker *MyBgworkerEntry;

void
mc_start_worker(int arg, int extra)
{
	MyBgworkerEntry = &my_entry;
	my_entry.bgw_main_arg = Int32GetDatum(arg);
	memcpy(my_entry.bgw_extra, &extra, sizeof(extra));
#if PG_VERSION_NUM >= 190000
	/* Every worker starts with this handler, and no longer installs it itself. */
	pqsignal(SIGTERM, die);
#endif
}

bool
standin_RegisterDynamicBackgroundWorker(BackgroundWorker *worker, BackgroundWorkerHandle **handle)
{
	int			extra;
	void	   *registered;

	if (worker->bgw_restart_time != BGW_NEVER_RESTART)
		__mc_trap("RegisterDynamicBackgroundWorker", "the stand-in does not restart a dynamic worker");
	memcpy(&extra, worker->bgw_extra, sizeof(extra));
	registered = mc_register_worker(worker->bgw_function_name, DatumGetInt32(worker->bgw_main_arg), extra, worker->bgw_notify_pid);
	if (registered != NULL && handle != NULL)
		*handle = registered;
	return registered != NULL;
}

static BgwHandleStatus
mc_worker_status(int pid_or_status, pid_t *pid)
{
	if (pid_or_status <= 0)
		return pid_or_status == 0 ? BGWH_NOT_YET_STARTED : BGWH_STOPPED;
	*pid = pid_or_status;
	return BGWH_STARTED;
}

BgwHandleStatus
standin_GetBackgroundWorkerPid(BackgroundWorkerHandle *handle, pid_t *pid)
{
	return mc_worker_status(mc_worker_pid(handle), pid);
}

BgwHandleStatus
standin_WaitForBackgroundWorkerStartup(BackgroundWorkerHandle *handle, pid_t *pid)
{
	return mc_worker_status(mc_await_worker_start(handle), pid);
}

BgwHandleStatus
standin_WaitForBackgroundWorkerShutdown(BackgroundWorkerHandle *handle)
{
	mc_await_worker_end(handle);
	return BGWH_STOPPED;
}
