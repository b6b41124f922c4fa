package mctest_test

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/mctest"
)

// recorder keeps the failures of a test.
type recorder struct {
	testing.TB
	failures strings.Builder
}

func (r *recorder) Errorf(format string, args ...any) { fmt.Fprintf(&r.failures, format+"\n", args...) }

func (r *recorder) Fatal(args ...any) {
	fmt.Fprintln(&r.failures, args...)
	runtime.Goexit()
}

func TestCheck(t *testing.T) {
	const model = "../examples/lost-wakeup"
	repaired := checker.Options{Config: checker.Config{Variant: "reset-first"}}
	cut := repaired
	cut.MaxStates = 1
	for _, c := range []struct {
		model    string
		options  checker.Options
		violated []string
		want     string
	}{
		{model, repaired, nil, ""},
		{model, checker.Options{}, []string{"no-lost-wakeup"}, ""},
		{model, checker.Options{}, nil, "expected holds, found violated\nreproduce: mc check " + model + " --property no-lost-wakeup\n"},
		{model, repaired, []string{"no-lost-wakeup"}, "expected violated, found holds"},
		{model, repaired, []string{"misspelt"}, "no such property"},
		{model, cut, nil, "cut short"},
		{"gone.go", repaired, nil, "gone.go"},
	} {
		r, done := &recorder{TB: t}, make(chan struct{})
		go func() {
			defer close(done)
			mctest.Check(r, c.model, c.options, c.violated...)
		}()
		<-done
		if got := r.failures.String(); !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

// TestGate runs itself in a child, where the gate may fail the test.
func TestGate(t *testing.T) {
	if os.Getenv("MCTEST_CHILD") != "" {
		mctest.Gate(t, "testdata/failing.toml")
		return
	}
	child := exec.Command(os.Args[0], "-test.run=^TestGate$", "-test.v")
	child.Env = append(os.Environ(), "MCTEST_CHILD=1")
	out, err := child.CombinedOutput()
	for _, want := range []string{"--- FAIL: TestGate/wrong", "--- PASS: TestGate/right", "expected holds, found violated"} {
		if err == nil || !strings.Contains(string(out), want) {
			t.Errorf("%v; want %q in:\n%s", err, want, out)
		}
	}
}
