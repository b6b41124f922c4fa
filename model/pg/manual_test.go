package pg_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/dev/modeltest"
)

func TestManualsFirstModel(t *testing.T) {
	page, err := os.ReadFile("../../docs/library.md")
	if err != nil {
		t.Fatal(err)
	}
	_, source, _ := strings.Cut(string(page), "```go")
	source, _, _ = strings.Cut(source, "```")
	path := filepath.Join(t.TempDir(), "wakeup.go")
	if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	m := modeltest.Load(t, path)
	for variant, want := range map[string]checker.Verdict{"reset-first": checker.Holds, "reset-late": checker.Violated} {
		if got := modeltest.Check(t, m, checker.Config{Variant: variant}).Verdict; got != want {
			t.Errorf("%s: %s, want %s", variant, got, want)
		}
	}
}
