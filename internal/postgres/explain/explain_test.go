package explain

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/postgres/health"
	"github.com/mc/mc/internal/postgres/history"
	"github.com/mc/mc/traces"
)

const (
	lostWakeupLog = "launcher-lost-wakeup-17.5.log"
	twoWayLog     = "deadlock-two-defaults-16.14.log"
)

func sample(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// only spares a test the other variants, which for parallel-apply take seconds.
func only(model, variant string) Options {
	return Options{Model: model, Config: checker.Config{Variant: variant}}
}

func explained(t *testing.T, log string, opts Options) *Result {
	t.Helper()
	if opts.MaxStates == 0 {
		opts.MaxStates = DefaultMaxStates
	}
	if opts.Settle == 0 {
		opts.Settle = DefaultSettle
	}
	r, err := Explain(t.Context(), strings.NewReader(log), "test.log", opts)
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range r.Episodes {
		if e.Trace == nil {
			continue
		}
		if err := traces.Write(io.Discard, e.Trace, traces.HTML, traces.Options{}); err != nil {
			t.Errorf("%s: %v", e.Subject, err)
		}
	}
	return r
}

func wantVerdict(t *testing.T, r *Result, want Verdict, conclusion string) {
	t.Helper()
	if r.Verdict != want || !strings.Contains(r.Conclusion, conclusion) {
		t.Fatalf("got %s: %s; want %s: %s", r.Verdict, r.Conclusion, want, conclusion)
	}
}

func attached(trace *traces.Trace) (lines []string) {
	for _, step := range trace.Steps {
		lines = append(lines, step.Logs...)
	}
	return lines
}

func TestLostWakeup(t *testing.T) {
	r := explained(t, sample(t, lostWakeupLog), Options{})
	wantVerdict(t, r, Violated, "no-lost-wakeup")
	for _, fit := range r.Shown.Variants {
		if (fit.Verdict == Violated) != (fit.Variant == "original") || fit.Verdict == Undecided {
			t.Errorf("variant %s: %s", fit.Variant, fit.Verdict)
		}
	}
	if lines := attached(r.Shown.Trace); len(lines) != 7 || !strings.HasPrefix(lines[4], "the silence of 3m0.1s") {
		t.Errorf("the trace has the lines %q", lines)
	}
	// The same lines are harmless if three minutes prove nothing.
	wantVerdict(t, explained(t, sample(t, lostWakeupLog), Options{Settle: time.Hour}), Healthy, "")
}

func TestRealLogs(t *testing.T) {
	for _, c := range []struct {
		file   string
		opts   Options
		want   Verdict
		models string
	}{
		{"launcher-fixed-17.6.log", Options{}, Healthy, "launcher"},
		{"origin-held-18.3.log", Options{}, Healthy, "launcher origin"},
		{"tablesync-16.9.csv", only("tablesync", "per-origin-lock"), Healthy, "tablesync"},
		{"deadlock-three-18.6.json", only("origin", ""), Healthy, "origin"},
		{"deadlock-queue-full-17.10.log", only("origin", ""), Healthy, "origin"},
		{twoWayLog, only("parallel-apply", "no-locks"), Unexplained, "parallel-apply"},
		{"deadlock-queue-full-17.10.log", only("parallel-apply", "blocking-send"), Unexplained, "parallel-apply"},
	} {
		r := explained(t, sample(t, c.file), c.opts)
		var models []string
		for _, e := range r.Episodes {
			models = append(models, e.Model)
		}
		if r.Verdict != c.want || strings.Join(models, " ") != c.models {
			t.Errorf("%s: %s (%s) by %v; want %s by %s", c.file, r.Verdict, r.Conclusion, models, c.want, c.models)
		}
	}
}

func TestDeadlockEdges(t *testing.T) {
	lines := strings.SplitAfter(sample(t, twoWayLog), "\n")
	twoWay := []string{"worker 13502 stream", "leader 13484 the"}
	for name, c := range map[string]struct {
		log  string
		want []string
	}{
		"two":        {sample(t, twoWayLog), twoWay},
		"its report": {strings.Join(lines[6:11], ""), twoWay},
		"three":      {sample(t, "deadlock-three-18.6.json"), []string{"worker 15269 stream", "leader 15244 transaction", "worker 15291 the"}},
		"full queue": {sample(t, "deadlock-queue-full-17.10.log"), []string{"leader 12949 transaction", "worker 12985 the", "worker 12963 stream"}},
	} {
		r := explained(t, c.log, only("parallel-apply", "shipped"))
		if r.Shown.Verdict != Healthy {
			t.Fatalf("%s: %s", name, r.Shown.Reason)
		}
		var got []string
		for _, edge := range r.Shown.Deadlock {
			words := strings.Fields(edge) // worker[0] (PID 1) waits for MODE on stream lock ...
			got = append(got, fmt.Sprint(words[0][:len("leader")], " ", strings.Trim(words[2], ")"), " ", words[7]))
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s: %q\n%s", name, r.Shown.Deadlock, diff)
		}
	}
}

// The conclusion comes from the search: familiar messages in an impossible story are refused.
func TestImpossibleLogs(t *testing.T) {
	for _, c := range []struct {
		file, old, replacement string
		opts                   Options
		want                   string
	}{
		{twoWayLog, "13484 waits for ShareLock", "13484 waits for ExclusiveLock", only("parallel-apply", "shipped"), "line 7: 03:08:45.572 [13502] DETAIL: Process 13484"},
		{"origin-held-18.3.log", "in use by PID 16792", "in use by PID 16609", only("origin", "leader-only"), "line 62"},
	} {
		log := sample(t, c.file)
		if !strings.Contains(log, c.old) {
			t.Fatalf("%s lacks %q", c.file, c.old)
		}
		wantVerdict(t, explained(t, strings.Replace(log, c.old, c.replacement, 1), c.opts), Unexplained, c.want)
	}
}

// script writes a log from lines of the form "SECONDS PID TEXT".
func script(lines ...string) string {
	var log strings.Builder
	for _, line := range lines {
		var seconds float64
		var pid int
		_, _ = fmt.Sscan(line, &seconds, &pid)
		at := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(seconds * float64(time.Second)))
		fmt.Fprintf(&log, "%s UTC [%d] %s\n", at.Format("2006-01-02 15:04:05.000"), pid, strings.SplitN(line, " ", 3)[2])
	}
	return log.String()
}

const (
	boot    = "0 100 LOG:  starting PostgreSQL 17.5"
	create  = "1 200 LOG:  statement: CREATE SUBSCRIPTION s CONNECTION 'password=hunter2' PUBLICATION p"
	started = ` LOG:  logical replication apply worker for subscription "s" has started`
	later   = "900 150 LOG:  checkpoint starting: time"
)

func TestADayOfRetries(t *testing.T) {
	lines := []string{boot, create}
	for n := range 5000 {
		at := fmt.Sprint(2+5*n, " ", 1000+n)
		lines = append(lines, at+started, at+" ERROR:  replication origin with ID 1 is already active for PID 200")
	}
	r := explained(t, script(lines...), Options{})
	wantVerdict(t, r, Failing, "keeps failing")
	if len(r.Episodes) != 2 || r.Episodes[1].Repeats != 5000/mostClashes-1 {
		t.Errorf("got %d episodes, the last with %d repeats", len(r.Episodes), r.Episodes[len(r.Episodes)-1].Repeats)
	}
}

func TestTooLittle(t *testing.T) {
	for log, want := range map[string]string{
		script(boot, later):               "Give the subscriber's log",
		strings.TrimSpace(started) + "\n": "%p",
	} {
		r := explained(t, log, Options{})
		wantVerdict(t, r, Undecided, "too little")
		if !strings.Contains(r.Advice[0], want) {
			t.Errorf("got the advice %q, want %q", r.Advice, want)
		}
	}
	wantVerdict(t, explained(t, sample(t, lostWakeupLog), Options{MaxBytes: 3000}), Undecided, "too much to keep")
	wantVerdict(t, explained(t, sample(t, lostWakeupLog), Options{MaxStates: 5}), Undecided, "limit of 5 states")
}

// Only a process's own order and a strictly later time put two lines in order.
func TestWhatTimesEstablish(t *testing.T) {
	const enters, leaves = " LOG:  guest %s enters", " LOG:  guest %s leaves"
	for _, c := range []struct {
		annLeaves    string
		locked, open Verdict
	}{
		{"2 10", Healthy, Healthy},
		{"3 10", Unexplained, Violated},
	} {
		log := script("1 10"+fmt.Sprintf(enters, "ann"), "2 20"+fmt.Sprintf(enters, "bo"), c.annLeaves+fmt.Sprintf(leaves, "ann"), "4 30 LOG:  other")
		r := explained(t, log, Options{Model: "./testdata/door"})
		if got := r.Shown.Variants; got[0].Verdict != c.locked || got[1].Verdict != c.open {
			t.Errorf("ann leaves at %s: got %v", c.annLeaves, got)
		}
	}
}

// Whatever lines are lost or swapped, the log is cut into episodes that the models accept.
func FuzzEpisodes(f *testing.F) {
	var lines []string
	for _, name := range []string{twoWayLog, "deadlock-queue-full-17.10.log", "origin-held-18.3.log", "tablesync-16.9.csv", lostWakeupLog} {
		for line := range strings.Lines(sample(f, name)) {
			if line[0] == '\t' || slices.ContainsFunc([]string{"subscription", "ERROR", "FATAL", "PID", "PostgreSQL"}, func(word string) bool { return strings.Contains(line, word) }) {
				lines = append(lines, line)
			}
		}
	}
	models := map[string]*checker.Model{}
	for _, p := range protocols {
		var err error
		if models[p.model], err = checker.Load(p.model); err != nil {
			f.Fatal(err)
		}
	}
	for from := 0; from < len(lines); from += 12 {
		var picks []byte
		for i := range 20 {
			picks = append(picks, byte(from+i))
		}
		f.Add(picks)
	}
	f.Fuzz(func(t *testing.T, picks []byte) {
		var text strings.Builder
		for _, pick := range picks {
			text.WriteString(lines[int(pick)%len(lines)])
		}
		log, err := history.Read(strings.NewReader(text.String()), history.Options{})
		if err != nil {
			return
		}
		for _, e := range withoutRepeats(builtinEpisodes(log, health.Assess(log, time.Second).Waits, time.Second)) {
			if _, err := models[e.Model].Describe(checker.Config{Params: e.source.params}); len(e.source.events) == 0 || err != nil && e.source.tooLarge == "" {
				t.Fatalf("%s with %v and %d events: %v", e.Subject, e.source.params, len(e.source.events), err)
			}
		}
	})
}
