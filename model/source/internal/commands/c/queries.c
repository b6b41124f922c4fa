/* Commands for the publisher. */
#include "server.h"

#include "replication/walreceiver.h"

WalRcvExecResult *
standin_walrcv_exec(WalReceiverConn *connection, const char *command)
{
	WalRcvExecResult *result = palloc(sizeof(*result));

	Assert(connection != NULL);
	if (mc_execute(command))
		result->status = WALRCV_OK_COMMAND;
	else
	{
		result->status = WALRCV_ERROR;
		result->sqlstate = ERRCODE_UNDEFINED_OBJECT;
	}
	return result;
}

const char *standin_quote_identifier(const char *name) { return name; }
