/* Every report is made, whatever its level, so that its arguments are evaluated. */
#include "server.h"

ErrorContextCallback *error_context_stack;
sigjmp_buf *PG_exception_stack;
int			errno;

bool
standin_errstart(int level)
{
	mc_begin_report((level >= LOG) + (level >= WARNING) + (level >= ERROR) + (level >= FATAL) + (level >= PANIC));
	return true;
}

bool
standin_errstart_cold(int level)
{
	return errstart(level, NULL);
}

bool
standin_message_level_is_interesting(void)
{
	return true;
}
