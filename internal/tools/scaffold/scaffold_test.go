package scaffold_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/mc/mc/checker"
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

func TestGoToolsWorkOffline(t *testing.T) {
	goTool := testenv.Program(t, "go")
	for _, options := range []scaffold.Options{{}, {From: "launcher"}, {From: "parallel-apply", WithPG: true}} {
		vet := exec.Command(goTool, "vet", "-trimpath", "./...")
		vet.Dir, vet.Env = create(t, options), append(os.Environ(), "GOPROXY=off", "GOFLAGS=")
		if out, err := vet.CombinedOutput(); err != nil {
			t.Errorf("%+v: %v\n%s", options, err, out)
		}
	}
}
