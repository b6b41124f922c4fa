package confirm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
)

// Wait events, as pg_stat_activity shows them. Their case varies by release.
const (
	launcherIdle  = "LogicalLauncherMain"
	attachWait    = "BgWorkerStartup"
	stopWait      = "BgWorkerShutdown"
	applyIdle     = "LogicalApplyMain"
	handoverWait  = "LogicalSyncStateChange"
	tableLockWait = "relation"
	keyWait       = "transactionid"
	replyWait     = "LibPQWalReceiverReceive"
	commandWait   = "ClientRead"
	walWait       = "WalSenderWaitForWAL"
	senderIdle    = "WalSenderMain"
)

// The two locks of parallel apply, as pg_locks.objsubid tells them apart.
const (
	streamLock      = 0
	transactionLock = 1
)

func (t *trial) subscribe(name, options string) {
	conninfo := strings.ReplaceAll(t.publisher.conninfo(), "'", "''")
	t.exec(t.sub, fmt.Sprintf("CREATE SUBSCRIPTION %s CONNECTION '%s' PUBLICATION p WITH (%s)", name, conninfo, options))
}

// makeTable makes table t, with a key on the subscriber only, and publishes it.
func (t *trial) makeTable() {
	t.exec(t.pub, "CREATE TABLE t (a int, b text)", "CREATE PUBLICATION p FOR TABLE t")
	t.exec(t.sub, "CREATE TABLE t (a int PRIMARY KEY, b text)")
}

func (t *trial) waitsIn(pid int, event string) bool { return t.waitsOn(t.sub, pid, event) }

func (t *trial) waitsOn(conn *pgx.Conn, pid int, events ...string) bool {
	current := ask[string](t, conn, "SELECT wait_event FROM pg_stat_activity WHERE pid = $1", pid)
	return slices.ContainsFunc(events, func(event string) bool { return strings.EqualFold(event, current) })
}

func (t *trial) running(pid int) bool {
	return ask[bool](t, t.sub, "SELECT true FROM pg_stat_activity WHERE pid = $1", pid)
}

// applyWorker returns the PID of a subscription's leader, or 0.
func (t *trial) applyWorker(subscription string) int {
	return ask[int](t, t.sub, "SELECT min(pid) FROM pg_stat_subscription WHERE subname = $1 AND relid IS NULL AND leader_pid IS NULL", subscription)
}

// awaitProcess polls until find returns a PID.
func (t *trial) awaitProcess(what string, find func() int) (pid int) {
	t.await(what, func() bool {
		pid = find()
		return pid != 0
	})
	return pid
}

// awaitLeader returns the leader of subscription s once it is in its main loop.
func (t *trial) awaitLeader() int {
	return t.awaitProcess("the apply worker to reach its main loop", func() int {
		if pid := t.applyWorker("s"); t.waitsIn(pid, applyIdle) {
			return pid
		}
		return 0
	})
}

// applyLockWaiter returns a process that waits for a stream or transaction lock, or 0.
func (t *trial) applyLockWaiter(lock int) int {
	return ask[int](t, t.sub, "SELECT min(pid) FROM pg_locks WHERE locktype = 'applytransaction' AND objsubid = $1 AND NOT granted", lock)
}

// keyWaiter returns a process that waits for the transaction which holds a key, or 0.
func (t *trial) keyWaiter() int {
	return ask[int](t, t.sub, "SELECT min(pid) FROM pg_locks WHERE locktype = $1 AND NOT granted", keyWait)
}

func (t *trial) deadlocks() int {
	return ask[int](t, t.sub, "SELECT sum(deadlocks)::int FROM pg_stat_database")
}

func (t *trial) hasRow(key int) bool {
	return ask[bool](t, t.sub, "SELECT true FROM t WHERE a = $1", key)
}

// flush makes the publisher send what open transactions have written: only
// flushed WAL is decoded. It returns the position of the last record before it.
func (t *trial) flush() (lsn string) {
	return ask[string](t, t.pub, "SELECT pg_switch_wal()::text")
}

// received reports whether a worker has been sent everything up to lsn.
func (t *trial) received(pid int, lsn string) bool {
	return ask[bool](t, t.sub, "SELECT received_lsn >= $2::text::pg_lsn FROM pg_stat_subscription WHERE pid = $1", pid, lsn)
}
