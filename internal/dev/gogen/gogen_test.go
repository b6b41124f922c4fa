package gogen_test

import (
	"cmp"
	_ "embed"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/dev/gogen"
)

var (
	programs = flag.Int("programs", 50, "how many generated programs to compare")
	first    = flag.Uint64("first", 0, "the first program's seed")
)

//go:embed testdata/model.go
var harness string

//go:embed testdata/corners.go
var corners string

const batch = 50

var ways = []string{"set-up", "private", "shared", "atomic"}

// For a long run: go test ./internal/dev/gogen -timeout 0 -programs 10000
func TestInterpreterAgreesWithCompiler(t *testing.T) {
	for start := 0; start < *programs; start += batch {
		var seeds []uint64
		for i := start; i < min(start+batch, *programs); i++ {
			seeds = append(seeds, *first+uint64(i))
		}
		t.Run(fmt.Sprint("from ", seeds[0]), func(t *testing.T) {
			t.Parallel()
			compareSeeds(t, seeds)
		})
	}
}

func compareSeeds(t *testing.T, seeds []uint64) {
	source := gogen.Source(seeds...)
	outputs, err := compiled(t, source, len(seeds))
	switch {
	case err == nil:
		compare(t, source, outputs, func(i int) string {
			return fmt.Sprintf("the program that -first %d -programs 1 -artifacts keeps", seeds[i])
		})
	case !strings.Contains(err.Error(), "internal compiler error"):
		t.Error(err)
	case len(seeds) > 1:
		compareSeeds(t, seeds[:len(seeds)/2])
		compareSeeds(t, seeds[len(seeds)/2:])
	default:
		t.Run("compiler crash", func(t *testing.T) { t.Skipf("seed %d: %v", seeds[0], err) })
	}
}

func TestCornersAgreeWithCompiler(t *testing.T) {
	outputs, err := compiled(t, corners, 100)
	if err != nil {
		t.Fatal(err)
	}
	compare(t, corners, outputs[:slices.Index(outputs, "none")], func(i int) string { return fmt.Sprintf("corners[%d]", i) })
}

func TestADifferenceIsNoticed(t *testing.T) {
	m := load(t, corners)
	for _, where := range ways {
		config := checker.Config{Variant: where, Params: map[string]string{"program": "1", "want": "wrong"}}
		if problem := interpreted(t, m, config, "wrong"); !strings.Contains(problem, "is [true true]\nwant wrong") {
			t.Errorf("%s: %q", where, problem)
		}
	}
}

func load(t *testing.T, source string) *checker.Model {
	dir := t.ArtifactDir()
	write(t, dir, "prog.go", source)
	write(t, dir, "model.go", harness)
	m, err := checker.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func compare(t *testing.T, source string, outputs []string, name func(i int) string) {
	m := load(t, source)
	for i, want := range outputs {
		for _, where := range ways {
			config := checker.Config{Variant: where, Params: map[string]string{"program": strconv.Itoa(i), "want": want}}
			if problem := interpreted(t, m, config, want); problem != "" {
				t.Errorf("%s, %s: %s", name(i), where, problem)
				break
			}
		}
	}
}

// interpreted says how mc's run differs from the compiled one, if it does.
func interpreted(t *testing.T, m *checker.Model, config checker.Config, want string) string {
	if config.Variant == "set-up" {
		description, err := m.Describe(config)
		if err != nil {
			return err.Error()
		}
		return difference(description.Variants[0].Doc, want)
	}
	result, err := m.Check(t.Context(), checker.Options{Config: config, Workers: 1, Reduce: checker.ReduceNone})
	if err != nil {
		return err.Error()
	}
	for _, p := range result.Properties {
		if p.Trace != nil {
			if _, got, ok := strings.Cut(p.Trace.Summary, "assertion failed: "); ok {
				return cmp.Or(difference(strings.TrimSuffix(got, "."), want), p.Trace.Summary)
			}
			return p.Trace.Summary
		}
	}
	if result.Verdict != checker.Holds {
		return fmt.Sprintf("the verdict is %s %s", result.Verdict, result.Stopped)
	}
	return ""
}

func difference(got, want string) string {
	gotLines, wantLines := strings.Split(got+"\nthe end", "\n"), strings.Split(want+"\nthe end", "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			return fmt.Sprintf("line %d of the output\n  is %s\nwant %s", i+1, gotLines[i], wantLines[i])
		}
	}
	return ""
}
