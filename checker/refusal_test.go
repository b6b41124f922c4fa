package checker_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/mc/mc/checker"
)

// modelHeader takes up no line.
const modelHeader = `package m; import ("github.com/mc/mc/model"; "github.com/mc/mc/properties"); ` +
	`var _, _ = model.Self, properties.Always; `

// refusedModels returns the sources in an archive by name.
func refusedModels(t testing.TB, name string) map[string]string {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("testdata", "refused", name))
	if err != nil {
		t.Fatal(err)
	}
	sources := map[string]string{}
	for _, file := range archive.Files {
		if sources[file.Name] = string(file.Data); !strings.HasPrefix(sources[file.Name], "package") {
			sources[file.Name] = modelHeader + sources[file.Name]
		}
	}
	return sources
}

// expectRefusal holds err against the "// want" comment in source.
func expectRefusal(t *testing.T, source string, err error) {
	t.Helper()
	before, after, marked := strings.Cut(source, "// want ")
	if !marked {
		t.Fatal("no line is marked")
	}
	pattern, _, _ := strings.Cut(after, "\n")
	line := 1 + strings.Count(before, "\n")
	refusal, ok := errors.AsType[*checker.Error](err)
	if !ok || filepath.Base(refusal.Position.File) != "model.go" || refusal.Position.Line != line || refusal.Position.Column < 1 ||
		!regexp.MustCompile(pattern).MatchString(refusal.Message) {
		t.Errorf("got  %.400v\nwant model.go:%d: %s", err, line, pattern)
	}
}

func refusalOf(t *testing.T, source string) error {
	t.Helper()
	m, err := loadSource(t, source)
	if err == nil {
		_, err = m.Check(t.Context(), checker.Options{Workers: 1})
	}
	return err
}

func TestRefusedWhenLoaded(t *testing.T) {
	for name, source := range refusedModels(t, "source.txtar") {
		t.Run(name, func(t *testing.T) {
			_, err := loadSource(t, source)
			expectRefusal(t, source, err)
		})
	}
}

func TestRefusedWhenRun(t *testing.T) {
	for name, source := range refusedModels(t, "run.txtar") {
		t.Run(name, func(t *testing.T) { expectRefusal(t, source, refusalOf(t, source)) })
	}
}

// series repeats a line, with its number and the one before filled in.
func series(n int, format string) string {
	var text strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&text, format, i, i-1)
	}
	return text.String()
}

func TestSmallSourcesThatExplode(t *testing.T) {
	const tooLarge = "func Model() {} // want too large once the declarations that it uses are written out"
	for name, source := range map[string]string{
		"nesting": "func Model() { _ = " + strings.Repeat("(", 5000) + "1" + strings.Repeat(")", 5000) + " } // want nested too deeply",
		"type":    "type t0 int; " + series(40, "type t%[1]d struct{ a, b t%[2]d }; ") + tooLarge,
		"fields":  "type t " + strings.Repeat("struct{ a, b ", 40) + "int" + strings.Repeat("}", 40) + ";" + tooLarge,
		"alias":   "type t0 = int; " + series(40, "type t%[1]d = func(t%[2]d) t%[2]d; ") + tooLarge,
		"string":  `const c0 = "x"; ` + series(40, "const c%[1]d = c%[2]d + c%[2]d; ") + tooLarge,
		"instances": "func f0[T any]() {}; " + series(40, "func f%[1]d[T any]() { f%[2]d[[]T](); f%[2]d[*T]() }; ") +
			"var _ = f40[int];" + tooLarge,
	} {
		t.Run(name, func(t *testing.T) { expectRefusal(t, modelHeader+source, refusalOf(t, modelHeader+source)) })
	}
}

func TestLongChainsThatDoNotExplode(t *testing.T) {
	_, err := loadSource(t, modelHeader+"type t0 int; const c0 = 1; func f0() {}; func Model() { f40() }\n"+series(40,
		"type t%[1]d struct{ a, b *t%[2]d; c, d []t%[2]d }; const c%[1]d = c%[2]d + c%[2]d; func f%[1]d() { f%[2]d(); f%[2]d() }\n"))
	if err != nil {
		t.Error(err)
	}
}

// Allocated bytes stand in for time, which a test cannot measure.
func TestCostOfLoadingGrowsWithTheSource(t *testing.T) {
	for name, source := range map[string]func(n int) string{
		"many functions": func(n int) string {
			return "var x int; func f0() {}\n" + series(n, "func f%[1]d() { if x > %[1]d { model.Note(``, x); f%[2]d() } }\n") +
				fmt.Sprintf("func Model() { model.Process(`p`, f%d) }", n)
		},
		"one long function": func(n int) string {
			return "func Model() { var x int; model.Process(`p`, func() {\n" +
				series(n, "if x > %[1]d { x = %[2]d; model.Note(``, x) }\n") + "}) }"
		},
	} {
		cost := func(n int) uint64 {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			m, err := loadSource(t, modelHeader+source(n))
			if err != nil {
				t.Fatal(err)
			}
			wholeSearch(t, m, "")
			runtime.ReadMemStats(&after)
			return after.TotalAlloc - before.TotalAlloc
		}
		if small, large := cost(500), cost(5000); large > 15*small {
			t.Errorf("%s: ten times the source allocates %d bytes against %d", name, large, small)
		}
	}
}

func TestSourceSizeIsLimited(t *testing.T) {
	_, err := loadSource(t, modelHeader+"func Model() {}"+strings.Repeat("\n", 3<<20))
	if err == nil || !strings.Contains(err.Error(), "model.go is too large") {
		t.Errorf("got %v", err)
	}
}

func TestNoWayToTheOutsideWorld(t *testing.T) {
	const mc = "github.com/mc/mc"
	for _, path := range []string{
		"os", "os/exec", "os/signal", "io", "io/fs", "io/ioutil", "bufio", "path/filepath", "embed", "net", "net/http",
		"syscall", "golang.org/x/sys/unix", "plugin", "runtime", "runtime/debug", "reflect", "unsafe", "C", "log", "flag", "time",
		mc, mc + "/checker", mc + "/internal/runtime/intrinsic", mc + "/internal/runtime/std/fmt", mc + "/model/../internal/runtime/intrinsic",
		".", "..", "../intrinsic", "./neighbour", "/", "fmt/../../intrinsic",
	} {
		t.Run(path, func(t *testing.T) {
			source := fmt.Sprintf("package m\nimport _ %q // want %s\nfunc Model() {}\n", path, regexp.QuoteMeta(`"`+path+`"`))
			_, err := loadSource(t, source)
			expectRefusal(t, source, err)
		})
	}
}

func TestImportsStayInsideTheModule(t *testing.T) {
	root := t.TempDir()
	archive := txtar.Parse([]byte(`
-- outside/outside.go --
package outside
-- module/go.mod --
module example.com/m
-- module/leak/leak.go --
package leak
import _ "os"
-- module/loop/loop.go --
package loop
import _ "example.com/m/loop"
`))
	files, err := txtar.FS(archive)
	if err == nil {
		err = os.CopyFS(root, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		"example.com/m/../outside": `model.go:2:8: a model cannot import "example.com/m/../outside"`,
		"example.com/m/leak":       `leak.go:2:8: a model cannot import "os"`,
		"example.com/m/loop":       `loop.go:2:8: import cycle`,
		"example.com/m/missing":    `model.go:2:8: import "example.com/m/missing": cannot read`,
	} {
		name := filepath.Join(root, "module", "model.go")
		if err := os.WriteFile(name, fmt.Appendf(nil, "package m\nimport _ %q\nfunc Model() {}\n", path), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := checker.Load(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("importing %s gives %v, want %s", path, err, want)
		}
	}
}

func TestMisspeltNamesAreRefusedWithTheValidOnes(t *testing.T) {
	m, err := loadSource(t, modelHeader+`func Model() {
		model.Variant("original", "patched")
		model.Int("workers", 1, "")
		model.Bool("crash", false, "")
		model.Process("p", func() {})
		properties.Always("slot-safe", func() bool { return true })
	}`)
	if err != nil {
		t.Fatal(err)
	}
	param := func(name, value string) checker.Options {
		return checker.Options{Config: checker.Config{Params: map[string]string{name: value}}}
	}
	for want, options := range map[string]checker.Options{
		`variant "orignal".*original, patched`: {Config: checker.Config{Variant: "orignal"}},
		`parameter "worker".*workers, crash`:   param("worker", "2"),
		`workers.*"two"`:                       param("workers", "two"),
		`crash.*"maybe"`:                       param("crash", "maybe"),
		`property "slotsafe".*slot-safe`:       {Properties: []string{"slotsafe"}},
	} {
		if _, err := m.Check(t.Context(), options); err == nil || !regexp.MustCompile(want).MatchString(err.Error()) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := checker.Load("lancher"); err == nil || !strings.Contains(err.Error(), strings.Join(checker.Builtins(), ", ")) {
		t.Errorf("a misspelt model gives %v", err)
	}
}

func TestSeveralTypeErrorsAreReportedAtOnce(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "typos.go")
	if err := os.WriteFile(file, []byte("package typos\nfunc Model() {\nfirst()\nsecond()\n}\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := checker.Load(file)
	if want := file + ":3:1: undefined: first\n" + file + ":4:1: undefined: second"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
