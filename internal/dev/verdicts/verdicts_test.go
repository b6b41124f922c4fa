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

func TestFill(t *testing.T) {
	file, err := gate.Parse("mc.toml", []byte(`version = 1
check = [
  { model = "launcher", variant = "original", properties = ["deadlock", "slot-safe"], expect.deadlock = "violated" },
  { model = "launcher", variant = "poll-only", properties = ["deadlock", "slot-safe", "all-running", "never-stuck"] },
  { model = "origin" },
  { model = "launcher", variant = "poll-only", params.stop = 1, properties = ["deadlock", "slot-safe"] },
  { model = "launcher", variant = "original", params = { subs = 3, slots = 2, stop = 0 }, properties = ["slot-safe"] },
  { model = "launcher", variant = "original", params.subs = 1, properties = ["deadlock", "slot-safe"], expect.deadlock = "violated" },
]`))
	if err != nil {
		t.Fatal(err)
	}
	want := "before\n<!-- verdicts: launcher -->\n\n" +
		"| Variant | Parameters | Violated | Holds |\n|---|---|---|---|\n" +
		"| original | defaults; `subs=1` | deadlock | the rest of the main set |\n" +
		"|  | `subs=3 slots=2` |  | slot-safe |\n" +
		"| poll-only | defaults |  | the main set, never-stuck |\n" +
		"|  | `stop=1` |  | the main set |\n" +
		"\nThe main set is deadlock, slot-safe. Parameters that are not named have their defaults. `assertions` and the `Sometimes`\n" +
		"properties are named only where they are violated. The table is made from `mc.toml`, which CI runs.\n" +
		"\n<!-- /verdicts -->\nafter"
	got, err := fill("before\n<!-- verdicts: launcher -->\nstale\n<!-- /verdicts -->\nafter", file.Checks)
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
	if _, err := fill("<!-- verdicts: tablesync --><!-- /verdicts -->", file.Checks); err == nil {
		t.Error("a model with no checks gets a table")
	}
}
