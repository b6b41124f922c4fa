//go:build unix

package explain

import (
	"encoding/json"
	"flag"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

var postgresVersion = flag.String("postgres", "17.5", "the folder in $MC_TEST_POSTGRES whose servers TestFreshLogs runs")

// freshSettle is five of the subscribers' retry intervals.
const freshSettle = 2 * time.Second

type scenario struct {
	name     string
	settings []string
	want     Verdict
	// says must be in the result.
	says string
	play func(x *trial)
}

const (
	insertKey      = "INSERT INTO @ VALUES (2)"
	anyError       = "ERROR:  "
	terminateApply = "SELECT pg_terminate_backend(pid) FROM pg_stat_subscription"
	noWorker       = "SELECT WHERE NOT EXISTS (SELECT FROM pg_stat_subscription WHERE pid IS NOT NULL)"
	copied         = "SELECT FROM pg_subscription_rel WHERE srsubstate = 'r'"
)

func (x *trial) conflictLoop() {
	x.onSub(insertKey)
	x.onPub(insertKey)
	x.awaitLog(anyError, 3)
}

var ownPublishers atomic.Int32

// ownPublisher gives the trial a publisher that it may stop.
func (x *trial) ownPublisher() {
	x.publisher = x.publisher.newCluster(x.t, 5500+int(ownPublishers.Add(1)))
	x.publisher.start(x.t, "wal_level=logical")
	x.pub = x.publisher.connect(x.t, "postgres")
	x.onPub("CREATE TABLE @ (k int, v text)", "CREATE PUBLICATION @ FOR TABLE @")
}

// block has the worker wait for a lock, and returns the session that holds it.
func (x *trial) block() *session {
	x.subscribe("")
	holder := x.subscriber.connect(x.t, "postgres")
	holder.do("BEGIN", "LOCK "+x.name)
	x.onPub(insertKey)
	x.awaitLog("still waiting for", 1)
	return holder
}

var scenarios = []scenario{
	{"copy", nil, Healthy, `"copied"`, func(x *trial) {
		x.onPub(insertKey)
		x.onSub(x.creation("s", ""))
		x.await(copied)
	}},
	{"debug", []string{"log_min_messages=debug1", "log_statement=all", "log_line_prefix=%t [%7p]: [%l-1] %b ", "log_error_verbosity=verbose"}, Healthy, `"copied"`, func(x *trial) {
		x.onSub(x.creation("s", ""))
		x.await(copied)
	}},
	{"disabled", nil, Healthy, `"disabled"`, func(x *trial) {
		x.subscribe("")
		x.onSub("ALTER SUBSCRIPTION s DISABLE")
		x.await(noWorker)
	}},
	{"enabled_again", []string{"log_statement=none", "log_min_duration_statement=0"}, Healthy, `"running"`, func(x *trial) {
		x.subscribe("")
		x.onSub("ALTER SUBSCRIPTION s DISABLE")
		x.await(noWorker)
		x.onSub("/* again */ ALTER SUBSCRIPTION S ENABLE")
		x.replicates(2)
	}},
	{"dropped", nil, Healthy, `"dropped"`, func(x *trial) {
		x.subscribe("")
		x.onSub("DROP SUBSCRIPTION s")
	}},
	{"renamed", nil, Healthy, "subscription r", func(x *trial) {
		x.subscribe("")
		x.onSub("ALTER SUBSCRIPTION s RENAME TO r")
		x.awaitLog(`"r" has started`, 1)
	}},
	{"rolled_back", []string{"log_statement=all"}, Healthy, `"disabled"`, func(x *trial) {
		x.onSub(x.creation("s", ", enabled = false"), "BEGIN", "ALTER SUBSCRIPTION s ENABLE", "ROLLBACK")
		time.Sleep(freshSettle)
	}},
	{"terminated", []string{"log_statement=none"}, Healthy, `"running"`, func(x *trial) {
		x.subscribe("")
		x.onSub(terminateApply)
		x.awaitLog("has started", 2)
	}},
	{"restarted", nil, Healthy, `"running"`, func(x *trial) {
		x.subscribe("")
		x.subscriber.stop(syscall.SIGINT)
		x.start()
		x.replicates(2)
	}},
	{"crashed", nil, Healthy, "signal 9", func(x *trial) {
		x.subscribe("")
		var pid int
		if err := x.sub.conn.QueryRow(x.t.Context(), "SELECT pid FROM pg_stat_subscription").Scan(&pid); err != nil {
			x.t.Fatal(err)
		}
		if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
			x.t.Fatal(err)
		}
		x.awaitLog("has started", 2)
		x.sub = x.subscriber.connect(x.t, "postgres")
		x.replicates(2)
	}},
	{"publisher_restarted", nil, Healthy, "It recovered from", func(x *trial) {
		x.ownPublisher()
		x.subscribe("")
		x.publisher.stop(syscall.SIGINT)
		x.awaitLog("could not connect", 2)
		x.publisher.start(x.t, "wal_level=logical")
		x.pub = x.publisher.connect(x.t, "postgres")
		x.replicates(2)
		time.Sleep(2 * freshSettle)
	}},
	{"conflict_cured", nil, Healthy, "It recovered from", func(x *trial) {
		x.subscribe("")
		x.conflictLoop()
		x.onSub("DELETE FROM @")
		x.replicates(3)
		time.Sleep(2 * freshSettle)
	}},
	{"copy_cured", nil, Healthy, "It recovered from", func(x *trial) {
		x.onSub(insertKey)
		x.onPub(insertKey)
		x.onSub(x.creation("s", ""))
		x.awaitLog(anyError, 2)
		x.onSub("DELETE FROM @")
		x.await(copied)
	}},
	{"lock_released", nil, Healthy, `"running"`, func(x *trial) {
		x.block().do("COMMIT")
		x.replicates(3)
	}},
	{"parallel", nil, Healthy, `"running"`, func(x *trial) {
		x.subscribe(", streaming = parallel")
		x.onPub("INSERT INTO @ SELECT generate_series(10, 2000)")
		x.awaitLog("has started", 2)
		x.replicates(2)
	}},
	{"two_databases", nil, Healthy, `"running"`, func(x *trial) {
		x.subscribe("")
		other := x.subscriber.connect(x.t, "template1")
		other.do("CREATE TABLE "+x.name+" (k int, v text)", strings.Replace(x.creation("s", ", copy_data = false"), "_s,", "_other,", 1))
		x.awaitLog("has started", 2)
		x.afterwards = func() { other.do("DROP SUBSCRIPTION s") }
	}},

	{"conflict", nil, Failing, "SKIP (lsn = ", func(x *trial) {
		x.subscribe("")
		x.conflictLoop()
	}},
	{"conflict_rotated", []string{"log_statement=none"}, Failing, "keeps failing", func(x *trial) {
		x.subscribe("")
		x.rotate()
		x.conflictLoop()
	}},
	{"disabled_on_error", nil, Failing, "ALTER SUBSCRIPTION s ENABLE", func(x *trial) {
		x.subscribe(", disable_on_error")
		x.onSub(insertKey)
		x.onPub(insertKey)
		x.awaitLog("has been disabled", 1)
	}},
	{"copy_fails", nil, Failing, "table copy_fails of subscription s keeps failing", func(x *trial) {
		x.onSub(insertKey)
		x.onPub(insertKey)
		x.onSub(x.creation("s", ""))
		x.awaitLog(anyError, 3)
	}},
	{"no_table", nil, Failing, "Create the table", func(x *trial) {
		x.subscribe("")
		x.onSub("DROP TABLE @")
		x.onPub(insertKey)
		x.awaitLog("does not exist", 3)
	}},
	{"no_column", nil, Failing, "Add the column", func(x *trial) {
		x.subscribe("")
		x.onPub("ALTER TABLE @ ADD extra int", insertKey)
		x.awaitLog("missing replicated column", 3)
	}},
	{"no_slot", nil, Failing, "The slot or its WAL is gone", func(x *trial) {
		x.onSub(x.creation("s", ", create_slot = false"))
		x.awaitLog("could not start WAL streaming", 3)
	}},
	{"dead_publisher", nil, Failing, "Start the publisher", func(x *trial) {
		x.ownPublisher()
		x.subscribe("")
		x.publisher.stop(syscall.SIGINT)
		x.awaitLog("could not connect", 3)
	}},
	{"no_login", nil, Failing, "not permitted to log in", func(x *trial) {
		x.onSub(x.creation("s", ", enabled = false"), "CREATE ROLE @ SUPERUSER NOLOGIN", "ALTER SUBSCRIPTION s OWNER TO @", "ALTER SUBSCRIPTION s ENABLE")
		x.awaitLog("not permitted to log in", 3)
	}},
	{"no_worker", []string{"max_logical_replication_workers=1"}, Failing, "Raise max_logical_replication_workers", func(x *trial) {
		x.subscribe("")
		x.onSub(x.creation("r", ", copy_data = false"))
		x.awaitLog("out of logical replication worker slots", 1)
	}},
	{"no_sync_worker", []string{"max_worker_processes=2"}, Failing, "Raise max_worker_processes", func(x *trial) {
		x.onSub(x.creation("s", ""))
		x.awaitLog("out of background worker slots", 2)
	}},
	{"blocked", nil, Failing, "pg_terminate_backend", func(x *trial) {
		holder := x.block()
		time.Sleep(freshSettle)
		x.afterwards = func() { holder.do("COMMIT") }
	}},
	{"origin_held", nil, Failing, "pg_replication_origin_session_reset", func(x *trial) {
		x.onSub(x.creation("s", ", enabled = false"), "SELECT pg_replication_origin_session_setup('pg_' || oid) FROM pg_subscription")
		x.subscriber.connect(x.t, "postgres").do("ALTER SUBSCRIPTION s ENABLE")
		x.awaitLog("already active", 3)
		x.afterwards = func() { x.onSub("SELECT pg_replication_origin_session_reset()") }
	}},
}

// TestFreshLogs plays each scenario on real servers, and judges its log in all three formats.
func TestFreshLogs(t *testing.T) {
	y := newYard(t, *postgresVersion)
	publisher := y.newCluster(t, 5400)
	publisher.start(t, "wal_level=logical", "max_replication_slots=60", "max_wal_senders=20", "logical_decoding_work_mem=64kB")
	todo := make(chan scenario, len(scenarios))
	for _, s := range scenarios {
		todo <- s
	}
	close(todo)
	const subscribers = 4
	var group sync.WaitGroup
	for n := range subscribers {
		subscriber := y.newCluster(t, 5401+n)
		group.Go(func() {
			for s := range todo {
				t.Run(s.name, func(t *testing.T) {
					s.try(&trial{t: t, name: s.name, subscriber: subscriber, publisher: publisher, settings: s.settings, from: map[string]int{}})
				})
			}
		})
	}
	group.Wait()
}

func (s scenario) try(x *trial) {
	defer x.subscriber.stop(syscall.SIGINT)
	x.start()
	x.pub = x.publisher.connect(x.t, "postgres")
	x.onPub("CREATE TABLE @ (k int, v text)", "CREATE PUBLICATION @ FOR TABLE @")
	x.onSub("CREATE TABLE @ (k int PRIMARY KEY, v text)")
	s.play(x)
	x.mark("end")
	var logs []string
	for _, format := range logFormats {
		log := x.log(format)
		if s.want == Failing {
			log = upToLastFailure(log)
		}
		logs = append(logs, log)
	}
	if x.afterwards != nil {
		x.afterwards()
	}
	x.onSub(`DO $$DECLARE s name; BEGIN FOR s IN SELECT subname FROM pg_subscription LOOP
		EXECUTE format('ALTER SUBSCRIPTION %1$I DISABLE; ALTER SUBSCRIPTION %1$I SET (slot_name = NONE); DROP SUBSCRIPTION %1$I', s); END LOOP; END$$`)

	for i, log := range logs {
		r := explained(x.t, log, Options{Settle: freshSettle})
		all, _ := json.Marshal(r)
		statuses, _ := json.Marshal(r.Statuses)
		said := fmt.Sprint(r.Conclusion, " ", string(statuses))
		if r.Verdict != s.want || !strings.Contains(said, s.says) || strings.Contains(string(all), "hunter2") {
			x.t.Fatalf("%s: want %s and %q, and no password; got %s: %s\n%s", logFormats[i], s.want, s.says, r.Verdict, said, log)
		}
	}
}

// upToLastFailure cuts a log before a retry whose outcome it does not have, which is rightly undecided.
func upToLastFailure(log string) string {
	start := strings.LastIndex(log, "has started")
	if start < 0 || strings.Count(log, "has started") < 3 || strings.Contains(log[start:], "ERROR") {
		return log
	}
	return log[:strings.LastIndex(log[:start], "\n")+1]
}
