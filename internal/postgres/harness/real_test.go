package harness_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/dev/testenv"
	"github.com/mc/mc/internal/postgres/harness"
	"github.com/mc/mc/traces"
)

var update = flag.Bool("update", false, "write docs/harnesses/functions.md anew")

var releases = []string{"16.2", "17.5", "17.6", "18.3", "19devel"}

func load(t *testing.T, protocol, release string) *harness.Linked {
	t.Helper()
	linked, err := harness.Load(t.Context(), protocol, os.DirFS(testenv.SourceTree(t, release)), harness.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return linked
}

// check decides every property, with parameters written as "a=1 b=2".
func check(t *testing.T, model *checker.Model, params string, traced bool) *checker.Result {
	t.Helper()
	options := checker.Options{Config: checker.Config{Params: map[string]string{}}, All: true, SkipTraces: !traced}
	for setting := range strings.FieldsSeq(params) {
		name, value, _ := strings.Cut(setting, "=")
		options.Params[name] = value
	}
	result, err := model.Check(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Unchecked) > 0 || !result.Complete {
		t.Fatalf("%s: the search stopped: %s", params, result.Stopped)
	}
	return result
}

func violated(result *checker.Result) (names []string) {
	for _, p := range result.Properties {
		if p.Verdict != checker.Holds {
			names = append(names, p.Name)
		}
	}
	return names
}

func TestTheLostWakeupIsInTheReleasesBeforeItsFix(t *testing.T) {
	for _, release := range releases {
		t.Run(release, func(t *testing.T) {
			result := check(t, load(t, "launcher", release).Model, "", true)
			var want []string
			if release == "16.2" || release == "17.5" {
				want = []string{"no-lost-wakeup"}
			}
			if got := violated(result); !slices.Equal(got, want) {
				t.Fatalf("violated: %v, want %v", got, want)
			}
			if want == nil {
				return
			}
			trace := result.Properties[0].Trace
			if !slices.ContainsFunc(trace.Steps, func(s traces.Step) bool {
				return s.File == "src/backend/replication/logical/launcher.c" && s.Function == "WaitForReplicationWorkerAttach" &&
					strings.Contains(strings.Split(trace.Sources[s.File], "\n")[s.Line-1], "ResetLatch")
			}) {
				t.Error("no step is at the ResetLatch of the attach wait")
			}
		})
	}
}

// The Go models' defaults are what 18 ships.
func TestTheCAgreesWithTheGoModels(t *testing.T) {
	for protocol, sizes := range map[string][]string{
		"launcher": {"", "subs=1 exit=1", "subs=1 fail=1", "subs=1 stop=1 cancel=1", "subs=2 slots=1 stop=1", "subs=1 slots=2 sync=1"},
		"origin":   {"", "txns=2", "txns=2 workers=0 exits=1", "txns=2 exits=1", "outsider=1", "exits=1 stop-workers=false"},
		"tablesync": {
			"tables=1 workers=1", "tables=1 workers=1 txns=0 sync-crashes=1", "tables=1 workers=1 txns=0 apply-crashes=1",
			"tables=1 workers=1 txns=0 user=add", "tables=1 workers=1 txns=0 user=drop",
		},
	} {
		inC := load(t, protocol, "18.3").Model
		inGo, err := checker.Load(protocol)
		if err != nil {
			t.Fatal(err)
		}
		for _, params := range sizes {
			want, shared := check(t, inGo, params, false), 0
			for _, got := range check(t, inC, params, false).Properties {
				if i := slices.IndexFunc(want.Properties, func(p checker.PropertyResult) bool { return p.Name == got.Name }); i >= 0 {
					shared++
					if got.Verdict != want.Properties[i].Verdict {
						t.Errorf("%s %s: %s is %s in the C, and %s in Go", protocol, params, got.Name, got.Verdict, want.Properties[i].Verdict)
					}
				}
			}
			if shared < 8 {
				t.Errorf("%s %s: only %d properties are shared", protocol, params, shared)
			}
		}
	}
}

// A property that is violated in every scenario could never show a regression.
func TestEachPropertyHoldsInSomeScenario(t *testing.T) {
	for _, protocol := range []string{"launcher", "origin"} {
		scenarios, err := harness.Scenarios(protocol)
		if err != nil {
			t.Fatal(err)
		}
		for _, release := range releases {
			model, holds := load(t, protocol, release).Model, map[string]bool{}
			for _, s := range scenarios {
				if s.Large {
					continue
				}
				var params string
				for name, value := range s.Params {
					params += " " + name + "=" + value
				}
				for _, p := range check(t, model, params, false).Properties {
					if p.Name == "assertions" && p.Verdict != checker.Holds {
						t.Errorf("%s on %s with%s: an assertion fails, which leaves every other property unknown", protocol, release, params)
					}
					holds[p.Name] = holds[p.Name] || p.Verdict == checker.Holds
				}
			}
			for name, somewhere := range holds {
				if !somewhere {
					t.Errorf("%s on %s: %s holds in no scenario", protocol, release, name)
				}
			}
		}
	}
}

// An assertion that fails in the harness fails in both trees, and a review would take it for a known fault.
func TestNoScenarioFailsInItsHarness(t *testing.T) {
	for _, protocol := range harness.Protocols() {
		scenarios, err := harness.Scenarios(protocol)
		if err != nil {
			t.Fatal(err)
		}
		model := load(t, protocol, "18.3").Model
		for _, s := range scenarios {
			result, err := model.Simulate(t.Context(), checker.SimulateOptions{
				Config: checker.Config{Params: s.Params}, Properties: []string{"assertions"}, Seed: 1, Runs: 4, MaxSteps: 1000,
			})
			if err != nil || len(result.Unchecked) > 0 {
				t.Fatalf("%s %v: %v %v", protocol, s.Params, err, result)
			}
			for _, p := range result.Properties {
				if p.Trace != nil && !strings.HasPrefix(p.Trace.Steps[len(p.Trace.Steps)-1].File, "src/") {
					t.Errorf("%s %v: %s", protocol, s.Params, p.Trace.Summary)
				}
			}
		}
	}
}

func TestThePageOfFunctionsIsCurrent(t *testing.T) {
	const file = "../../../docs/harnesses/functions.md"
	page := `# What runs from the C

For each harness, these functions of PostgreSQL 18.3 are translated and run, and those under "stood in for" are replaced or ignored.
A call of any other function is a trap. For another tree, ` + "`mc check PROTOCOL --source TREE --format json`" + ` gives the same lists.

This page is written from the harnesses by ` + "`go test ./internal/postgres/harness -run PageOfFunctions -update`.\n"
	for _, protocol := range harness.Protocols() {
		linked := load(t, protocol, "18.3")
		byFile := map[string][]string{}
		var files []string
		for _, f := range linked.Functions {
			name := f.File[strings.LastIndexByte(f.File, '/')+1:]
			if strings.HasSuffix(name, ".h") {
				name = "Headers"
			}
			if f.Use == harness.Translated {
				byFile[name], files = append(byFile[name], f.Name), append(files, name)
			}
		}
		page += fmt.Sprintf("\n## %s\n\n| From | Functions |\n|---|---|\n", protocol)
		slices.Sort(files)
		for _, name := range slices.Compact(files) {
			page += fmt.Sprintf("| %s | %s |\n", name, quoted(byFile[name]))
		}
		page += fmt.Sprintf("| Stood in for | %s |\n", quoted(linked.Assumed))
	}
	if *update {
		if err := os.WriteFile(file, []byte(page), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if saved, _ := os.ReadFile(file); string(saved) != page {
		t.Error("docs/harnesses/functions.md is out of date: run this test with -update")
	}
}

func quoted(names []string) string {
	return "`" + strings.Join(slices.Sorted(slices.Values(names)), "`, `") + "`"
}
