package c_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/c"
)

// harness runs the C function test in one process. Its out compares each value with
// the next of want, and its try catches what fail throws.
const harness = `package harness

import (
	"strconv"

	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

//mc:ignore ignored
//mc:sealed sealed except open

//mc:c test
var Test func()

var want = %#v

var seen = model.NewStatic("seen", 0).Get()

//mc:c out
func Out(got int64) {
	if *seen >= len(want) || want[*seen] != got {
		model.Assert(false, "value "+strconv.Itoa(*seen)+" is "+strconv.FormatInt(got, 10))
	}
	*seen++
}

//mc:c fail
func Fail() { panic(0) }

//mc:c __mc_try
func Try(body func()) (failed bool) {
	defer func() {
		if r := recover(); r != nil {
			if failed = r == 0; !failed {
				panic(r)
			}
		}
	}()
	body()
	return false
}

func Model() {
	done := false
	model.Process("main", func() {
		Test()
		model.Assert(*seen == len(want), "values are missing")
		done = true
	})
	properties.AtRest("done", func() bool { return done })
}
`

// link translates units of C, which are read from files, and links them with the harness.
func link(t testing.TB, files map[string]string, units []string, want []int64) (*checker.Model, *c.Translation, error) {
	t.Helper()
	text := fmt.Appendf(nil, harness, want)
	h, err := c.ReadHarness([]c.GoFile{{Name: "harness.go", Package: "command-line-arguments", Text: text}})
	if err != nil {
		t.Fatal(err)
	}
	folder, generated := fstest.MapFS{}, checker.Translation{}
	for name, text := range files {
		folder[name] = &fstest.MapFile{Data: []byte(text)}
		generated.Originals = append(generated.Originals, checker.File{Name: name, Text: []byte(text)})
	}
	sources := c.Sources{FS: folder, Include: []string{"include"}, IsHarness: func(name string) bool { return name == "glue.c" }}
	for _, unit := range units {
		sources.Units = append(sources.Units, []string{unit})
	}
	translation, err := c.Translate(context.Background(), sources, h)
	if err != nil {
		return nil, nil, err
	}
	for _, f := range translation.Files {
		generated.Files = append(generated.Files, checker.File{Name: f.Name, Package: f.Package, Text: f.Text})
	}
	file := filepath.Join(t.TempDir(), "harness.go")
	if err := os.WriteFile(file, text, 0o600); err != nil {
		t.Fatal(err)
	}
	model, err := checker.Load(file)
	if err != nil {
		t.Fatal(err)
	}
	model, err = model.Link(generated)
	return model, translation, err
}

// outcome is "holds", or says why not: "trap LINE NAME: REASON", "crash LINE" or an error.
func outcome(model *checker.Model) string {
	result, err := model.Check(context.Background(), checker.Options{Workers: 1, Reduce: checker.ReduceNone, MaxStates: 1_000_000})
	if err != nil {
		return err.Error()
	}
	for _, p := range result.Properties {
		if p.Verdict == checker.Violated {
			return fmt.Sprint("crash: ", p.Trace.Summary)
		}
	}
	for _, trap := range result.Unchecked {
		return fmt.Sprintf("trap %s:%d %s: %s", trap.File, trap.Line, trap.Name, trap.Reason)
	}
	return string(result.Properties[0].Verdict)
}
