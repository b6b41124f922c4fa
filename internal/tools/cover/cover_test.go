package cover

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/dev/testenv"
)

func statement(function string, line, column, endLine, endColumn int, ran bool) checker.Statement {
	return checker.Statement{
		Start:    checker.Position{File: "bell/bell.go", Line: line, Column: column},
		End:      checker.Position{File: "bell/bell.go", Line: endLine, Column: endColumn},
		Function: function, Ran: ran,
	}
}

var (
	builtIn    = []checker.File{{Name: "bell/bell.go", Package: "example.org/models/bell"}}
	statements = []checker.Statement{
		statement("ring", 4, 3, 4, 9, false),
		statement("ring", 3, 2, 5, 4, true),
		statement("ring", 6, 2, 6, 9, false),
		statement("ring", 7, 2, 7, 9, false),
		statement("rest", 11, 2, 11, 9, false),
		statement("rest", 11, 2, 11, 9, true),
		statement("toll", 15, 2, 15, 9, false),
	}
)

func TestProfileHasSortedBlocksThatDoNotOverlap(t *testing.T) {
	var got strings.Builder
	if err := WriteProfile(&got, builtIn, statements); err != nil {
		t.Fatal(err)
	}
	want := strings.ReplaceAll("mode: set\nF:3.2,4.3 1 1\nF:4.3,4.9 1 0\nF:6.2,6.9 1 0\nF:7.2,7.9 1 0\nF:11.2,11.9 1 1\nF:15.2,15.9 1 0\n",
		"F", "example.org/models/bell/bell.go")
	if diff := cmp.Diff(want, got.String()); diff != "" {
		t.Error(diff)
	}
}

func TestSummary(t *testing.T) {
	var got strings.Builder
	if err := WriteSummary(&got, statements); err != nil {
		t.Fatal(err)
	}
	want := `bell/bell.go:3   ring                 1/4  25%  never ran: 4, 6-7
bell/bell.go:11  rest                 1/1  100%
bell/bell.go:15  toll                 0/1  0%
total            statements that ran  2/6  33%
`
	if diff := cmp.Diff(want, got.String()); diff != "" {
		t.Error(diff)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestAFailedWriteIsAnError(t *testing.T) {
	if WriteProfile(fullDisk{}, builtIn, statements) == nil || WriteSummary(fullDisk{}, statements) == nil {
		t.Error("a failed write went unnoticed")
	}
}

const bell = `package bell

import "github.com/mc/mc/model"

var rung int

func Model() { model.Process("ringer", ring) }

func ring() {
	model.Atomic(func() {
		rung++
		if rung > 1 {
			rung = 0
		}
	})
}
`

// goToolCover checks a model and runs go tool cover, in dir, on its profile.
func goToolCover(t *testing.T, ref, dir string) (functions, page string) {
	t.Helper()
	m, err := checker.Load(ref)
	if err != nil {
		t.Fatal(err)
	}
	result, err := m.Check(t.Context(), checker.Options{Cover: true, Workers: 1, MaxStates: 1000})
	if err != nil {
		t.Fatal(err)
	}
	var profile strings.Builder
	if err := WriteProfile(&profile, m.Files(), result.Coverage); err != nil {
		t.Fatal(err)
	}
	name := filepath.Join(t.TempDir(), "cover.out")
	if err := os.WriteFile(name, []byte(profile.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	tool := func(mode string) string {
		cmd := exec.CommandContext(t.Context(), testenv.Program(t, "go"), "tool", "cover", mode, name, "-o", name+".txt")
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", cmd, err, out)
		}
		text, err := os.ReadFile(name + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	return tool("-func"), tool("-html")
}

func wantMatch(t *testing.T, text, pattern string) {
	t.Helper()
	if !regexp.MustCompile(pattern).MatchString(text) {
		t.Errorf("no match for %s in\n%.3000s", pattern, text)
	}
}

func TestGoReadsAUsersProfileWithoutAModule(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "my models")
	if err := errors.Join(os.Mkdir(dir, 0o777), os.WriteFile(filepath.Join(dir, "bell.go"), []byte(bell), 0o666)); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	for _, ref := range []string{"bell.go", "."} {
		functions, page := goToolCover(t, ref, t.TempDir())
		wantMatch(t, functions, `bell.go:9:\s+ring\s+75.0%`)
		wantMatch(t, page, `"cov8"[^>]*>rung\+\+</span>`)
		wantMatch(t, page, `"cov0"[^>]*>rung = 0</span>`)
	}
}

func TestGoReadsABuiltInProfileInThisModule(t *testing.T) {
	functions, page := goToolCover(t, "launcher", ".")
	wantMatch(t, functions, `model/pg/logical/launcher.go:\d+:\s+ApplyLauncherMain\s+[1-9]`)
	wantMatch(t, page, `\) ApplyLauncherMain`)
}
