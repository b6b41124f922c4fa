package confirm

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// streamedKeys is large enough to be streamed under logical_decoding_work_mem = 64kB.
const streamedKeys = "INSERT INTO t SELECT generate_series(1, 1000)"

const (
	// hangSpan is three times deadlock_timeout. Each waiter looks for a cycle once, after the first.
	hangSpan = 3 * time.Second
	// sendSpan is well past the 10 s after which a leader gives up on a full queue.
	sendSpan = 30 * time.Second
)

// streaming is the subscription option: a control applies everything in the leader.
func (t *trial) streaming() string {
	if t.control {
		return "streaming = on"
	}
	return "streaming = parallel"
}

// A deadlock is a recipe in which transaction 2 needs key 1, which the open,
// streamed transaction 1 holds.
type deadlock struct {
	// second is transaction 2's statement, and size says how much it writes.
	second, size string
	// members is the length of the cycle.
	members int
	// spools is true if the leader must give up on a full queue first.
	spools bool
}

func (d deadlock) run(t *trial) finding {
	t.makeTable()
	t.subscribe("s", "copy_data = false, "+t.streaming())
	leader := t.awaitLeader()
	names := map[int]string{leader: "the leader"}

	t.exec(t.session(t.publisher), "BEGIN", streamedKeys)
	sent := t.flush()
	t.did(cueStream, "transaction 1 inserts keys 1 to 1000 and stays open; it is streamed to the leader (PID %d)", leader)
	if t.control {
		t.await("the leader to spool transaction 1", func() bool { return t.received(leader, sent) })
	} else {
		worker := t.awaitProcess("a parallel worker to wait for the stream lock", func() int { return t.applyLockWaiter(streamLock) })
		names[worker] = "worker 1"
		t.did(cueStreamLock, "worker 1 (PID %d) holds key 1 and waits for the stream lock", worker)
	}
	t.exec(t.pub, d.second)
	t.did(cueSecond, "transaction 2 inserts %s, and commits", d.size)

	span := hangSpan
	if d.spools {
		span = sendSpan
	}
	hung := t.stalls("a deadlock report or transaction 2's rows", span,
		func() bool { return t.keyWaiter() != 0 },
		func() bool { return t.deadlocks() > 0 || t.hasRow(1) })
	switch {
	case hung:
		t.did(cueEnd, "PID %d has waited %v for key 1, and no deadlock is reported", t.keyWaiter(), span)
		return finding{fault: true, violated: true, text: "apply hung, and the lock manager saw no cycle"}
	case t.deadlocks() == 0 && !strings.Contains(t.subscriberLog(), "deadlock detected"):
		t.did(noCue, "transaction 2 is applied")
		return finding{text: "transaction 2 was applied with no deadlock"}
	}
	return d.report(t, names)
}

var cycleEdge = regexp.MustCompile(`Process (\d+) waits for \w+ on (remote )?transaction \d+.*; blocked by process (\d+)\.`)

// report reads the cycle from the log: it may last too short a time for a poll to see it.
func (d deadlock) report(t *trial, names map[int]string) finding {
	before, after, _ := strings.Cut(t.subscriberLog(), "ERROR:  deadlock detected")
	if spooled := strings.Contains(before, "will serialize the remaining changes"); spooled {
		t.did(cueSpool, "the leader gave up on worker 2's full queue, and spooled the rest to a file")
	} else if d.spools {
		t.fail("a deadlock was reported, but the queue never filled")
	}
	detail, _, _ := strings.Cut(after, "HINT:")
	edges := cycleEdge.FindAllStringSubmatch(detail, -1)
	if len(edges) != d.members {
		t.fail("a deadlock of %d processes was reported, not of %d", len(edges), d.members)
		return finding{}
	}
	name := func(digits string) string {
		pid, _ := strconv.Atoi(digits)
		if names[pid] == "" {
			names[pid] = fmt.Sprintf("worker %d", len(names))
		}
		return names[pid]
	}
	for _, edge := range edges {
		waiter, lock := name(edge[1]), "stream lock"
		if edge[2] == "" {
			lock = "key"
		} else if waiter == "the leader" {
			lock = "transaction lock"
		}
		t.did(cueDeadlock, "%s (PID %s) waits for %s's %s", waiter, edge[1], name(edge[3]), lock)
	}
	t.did(cueDeadlock, "ERROR: deadlock detected, in %s", name(edges[0][1]))
	return finding{fault: true, text: fmt.Sprintf("a cycle of %d processes formed, and the lock manager reported it", len(edges))}
}

// A preparedHang is a recipe that ends a streamed transaction whose worker waits for
// a prepared one. The leader waits for that worker, and so never reads COMMIT PREPARED.
type preparedHang struct {
	// subtransaction is true if only the key's insertion is rolled back.
	subtransaction bool
}

func (h preparedHang) run(t *trial) finding {
	t.makeTable()
	t.subscribe("s", "copy_data = false, two_phase = true, "+t.streaming())
	leader := t.awaitLeader()
	t.exec(t.pub, "BEGIN", "INSERT INTO t VALUES (1)", "PREPARE TRANSACTION 'first'")
	t.await("the prepared transaction to arrive", func() bool {
		return ask[bool](t, t.sub, "SELECT count(*) > 0 FROM pg_prepared_xacts")
	})
	t.did(cuePrepare, "transaction 1 inserts key 1 and is prepared on both servers")

	second := t.session(t.publisher)
	t.exec(second, "BEGIN")
	if h.subtransaction {
		t.exec(second, "INSERT INTO t VALUES (0)", "SAVEPOINT keys")
	}
	t.exec(second, streamedKeys)
	sent := t.flush()
	t.await("transaction 2 to be streamed", func() bool { return t.received(leader, sent) })
	t.did(cueSecond, "transaction 2 inserts keys 1 to 1000; it is streamed to the leader (PID %d)", leader)
	if h.subtransaction {
		t.exec(second, "ROLLBACK TO keys", "COMMIT")
		t.did(cueAbort, "the publisher rolls back the subtransaction with those keys, and commits the rest")
	} else {
		t.exec(second, "ROLLBACK")
		t.did(cueAbort, "the publisher rolls back transaction 2")
	}
	t.exec(t.pub, "COMMIT PREPARED 'first'")
	t.did(noCue, "the publisher commits transaction 1")

	blocked := func() bool { return t.applyLockWaiter(transactionLock) == leader && t.keyWaiter() != 0 }
	if !t.stalls("transaction 1 to commit", hangSpan, blocked, func() bool { return t.hasRow(1) }) {
		t.did(noCue, "transaction 1 is committed on the subscriber")
		return finding{text: "the prepared transaction was committed on the subscriber"}
	}
	t.did(cueEnd, "the worker (PID %d) waits for the prepared key, and the leader for the worker's transaction lock", t.keyWaiter())
	t.did(cueEnd, "after %v both still wait, with no deadlock report", hangSpan)
	return finding{fault: true, violated: true, text: "apply hung, and the lock manager saw no cycle"}
}
