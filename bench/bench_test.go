package main

import (
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/dev/testenv"
)

// SPIN and Rumur give the same counts for the twins in peers/.
func TestCounts(t *testing.T) {
	pinned := map[job]counts{
		{filter, "n=3"}:                   {1_806, 4_532},
		{filter, "n=4"}:                   {99_273, 318_240},
		{philosophers, "n=5"}:             {243, 810},
		{philosophers, "n=10"}:            {59_049, 393_660},
		{latchq, "n=3 q=1"}:               {32_524, 89_667},
		{latchq, "n=3 q=1 liveness=true"}: {32_524, 89_667},
		{latchq, "n=4 q=1"}:               {1_106_656, 4_043_068},
		{cascade, "n=3"}:                  {11_664, 37_584},
		{cascade, "n=5"}:                  {944_784, 4_513_968},
		{election, ""}:                    {69_795, 364_161},
	}
	for _, c := range slices.Concat(quick.natural, full.natural[:2]) {
		pinned[c.job] = c.counts
	}
	for j, want := range pinned {
		t.Run(j.String(), func(t *testing.T) {
			m, err := checker.Load("../" + j.model)
			if err != nil {
				t.Fatal(err)
			}
			result, err := m.Check(t.Context(), checker.Options{Config: config(j), Reduce: checker.ReduceNone})
			if err != nil {
				t.Fatal(err)
			}
			if got := (counts{result.States, result.Transitions}); got != want || result.Verdict != checker.Holds {
				t.Errorf("%s with %v, want holds with %v", result.Verdict, got, want)
			}
		})
	}
}

func config(j job) checker.Config {
	params := map[string]string{}
	for param := range strings.FieldsSeq(j.params) {
		name, value, _ := strings.Cut(param, "=")
		params[name] = value
	}
	variant := params["variant"]
	delete(params, "variant")
	return checker.Config{Variant: variant, Params: params}
}

// The full sizes are too slow to run here, but must not go stale.
func TestFullSizesAreAccepted(t *testing.T) {
	jobs := append(append([]job{}, full.reduction...), full.protocols...)
	for _, c := range slices.Concat(full.peers, full.natural) {
		jobs = append(jobs, c.job)
	}
	for _, j := range full.liveness {
		jobs = append(jobs, job{j.model, j.params + " liveness=true"})
	}
	for _, pair := range full.scale {
		jobs = append(jobs, pair[:]...)
	}
	for _, j := range jobs {
		ref := j.model
		if ref != j.name() {
			ref = "../" + ref
		}
		m, err := checker.Load(ref)
		if err == nil {
			_, err = m.Describe(config(j))
		}
		if err != nil {
			t.Errorf("%s: %v", j, err)
		}
	}
}

func TestEverySuiteRuns(t *testing.T) {
	for _, program := range []string{"spin", "rumur", "gcc"} {
		testenv.Program(t, program)
	}
	saved := compiler
	compiler = []string{"gcc", "-O0", "-march=native", "-w"}
	t.Cleanup(func() { compiler = saved })

	var out strings.Builder
	args := []string{"--quick", "--runs", "2", "--model", "latchq,philosophers,launcher,lamport,paxoscommit,election,requests,mcs"}
	if err := run(t.Context(), "..", args, &out, io.Discard); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		`SPIN, depth first +32,524 +89,667`, `SPIN, all cores +243 +810`, `Rumur, all cores +32,524 +89,667`,
		`as fast as the fastest peer`, `mcs n=4 +Rumur, all cores +5,117 +14,912`, `of Rumur's time`, `Liveness takes \d`, `Reduction leaves \d`, `launcher subs=1 +assertions only, compact`,
		`The disk store takes \d`, `With 9.0 times the states`, `times the fastest probe`,
	} {
		if !regexp.MustCompile(want).MatchString(out.String()) {
			t.Errorf("no %q in:\n%s", want, &out)
		}
	}
}

func TestWrongAnswersAreRefused(t *testing.T) {
	if _, err := readMC([]byte(`{"complete": false, "states": 5, "transitions": 7}`)); err == nil {
		t.Error("a cut search of mc's was accepted")
	}
	if _, err := readSPIN([]byte("depth reached 9, errors: 1\n 5 states, stored\n 8 transitions")); err == nil {
		t.Error("an error of SPIN's was accepted")
	}
	if _, err := readRumur([]byte("1 error(s) found.\n5 states, 7 rules fired")); err == nil {
		t.Error("an error of Rumur's was accepted")
	}
	if agree(counts{5, 7}, []row{{answer: answer{counts: counts{5, 8}}}}) == nil {
		t.Error("counts that differ were accepted")
	}
}
