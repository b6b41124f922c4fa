package mutate

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mc/mc/checker"
)

func load(t *testing.T, ref string, places ...string) (*checker.Model, []*Mutant) {
	t.Helper()
	m, err := checker.Load(ref)
	if err != nil {
		t.Fatal(err)
	}
	mutants, err := Select(generate(t, m.Files(), false), places)
	if err != nil {
		t.Fatal(err)
	}
	return m, mutants
}

func run(t *testing.T, ref string, o Options, places ...string) *Report {
	t.Helper()
	m, mutants := load(t, ref, places...)
	r, err := Run(t.Context(), m, mutants, o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func wantOutcomes(t *testing.T, r *Report, want ...string) {
	t.Helper()
	var got []string
	for _, o := range r.Outcomes {
		got = append(got, strings.Join(strings.Fields(fmt.Sprintf("%d %s %s %s %s", o.Position.Line, o.Kind, o.Status, o.Case, o.Verdict)), " "))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func workers(n string) Case {
	return Case{Name: n, Config: checker.Config{Params: map[string]string{"workers": n}}}
}

const counter, ticket = "testdata/counter.go", "testdata/ticket.go"

func TestEachKindIsCaught(t *testing.T) {
	wantOutcomes(t, run(t, counter, Options{Cases: []Case{workers("2")}}),
		"19 swap caught 2 violated",
		"20 drop-call caught 2 violated",
		"22 drop-write caught 2 violated",
		"22 swap survived",
		"23 swap survived",
		"23 negate survived",
		"24 drop-write unreached",
		"26 drop-write caught 2 violated",
		"34 drop-call caught 2 violated",
		"35 split caught 2 violated",
		"35 drop-call caught 2 violated",
		"35 swap caught 2 violated",
		"35 negate caught 2 violated",
		"36 drop-write caught 2 violated",
	)
}

func TestTheSmallestCaseThatTellsCatches(t *testing.T) {
	places := []string{"counter.go:20", "counter.go:24", "counter.go:34", "split"}
	wantOutcomes(t, run(t, counter, Options{Cases: []Case{workers("1")}}, places...),
		"20 drop-call survived", "24 drop-write unreached", "34 drop-call survived", "35 split survived")
	wantOutcomes(t, run(t, counter, Options{Cases: []Case{workers("3"), workers("1"), workers("2")}}, places...),
		"20 drop-call caught 2 violated", "24 drop-write survived", "34 drop-call caught 2 violated", "35 split caught 2 violated")
}

func TestAViolationThatGoesAwayIsCaught(t *testing.T) {
	m, _ := load(t, counter)
	file := m.Files()[0]
	m, err := m.Edit(file.Name, []byte(strings.Replace(string(file.Text), "total == workers", "total != workers", 1)))
	if err != nil {
		t.Fatal(err)
	}
	mutants, _ := Select(generate(t, m.Files(), false), []string{"counter.go:20", "counter.go:22"})
	r, err := Run(t.Context(), m, mutants, Options{Cases: []Case{workers("2")}})
	if err != nil {
		t.Fatal(err)
	}
	wantOutcomes(t, r, "20 drop-call survived", "22 drop-write caught 2 holds", "22 swap survived")
}

func TestASplitKeepsLocalsAndEarlyReturns(t *testing.T) {
	// The last would be caught if the second half ran after the return.
	wantOutcomes(t, run(t, ticket, Options{Cases: []Case{{Name: "c"}}}, "split"), "21 split caught c violated", "25 split survived")
}

func TestACallThatServesAnotherVariantIsNotReached(t *testing.T) {
	places := []string{"variants.go:14", "drop-call", "variants.go:18"}
	for variant, status := range map[string]string{"quiet": "unreached", "loud": "survived"} {
		r := run(t, "testdata/variants.go", Options{Cases: []Case{{Config: checker.Config{Variant: variant}}}}, places...)
		wantOutcomes(t, r, "14 drop-call "+status, "14 swap "+status, "15 drop-call survived", "18 negate survived")
	}
}

func TestWhatOnlySeemsToRunIsNotReached(t *testing.T) {
	r := run(t, "testdata/unreached.go", Options{Cases: []Case{{}}}, "unreached.go:16", "unreached.go:20")
	wantOutcomes(t, r, "16 drop-call unreached", "20 drop-write survived", "20 swap unreached")
}

func TestStatementsRoundAnotherVariantsCodeAreNeighbours(t *testing.T) {
	for variant, want := range map[string][]string{
		"quiet": {"32 swap unreached", "32 swap survived"},
		"loud":  {"32 swap survived", "32 swap unreached"},
	} {
		r := run(t, "testdata/variants.go", Options{Cases: []Case{{Config: checker.Config{Variant: variant}}}}, "variants.go:32")
		r.Outcomes = r.Outcomes[1:] // the drop
		wantOutcomes(t, r, want...)
	}
}

func TestACutSearchIsUndecided(t *testing.T) {
	r := run(t, ticket, Options{Cases: []Case{{Name: "c"}}, MaxStates: 2000}, "ticket.go:33")
	wantOutcomes(t, r, "33 drop-write undecided c")
	if r.Tally.Score() != 0 || r.Outcomes[0].Reason == "" {
		t.Errorf("score %v, reason %q", r.Tally.Score(), r.Outcomes[0].Reason)
	}

	m, mutants := load(t, ticket)
	_, err := Run(t.Context(), m, mutants, Options{Cases: []Case{{}}, MaxStates: 2})
	if _, cut := errors.AsType[*CutError](err); !cut {
		t.Errorf("with the original cut short: %v", err)
	}
}

func TestAnInterruptLeavesTheRestUndecided(t *testing.T) {
	m, mutants := load(t, counter, "drop-call")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r, err := Run(ctx, m, mutants, Options{Cases: []Case{workers("2")}, Workers: 1, Progress: func(Tally, int) { cancel() }})
	if err != nil {
		t.Fatal(err)
	}
	wantOutcomes(t, r, "20 drop-call caught 2 violated", "34 drop-call undecided", "35 drop-call undecided")
	if !r.Interrupted {
		t.Error("the report does not say that it was interrupted")
	}
}

func TestAMutantThatDoesNotCompileIsLeftOut(t *testing.T) {
	m, mutants := load(t, counter, "drop-call")
	mutants[0].checked.text = "unknown()"
	r, err := Run(t.Context(), m, mutants, Options{Cases: []Case{workers("2")}})
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(Tally{Invalid: 1, Caught: 2}, r.Tally); diff != "" || r.Tally.Score() != 100 {
		t.Errorf("score %v, tally %s", r.Tally.Score(), diff)
	}
	if _, err := Run(t.Context(), m, mutants[:1], Options{Cases: []Case{workers("2")}}); err == nil {
		t.Error("a run with nothing to judge passes")
	}
}

// The searches that stop early must agree with one that decides every property.
func TestEarlyStopsAgreeWithFullSearches(t *testing.T) {
	for _, config := range []checker.Config{{Variant: "locked"}, {Variant: "racy"}} {
		m, _ := load(t, counter)
		r := run(t, counter, Options{Cases: []Case{{Config: config}}})
		for _, o := range r.Outcomes {
			edited, err := m.Edit(o.Position.File, o.Text())
			if err != nil {
				t.Fatal(err)
			}
			result, err := edited.Check(t.Context(), checker.Options{Config: config, All: true, Reduce: checker.ReduceNone})
			if err != nil {
				t.Fatal(err)
			}
			differs := false
			for _, p := range result.Properties {
				differs = differs || p.Verdict != r.Baselines[0].Verdicts[p.Name]
			}
			if differs != (o.Status == Caught) {
				t.Errorf("%s: %s is %s, but a verdict differs: %v", config.Variant, o.Description, o.Status, differs)
			}
		}
	}
}
