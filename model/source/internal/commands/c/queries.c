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

void
standin_initStringInfo(StringInfo text)
{
	text->maxlen = 64;
	text->data = palloc(text->maxlen);
	text->len = text->cursor = 0;
}

/* Only a first %s is filled in, which is all that the commands above need. */
void
standin_appendStringInfo(StringInfo text, const char *format, Datum first)
{
	const char *next = format;

	while (*next != '\0' && *next != '%')
		next++;
	if (*next == '%' && next[1] == 's')
		snprintf(text->data + text->len, text->maxlen - text->len, format, DatumGetCString(first));
	else
		strlcpy(text->data + text->len, format, text->maxlen - text->len);
	text->len = strlen(text->data);
}
