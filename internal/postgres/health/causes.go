package health

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/mc/mc/internal/postgres/history"
	"github.com/mc/mc/internal/postgres/sqltext"
)

// A cause is a kind of trouble.
type cause struct {
	sign *regexp.Regexp
	// lasts is true if a retry fails alike until someone acts, and atStart if it does so before it applies anything.
	lasts, atStart bool
	// In cure, <sub> is the subscription, <pid> the process in the way, and <skip> how to skip the transaction.
	cure string
}

var sign = regexp.MustCompile

var causes = []cause{
	{sign: sign(`^out of logical replication worker slots`), cure: "Raise max_logical_replication_workers, and max_worker_processes with it, and restart the server."},
	{sign: sign(`^out of background worker slots`), cure: "Raise max_worker_processes and restart the server."},
	{sign: sign(`^could not fork|took too long to start`), cure: "See whether the machine is short of memory or processes."},
	{sign: sign(`max_active_replication_origins`), lasts: true, atStart: true, cure: "Raise max_active_replication_origins on the subscriber and restart it."},
	{
		sign: sign(`^cannot start logical replication workers|^could not find free replication (state|origin)`), lasts: true, atStart: true,
		cure: "Raise max_replication_slots on the subscriber (from 18 on, max_active_replication_origins) and restart it.",
	},
	{sign: sign(`all replication slots are in use`), atStart: true, cure: "Raise max_replication_slots on the publisher, or drop the slots that it no longer needs."},
	{sign: sign(`max_wal_senders`), atStart: true, cure: "Raise max_wal_senders on the publisher and restart it."},
	{sign: sign(`wal_level`), lasts: true, atStart: true, cure: "Set wal_level = logical on the publisher and restart it."},
	{
		sign: sign(`(authentication failed|pg_hba\.conf|no password supplied|password is required|permission denied to start WAL sender)`), lasts: true, atStart: true,
		cure: "Correct the role, its password or pg_hba.conf on the publisher, or use ALTER SUBSCRIPTION <sub> CONNECTION.",
	},
	{sign: sign(`could not connect to the publisher`), atStart: true, cure: "Start the publisher, or correct its address with ALTER SUBSCRIPTION <sub> CONNECTION."},
	{sign: sign(`replication slot ".*" is active for PID`), atStart: true, cure: "End the publisher's process that holds the slot, and give each subscription a slot of its own."},
	{
		sign: sign(`replication slot ".*" does not exist|can no longer (get changes from|access) replication slot|has already been removed|has no replication slot set`), lasts: true,
		cure: "The slot or its WAL is gone, and changes with it. Create the subscription again, and copy its tables afresh.",
	},
	{sign: sign(`publication ".*" does not exist`), lasts: true, cure: "Name one that exists with ALTER SUBSCRIPTION <sub> SET PUBLICATION."},
	{sign: sign(`^replication origin with ID \d+ is already active`), atStart: true, cure: "Have process <pid> call pg_replication_origin_session_reset(), or end it."},
	{sign: sign(`due to timeout`), cure: "Check the network and the publisher's load, or raise wal_receiver_timeout."},
	{sign: sign(`WAL stream|^data stream from publisher`), cure: "The publisher or the network ended the connection; the publisher's log says why."},
	{
		sign: sign(`^duplicate key value|^conflict detected|violates (\w+[ -])+constraint`), lasts: true,
		cure: "Delete or correct the subscriber's row or constraint<skip>.",
	},
	{sign: sign(`target relation ".*" does not exist|^schema ".*" does not exist`), lasts: true, cure: "Create the table on the subscriber."},
	{sign: sign(`is missing replicated column`), lasts: true, cure: "Add the column on the subscriber with ALTER TABLE."},
	{sign: sign(`(?i)replica identity`), lasts: true, cure: "Give the table the same primary key or REPLICA IDENTITY on both servers."},
	{
		sign: sign(`^permission denied|cannot SET ROLE|row-level security|not permitted to log in`), lasts: true,
		cure: "Grant the right to the subscription's owner, or use ALTER SUBSCRIPTION <sub> OWNER TO.",
	},
	{sign: sign(`^invalid input|^value too long|out of range|^incorrect binary data`), lasts: true, cure: "Give the column the publisher's type<skip>."},
	{
		sign: sign(`^deadlock detected`),
		cure: "If the processes are all apply workers, use ALTER SUBSCRIPTION <sub> SET (streaming = on), or drop the constraint that only the subscriber has.",
	},
	{sign: sign(`was terminated by signal 9\b`), cure: "Look for the out-of-memory killer in the kernel's log."},
	{sign: sign(`was terminated by`), lasts: true, cure: "Stop the crashes with ALTER SUBSCRIPTION <sub> DISABLE, and report the core file's backtrace."},
	{sign: sign(`No space left on device`), lasts: true, cure: "Free some disk space."},
}

func causeOf(e *history.Entry) cause {
	for _, c := range causes {
		if c.sign.MatchString(e.Message) {
			return c
		}
	}
	if e.IsError() && e.Context != "" && e.Kind != history.ParallelFailed {
		return cause{lasts: true, cure: "Remove the error's cause on the subscriber<skip>."}
	}
	return cause{}
}

var finishLSN = regexp.MustCompile(`finished at ([0-9A-F]+/[0-9A-F]+)$`)

func cure(e *history.Entry, subscription string) string {
	if e.Kind == history.Waits {
		return lockCure(e)
	}
	name, skip := sqlName(subscription), ""
	if found := finishLSN.FindStringSubmatch(e.Context); found != nil {
		skip = ", or give up the whole transaction with ALTER SUBSCRIPTION " + name + " SKIP (lsn = '" + found[1] + "')"
	}
	return strings.NewReplacer("<sub>", name, "<skip>", skip, "<pid>", strconv.Itoa(e.Process)).Replace(causeOf(e).cure)
}

func sqlName(subscription string) string { return sqltext.Quote(cmp.Or(subscription, "name")) }

func lockCure(e *history.Entry) string {
	switch holder, known := e.Holder(); {
	case !known:
		return "End the transaction that holds the lock; pg_blocking_pids(" + strconv.Itoa(e.PID) + ") names it."
	case holder == 0:
		return "A prepared transaction holds the lock; pg_prepared_xacts lists it. Commit it or roll it back."
	default:
		return "End the transaction of process " + strconv.Itoa(holder) + ", if need be with pg_terminate_backend(" + strconv.Itoa(holder) + ")."
	}
}
