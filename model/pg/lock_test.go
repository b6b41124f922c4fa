package pg_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/traces"
)

// withAndWithoutLatches checks one scenario under both ways of waiting.
func withAndWithoutLatches(t *testing.T, folder, scenario string, judge func(*testing.T, *checker.Result), properties ...string) {
	t.Helper()
	m, err := checker.Load("testdata/" + folder)
	if err != nil {
		t.Fatal(err)
	}
	for _, latches := range []string{"true", "false"} {
		t.Run(scenario+"/latches="+latches, func(t *testing.T) {
			config := checker.Config{Variant: scenario, Params: map[string]string{"latches": latches}}
			result, err := m.Check(t.Context(), checker.Options{Config: config, Properties: properties, Workers: 1})
			if err != nil {
				t.Fatal(err)
			}
			judge(t, result)
		})
	}
}

func everyPropertyHolds(t *testing.T, result *checker.Result) {
	for _, p := range result.Properties {
		if p.Verdict != checker.Holds {
			t.Errorf("%s is %s", p.Name, p.Verdict)
		}
	}
}

func firstCounterexample(t *testing.T, result *checker.Result) *traces.Trace {
	t.Helper()
	for _, p := range result.Properties {
		if p.Trace != nil {
			return p.Trace
		}
	}
	t.Fatal("no counterexample")
	return nil
}

func endsInWaits(want ...string) func(*testing.T, *checker.Result) {
	return func(t *testing.T, result *checker.Result) {
		var got []string
		for _, s := range firstCounterexample(t, result).Final {
			got = append(got, fmt.Sprintf("%s: %s, on %v, seen %t", s.Process, s.WaitsFor, s.WaitsOn, s.Detectable))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("wait-for graph (-want +got):\n%s", diff)
		}
	}
}

func TestLockManagerKeepsItsRules(t *testing.T) {
	for _, scenario := range []string{
		"conflicts", "queue-order", "counted", "lifetimes", "jump", "upgrade", "cycle",
		"soft-cycle", "cancel", "failure", "prepared", "swallow", "xid-reuse", "pass",
	} {
		withAndWithoutLatches(t, "heavyweight", scenario, everyPropertyHolds)
	}
}

func TestDeadlockDetectorSeesOnlyLockWaits(t *testing.T) {
	withAndWithoutLatches(t, "heavyweight", "hidden-by-latch", endsInWaits(
		"a: a wakeup, on [b], seen false",
		"b: ShareLock on x, on [a], seen true"), "deadlock")
	withAndWithoutLatches(t, "heavyweight", "hidden-by-prepare", endsInWaits(
		"a: ShareLock on y, on [b], seen true",
		"b: ShareLock on x, held by gid 1, which only a can finish, on [a], seen false"), "deadlock")
	withAndWithoutLatches(t, "queues", "hidden-by-queue", endsInWaits(
		"sender: room in q, on [receiver], seen false",
		"receiver: ShareLock on x, on [sender], seen true"), "deadlock")
}

func TestReleasingALockNotHeldFails(t *testing.T) {
	withAndWithoutLatches(t, "heavyweight", "not-held", func(t *testing.T, result *checker.Result) {
		if summary := firstCounterexample(t, result).Summary; !strings.Contains(summary, "LockRelease of x") {
			t.Errorf("summary %q does not name the release", summary)
		}
	})
}

func TestShmMqKeepsItsRules(t *testing.T) {
	for _, scenario := range []string{
		"in-order", "receiver-leaves", "nowait", "cancel",
		"may-fragment", "always-fragment", "never-fragment", "repeated",
	} {
		withAndWithoutLatches(t, "queues", scenario, everyPropertyHolds)
	}
}
