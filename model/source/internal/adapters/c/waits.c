/* Latches, condition variables and time. */
#include "server.h"

#include "storage/condition_variable.h"
#include "utils/timestamp.h"
#include "utils/wait_event.h"

void
standin_InitSharedLatch(Latch *latch)
{
	if (!mc_in_set_up())
		__mc_trap("InitSharedLatch", "latches are created in set-up");
	mc_latch_number(latch) = mc_new_latch();
}

void standin_SetLatch(Latch *latch) { mc_set_latch(mc_latch_number(latch)); }
void standin_ResetLatch(Latch *latch) { mc_reset_latch(mc_latch_number(latch)); }
void standin_OwnLatch(Latch *latch) { mc_own_latch(mc_latch_number(latch)); }
void standin_DisownLatch(Latch *latch) { mc_disown_latch(mc_latch_number(latch)); }

int
standin_WaitLatch(Latch *latch, int events, long milliseconds, uint32 what)
{
	Assert((events & (WL_EXIT_ON_PM_DEATH | WL_POSTMASTER_DEATH)) != 0);
	Assert((events & WL_TIMEOUT) == 0 || milliseconds >= 0);
	if ((events & WL_TIMEOUT) == 0)
		milliseconds = -1;
	if ((events & WL_LATCH_SET) == 0)
		mc_sleep(milliseconds);
	else if (mc_wait_latch(mc_latch_number(latch), milliseconds, what == WAIT_EVENT_LOGICAL_PARALLEL_APPLY_MAIN))
		return WL_LATCH_SET;
	return WL_TIMEOUT;
}

void standin_pg_usleep(long microseconds) { mc_sleep(Max(microseconds / 1000, 0)); }

void
standin_ConditionVariableInit(ConditionVariable *cv)
{
	if (!mc_in_set_up())
		__mc_trap("ConditionVariableInit", "condition variables are created in set-up: later, it would forget those who sleep");
	mc_cv_number(cv) = mc_new_condition_variable();
}

void standin_ConditionVariablePrepareToSleep(ConditionVariable *cv) { mc_prepare_to_sleep(mc_cv_number(cv)); }
void standin_ConditionVariableSleep(ConditionVariable *cv) { mc_sleep_on(mc_cv_number(cv), -1); }
bool standin_ConditionVariableTimedSleep(ConditionVariable *cv, long milliseconds) { return mc_sleep_on(mc_cv_number(cv), milliseconds); }
void standin_ConditionVariableSignal(ConditionVariable *cv) { mc_signal(mc_cv_number(cv)); }
void standin_ConditionVariableBroadcast(ConditionVariable *cv) { mc_broadcast(mc_cv_number(cv)); }

/* Time has two values: "recently", and anything less, which is long ago. */
#define MC_RECENTLY 1
/* Longer than any delay that a design relies on, and shorter than a fallback. */
#define MC_A_WHILE 9999

TimestampTz standin_GetCurrentTimestamp(void) { return MC_RECENTLY; }

bool
standin_TimestampDifferenceExceeds(TimestampTz start, TimestampTz stop, int milliseconds)
{
	return stop >= start && (start < MC_RECENTLY || mc_has_passed(milliseconds));
}

long
standin_TimestampDifferenceMilliseconds(TimestampTz start, TimestampTz stop)
{
	return TimestampDifferenceExceeds(start, stop, MC_A_WHILE) ? MC_A_WHILE : 0;
}
