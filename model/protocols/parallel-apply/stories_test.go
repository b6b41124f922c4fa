package parallelapply_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/traces"
)

func load(t *testing.T) *checker.Model {
	t.Helper()
	m, err := checker.Load("parallel-apply")
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// counterexample returns a shortest run that violates property, or nil if it holds.
func counterexample(t *testing.T, m *checker.Model, variant, property, log, workers string) *traces.Trace {
	t.Helper()
	result, err := m.Check(t.Context(), checker.Options{
		Config:     checker.Config{Variant: variant, Params: map[string]string{"log": log, "workers": workers}},
		Properties: []string{property},
		Workers:    1,
		Reduce:     checker.ReduceNone,
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range result.Properties {
		if p.Name == property && p.Verdict != checker.Unknown {
			return p.Trace
		}
	}
	t.Fatalf("no verdict on %s", property)
	return nil
}

func TestEachHangHasOneEdgeThatTheDetectorCannotSee(t *testing.T) {
	const (
		forKey    = "ShareLock on the local xid of transaction 1"
		firstIdle = "worker[0] -> leader: AccessShareLock on stream lock 1"
		secondKey = "worker[1] -> worker[0]: " + forKey
		prepared  = forKey + ", held by prepared transaction 1, which only leader can finish"
	)
	m := load(t)
	for _, c := range []struct {
		variant, log, workers string
		// In waits, -> is an edge that the detector sees and ~> one that it does not.
		waits []string
	}{
		{"no-locks", "k1 nk2 c1", "1", []string{
			"leader -> worker: " + forKey, "worker ~> leader: more of transaction 1, on its latch"}},
		{"spool-unlocked", "k1 nk2 c1", "1", []string{
			"leader -> worker: " + forKey, "worker ~> leader: more of transaction 1, on its latch"}},
		{"stream-lock", "k1 k2 c2 c1", "2", []string{
			"leader ~> worker[1]: xact_state transFinished, by polling", firstIdle, secondKey}},
		{"xid-wait", "s1 p1 cp1", "1", []string{"leader ~> leader: " + prepared}},
		{"xid-wait-late", "k1 k2 c2 c1", "2", []string{
			"leader ~> worker[1]: xact_state transStarted, by polling", firstIdle, secondKey}},
		{"blocking-send", "k1 k2 c2 c1", "2", []string{
			"leader ~> worker[1]: room in the queue of worker 1", firstIdle, secondKey}},
		{"shipped", "k1 p1 k2 a2 cp1", "1", []string{
			"leader -> worker: AccessShareLock on transaction lock 2", "worker ~> leader: " + prepared}},
		{"reuse-fileset", "s1 c1 s2 c2", "2", []string{
			"leader -> worker[0]: AccessShareLock on transaction lock 2",
			"worker[0] ~> leader: more of transaction 2, on its latch"}},
	} {
		t.Run(c.variant, func(t *testing.T) {
			trace := counterexample(t, m, c.variant, "detected", c.log, c.workers)
			if trace == nil {
				t.Fatal("detected holds")
			}
			var waits []string
			for _, s := range trace.Final {
				arrow := "~>"
				if s.Detectable {
					arrow = "->"
				}
				for _, other := range s.WaitsOn {
					waits = append(waits, fmt.Sprintf("%s %s %s: %s", s.Process, arrow, other, s.WaitsFor))
				}
			}
			if diff := cmp.Diff(c.waits, waits); diff != "" {
				t.Errorf("wait-for graph (-want +got):\n%s", diff)
			}
		})
	}
}

func TestCounterexamplesTellTheirStories(t *testing.T) {
	m := load(t)
	for _, c := range []struct {
		variant, property, log, workers string
		notes                           []string
	}{
		{"shipped", "progress", "k1 nk2 c1", "1", []string{
			"receives k1", "takes the key", "deadlock detected", "rolls back transaction 1"}},
		{"reuse-fragment", "no-error", "s1 c1 s2 c2", "2", []string{
			"gives up sending", "reuses worker[0]", "spliced", "invalid logical replication message type"}},
		{"stale-hash", "no-error", "s1 a1 s2 a2", "2", []string{
			"receives s2", "has finished transaction 1", "hash table corrupted"}},
		{"no-nap", "no-spin", "s1 c1", "1", []string{"full, and will try again"}},
		{"early-replay", "once", "s1 c1", "1", []string{
			"finds its queue empty", "sends a change", "reads STREAM COMMIT of transaction 1 from the file"}},
		{"no-commit-wait", "order", "s1 c1 nk2", "1", []string{"overtakes STREAM COMMIT of transaction 1"}},
	} {
		t.Run(c.variant, func(t *testing.T) {
			trace := counterexample(t, m, c.variant, c.property, c.log, c.workers)
			if trace == nil {
				t.Fatalf("%s holds", c.property)
			}
			var story strings.Builder
			for _, step := range trace.Steps {
				fmt.Fprintln(&story, step.Note)
			}
			rest := story.String()
			for _, note := range c.notes {
				var found bool
				if _, rest, found = strings.Cut(rest, note); !found {
					t.Fatalf("%q is missing or out of order in:\n%s", note, &story)
				}
			}
		})
	}
}

func TestWorkerSpinsWhileAFailingLeaderExits(t *testing.T) {
	trace := counterexample(t, load(t), "shipped", "no-spin", "k1 nk2 c1", "1")
	if trace == nil || trace.Steps[len(trace.Steps)-1].Process != "worker" {
		t.Error("the worker does not spin")
	}
}

func TestBadParametersAreRefused(t *testing.T) {
	m := load(t)
	for _, c := range []struct{ name, value, want string }{
		{"log", "k1 x1", `"x1" is no event`},
		{"log", "k0 c0", `"k0" is no event`},
		{"log", "k12 c12", `"k12" is no event`},
		{"log", "k", `"k" is no event`},
		{"log", "c1", `event 1, "c1", cannot follow`},
		{"log", "n1 s1 c1", `event 2, "s1", cannot follow`},
		{"log", "s1 c1 cp1", `event 3, "cp1", cannot follow`},
		{"log", "s1 r1 r1 c1", `event 3, "r1", cannot follow`},
		{"log", "s1 s2 c1", "transaction 2 never ends"},
		{"log", strings.Repeat("s1 ", 10) + "c1", "at most 9 chunks"},
		{"txns", "0", "txns must be"},
		{"chunks", "10", "chunks must be"},
		{"workers", "-1", "workers must be"},
		{"queue-cap", "0", "queue-cap must be"},
		{"errors", "-1", "errors cannot be"},
	} {
		_, err := m.Describe(checker.Config{Params: map[string]string{c.name: c.value}})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s=%s: got error %v, want %q", c.name, c.value, err, c.want)
		}
	}
}
