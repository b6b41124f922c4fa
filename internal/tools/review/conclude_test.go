package review_test

import (
	"strings"
	"testing"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/tools/review"
	"github.com/mc/mc/traces"
)

// outcome gives the verdicts on "assertions" and "safe". A violation has a run with the summary failure, if that is set.
func outcome(assertions, safe checker.Verdict, failure string) review.Outcome {
	var o review.Outcome
	for i, verdict := range []checker.Verdict{assertions, safe} {
		name := []string{"assertions", "safe"}[i]
		p := review.Property{Name: name, Kind: name, Verdict: verdict}
		if verdict == checker.Violated && failure != "" {
			p.Trace = &traces.Trace{Summary: failure}
		}
		if verdict != "" {
			o.Properties = append(o.Properties, p)
		}
	}
	return o
}

// No pair of verdicts that leaves a doubt passes, with or without --allow-unchecked.
func TestVerdictsThatCannotBeCompared(t *testing.T) {
	const holds, violated, unknown = checker.Holds, checker.Violated, checker.Unknown
	good, blinded, cut := outcome(holds, holds, ""), outcome(holds, holds, ""), outcome(unknown, unknown, "")
	blinded.Vacuous, cut.Cut = []checker.Vacuity{{Kind: "never-at-rest", Name: "safe"}}, "out of memory"
	for name, c := range map[string]struct {
		base, head review.Outcome
		exit       int
		facts      string
	}{
		"the same assertion, moved":     {outcome(violated, unknown, "fails at a.c:7"), outcome(violated, unknown, "fails at a.c:12"), 0, ""},
		"another assertion":             {outcome(violated, unknown, "x is 0"), outcome(violated, unknown, "y is 0"), 3, "undecided assertions"},
		"assertions without their runs": {outcome(violated, unknown, ""), outcome(violated, unknown, ""), 3, "undecided assertions"},
		"a fault behind a repaired one": {outcome(violated, unknown, ""), outcome(holds, violated, ""), 3, "repairs assertions, undecided safe"},
		"a new assertion":               {good, outcome(violated, unknown, ""), 1, "breaks assertions"},
		"a base that was cut short":     {cut, outcome(holds, violated, ""), 3, "undecided safe"},
		"that, and a tree that holds":   {cut, good, 0, ""},
		"a tree that was cut short":     {good, cut, 3, "cut"},
		"a property that is gone":       {good, outcome(holds, "", ""), 3, "undecided safe"},
		"a new one that is violated":    {outcome(holds, "", ""), outcome(holds, violated, ""), 1, "breaks safe"},
		"a pass that is newly vacuous":  {good, blinded, 3, "undecided safe"},
		"one that was vacuous before":   {blinded, blinded, 0, ""},
		"no verdicts":                   {review.Outcome{}, review.Outcome{}, 3, "undecided"},
	} {
		plan := &review.Plan{Scenarios: []review.Scenario{{Protocol: "p"}}}
		found := review.Conclude(plan, []review.Result{{Number: 1, Base: c.base, Head: c.head}}, 1, 1, true)
		if exit, got := found.Verdict().ExitCode(), strings.Join(facts(found), ", "); exit != c.exit || got != c.facts {
			t.Errorf("%s: exit %d with %q, want %d with %q", name, exit, got, c.exit, c.facts)
		}
	}
}
