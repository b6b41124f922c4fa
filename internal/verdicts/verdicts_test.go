package main

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mc/mc/internal/gate"
)

func TestDocsAgreeWithTheGate(t *testing.T) {
	stale, err := stalePages("../..")
	if err != nil {
		t.Fatal(err)
	}
	for page := range stale {
		t.Errorf("the verdicts in %s differ from mc.toml; run: go run ./internal/verdicts", page)
	}
}

func TestFill(t *testing.T) {
	file, err := gate.Parse("mc.toml", []byte(`version = 1
check = [
  { model = "m", variant = "old", params.n = 2, expect.safe = "violated" },
  { model = "m", variant = "new" },
  { model = "other" },
  { model = "m", variant = "old", params.n = 1, properties = ["safe", "live"] },
  { model = "m", variant = "old", params.n = 3, expect.safe = "violated" },
]`))
	if err != nil {
		t.Fatal(err)
	}
	want := "before\n<!-- verdicts: m -->\n\n" +
		"| Variant | Parameters | Violated | Holds |\n|---|---|---|---|\n" +
		"| old | `n=2`; `n=3` | safe | all others |\n" +
		"|  | `n=1` |  | live, safe |\n" +
		"| new | defaults |  | all |\n" +
		"\n<!-- /verdicts -->\nafter"
	got, err := fill("before\n<!-- verdicts: m -->\nstale\n<!-- /verdicts -->\nafter", file.Checks)
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
	if _, err := fill("<!-- verdicts: misspelt --><!-- /verdicts -->", file.Checks); err == nil {
		t.Error("a model with no checks gets a table")
	}
}
