/* Reading a message, as wire.go writes it. The C's own cursor says where. */
#include "catalog.h"

#include "libpq/pqformat.h"
#include "replication/logicalproto.h"

static int
mc_next_byte(StringInfo message, int width)
{
	Assert(message->cursor + width <= message->len);
	message->cursor += width;
	return message->data[message->cursor - width];
}

unsigned int standin_pq_getmsgint(StringInfo message, int width) { return mc_next_byte(message, width) - '0'; }
int64 standin_pq_getmsgint64(StringInfo message) { return mc_next_byte(message, 8) - '0'; }

/* The one byte that is a number, a keepalive's request for a reply, is never set. */
int
standin_pq_getmsgbyte(StringInfo message)
{
	int			byte = mc_next_byte(message, 1);

	return byte == '0' ? 0 : byte;
}

typedef struct mc_body
{
	int			event, xid, detail;
} mc_body;

static mc_body
mc_read_body(StringInfo message)
{
	mc_body		body;

	body.event = mc_next_byte(message, 1) - '0';
	body.xid = mc_next_byte(message, 1) - '0';
	body.detail = mc_next_byte(message, 1) - '0';
	Assert(message->cursor == message->len);
	return body;
}

#define MC_BEGINS(body) ((body).event + 1)
#define MC_ENDS(body) ((body).event + 2)
/* Any time but 0, which means none. */
#define MC_TIME 1

void
standin_logicalrep_read_begin(StringInfo message, LogicalRepBeginData *result)
{
	mc_body		body = mc_read_body(message);

	*result = (LogicalRepBeginData) {.final_lsn = MC_BEGINS(body),.committime = MC_TIME,.xid = body.xid};
}

TransactionId
standin_logicalrep_read_stream_commit(StringInfo message, LogicalRepCommitData *result)
{
	mc_body		body = mc_read_body(message);

	*result = (LogicalRepCommitData) {.commit_lsn = MC_BEGINS(body),.end_lsn = MC_ENDS(body),.committime = MC_TIME};
	return body.xid;
}

void standin_logicalrep_read_commit(StringInfo message, LogicalRepCommitData *result) { logicalrep_read_stream_commit(message, result); }

TransactionId
standin_logicalrep_read_stream_start(StringInfo message, bool *is_first)
{
	mc_body		body = mc_read_body(message);

	*is_first = body.detail;
	return body.xid;
}

void
standin_logicalrep_read_stream_abort(StringInfo message, LogicalRepStreamAbortData *result, bool with_lsn)
{
	mc_body		body = mc_read_body(message);

	*result = (LogicalRepStreamAbortData) {.xid = body.xid,.subxid = body.detail};
	if (with_lsn)
	{
		result->abort_lsn = MC_ENDS(body);
		result->abort_time = MC_TIME;
	}
}

void
standin_logicalrep_read_stream_prepare(StringInfo message, LogicalRepPreparedTxnData *result)
{
	mc_body		body = mc_read_body(message);

	result->prepare_lsn = MC_BEGINS(body);
	result->end_lsn = MC_ENDS(body);
	result->prepare_time = MC_TIME;
	result->xid = body.xid;
}

void
standin_logicalrep_read_commit_prepared(StringInfo message, LogicalRepCommitPreparedTxnData *result)
{
	mc_body		body = mc_read_body(message);

	result->commit_lsn = MC_BEGINS(body);
	result->end_lsn = MC_ENDS(body);
	result->commit_time = MC_TIME;
	result->xid = body.xid;
}

void
standin_logicalrep_read_rollback_prepared(StringInfo message, LogicalRepRollbackPreparedTxnData *result)
{
	mc_body		body = mc_read_body(message);

	result->prepare_end_lsn = InvalidXLogRecPtr;
	result->rollback_end_lsn = MC_ENDS(body);
	result->prepare_time = result->rollback_time = MC_TIME;
	result->xid = body.xid;
}

/* A row is the number of its event, which travels as the tuple's count of columns. */
LogicalRepRelId
standin_logicalrep_read_insert(StringInfo message, LogicalRepTupleData *row)
{
	mc_body		body = mc_read_body(message);

	row->ncols = body.event;
	return MC_TABLE_OID(body.detail);
}
