package confirm

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// survivalSpan is how long a worker must outlast a DROP SUBSCRIPTION that has
// returned. One that the command stops has left its slot by then already.
const survivalSpan = 500 * time.Millisecond

// syncWorker returns the PID of the sync worker of the subscription with this OID,
// or 0. It avoids pg_subscription, which DROP SUBSCRIPTION locks in older releases.
func (t *trial) syncWorker(subid int) int {
	return ask[int](t, t.sub, "SELECT min(pid) FROM pg_stat_get_subscription(NULL) WHERE subid::int = $1 AND relid IS NOT NULL", subid)
}

func (t *trial) subscriptionID(name string) int {
	return ask[int](t, t.sub, "SELECT oid::int FROM pg_subscription WHERE subname = $1", name)
}

func (t *trial) terminate(pid int) {
	t.exec(t.sub, fmt.Sprintf("SELECT pg_terminate_backend(%d)", pid))
	t.await(fmt.Sprintf("process %d to exit", pid), func() bool { return !t.running(pid) })
}

// begin runs a statement that will block, in a session of its own. It returns that
// session's PID, and a function that waits for the statement and must be called.
func (t *trial) begin(sql string) (pid int, finish func()) {
	conn := t.session(t.subscriber)
	pid = ask[int](t, conn, "SELECT pg_backend_pid()")
	if t.err != nil {
		return 0, func() {}
	}
	ctx, cancel := context.WithTimeout(t.ctx, patience)
	done := make(chan error)
	go func() {
		_, err := conn.Exec(ctx, sql)
		done <- err
	}()
	return pid, func() {
		defer cancel()
		if t.err != nil {
			cancel()
		}
		if err := <-done; err != nil {
			t.fail("%s: %w", sql, err)
		}
	}
}

// wrongWorker hands a slot that DROP SUBSCRIPTION has listed to another subscription.
// The newcomer is a sync worker: before 16.11 and 17.7 the command's catalog lock
// holds up the launcher, but not an apply worker that is running already.
func wrongWorker(t *trial) finding {
	t.makeTable()
	t.exec(t.session(t.subscriber), "BEGIN", "LOCK TABLE t IN SHARE MODE")
	t.subscribe("s", "copy_data = true")
	dropped := t.subscriptionID("s")
	first := t.awaitProcess("the sync worker of s to reach the table", func() int {
		if pid := t.syncWorker(dropped); t.waitsIn(pid, tableLockWait) {
			return pid
		}
		return 0
	})
	apply := t.awaitLeader()
	t.did(cueSyncSlot, "s has an apply worker (PID %d), and a sync worker (PID %d) that waits for a table lock", apply, first)

	t.subscribe("other", "copy_data = true")
	other := t.subscriptionID("other")
	t.await("the other subscription to want a slot", func() bool {
		return strings.Contains(t.subscriberLog(), "out of logical replication worker slots")
	})
	t.pauseIn(apply, applyIdle)

	var victim int
	passSlotOn := func() {
		t.terminate(first)
		t.did(cueSlotFreed, "the sync worker of s is terminated, which frees its slot")
		victim = t.awaitProcess("the other subscription's sync worker", func() int { return t.syncWorker(other) })
		t.did(cueSlotReused, "the sync worker of subscription other (PID %d) takes that slot", victim)
	}
	if t.control {
		passSlotOn()
	}
	dropper, finish := t.begin("DROP SUBSCRIPTION s")
	t.await("DROP SUBSCRIPTION to wait for the apply worker", func() bool { return t.waitsIn(dropper, stopWait) })
	t.did(cueDrop, "DROP SUBSCRIPTION s has listed its workers' slots, and waits for the apply worker, which is paused")
	if !t.control {
		passSlotOn()
	}
	t.resume(apply)
	finish()

	alive := func() bool { return t.syncWorker(other) == victim }
	if t.stalls("the other subscription's worker to end or to last", survivalSpan, alive, func() bool { return !alive() }) {
		t.did(noCue, "the command has returned, and PID %d is still running", victim)
		return finding{text: "the other subscription's worker outlasted DROP SUBSCRIPTION"}
	}
	t.await("the worker's last line in the log", func() bool { return !t.running(victim) })
	if !t.logged(victim, "due to administrator command") {
		t.fail("process %d ended, but not by SIGTERM", victim)
	}
	t.did(cueEnd, "the apply worker is resumed, and the command goes on to terminate PID %d", victim)
	return finding{fault: true, violated: true, text: "DROP SUBSCRIPTION terminated a worker of another subscription"}
}

// logged reports whether a process of the subscriber has written a line with this text.
func (t *trial) logged(pid int, text string) bool {
	for line := range strings.Lines(t.subscriberLog()) {
		if strings.Contains(line, fmt.Sprintf("[%d]", pid)) && strings.Contains(line, text) {
			return true
		}
	}
	return false
}

// leakedSlot ends a leader while the postmaster has yet to fork its parallel worker.
// The worker then finds no segment to map, and exits without touching its slot.
func leakedSlot(t *trial) finding {
	const later = 3
	t.makeTable()
	t.subscribe("s", "copy_data = false, streaming = parallel")
	leader := t.awaitLeader()
	writer := t.session(t.publisher)
	postmaster := t.subscriber.postmaster.Pid
	hasWorker := func() bool {
		return ask[bool](t, t.sub, "SELECT count(*) > 0 FROM pg_stat_subscription WHERE leader_pid IS NOT NULL")
	}
	stream := func(n int) (sent string) {
		t.exec(writer, "BEGIN", fmt.Sprintf("INSERT INTO t SELECT generate_series(%d, %d)", 1000*n+1, 1000*n+1000))
		return t.flush()
	}
	commit := func(n int) {
		t.exec(writer, "COMMIT")
		t.await("the transaction to be applied", func() bool { return t.hasRow(1000*n + 1) })
	}

	if t.control {
		stream(0)
		t.await("a parallel worker to attach", hasWorker)
	} else {
		t.pause(postmaster)
		stream(0)
		t.await("the leader to launch a parallel worker", func() bool { return t.waitsIn(leader, attachWait) })
	}
	t.did(cueParallelLaunch, "a transaction is streamed, and the leader (PID %d) launches a parallel worker", leader)
	t.terminate(leader)
	t.did(cueCrash, "the leader is terminated")
	if !t.control {
		t.resume(postmaster)
		t.await("the parallel worker to fail or to attach", func() bool {
			return hasWorker() || strings.Contains(t.subscriberLog(), "dynamic shared memory segment")
		})
		t.did(cueNoSegment, "the postmaster, paused until now, forks the worker, whose segment has gone")
	}
	commit(0)
	leader = t.awaitLeader()

	for n := 1; n <= later; n++ {
		sent := stream(n)
		t.await("the transaction to be streamed", func() bool { return t.received(leader, sent) })
		if hasWorker() {
			t.did(noCue, "the next leader (PID %d) gives a transaction to a parallel worker", leader)
			return finding{text: "the next leader got a parallel worker"}
		}
		commit(n)
	}
	t.did(cueEnd, "the next leader (PID %d) gets no parallel worker for any of %d streamed transactions", leader, later)
	return finding{fault: true, violated: true, text: "the parallel worker's slot stayed in use, and parallel apply stopped without a message"}
}
