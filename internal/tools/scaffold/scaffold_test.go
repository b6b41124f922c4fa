package scaffold_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/dev/modeltest"
	"github.com/mc/mc/internal/dev/testenv"
	"github.com/mc/mc/internal/tools/scaffold"
)

func create(t *testing.T, options scaffold.Options) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "my patch")
	if _, err := scaffold.Create(dir, options); err != nil {
		t.Fatal(err)
	}
	return dir
}

func describe(t *testing.T, ref string) *checker.Description {
	t.Helper()
	model, err := checker.Load(ref)
	if err != nil {
		t.Fatal(err)
	}
	description, err := model.Describe(checker.Config{})
	if err != nil {
		t.Fatal(err)
	}
	return description
}

func TestCopiesDeclareWhatTheOriginalsDo(t *testing.T) {
	for _, name := range checker.Builtins() {
		for _, withPG := range []bool{false, true} {
			copied := describe(t, create(t, scaffold.Options{From: name, WithPG: withPG}))
			// A copy goes by its package's name, which has no hyphen.
			ignored := cmp.Options{cmpopts.IgnoreTypes(checker.Position{}), cmpopts.IgnoreFields(checker.Description{}, "Name", "Doc")}
			if diff := cmp.Diff(describe(t, name), copied, ignored); diff != "" {
				t.Errorf("%s, with pg %t:\n%s", name, withPG, diff)
			}
		}
	}
}

// The copied part must be the one that runs, or an edit to it would pass unseen. The
// models' own gates show that each of these properties holds without the edit.
func TestAnEditToADesignCounts(t *testing.T) {
	for _, edit := range []struct{ from, file, old, params, violated string }{
		{"origin", "detach.go", "listed = attachedParallelWorkers(ws, subid)", "exits=1", "no-duplicate"},
		{"parallel-apply", "finish.go", "x.AwaitStarted()", "log=s1,c1", "no-error"},
		{"tablesync", "catch_up.go", `ws.Parts.Nap("the catch-up")`, "tables=1 workers=1 txns=0", "no-spin"},
		{"worker-reuse", "catch_up.go", `ws.Parts.Nap("the catch-up")`, "tables=1 workers=1", "no-spin"},
	} {
		dir, config := create(t, scaffold.Options{From: edit.from}), modeltest.Config("", edit.params)
		file := filepath.Join(dir, edit.file)
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, bytes.Replace(text, []byte(edit.old), nil, 1), 0o666); err != nil {
			t.Fatal(err)
		}
		if got := modeltest.Violated(modeltest.Check(t, modeltest.Load(t, dir), config, edit.violated)); got != edit.violated {
			t.Errorf("%s without %s violates %q, want %s", edit.from, edit.old, got, edit.violated)
		}
	}
}

func TestGoToolsWorkOffline(t *testing.T) {
	goTool := testenv.Program(t, "go")
	for _, options := range []scaffold.Options{{}, {From: "worker-reuse"}, {From: "parallel-apply", WithPG: true}} {
		vet := exec.Command(goTool, "vet", "-trimpath", "./...")
		vet.Dir, vet.Env = create(t, options), append(os.Environ(), "GOPROXY=off", "GOFLAGS=")
		if out, err := vet.CombinedOutput(); err != nil {
			t.Errorf("%+v: %v\n%s", options, err, out)
		}
	}
}
