package review_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mc/mc/internal/postgres/tree"
	"github.com/mc/mc/internal/target"
	"github.com/mc/mc/internal/tools/review"
)

// editedTree is a copy of the tiny tree, with edits.
func editedTree(t *testing.T, edits []edit) string {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	must(os.CopyFS(dir, os.DirFS(tinyTree)))
	plain, err := tree.Open(dir)
	must(err)
	patch, err := os.ReadFile(patchOf(t, dir, edits))
	must(err)
	patched, err := plain.Patched("edits", patch)
	must(err)
	for _, e := range edits {
		text, err := patched.ReadFile(e.file)
		must(err)
		must(os.WriteFile(filepath.Join(dir, e.file), text, 0o666))
	}
	return dir
}

func TestAPrimitiveCountsInAMacroAndWhenItIsOvertaken(t *testing.T) {
	dir := editedTree(t, []edit{
		{bellH, "", `#define TIP`, "#define WAKE() SetLatch(0)\n#define CALL() WAKE()\n#define SPARE() ResetLatch()\n#define FENCE() pg_write_barrier()\n$0"},
		{bellC, "PorterMain", `CHECK_FOR_INTERRUPTS\(\);`, "$0\nif (desk.served > 5)\nreturn;"},
		{lobbyC, "Add", `return`, "CALL();\n$0"},
		{bellC, "PorterMain", `desk.served\+\+;`, "$0\nFENCE();"},
		{bellC, "ShowDesk", `return`, "int n;\nLWLockAcquire(0);\nn = desk.served;\nLWLockRelease(0);\nn++;\nn--;\n$0"},
	})
	for _, c := range []struct {
		name  string
		edit  edit
		facts string
	}{
		{"a dropped use of a macro that wakes", edit{lobbyC, "Add", `CALL\(\);`, ""}, "unreached Add"},
		{"a macro that no longer wakes", edit{bellH, "", `SetLatch\(0\)`, "((void) 0)"}, "unreached WAKE"},
		{"one whose users are in other files", edit{bellH, "", `ResetLatch\(\)`, "((void) 0)"}, "unreached SPARE"},
		{"a dropped use of a barrier's macro", edit{bellC, "PorterMain", `FENCE\(\);`, ""}, "assumed PorterMain"},
		{"a macro that is no longer a barrier", edit{bellH, "", `pg_write_barrier\(\)`, "((void) 0)"}, "assumed PorterMain"},
		{"a write that comes after its barrier", edit{bellC, "RingBell", `(desk.waiting = .*;)(\s*)(pg_write_barrier.*;)`, "$3$2$1"}, "assumed RingBell"},
		{"a read that comes after the unlock", edit{bellC, "ShowDesk", `(n = desk.served;)\n(LWLockRelease.*;)`, "$2\n$1"}, "unreached ShowDesk"},
		{"a reset that comes after a branch which never runs", edit{bellC, "PorterMain", `(?s)(ResetLatch\(\);)(.*return;)`, "$2\n$1"}, "unrun PorterMain"},
		{"two plain statements that change places", edit{bellC, "ShowDesk", `(n\+\+;)\n(n--;)`, "$2\n$1"}, "outside ShowDesk"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			found := conclude(t, review.Options{Source: target.Source{Tree: dir, Patches: []string{patchOf(t, dir, []edit{c.edit})}}, Only: []string{"testdata/bell"}})
			if got := strings.Join(facts(found), ", "); got != c.facts {
				t.Errorf("got %q, want %q\n%s", got, c.facts, told(t, found))
			}
		})
	}
}
