package mutate

import (
	"fmt"
	"go/types"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mc/mc/checker"
)

// modelWith is a model with a process that runs process. Another process writes x, y and z.
func modelWith(setUp, process, declarations string) []checker.File {
	text := fmt.Sprintf(`package m

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

var x, y, z int

func Model() {
	properties.NoSpin("no-spin")
	%s
	model.Process("p", func() {
		%s
	})
	model.Process("other", other)
}

func other() { x, y, z = 7, 7, 7 }

%s
`, setUp, process, declarations)
	return []checker.File{{Name: "m.go", Package: "m", Text: []byte(text)}}
}

func generate(t *testing.T, files []checker.File, library bool) []*Mutant {
	t.Helper()
	all, err := Generate(files, library)
	if err != nil {
		t.Fatal(err)
	}
	var mutants []*Mutant
	for _, m := range all {
		if m.Function != "other" {
			mutants = append(mutants, m)
		}
	}
	return mutants
}

func descriptions(mutants []*Mutant) string {
	var all []string
	for _, m := range mutants {
		all = append(all, strings.ReplaceAll(m.Description, "`", ""))
	}
	return strings.Join(all, " | ")
}

// typeErrors compiles the files of one package.
func typeErrors(t *testing.T, files []checker.File) error {
	t.Helper()
	p, err := parseProgram(files)
	if err != nil {
		return err
	}
	return types.NewChecker(&types.Config{Importer: p}, p.fset, types.NewPackage("m", "m"), nil).Files(p.syntaxOf("m"))
}

func TestGenerate(t *testing.T) {
	for _, test := range []struct{ name, setUp, process, declarations, want string }{
		{name: "writes", process: "x = 1; y++", want: "drop x = 1 | swap x = 1 and y++ | drop y++"},
		{name: "calls", process: "defer other(); v := x; set(v)", declarations: "func set(v int) { y = v }",
			want: "drop defer other() | drop set(v) | drop y = v"},
		{name: "reset after test", process: "x = 0; if y > 0 { other() }",
			want: "drop x = 0 | swap x = 0 and if y > 0 { other() } | negate y > 0 | drop other()"},
		{name: "conditions", process: "for !(x == 1) { switch { case y == 1 && z == 1: return } }",
			want: "negate !(x == 1) | negate y == 1 && z == 1"},
		{name: "a busy wait", process: "for x == 0 {}", want: "negate x == 0"},
		{name: "a wait", process: "model.Await(func() bool { return x < 2 })",
			want: "drop model.Await(func() bool { return x < 2 }) | negate x < 2"},

		{name: "narration between neighbours", process: `x = 1; model.Note("%v", z > 0); model.Count("c"); model.Log("l"); y = 1`,
			want: "drop x = 1 | swap x = 1 and y = 1 | drop y = 1"},
		{name: "code that serves narration", process: `why := "a"; if big() { why = "b" }; if x > 0 { model.Note(why) }; tell()
			model.Narrate(func() { if big() { model.Note("big") } })`,
			declarations: `func big() bool { return true }
				func tell() { for i := range 2 { if i == x { model.Note("x") } } }`},
		{name: "assertions", setUp: `small := properties.Assertion("small")`,
			process: `ok := true; if x > 1 { ok = false }; small(ok); if y > 0 { model.Assert(x > 0, "x") }`},
		{name: "properties", setUp: `low := func() bool { return x < 9 }
			properties.Always("low", low); properties.Always("all", func() bool { return all(func() bool { return y < 9 }) })
			always(func() bool { return z < 9 })`,
			declarations: `func all(f func() bool) bool { return f() && x > 0 }
				func always(f func() bool) { properties.Always("z", f) }`},
		{name: "set-up", setUp: "x = 1; fill(); twice(func() { y++ })",
			declarations: "func fill() { if x > 0 { z = 1 } }; func twice(f func()) { f(); f() }; func init() { z = 2 }"},
		{name: "assumptions", process: "model.Maybe(); x = 1", want: "drop x = 1"},
		{name: "variants", setUp: `variant := model.Variant("a", "b"); var fix struct{ on bool }; if variant == "b" { fix.on = true }`,
			process: `if variant == "a" { if !fix.on { if fix.on || x > 0 { return } } }`, want: "negate fix.on || x > 0"},

		{name: "bodies made in set-up", setUp: `model.Process("q", maker()); start(func() { y = 1 }); hooks.exit = func() { z = 1 }`,
			declarations: `var hooks struct{ exit func() }
				func maker() func() { x = 5; return func() { x = 1 } }
				func start(f func()) { model.Process("r", f) }`,
			want: "drop y = 1 | drop z = 1 | drop x = 1"},
		{name: "methods and generics", process: "var s setter = &cell[int]{}; s.set()",
			declarations: `type setter interface{ set() }
				type cell[T any] struct{ v, w T }
				func (c *cell[T]) set() { c.v = c.w }`,
			want: "drop s.set() | drop c.v = c.w"},

		{name: "private steps commute", process: "a := 0; x = 1; use(a)", declarations: "func use(a int) { panic(a) }",
			want: "drop x = 1 | swap x = 1 and use(a) | drop use(a) | drop panic(a)"},
		{name: "writes in one step commute", process: "model.Atomic(both)", declarations: "func both() { x = 1; y = 1; z = y }",
			want: "drop model.Atomic(both) | take the steps of the Atomic one by one | drop x = 1 | drop y = 1 | swap y = 1 and z = y | drop z = y"},
		{name: "a struct's copy meets its fields", process: "model.Atomic(clean)",
			declarations: "type slot struct{ a, b int }; var slots [2]slot; func clean() { slots[0] = slot{}; slots[0].a = 1; slots[0].b = 1 }",
			want: "drop model.Atomic(clean) | take the steps of the Atomic one by one | drop slots[0] = slot{} | " +
				"swap slots[0] = slot{} and slots[0].a = 1 | drop slots[0].a = 1 | drop slots[0].b = 1"},
		{name: "split", process: "model.Atomic(func() {\nv := x\nw := v + 1\nx = w\n})",
			want: "drop model.Atomic(func() { ... | split the Atomic after v := x | drop x = w"},
		{name: "a wrapper of Atomic", process: "locked(1, func() {\nv := x\ny = v\nz = 1\n})",
			declarations: "func locked(n int, f func()) { model.Atomic(func() { f() }) }",
			want: "drop locked(1, func() { ... | split the locked after v := x | split the locked after y = v | drop y = v | drop z = 1 | " +
				"drop model.Atomic(func() { f() }) | take the steps of the Atomic one by one | drop f()"},
		{name: "a declaration between neighbours", process: "x = 1; n := 2; y = n", want: "drop x = 1 | swap x = 1 and y = n | drop y = n"},
		{name: "a wrapper of Assertion", setUp: `check = declare("check")`, process: "check(x > 0)",
			declarations: "var check func(bool); func declare(name string) func(bool) { return properties.Assertion(name) }"},
		{name: "a nested Atomic is not split", process: "model.Atomic(inner)", declarations: "func inner() { model.Atomic(func() { x++ }) }",
			want: "drop model.Atomic(inner) | take the steps of the Atomic one by one | drop model.Atomic(func() { x++ }) | drop x++"},
	} {
		t.Run(test.name, func(t *testing.T) {
			files := modelWith(test.setUp, test.process, test.declarations)
			if err := typeErrors(t, files); err != nil {
				t.Fatal(err)
			}
			mutants := generate(t, files, false)
			if got := descriptions(mutants); got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
			for _, m := range mutants {
				files[0].Text = m.Text()
				if err := typeErrors(t, files); err != nil {
					t.Errorf("%s: %v", m.Description, err)
				}
			}
		})
	}
}

func TestThePropertiesFileIsLeftAlone(t *testing.T) {
	const books = "package m; var seen int; func observe() { if odd() { seen++ } }; func odd() bool { return x%2 == 1 }"
	for name, want := range map[string]string{
		"m/properties.go": "negate odd() | drop x = 1",
		"m/helpers.go":    "negate odd() | drop x = 1 | swap x = 1 and observe() | drop observe() | negate odd() | drop seen++ | negate x%2 == 1",
	} {
		files := append(modelWith("", "if odd() { x = 1; observe() }", ""), checker.File{Name: name, Package: "m", Text: []byte(books)})
		if got := descriptions(generate(t, files, false)); got != want {
			t.Errorf("in %s: got %s, want %s", name, got, want)
		}
	}
}

func TestLibrariesOnlyOnRequest(t *testing.T) {
	files := []checker.File{
		{Name: "m.go", Package: "m", Text: []byte(`package m
			import "m/bell"
			func Model() { bell.Start(func() { bell.Ring() }) }`)},
		{Name: "bell.go", Package: "m/bell", Library: true, Text: []byte(`package bell
			import "github.com/mc/mc/model"
			var rung bool
			func Start(f func()) { rung = false; model.Process("p", f) }
			func Ring() { rung = true }`)},
	}
	for library, want := range map[bool]string{false: "drop bell.Ring()", true: "drop bell.Ring() | drop rung = true"} {
		if got := descriptions(generate(t, files, library)); got != want {
			t.Errorf("library %v: got %s, want %s", library, got, want)
		}
	}
}

func TestDiffs(t *testing.T) {
	files := modelWith("", "model.Atomic(func() {\n\t\t\tx = 1 // first\n\t\t\tif x >= y {\n\t\t\t\treturn\n\t\t\t}\n\t\t})", "")
	want := map[string]string{
		"drop `x = 1`":                       "-x = 1 // first",
		"negate `x >= y`":                    "-if x >= y { +if x < y {",
		"split the Atomic after `x = 1`":     "+}) +model.Atomic(func() {",
		"swap `x = 1` and `if x >= y { ...`": "-x = 1 // first +x = 1",
	}
	for _, newline := range []string{"\n", "\r\n"} {
		files[0].Text = []byte(strings.ReplaceAll(string(files[0].Text), "\n", newline))
		got := map[string]string{}
		for _, m := range generate(t, files, false)[1:] {
			lines := strings.Split(m.Diff(), "\n")
			if lines[0] != "--- m.go" || lines[1] != "+++ m.go" {
				t.Errorf("the diff begins %q", lines[:2])
			}
			var changes []string
			for _, line := range lines[2:] {
				if strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-") {
					changes = append(changes, strings.ReplaceAll(line, "\t", ""))
				}
			}
			got[m.Description] = strings.Join(changes, " ")
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("with %q: %s", newline, diff)
		}
	}
}
