package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/mc/mc/internal/dev/testenv"
)

var updateScripts = flag.Bool("update", false, "rewrite the expected output in testdata/script")

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"mc": main}) }

// TestScripts runs the transcripts in testdata/script. Besides testscript's own
// commands they have:
//
//	exits N PROGRAM ARG...   run a program, which must exit with N
//	steady                   blank the figures of time and size in stdout
//	needs PROGRAM...         skip without them, or fail in CI
func TestScripts(t *testing.T) {
	params := scriptParams(t)
	params.Dir, params.UpdateScripts = filepath.Join("testdata", "script"), *updateScripts
	testscript.Run(t, params)
}

func scriptParams(t *testing.T) testscript.Params {
	repository, err := filepath.Abs(filepath.Join("..", ".."))
	if err != nil {
		t.Fatal(err)
	}
	goCache, _ := exec.Command("go", "env", "GOCACHE").Output()
	return testscript.Params{
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Values[testKey{}] = env.T()
			env.Setenv("REPO", repository)
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("GOCACHE", strings.TrimSpace(string(goCache)))
			env.Setenv("GOPROXY", "off")
			return os.CopyFS(filepath.Join(env.WorkDir, "models"), os.DirFS(filepath.Join("testdata", "models")))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "steady": steady, "needs": needs},
	}
}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits N PROGRAM ARG...")
	}
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit %d, want %s", code, args[0])
	}
}

// unsteady matches what depends on the machine, or on how well reduction does.
var unsteady = regexp.MustCompile(`(?m)^[\d,]+ states?\b.* s$|("(?:seconds|states|transitions|depth)": )[\d.e-]+`)

func steady(ts *testscript.TestScript, _ bool, _ []string) {
	_, err := ts.Stdout().Write([]byte(unsteady.ReplaceAllString(ts.ReadFile("stdout"), "${1}N")))
	ts.Check(err)
}

func needs(ts *testscript.TestScript, _ bool, programs []string) {
	for _, program := range programs {
		testenv.Program(ts.Value(testKey{}).(testing.TB), program)
	}
}

type testKey struct{}
