package search_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/mc/mc/checker/internal/code"
	"github.com/mc/mc/checker/internal/compile"
	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/load"
	"github.com/mc/mc/checker/internal/search"
	"github.com/mc/mc/checker/internal/vocab"
	"github.com/mc/mc/checker/internal/walk"
)

func compileRef(ref string) (*code.Program, error) {
	source, err := load.Open(ref)
	if err != nil {
		return nil, err
	}
	loaded, err := load.Load(source, false)
	if err != nil {
		return nil, err
	}
	return compile.Compile(loaded)
}

var (
	compiling sync.Mutex
	programs  = map[string]*code.Program{}
)

func setUp(t testing.TB, ref, variant string, params map[string]string) *interp.System {
	t.Helper()
	compiling.Lock()
	defer compiling.Unlock()
	if programs[ref] == nil {
		program, err := compileRef(ref)
		if err != nil {
			t.Fatal(err)
		}
		programs[ref] = program
	}
	sys, err := interp.SetUp(programs[ref], variant, params)
	if err != nil {
		t.Fatal(err)
	}
	return sys
}

// setUpBodies makes a system of each body of func Model, with the generator's prelude.
func setUpBodies(dir string, bodies ...string) (systems []*interp.System, err error) {
	file := filepath.Join(dir, "random.go")
	if err := os.WriteFile(file, []byte(batchSource(bodies)), 0o600); err != nil {
		return nil, err
	}
	program, err := compileRef(file)
	for n := 0; n < len(bodies) && err == nil; n++ {
		var sys *interp.System
		sys, err = interp.SetUp(program, "", map[string]string{"n": strconv.Itoa(n)})
		systems = append(systems, sys)
	}
	return systems, err
}

// everything returns a search that decides every property.
func everything(sys *interp.System) search.Config {
	config := search.Config{Sys: sys, All: true, Strict: true, Workers: 1, MaxMemory: 1 << 40}
	for property := range sys.Properties {
		config.Properties = append(config.Properties, property)
	}
	return config
}

// agrees searches, and says how the result differs from the reference's. Without
// reduction the counts and the lengths of safety counterexamples must match too.
func agrees(ref *reference, config search.Config) (*search.Result, error) {
	got, err := search.Run(context.Background(), config)
	if err != nil {
		return nil, err
	}
	if !config.Reduce && (got.States != int64(len(ref.states)) || got.Transitions != int64(ref.transitions())) {
		return nil, fmt.Errorf("%d states and %d transitions, want %d and %d", got.States, got.Transitions, len(ref.states), ref.transitions())
	}
	for _, f := range got.Findings {
		name, want := ref.sys.Properties[f.Property].Name, ref.judge(f.Property)
		if config.Store.InFile() && ref.sys.Properties[f.Property].Kind.IsLiveness() {
			want.verdict = search.Unknown
		}
		if f.Verdict != want.verdict {
			return nil, fmt.Errorf("%s has verdict %d, want %d", name, f.Verdict, want.verdict)
		}
		if ref.sys.Properties[f.Property].Kind == vocab.AtRest && f.Verdict == search.Holds && !config.Store.InFile() && (got.Restless != nil) != ref.restless() {
			return nil, fmt.Errorf("the processes that never rest are %v, but the reference says %v", got.Restless, ref.restless())
		}
		if f.Run == nil {
			continue
		}
		if verdict := walk.Judge(walk.Begin(ref.sys, ref.sys.NewMachine(got.Variable, false)), *f.Run); !verdict.Violates {
			return nil, fmt.Errorf("the counterexample to %s does not replay: %s", name, verdict.Why)
		}
		if !config.Reduce && want.length >= 0 && len(f.Run.Moves) != want.length {
			return nil, fmt.Errorf("the counterexample to %s has %d steps, want %d", name, len(f.Run.Moves), want.length)
		}
	}
	return got, nil
}

// sameResult fails if two searches differ in anything that a user sees.
func sameResult(t testing.TB, what string, want, got *search.Result) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(search.Result{}, "Spent")); diff != "" {
		t.Errorf("%s changes the result (-want +got):\n%s", what, diff)
	}
}

func run(t testing.TB, config search.Config) *search.Result {
	t.Helper()
	result, err := search.Run(context.Background(), config)
	if err != nil {
		t.Fatal(err)
	}
	return result
}
