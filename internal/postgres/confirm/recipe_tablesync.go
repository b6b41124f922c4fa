package confirm

import (
	"fmt"
	"strings"
	"time"
)

// stallSpan is most of the apply worker's one-second nap.
const stallSpan = 700 * time.Millisecond

func (t *trial) tableState() string {
	return ask[string](t, t.sub, "SELECT srsubstate::text FROM pg_subscription_rel")
}

func (t *trial) tableReady() bool { return t.tableState() == "r" }

// reachCatchup steers a table sync until the apply worker has set CATCHUP and
// waits. It leaves the sync worker paused, which stands in for a slow catch-up.
func (t *trial) reachCatchup() (apply, sync int) {
	t.makeTable()
	locker := t.session(t.subscriber)
	t.exec(locker, "BEGIN", "LOCK TABLE t IN SHARE MODE")
	t.subscribe("s", "copy_data = true")
	sync = t.awaitProcess("the sync worker to reach the table", func() int {
		return ask[int](t, t.sub, "SELECT min(pid) FROM pg_locks WHERE locktype = $1 AND relation = 't'::regclass AND NOT granted", tableLockWait)
	})
	apply = t.awaitLeader()
	t.did(cueSyncLaunch, "the apply worker (PID %d) has launched a sync worker (PID %d)", apply, sync)

	t.pauseIn(apply, applyIdle)
	t.exec(locker, "COMMIT")
	t.pauseIn(sync, handoverWait)
	t.did(cueSyncWait, "the sync worker has copied the table and waits in SYNCWAIT (catalog state %s); it is paused", t.tableState())
	t.resume(apply)
	t.await("the apply worker to set CATCHUP", func() bool { return t.waitsIn(apply, handoverWait) })
	t.did(cueCatchup, "the apply worker has set CATCHUP and waits in %s", handoverWait)
	return apply, sync
}

// syncStall lets the sync worker finish while the apply worker is in its inner
// wait, which then consumes every wakeup. The control sends one more.
func syncStall(t *trial) finding {
	apply, sync := t.reachCatchup()
	t.pauseIn(apply, handoverWait)
	t.resume(sync)
	t.await("the sync worker to exit", func() bool { return t.tableState() == "s" && !t.running(sync) })
	// The postmaster's notice of the exit sets the latch too. It has been sent once the
	// postmaster has reaped the worker and gone on to accept a connection.
	t.await("the sync worker to be reaped", func() bool {
		_, err := parentOf(sync)
		return err != nil
	})
	t.session(t.subscriber)
	t.did(cueSyncExit, "with the apply worker paused, the sync worker commits SYNCDONE, sets its latch and exits")
	t.resume(apply)

	idle := func() bool { return t.waitsIn(apply, applyIdle) }
	t.await("the apply worker to leave its wait", func() bool { return idle() || t.tableReady() })
	back := time.Now()
	t.did(cueEnd, "the apply worker is back in its main loop (catalog state %s)", t.tableState())
	if t.control {
		t.exec(t.sub, "SELECT pg_reload_conf()")
		t.did(noCue, "pg_reload_conf() sets its latch")
	}
	stalled := t.stalls("the table to turn READY", stallSpan, idle, t.tableReady)
	t.await("the table to turn READY", t.tableReady)
	delay := time.Since(back).Round(10 * time.Millisecond)
	t.did(cueEnd, "the table is READY, %v later", delay)
	if stalled {
		return finding{fault: true, violated: true, text: fmt.Sprintf("the apply worker napped with the table in SYNCDONE, which turned READY after %v", delay)}
	}
	return finding{text: fmt.Sprintf("the table turned READY after %v", delay)}
}

// syncLostRows replaces the apply worker during CATCHUP. Its successor does not
// wait, and skips changes past the point at which the sync worker will stop.
func syncLostRows(t *trial) finding {
	const rows = 5
	apply, sync := t.reachCatchup()
	if !t.control {
		old := apply
		t.exec(t.sub, fmt.Sprintf("SELECT pg_terminate_backend(%d)", old))
		t.did(cueCrash, "the apply worker is terminated")
		t.await("the next apply worker to start", func() bool {
			apply = t.applyWorker("s")
			return apply != old && (t.waitsIn(apply, applyIdle) || t.waitsIn(apply, handoverWait))
		})
		t.did(cueApplyRestart, "its successor (PID %d) is running", apply)
	}
	for key := 1; key <= rows; key++ {
		t.exec(t.pub, fmt.Sprintf("INSERT INTO t VALUES (%d)", key))
	}
	sent := t.flush()
	t.await("the apply worker to read the rows or to wait", func() bool {
		return t.waitsIn(apply, handoverWait) || t.received(apply, sent)
	})
	if t.received(apply, sent) {
		t.did(cueSkip, "the publisher commits %d rows; the apply worker reads and skips them", rows)
	} else {
		t.did(noCue, "the publisher commits %d rows; the apply worker is waiting for the sync worker", rows)
	}
	t.resume(sync)
	t.await("the table to turn READY", t.tableReady)
	t.did(cueEnd, "the sync worker is resumed and finishes; the table is READY")

	// Changes arrive in order, so what is missing once a later row is there is lost.
	t.exec(t.pub, "INSERT INTO t VALUES (0)")
	t.await("a later row to arrive", func() bool { return t.hasRow(0) })
	arrived := ask[int](t, t.sub, "SELECT count(*) FROM t WHERE a > 0")
	t.did(cueEnd, "a later row arrives; of the %d, the subscriber has %d", rows, arrived)
	if arrived < rows {
		return finding{fault: true, violated: true, text: fmt.Sprintf("the table is READY with %d of %d rows missing", rows-arrived, rows)}
	}
	return finding{text: fmt.Sprintf("all %d rows arrived", rows)}
}

// syncLostSlot ends the sync worker after it has dropped its slot on the publisher
// and before it commits SYNCDONE.
func syncLostSlot(t *trial) finding {
	const failures = 3
	_, sync := t.reachCatchup()
	sender := ask[int](t, t.pub, "SELECT pid FROM pg_stat_activity WHERE application_name LIKE '%_sync_%'")
	// The two take turns, so the worker cannot read the reply to its DROP.
	t.await("the sync worker's slot to be dropped", func() bool {
		t.pauseOn(t.publisher, t.pub, sender, commandWait, walWait, senderIdle)
		dropped := !ask[bool](t, t.pub, "SELECT count(*) > 0 FROM pg_replication_slots WHERE slot_name LIKE '%_sync_%'")
		if !dropped {
			t.resume(sync)
			time.Sleep(pollInterval)
			t.pauseIn(sync, handoverWait, applyIdle, replyWait, "") // PQendcopy waits with no event
		}
		t.resumeOn(t.publisher, sender)
		return dropped
	})
	t.did(cueSlotDrop, "the sync worker has dropped its slot on the publisher (catalog state %s)", t.tableState())
	if !t.control {
		t.exec(t.sub, fmt.Sprintf("SELECT pg_terminate_backend(%d)", sync))
		t.did(cueCrash, "it is terminated")
	}
	t.resume(sync)
	t.await("the table to turn READY, or its workers to fail", func() bool {
		// No view counts this error.
		return t.tableReady() || strings.Count(t.subscriberLog(), "could not start WAL streaming") >= failures
	})
	if t.tableReady() {
		t.did(noCue, "the table is READY")
		return finding{text: "the table turned READY"}
	}
	t.did(cueEnd, "%d successors have failed to start streaming (catalog state %s)", failures, t.tableState())
	return finding{fault: true, violated: true, text: "each later sync worker fails for want of the slot, and the table does not turn READY"}
}
