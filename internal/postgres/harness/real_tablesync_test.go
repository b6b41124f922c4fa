package harness_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/traces"
)

func TestTableSyncTellsReleasesApart(t *testing.T) {
	const (
		restartAndDrop = "txns=0 apply-crashes=1 user=drop"
		hangs          = "eventually-ready no-deadlock never-stuck recovers settles deadlock"
	)
	for release, verdicts := range map[string]map[string]string{
		"16.2": {
			"":                "handover-prompt",
			"txns=0 user=add": "eventually-ready recovers settles handover-prompt",
			restartAndDrop:    "no-leak",
		},
		"17.5": {"txns=0 user=remove": "no-deadlock no-leak"},
		"17.6": {"txns=0 user=remove": "no-leak"},
		"18.3": {
			"":                      "",
			"txns=0 user=add":       "",
			"txns=0 user=remove":    "",
			"txns=0 sync-crashes=1": "eventually-ready settles",
			"apply-crashes=1":       "exactly-once settles",
			restartAndDrop:          hangs,
		},
		"19devel": {"": "", "txns=0 sequences=1": "", "txns=0 user=drop": "stop-well-formed"},
	} {
		t.Run(release, func(t *testing.T) {
			model := load(t, "tablesync", release).Model
			for params, want := range verdicts {
				if got := strings.Join(violated(check(t, model, params, false)), " "); got != want {
					t.Errorf("%s: violated %q, want %q", params, got, want)
				}
			}
		})
	}
}

func TestTableSyncTracesTellTheirStories(t *testing.T) {
	model := load(t, "tablesync", "18.3").Model
	for _, story := range []struct {
		property string
		params   map[string]string
		notes    []string
	}{
		{"exactly-once", map[string]string{"apply-crashes": "1"},
			[]string{"says CATCHUP", "skips a change to table 0", "READY without transaction 1"}},
		{"exactly-once", map[string]string{"txns": "0", "user": "readd"},
			[]string{"commits SYNCDONE", "commits the removal of table 0", "commits INIT", "READY without its copy"}},
		{"stop-on-target", map[string]string{"txns": "0", "user": "drop", "subs": "2"},
			[]string{"begins DROP SUBSCRIPTION", "enables the other subscription", "sends SIGTERM"}},
	} {
		result, err := model.Check(t.Context(), checker.Options{Config: checker.Config{Params: story.params}, Properties: []string{story.property}})
		if err != nil {
			t.Fatal(err)
		}
		i := slices.IndexFunc(result.Properties, func(p checker.PropertyResult) bool { return p.Name == story.property && p.Trace != nil })
		if i < 0 {
			t.Fatalf("%v: %s is not violated", story.params, story.property)
		}
		if story.params["apply-crashes"] != "" && len(result.Properties[i].Trace.Points) == 0 {
			t.Error("the trace does not say why the rows are lost")
		}
		steps := result.Properties[i].Trace.Steps
		for _, note := range story.notes {
			at := slices.IndexFunc(steps, func(s traces.Step) bool { return strings.Contains(s.Note, note) })
			if at < 0 {
				t.Fatalf("%v: no further step says %q", story.params, note)
			}
			steps = steps[at:]
		}
	}
}
