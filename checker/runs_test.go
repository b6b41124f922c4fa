package checker_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/traces"
)

const handoff = `
	variant := model.Variant("reset-late", "reset-first")
	var latch, work, noise bool
	model.Process("bystander", func() { noise = !noise })
	model.Process("backend", func() {
		model.Maybe()
		work = true
		latch = true
	})
	model.Process("worker", func() {
		for {
			if variant == "reset-first" {
				latch = false
			}
			if work {
				work = false
			}
			if variant == "reset-late" {
				latch = false // late
			}
			model.Nap(is(&latch))
		}
	})
	properties.AtRest("no-lost-wakeup", func() bool { return !work })`

func firstTrace(t *testing.T, result *checker.Result) *traces.Trace {
	t.Helper()
	for _, p := range result.Properties {
		if p.Trace != nil {
			return p.Trace
		}
	}
	t.Fatalf("no counterexample; the verdict is %s", result.Verdict)
	return nil
}

func TestATraceHasFewSwitchesAndMarksWhatDoesNotMatter(t *testing.T) {
	t.Parallel()
	var got []string
	for _, step := range firstTrace(t, searchWith(t, inline(t, handoff), checker.Options{Reduce: checker.ReduceNone})).Steps {
		got = append(got, step.Process)
		if step.Incidental {
			got[len(got)-1] += "?"
		}
	}
	if got, want := strings.Join(got, " "), "bystander? bystander? worker backend backend backend worker"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestReplay(t *testing.T) {
	t.Parallel()
	m := inline(t, handoff)
	saved := firstTrace(t, searchWith(t, m, checker.Options{}))
	for _, c := range []struct {
		name, variant, old, new, reason string
		parts, violated                 bool
	}{
		{name: "unchanged", violated: true, reason: "still violates"},
		{name: "lines moved", old: "func Model", new: "\n\n\nfunc Model", violated: true, reason: "still violates"},
		{name: "a harmless step added", old: "latch = true", new: "_ = noise\nlatch = true", violated: true, reason: "still violates"},
		{name: "a step added at the end", old: "// late", new: "\n_ = noise", violated: true, reason: "still violates"},
		{name: "the other variant", variant: "reset-first", reason: "worker can go on"},
		{name: "no reset", old: "latch = false // late", new: "", parts: true, reason: "whereas the saved step (inline.go:"},
		{name: "a recheck", old: "model.Nap(is(&latch))", new: "if !work { model.Nap(is(&latch)) }", reason: "worker can go on"},
		{name: "a process renamed", old: `"backend"`, new: `"client"`, parts: true, reason: "no process backend"},
	} {
		edited, err := m.Edit("inline.go", bytes.Replace(m.Files()[0].Text, []byte(c.old), []byte(c.new), 1))
		if err != nil {
			t.Fatal(err)
		}
		got, err := edited.Replay(t.Context(), saved, checker.Config{Variant: c.variant})
		if err != nil {
			t.Fatal(err)
		}
		if got.Parted >= 0 != c.parts || got.Violated != c.violated || !strings.Contains(got.Reason, c.reason) {
			t.Errorf("%s: parted at %d, violated=%v: %s", c.name, got.Parted, got.Violated, got.Reason)
		}
	}
}

func TestReplaySeesAViolationBeforeTheLastStep(t *testing.T) {
	t.Parallel()
	const source = `
	var x int
	model.Process("p", func() { x = 1; x = 2 })
	properties.Always("avoids", func() bool { return x != 2 })`
	saved := firstTrace(t, searchWith(t, inline(t, source), checker.Options{}))
	got, err := inline(t, strings.Replace(source, "x != 2", "x != 1", 1)).Replay(t.Context(), saved, checker.Config{})
	if err != nil {
		t.Fatal(err)
	}
	if !got.Violated || len(got.Trace.Steps) != 1 {
		t.Errorf("violated=%v after %d steps: %s", got.Violated, len(got.Trace.Steps), got.Reason)
	}
}

func TestEveryKindOfLivenessTraceReplays(t *testing.T) {
	t.Parallel()
	for _, c := range livenessCases {
		if c.want != checker.Violated {
			continue
		}
		m := inline(t, c.body)
		saved := firstTrace(t, searchWith(t, m, checker.Options{}))
		got, err := m.Replay(t.Context(), saved, checker.Config{})
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(saved, got.Trace); diff != "" {
			t.Errorf("%s: %s\n%s", c.name, got.Reason, diff)
		}
	}
}

func TestSimulateFindsShrinksAndRepeats(t *testing.T) {
	t.Parallel()
	m := inline(t, handoff)
	simulate := func(options checker.SimulateOptions) *checker.Result {
		options.Seed, options.Runs, options.MaxSteps = 7, 200, 200
		result, err := m.Simulate(t.Context(), options)
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
	found := firstTrace(t, simulate(checker.SimulateOptions{Workers: 1}))
	if len(found.Steps) != 7 {
		t.Errorf("the run has %d steps, want the shortest, 7", len(found.Steps))
	}
	if diff := cmp.Diff(found, firstTrace(t, simulate(checker.SimulateOptions{Workers: 4}))); diff != "" {
		t.Errorf("the threads change the run:\n%s", diff)
	}
	fixed := checker.SimulateOptions{Config: checker.Config{Variant: "reset-first"}, Shards: 3}
	whole, runs, steps := simulate(checker.SimulateOptions{Config: fixed.Config}), int64(0), int64(0)
	for fixed.Shard = 1; fixed.Shard <= 3; fixed.Shard++ {
		part := simulate(fixed)
		runs, steps = runs+part.Runs, steps+part.Transitions
	}
	if whole.Verdict != checker.Unknown || runs != 200 || steps != whole.Transitions {
		t.Errorf("verdict %s; the shards take %d runs of %d steps, want unknown and 200 of %d", whole.Verdict, runs, steps, whole.Transitions)
	}
}

func TestCount(t *testing.T) {
	t.Parallel()
	counts, err := inline(t, `
		var latch, work, done bool
		model.Process("backend", func() {
			work = true
			if model.Choose(2) == 0 {
				latch = true
			}
			for !done && model.Choose(2) == 0 {
				model.Count("retries")
			}
		})
		model.Process("worker", func() {
			for {
				if !model.Nap(is(&latch)) {
					model.Count("naps")
				}
				latch = false
				if work && !done {
					done = true
					model.Count("jobs")
				}
			}
		})`).Count(t.Context(), checker.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if len(counts.Counters) == 3 {
		counts.Counters[2].Max = 0
	}
	want := []checker.Counter{{Name: "jobs", Min: 1, Max: 1}, {Name: "naps", Max: 1}, {Name: "retries", Unbounded: true}}
	if diff := cmp.Diff(want, counts.Counters); diff != "" {
		t.Errorf("%s (-want +got):\n%s", counts.Unknown, diff)
	}
}

func TestReplayKnowsAProcessThatGainsOrLosesItsIndex(t *testing.T) {
	t.Parallel()
	m := inline(t, `
	var done bool
	for range model.Int("n", 1, "processes") {
		model.Process("p", func() { done = true })
	}
	properties.Always("not-done", func() bool { return !done })`)
	size := func(n string) checker.Config { return checker.Config{Params: map[string]string{"n": n}} }
	for from, to := range map[string]string{"1": "2", "2": "1"} {
		saved := firstTrace(t, searchWith(t, m, checker.Options{Config: size(from)}))
		if got, err := m.Replay(t.Context(), saved, size(to)); err != nil || !got.Violated {
			t.Errorf("from %s to %s: %+v, %v", from, to, got, err)
		}
	}
}

func TestAFailedProcessStandsAtItsFailure(t *testing.T) {
	t.Parallel()
	trace := firstTrace(t, searchWith(t, inline(t, `
	var x int
	model.Process("p", func() {
		x = 1
		model.Assert(false, "one line on")
		_ = x
	})`), checker.Options{}))
	if step, final := trace.Steps[0].Line, trace.Final[0].Line; final != step+1 {
		t.Errorf("the step begins at line %d and fails at %d", step, final)
	}
}

func TestSimulateLeavesARunThatOnlyNaps(t *testing.T) {
	t.Parallel()
	m := inline(t, `
	model.Process("p", func() {
		for {
			model.Nap(func() bool { return false })
		}
	})`)
	if result, err := m.Simulate(t.Context(), checker.SimulateOptions{Runs: 4}); err != nil || result.Depth > 40 {
		t.Errorf("got %+v, %v; want short runs", result, err)
	}
}

// The flag is written only in runs too rare for the first few to show. A later run, in which
// nobody writes it, must not see that value.
func TestSimulateKeepsNothingFromOneRunToTheNext(t *testing.T) {
	t.Parallel()
	m := inline(t, `
	flag, wrote := false, false
	model.Process("p", func() {
		for range 3 {
			if model.Choose(12) != 0 {
				model.Assert(!flag, "the flag begins false")
				return
			}
		}
		flag = true
		wrote = flag
	})
	properties.Sometimes("wrote", func() bool { return wrote })`)
	result, err := m.Simulate(t.Context(), checker.SimulateOptions{Runs: 10_000, Workers: 1})
	if err != nil || result.Verdict != checker.Unknown || result.Depth < 5 {
		t.Errorf("got %+v, %v; want no violation, and a run that writes the flag", result, err)
	}
}
