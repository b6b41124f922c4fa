package explain

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"
)

func starts(name string) string {
	return ` LOG:  logical replication apply worker for subscription "` + name + `" has started`
}

func copies(table, what string) string {
	return ` LOG:  logical replication table synchronization worker for subscription "s", table "` + table + `" has ` + what
}

func reaps(kind string, pid int) string {
	return fmt.Sprintf(` 100 LOG:  background worker "logical replication %s" (PID %d) exited with exit code 1`, kind, pid)
}

const (
	fixed      = "0 100 LOG:  starting PostgreSQL 17.6"
	sql        = " LOG:  statement: "
	reload     = " 100 LOG:  received SIGHUP, reloading configuration files"
	conflict   = " ERROR:  duplicate key value violates unique constraint"
	refused    = " ERROR:  could not connect to the publisher: refused"
	noSlot     = " WARNING:  out of logical replication worker slots"
	terminated = " FATAL:  terminating logical replication worker due to administrator command"
	lockWait   = " LOG:  process 300 still waiting for ShareLock on transaction 7 after 1000.1 ms"
	tick       = " 150 LOG:  checkpoint starting: time"
)

// lines joins single lines and lists of them.
func lines(first []string, more ...string) []string { return slices.Concat(first, more) }

type verdictCase struct {
	lines []string
	want  Verdict
	// says must be in the result.
	says string
}

func checkVerdicts(t *testing.T, cases map[string]verdictCase) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := explained(t, script(c.lines...), Options{})
			for _, e := range r.Episodes {
				e.Trace = nil
			}
			text, _ := json.Marshal(r)
			if r.Verdict != c.want || !strings.Contains(string(text), c.says) || strings.Contains(string(text), "hunter2") {
				t.Errorf("want %s and %q, and no password; got %s", c.want, c.says, text)
			}
		})
	}
}

func TestStates(t *testing.T) {
	up := []string{boot, create, "2 300" + started}
	loop := lines(up, "3 300"+conflict, "7 301"+started, "7.01 301"+conflict)
	tableLoop := lines(up, "3 400"+copies("t", "started"), "3.1 400"+conflict, "8 401"+copies("t", "started"), "8.1 401"+conflict)
	before := []string{"1 300 ERROR:  anything", "1" + reaps("apply worker", 300)}
	checkVerdicts(t, map[string]verdictCase{
		"running":                  {lines(up, later), Healthy, `"state":"running"`},
		"a loop":                   {loop, Failing, `"failures":2`},
		"cut at a loop's start":    {lines(loop, "12 302"+started), Undecided, "too soon"},
		"recovered":                {lines(loop, "12 302"+started, "12.5"+tick), Healthy, "recovered from 2 failures"},
		"skipped":                  {lines(loop, "12 302"+started, "12.01 302 LOG:  logical replication completed skipping transaction at LSN 0/1"), Healthy, ""},
		"dropped while failing":    {lines(loop, "9 200"+sql+"DROP SUBSCRIPTION s", later), Healthy, `"dropped"`},
		"a drop that failed":       {lines(loop, "9 200"+sql+"DROP SUBSCRIPTION s", "9 200"+refused, "9 200 STATEMENT:  DROP SUBSCRIPTION s"), Failing, ""},
		"a loop over a restart":    {lines(loop, "9 100 LOG:  received fast shutdown request", "20 101 LOG:  starting PostgreSQL 17.5", "21 500"+started, "21 500"+conflict), Failing, `"failures":3`},
		"slow failures":            {lines(up, "130 300"+refused, "130 301"+started, "260 301"+refused, "260 302"+started, "300"+tick), Undecided, "too soon"},
		"rare failures":            {lines(up, "3000 300"+refused, "3000 301"+started, "9000 301"+refused, "9000 302"+started), Healthy, "2 failures"},
		"one failure at the end":   {lines(up, "3 300"+refused), Undecided, "no other has started"},
		"one failure and silence":  {lines(up, "3 300"+refused, later), Failing, "has stopped"},
		"the publisher left":       {lines(up, "3 300 LOG:  data stream from publisher has ended", later), Failing, "publisher's log"},
		"not back after a restart": {lines(up, "3 100 LOG:  received fast shutdown request", "3 300"+terminated, "600 400 LOG:  starting PostgreSQL 17.5", later), Failing, "due a worker"},
		"back after a restart":     {lines(up, "3 100 LOG:  received smart shutdown request", "4 300"+terminated, "600 400 LOG:  starting PostgreSQL 17.5", "601 500"+started), Healthy, ""},
		"a smart shutdown":         {lines(up, "3 100 LOG:  received smart shutdown request", "4 300"+terminated, later), Healthy, "shut down"},
		"dropped unseen":           {[]string{fixed, "2 300" + started, "9 300" + terminated, later}, Healthy, `"dropped"`},
		"renamed": {lines(up, "3 200"+sql+"ALTER SUBSCRIPTION s RENAME TO r",
			`3 300 LOG:  logical replication worker for subscription "s" will restart because of a parameter change`, "3.1 301"+starts("r"), later), Healthy, ""},
		"enabled before the worker saw the disable": {lines(up, "3 200"+sql+"ALTER SUBSCRIPTION s DISABLE", "3 200"+sql+"ALTER SUBSCRIPTION s ENABLE",
			`3.1 300 LOG:  logical replication worker for subscription "s" will stop because the subscription was disabled`, later), Failing, "due a worker"},

		"began before the log":     {lines(before, "1.1 301"+started, later), Healthy, "recovered from 1 failure"},
		"one of two came back":     {lines(before, "1 310 ERROR:  anything", "1"+reaps("apply worker", 310), "1.1 301"+started, later), Failing, "unnamed"},
		"fails before its start":   {[]string{boot, create, "2 300 FATAL:  role is not permitted to log in", "2" + reaps("apply worker", 300), "7 301 FATAL:  role is not permitted to log in", "7" + reaps("apply worker", 301)}, Failing, "subscription s keeps"},
		"a session's errors":       {lines(up, "3 200"+conflict, "8 200"+conflict, later), Healthy, ""},
		"one twin fails":           {lines(up, "3 201"+sql+"CREATE SUBSCRIPTION s CONNECTION '' PUBLICATION p", "4 310"+started, "5 310"+conflict, later), Failing, `"running"`},
		"a table fails":            {tableLoop, Failing, "table t of subscription s"},
		"a table recovers":         {lines(tableLoop, "13 402"+copies("t", "started"), "13.1 402"+copies("t", "finished")), Healthy, `"copied"`},
		"a failing table removed":  {lines(tableLoop, "9 200"+sql+"ALTER SUBSCRIPTION s REFRESH PUBLICATION", later), Healthy, `"dropped"`},
		"a long copy":              {lines(up, "3 400"+copies("t", "started"), later), Healthy, `"copying"`},
		"tables queue for a slot":  {lines(up, "3 400"+copies("t", "started"), "4 300"+noSlot, "9 300"+noSlot), Healthy, ""},
		"one too many at start-up": {[]string{boot, "1 110" + noSlot, "1.005 300" + started, "60" + tick}, Failing, "max_logical_replication_workers"},
		"a slot is freed":          {[]string{boot, create, "1 110" + noSlot, "6 110" + noSlot, "11 300" + started}, Healthy, ""},
		"a lock is granted":        {lines(up, "3 300"+lockWait, "90 300 LOG:  process 300 acquired ShareLock on transaction 7 after 88000.1 ms", later), Healthy, ""},
		"a short wait for a lock":  {lines(up, "3 300"+lockWait), Undecided, "for a lock"},
		"a parallel worker idles":  {lines(up, "3 301"+started, "4 301 LOG:  process 301 still waiting for AccessShareLock on remote transaction 9 of subscription 1 of database 5 after 1000.1 ms", later), Healthy, ""},
		"sequences in 19": {lines(up, `3 400 LOG:  logical replication sequence synchronization worker for subscription "s" has started`,
			`3 400 ERROR:  logical replication sequence synchronization failed for subscription "s"`, "3"+reaps("sequencesync worker", 400), later), Failing, "the sequences of"},

		"only the starts of a loop":     {lines(up, "7 301"+started, "12 302"+started, "17 303"+started), Undecided, "steady pace"},
		"an unnamed one is dropped":     {lines(before, "2 200"+sql+"DROP SUBSCRIPTION s", later), Healthy, `"dropped"`},
		"the same PIDs after a restart": {lines(up, "5 100 LOG:  starting PostgreSQL 17.5", "6 301"+started, "7 200"+sql+"ALTER SUBSCRIPTION r ENABLE", "8 300"+starts("r")), Healthy, ""},
		"an unknown message":            {lines(up, "3 300 LOG:  logical replication worker is on holiday"), Undecided, "not known"},
		"files out of order":            {lines([]string{"500 301" + starts("r")}, up...), Undecided, "goes back"},
	})
}

func TestWaits(t *testing.T) {
	enableA, enableB := "1 200"+sql+"ALTER SUBSCRIPTION a ENABLE", "1.03 200"+sql+"ALTER SUBSCRIPTION b ENABLE"
	createB, rival, napped := "1.03 200"+sql+"CREATE SUBSCRIPTION b CONNECTION 'password=hunter2' PUBLICATION p", "1.1 300"+starts("a"), "181.2 301"+starts("b")
	race := []string{boot, enableA, enableB, rival}
	exit := []string{boot, create, "2 300" + started, "2.01 300" + refused}
	checkVerdicts(t, map[string]verdictCase{
		"ended by the nap":        {lines(race, napped), Violated, "was committed at once"},
		"ended by a reload":       {lines(race, "9"+reload, "9.1 301"+starts("b")), Violated, "the reload at line 5"},
		"ended by a command":      {lines(race, "20 201"+sql+"ALTER SUBSCRIPTION c ENABLE", "20.1 301"+starts("b"), "20.2 302"+starts("c")), Violated, "line 5 woke"},
		"ended by nothing":        {lines(race, "70 301"+starts("b")), Undecided, "late commit"},
		"ended by a second try":   {lines(race, "60 200"+sql+"ALTER SUBSCRIPTION b ENABLE", "60.1 301"+starts("b")), Undecided, "rolled back"},
		"ended by a worker's end": {lines(race, "60 300"+terminated, "60.1 301"+starts("b"), "60.2 302"+starts("a")), Undecided, "no free slot"},
		"a wakeup did not end it": {lines(race, "60"+reload, "240.1 301"+starts("b")), Undecided, "was awake at line 5"},
		"not ended":               {lines(race, "100"+tick), Undecided, "may not have been committed"},
		"not ended, and committed": {[]string{
			boot, enableA, createB, `1.05 200 NOTICE:  created replication slot "b" on publisher`, rival, "100" + tick,
		}, Violated, "no-lost-wakeup"},
		"a fixed release":      {[]string{fixed, enableA, enableB, rival, napped}, Undecided, "without a warning"},
		"no other launch":      {[]string{boot, enableB, "50 301" + starts("b")}, Healthy, "49s after line 2"},
		"a slow CREATE":        {[]string{boot, enableA, createB, rival, "40 200" + sql + "ALTER SUBSCRIPTION c ENABLE", "40.1 301" + starts("b"), "40.2 302" + starts("c")}, Undecided, "waited for the publisher"},
		"a duration shows it":  {[]string{boot, enableA, rival, "181.1 200 LOG:  duration: 180070 ms  execute <unnamed>: CREATE SUBSCRIPTION b CONNECTION '' PUBLICATION p", napped}, Healthy, ""},
		"a late COMMIT":        {[]string{boot, enableA, "1.02 200" + sql + "BEGIN", enableB, rival, "181.1 200" + sql + "COMMIT", napped}, Healthy, ""},
		"an aborted block":     {[]string{boot, enableA, "1.02 200" + sql + "BEGIN", enableB, rival, "2 200 ERROR:  typo", "2 200 STATEMENT:  selct", "3 200" + sql + "COMMIT", later}, Healthy, ""},
		"a savepoint":          {[]string{boot, enableA, "1.03 200" + sql + "BEGIN; SAVEPOINT p; ALTER SUBSCRIPTION b ENABLE; ROLLBACK TO p; COMMIT", rival, later}, Healthy, ""},
		"the command's error":  {lines(race, "1.2 200 ERROR:  no such thing", "1.2 200 STATEMENT:  ALTER SUBSCRIPTION b ENABLE", later), Healthy, ""},
		"an error of no one's": {lines(race, "1.2 200 ERROR:  no such thing", napped), Undecided, "may not have been committed"},
		"no slot":              {lines(race, "1.2 110"+noSlot, napped), Healthy, ""},

		"an exit, or a long interval":  {lines(exit, "182.1 301"+started), Undecided, "wal_retrieve_retry_interval may be that long"},
		"an exit, after quick retries": {lines(exit, "7 301"+started, "7.01 301"+refused, "187.1 302"+started, later), Violated, "no-lost-wakeup"},
		"an exit, ended by a reload":   {lines(exit, "25"+reload, "25.1 301"+started), Violated, "wal_retrieve_retry_interval is shorter"},
		"an exit in another's launch":  {[]string{boot, create, "2 300" + started, "500 200" + sql + "ALTER SUBSCRIPTION a ENABLE", "500.05 300" + terminated, "500.1 310" + starts("a"), "680.2 301" + started}, Violated, "no-lost-wakeup"},
		"two loops side by side":       {lines(exit, "2.02 310"+starts("a"), "2.03 310"+refused, "7 301"+started, "7.01 301"+refused, "7.02 311"+starts("a"), "7.03 311"+refused, "12 302"+started, "12.01 312"+starts("a"), later), Healthy, ""},
		"the interval is shortened":    {lines(exit, "25"+reload, `25 100 LOG:  parameter "wal_retrieve_retry_interval" changed to "1s"`, "25.1 301"+started), Healthy, ""},
		"an exit, with no commands":    {[]string{boot, "2 300" + started, "2.01 300" + refused, "182.1 301" + started}, Undecided, "log_statement = ddl"},
	})
}

func TestTwoServersInOneLog(t *testing.T) {
	behind := func(name string, lines ...string) string {
		return name + " | " + strings.ReplaceAll(strings.TrimSpace(script(lines...)), "\n", "\n"+name+" | ") + "\n"
	}
	log := behind("sub-1", boot, "2 300"+started) + behind("pub-1", "3 100 LOG:  received fast shutdown request") +
		behind("sub-1", "4 300"+refused, "9 301"+started, "9 301"+refused)
	wantVerdict(t, explained(t, log, Options{}), Failing, "keeps failing")
	_, err := Explain(t.Context(), strings.NewReader(log+behind("sub-2", "9 300"+started)), "test.log", Options{})
	if err == nil || !strings.Contains(err.Error(), "2 subscribers (sub-1, sub-2)") {
		t.Errorf("got %v", err)
	}
}

func TestAnIdlePipe(t *testing.T) {
	idle, writer := io.Pipe()
	defer func() { _ = writer.Close() }()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = io.WriteString(writer, script(boot, "2 300"+started))
		_, _ = writer.Write(nil) // returns once the lines are read, and the reader is back for more
		cancel()
	}()
	r, err := Explain(ctx, idle, "-", Options{Settle: time.Second})
	if err != nil {
		t.Fatal(err)
	}
	wantVerdict(t, r, Undecided, "not read to its end")
	if len(r.Statuses) != 1 {
		t.Errorf("what was read until then gives %+v", r.Statuses)
	}
}

// largeLog has subscriptions that each copy ten tables, two at a time, and then a lost wakeup.
func largeLog(subscriptions int) string {
	log, pid, at := []string{boot}, 1000, 1.0
	add := func(pid int, text string) {
		at += 0.004
		log = append(log, fmt.Sprintf("%.3f %d%s", at, pid, text))
	}
	for n := range subscriptions {
		name := fmt.Sprint("s", n)
		add(200, sql+"CREATE SUBSCRIPTION "+name+" CONNECTION '' PUBLICATION p")
		add(pid, starts(name))
		for table := 0; table < 10; table += 2 {
			for i, what := range []string{"started", "started", "finished", "finished"} {
				add(pid+1+table+i%2, strings.Replace(copies(fmt.Sprint("t", n, "_", table+i%2), what), `"s"`, `"`+name+`"`, 1))
			}
		}
		pid += 11
	}
	at += 1000
	add(200, sql+"ALTER SUBSCRIPTION a ENABLE")
	add(200, sql+"ALTER SUBSCRIPTION b ENABLE")
	add(pid, starts("a"))
	at += 180
	add(pid+1, starts("b"))
	return script(log...)
}

func TestALargeLog(t *testing.T) {
	r := explained(t, largeLog(200), Options{})
	wantVerdict(t, r, Violated, "no-lost-wakeup")
	if len(r.Statuses) != 2202 || len(r.Episodes) > 5 {
		t.Errorf("got %d statuses and %d distinct episodes", len(r.Statuses), len(r.Episodes))
	}
}

// BenchmarkLargeLog judges 200 subscriptions and 2,000 tables.
func BenchmarkLargeLog(b *testing.B) {
	log := largeLog(200)
	for b.Loop() {
		r, err := Explain(b.Context(), strings.NewReader(log), "large.log", Options{Settle: DefaultSettle, MaxStates: DefaultMaxStates})
		if err != nil || r.Verdict != Violated {
			b.Fatal(r, err)
		}
	}
}
