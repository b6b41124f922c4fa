package pg_test

import (
	"slices"
	"testing"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/dev/modeltest"
	"github.com/mc/mc/traces"
)

// Each model in testdata/primitives uses one primitive in several ways. The table
// names what each way violates; the others must hold altogether.
func TestPrimitives(t *testing.T) {
	for name, violations := range map[string]map[string]string{
		"latch":    {"forever": "done deadlock", "reset-late": "done", "foreign": "assertions", "own-twice": "assertions", "own-race": "one-owner"},
		"lwlock":   {"shared": "alone", "twice": "second-gets-in deadlock", "not-held": "assertions"},
		"condvar":  {"signal": "deadlock", "broadcast-early": "deadlock"},
		"signal":   {},
		"release":  {},
		"exit":     {"bug": "assertions"},
		"bgworker": {"fork-fails": "all-ran"},
		"origin":   {"leader-only": "not-under-worker", "both-write": "not-under-leader"},
	} {
		m := modeltest.Load(t, "testdata/primitives/"+name+".go")
		description, err := m.Describe(checker.Config{})
		if err != nil {
			t.Fatal(err)
		}
		for _, variant := range description.Variants {
			t.Run(name+"/"+variant.Name, func(t *testing.T) {
				result := modeltest.Check(t, m, checker.Config{Variant: variant.Name})
				want := violations[variant.Name]
				if got := modeltest.Violated(result); got != want || want == "" && result.Verdict != checker.Holds {
					t.Errorf("%s, with %q violated; want %q", result.Verdict, got, want)
				}
			})
		}
	}
}

func TestUnusedPartsAddNoStates(t *testing.T) {
	m := modeltest.Load(t, "testdata/primitives/unused.go")
	plain := modeltest.Check(t, m, checker.Config{Variant: "plain"})
	library := modeltest.Check(t, m, checker.Config{Variant: "library"})
	if library.Verdict != checker.Holds || library.States != plain.States {
		t.Errorf("%s in %d states with the library, and %d states without", library.Verdict, library.States, plain.States)
	}
}

func TestAProcWithNoVariableGoesByItsProcess(t *testing.T) {
	m := modeltest.Load(t, "testdata/primitives/condvar.go")
	result, err := m.Check(t.Context(), checker.Options{Config: checker.Config{Variant: "signal"}, Properties: []string{"deadlock"}})
	if err != nil {
		t.Fatal(err)
	}
	trace := result.Properties[len(result.Properties)-1].Trace
	stuck := slices.IndexFunc(trace.Final, func(s traces.Standing) bool { return s.Call == "ConditionVariableSleep" })
	if stuck < 0 {
		t.Fatalf("nobody waits for the condition variable: %+v", trace.Final)
	}
	if name := trace.Final[stuck].Process + ".cvPlace"; !slices.ContainsFunc(trace.Variables, func(v traces.Variable) bool { return v.Name == name }) {
		t.Errorf("no variable is called %s: %+v", name, trace.Variables)
	}
}
