/* The calls of libpqwalreceiver. A connection's state is in Go, so the C's pointer only has to be other than NULL. */
#include "catalog.h"

#include "replication/logicalproto.h"
#include "replication/walreceiver.h"

char	   *mc_receive(void);

struct WalReceiverConn
{
	bool		unused;
};

static MC_SHARED struct WalReceiverConn mc_connection;

/* Zero turns feedback off. */
int			wal_receiver_status_interval = 0;

#if PG_VERSION_NUM >= 170000
#define MC_CONNECT_OPTIONS bool replication, bool logical, bool password
#else
#define MC_CONNECT_OPTIONS bool logical, bool password
#endif

WalReceiverConn *
standin_walrcv_connect(const char *where, MC_CONNECT_OPTIONS, const char *name)
{
	mc_connect(name);
	return &mc_connection;
}

char *
standin_walrcv_identify_system(void)
{
	mc_ask("the publisher's identity");
	return NULL;
}

int standin_walrcv_server_version(void) { return PG_VERSION_NUM; }

#if PG_VERSION_NUM >= 170000
#define MC_SLOT_OPTIONS bool two_phase, bool failover, int snapshot
#else
#define MC_SLOT_OPTIONS bool two_phase, int snapshot
#endif

char *
standin_walrcv_create_slot(WalReceiverConn *connection, const char *name, bool temporary, MC_SLOT_OPTIONS, XLogRecPtr *start)
{
	XLogRecPtr	consistent;

	if (temporary || two_phase)
		__mc_trap("walrcv_create_slot", "the publisher's stand-in makes no temporary or two-phase slots");
	consistent = mc_create_slot(name, snapshot == CRS_USE_SNAPSHOT);
	if (start != NULL)
		*start = consistent;
	return NULL;
}

bool
standin_walrcv_startstreaming(WalReceiverConn *connection, const WalRcvStreamOptions *options)
{
	const char *streaming = options->proto.logical.streaming_str;
	bool		parallel = streaming != NULL && strcmp(streaming, "parallel") == 0 &&
		options->proto.logical.proto_version >= LOGICALREP_PROTO_STREAM_PARALLEL_VERSION_NUM;

	if (!options->logical || options->proto.logical.twophase ||
		(mc_subscription_options.substream == LOGICALREP_STREAM_PARALLEL ? !parallel : streaming != NULL))
		__mc_trap("walrcv_startstreaming", "the publisher's log is fixed, and is not what these options ask for");
	mc_start_streaming(options->slotname, options->startpoint);
	return true;
}

int
standin_walrcv_receive(WalReceiverConn *connection, char **message)
{
	char	   *received = mc_receive();

	*message = received[0] == '\0' ? NULL : received;
	return strlen(received);
}

int
standin_WaitLatchOrSocket(Latch *latch, int wanted, pgsocket socket, long milliseconds)
{
	int			events;

	if ((wanted & WL_LATCH_SET) == 0 || (wanted & WL_SOCKET_READABLE) == 0)
		__mc_trap("WaitLatchOrSocket", "the stand-in waits for both the latch and the publisher");
	Assert((wanted & (WL_EXIT_ON_PM_DEATH | WL_POSTMASTER_DEATH)) != 0);
	events = mc_wait_for_message(mc_latch_number(latch), (wanted & WL_TIMEOUT) != 0 ? milliseconds : -1);
	return events == 1 ? WL_LATCH_SET : events == 2 ? WL_SOCKET_READABLE : WL_TIMEOUT;
}
