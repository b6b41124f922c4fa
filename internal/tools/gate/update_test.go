package gate_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mc/mc/internal/tools/gate"
	"github.com/mc/mc/internal/tools/report"
)

// layouts holds gate files, in each way that TOML allows, before and after an update.
var layouts = map[string][2]string{
	"bare": {
		"version = 1\n\n# why\n[[check]] # first\n  model = 'counter.go' # here\n\n# end",
		`version = 1

# why
[[check]] # first
  model = 'counter.go' # here
  params = { limit = 3, bound = 5, idle = false, label = "a b" }

# end`,
	},
	"inline": {
		head + "expect = {} # none\nproperties = ['small']\nparams = { limit = 0x6 } # six",
		head + `expect = { small = "violated" } # none
properties = ['small']
params = { limit = 0x6, bound = 5, idle = false, label = "a b" } # six`,
	},
	"dotted": {
		head + "expect.small = 'violated' # once\nparams.idle = true\n",
		head + `expect.small = "holds" # once
params.idle = true
params.limit = 3
params.bound = 5
params.label = "a b"
`,
	},
	"tables": {
		head + "[check.expect] # empty\n\n[check.params]\n# low\nbound = 1\nlabel = '''\n# text'''\n",
		head + `[check.expect] # empty
small = "violated"

[check.params]
# low
bound = 1
label = '''
# text'''
limit = 3
idle = false
`,
	},
	"array": {
		"version = 1\ncheck = [\n  { model = 'counter.go', properties = ['small'], params.bound = 2 }, # one\n]\n",
		`version = 1
check = [
  { model = 'counter.go', properties = ['small'], params.bound = 2, params.limit = 3, params.idle = false, params.label = "a b", expect = { small = "violated" } }, # one
]
`,
	},
}

func updated(t *testing.T, g *gate.Gate) string {
	t.Helper()
	text, err := g.Updated(runShard(t, g, 1, 1))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func mustLoad(t *testing.T, text string) *gate.Gate {
	t.Helper()
	g, err := load(text)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return g
}

func TestUpdateKeepsTheLayout(t *testing.T) {
	asWindows := func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }
	for name, texts := range layouts {
		t.Run(name, func(t *testing.T) {
			for _, c := range [][2]string{texts, {texts[1], texts[1]}, {asWindows(texts[0]), asWindows(texts[1])}} {
				if diff := cmp.Diff(c[1], updated(t, mustLoad(t, c[0]))); diff != "" {
					t.Error(diff)
				}
			}
			if run := runShard(t, mustLoad(t, texts[1]), 1, 1); run.Outcome != report.Passed {
				t.Errorf("the updated gate does not pass: %+v", run)
			}
		})
	}
}

func TestUpdateSparesAFileEditedMeanwhile(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(dir, "mc.toml")
	write := func(text string) {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	write(head)
	g, err := gate.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	write(head + "# new")
	if _, err := g.Update(runShard(t, g, 1, 1)); err == nil || !strings.Contains(err.Error(), "was edited") {
		t.Errorf("got %v", err)
	}
	if text, _ := os.ReadFile(path); string(text) != head+"# new" {
		t.Errorf("the file is now %q", text)
	}
}
