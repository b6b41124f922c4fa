package pg_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/dev/modeltest"
)

// fault is what a variant must violate, and something that the counterexamples must say.
type fault struct{ violated, says string }

func refused(says string) fault { return fault{"assertions", says} }

// Each model in testdata/rules has a variant for each rule of one part of the library.
// The variants that the table leaves out must hold altogether.
func TestRules(t *testing.T) {
	for name, rules := range map[string]struct {
		params []string
		faults map[string]fault
	}{
		"exits": {faults: map[string]fault{
			"lock-left":      refused("exits with a lock on table"),
			"cancel-nothing": refused("is not the newest"),
			"critical":       refused("PANIC: inside"),
		}},
		"handlers": {faults: map[string]fault{
			"clears-late":   {"outcome", "runs its handler for SIGHUP"},
			"no-set-latch":  {"outcome", "target waits for its latch"},
			"waits-blocked": refused("call BackgroundWorkerUnblockSignals first"),
			"number":        refused("write a name such as pg.SIGTERM"),
		}},
		"workers": {params: []string{"postmaster=true", "postmaster=false", "prompt-exit=true"}, faults: map[string]fault{
			"no-notice":    {"done deadlock", "backend waits for the worker to stop on [worker]"},
			"bgworker-die": {"ends-at-a-check", "terminating background worker"},
		}},
		"segments": {params: []string{"latches=true", "latches=false"}, faults: map[string]fault{
			"dies-unwatched": {"cleaned-up deadlock", "to which nobody else has attached"},
			"no-segment":     {"cleaned-up deadlock", "leader waits for a message in q on [worker]"},
			"pool-full":      {"", "give pg.NewDSMPool a larger size"},
			"mixed":          refused("is used through handles"),
			"after-detach":   refused("used after its Detach"),
		}},
		"guards": {faults: map[string]fault{
			"write-shared":         refused("writes data without holding A"),
			"read-unlocked":        refused("reads data without holding A"),
			"writes-only-broken":   refused("writes flag"),
			"lifted-before":        refused("writes data"),
			"stranger":             refused("reads slot"),
			"spinlock-forgotten":   refused("without holding its spinlock"),
			"error-under-spinlock": refused("raises an error while it holds a spinlock"),
			"wait-under-spinlock":  refused("waits while it holds a spinlock"),
			"wait-in-section":      refused("waits inside WithLWLock of A"),
			"both-orders":          refused("are taken in both orders"),
			"held-inside":          refused("waits for B inside WithLWLock of A"),
		}},
		"holds": {faults: map[string]fault{
			"no-savepoint": refused("there is no subtransaction to end"),
		}},
		"groups": {faults: map[string]fault{
			"no-group":   {"deadlock", "worker waits for AccessShareLock on x on [leader]"},
			"slow-cycle": {"victims deadlock", "worker waits for ShareLock on y on [other]"},
		}},
		"waits": {faults: map[string]fault{
			"poll-for-ever":   {"done deadlock", "waiter waits for its latch"},
			"usleep-for-ever": {"done deadlock", "waiter waits for a change in what it polls"},
			"libpq":           {"done", "resets its latch in libpq"},
			"libpq-by-itself": {"done", "resets its latch in libpq"},
			"described":       {"done deadlock", "waiter waits for a free slot on [other]"},
			"undescribed":     {"done deadlock", "waiter waits for a signal on a condition variable"},
		}},
	} {
		m := modeltest.Load(t, "testdata/rules/"+name+".go")
		description, err := m.Describe(checker.Config{})
		if err != nil {
			t.Fatal(err)
		}
		if rules.params == nil {
			rules.params = []string{""}
		}
		unmet := maps.Clone(rules.faults)
		for _, variant := range description.Variants {
			delete(unmet, variant.Name)
			for _, params := range rules.params {
				t.Run(name+"/"+variant.Name+"/"+params, func(t *testing.T) {
					checkRule(t, m, modeltest.Config(variant.Name, params), rules.faults[variant.Name])
				})
			}
		}
		if len(unmet) > 0 {
			t.Errorf("%s has no variants %v", name, slices.Sorted(maps.Keys(unmet)))
		}
	}
}

func checkRule(t *testing.T, m *checker.Model, config checker.Config, want fault) {
	result, err := m.Check(t.Context(), checker.Options{Config: config, All: true, Workers: 1, Reduce: checker.ReduceNone})
	if err != nil {
		t.Fatal(err)
	}
	got, said := modeltest.Violated(result), everythingSaid(result)
	if got != want.violated || (want == fault{}) != (result.Verdict == checker.Holds) || !strings.Contains(said, want.says) {
		t.Errorf("%s, with %q violated; want %q and the words %q in:\n%s", result.Verdict, got, want.violated, want.says, said)
	}
}

func everythingSaid(result *checker.Result) string {
	var said strings.Builder
	for _, trap := range result.Unchecked {
		fmt.Fprintln(&said, trap.Reason)
	}
	for _, p := range result.Properties {
		if p.Trace == nil {
			continue
		}
		fmt.Fprintln(&said, p.Trace.Summary)
		for _, step := range p.Trace.Steps {
			fmt.Fprintf(&said, "%s: %s\n", step.Process, step.Note)
		}
		for _, end := range p.Trace.Final {
			fmt.Fprintf(&said, "%s waits for %s on %v\n", end.Process, end.WaitsFor, end.WaitsOn)
		}
	}
	return said.String()
}

func TestWeakLockersCommute(t *testing.T) {
	m := modeltest.Load(t, "testdata/rules/holds.go")
	states := map[string]int64{}
	for _, variant := range []string{"weak-together", "weak-apart"} {
		result, err := m.Check(t.Context(), checker.Options{Config: checker.Config{Variant: variant}, Workers: 1})
		if err != nil {
			t.Fatal(err)
		}
		states[variant] = result.States
	}
	if states["weak-together"] != states["weak-apart"] {
		t.Errorf("sharing a lock in weak modes changes the number of states: %v", states)
	}
}
