package main

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mc/mc/internal/tools/gate"
)

func TestDocsAgreeWithTheGate(t *testing.T) {
	stale, err := stalePages("../../..")
	if err != nil {
		t.Fatal(err)
	}
	for page := range stale {
		t.Errorf("the verdicts in %s differ from mc.toml; run: go run ./internal/dev/verdicts", page)
	}
}

// The long checks take too long for CI, but a name that their model has lost shows at once.
func TestLongGateLoads(t *testing.T) {
	if _, err := gate.Open("../../../mc.long.toml"); err != nil {
		t.Error(err)
	}
}

func TestFill(t *testing.T) {
	file, err := gate.Parse("mc.toml", []byte(`version = 1
check = [
  { model = "launcher", variant = "original", properties = ["deadlock", "slot-safe"], expect.deadlock = "violated" },
  { model = "launcher", variant = "poll-only", expect.never-stuck = "violated" },
  { model = "origin" },
  { model = "launcher", variant = "poll-only", params.stop = 1 },
  { model = "launcher", variant = "original", params = { subs = 3, slots = 2, stop = 0 }, properties = ["slot-safe"], expect.slot-safe = "violated" },
  { model = "launcher", variant = "original", params.subs = 1, properties = ["deadlock", "slot-safe"], expect.deadlock = "violated" },
]`))
	if err != nil {
		t.Fatal(err)
	}
	want := "before\n<!-- verdicts: launcher -->\n\n" +
		"| Variant | Parameters | Violated |\n|---|---|---|\n" +
		"| original | defaults; `subs=1` | deadlock (checked: slot-safe, deadlock) |\n" +
		"|  | `subs=3 slots=2` | slot-safe (no other is checked) |\n" +
		"| poll-only | defaults; `stop=1` | none |\n" +
		"\n" + legend + "\n\n<!-- /verdicts -->\nafter"
	got, err := fill("before\n<!-- verdicts: launcher -->\nstale\n<!-- /verdicts -->\nafter", file.Checks)
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
	if _, err := fill("<!-- verdicts: tablesync --><!-- /verdicts -->", file.Checks); err == nil {
		t.Error("a model with no checks gets a table")
	}
}
