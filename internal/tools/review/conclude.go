package review

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/tools/report"
	"github.com/mc/mc/traces"
)

// Conclusion is the verdict of a review, or of one shard, with its reasons.
type Conclusion struct {
	Plan    *Plan
	Results []Result
	// Shard counts from 1. Whether each line has run is judged only if there is one.
	Shard, Shards int

	// Regressions hold in the base and not in the tree, Repairs the other way round, and Known in neither.
	Regressions, Repairs, Known []Finding
	Unchecked                   []Gap
}

// Finding is a property that is violated in one scenario, on one side or both.
type Finding struct {
	Scenario
	// Property has the violating run: the base's for a repair, and the tree's for a regression.
	Property Property
	// Place is a changed line that the scenario runs, if there is one.
	Place Place
	// Page is where the run was saved.
	Page string

	number int
}

// Conclude judges the results of one of several shards. With allowUnchecked, changed
// lines that were not run are only warnings.
func Conclude(plan *Plan, results []Result, shard, shards int, allowUnchecked bool) *Conclusion {
	c := &Conclusion{Plan: plan, Results: results, Shard: shard, Shards: shards}
	for _, result := range results {
		c.judge(result)
	}
	if shards == 1 {
		c.Unchecked = append(c.Unchecked, plan.Unchecked...)
		c.judgeLines()
	}
	for i := range c.Unchecked {
		c.Unchecked[i].Allowed = allowUnchecked && c.Unchecked[i].Kind.ofLine()
	}
	slices.SortStableFunc(c.Unchecked, func(a, b Gap) int { return a.compare(b.Place) })
	// A line that was replaced is both added and deleted.
	c.Unchecked = slices.CompactFunc(c.Unchecked, func(a, b Gap) bool {
		return a.Kind.ofLine() && a.Kind == b.Kind && a.File == b.File && a.Line == b.Line && a.Name == b.Name
	})
	return c
}

// Verdict is Failed if there is a regression, and else Incomplete if anything is unchecked.
func (c *Conclusion) Verdict() report.Outcome {
	switch {
	case len(c.Regressions) > 0:
		return report.Failed
	case slices.ContainsFunc(c.Unchecked, func(gap Gap) bool { return !gap.Allowed }):
		return report.Incomplete
	}
	return report.Passed
}

func (c *Conclusion) judge(result Result) {
	scenario := c.Plan.Scenarios[result.Number-1]
	gap := func(kind GapKind, at Place) { c.addGap(kind, at, scenario.Name()) }
	for _, trap := range result.Head.Traps {
		gap(Trap, Place(trap))
	}
	if result.Head.Cut != "" {
		gap(Cut, Place{Reason: "the search was cut short: " + result.Head.Cut})
	} else if len(result.Head.Properties) == 0 {
		gap(Undecided, Place{Reason: "there are no verdicts"})
	}
	for _, is := range result.Head.Properties {
		was := result.Base.property(is.Name)
		finding := Finding{Scenario: scenario, Property: is, Place: c.blame(result, is.Trace), number: result.Number}
		switch {
		case is.Verdict == checker.Holds && was.Verdict == checker.Violated:
			finding.Property = was
			c.Repairs = append(c.Repairs, finding)
		case is.Verdict != checker.Violated:
		case was.Verdict == checker.Violated:
			c.Known = append(c.Known, finding)
			if doubt := assertionDoubt(was, is); doubt != "" {
				gap(Undecided, Place{Name: is.Name, Reason: "an assertion fails in the base too, " + doubt})
			}
		case was.Verdict == checker.Holds || was.Name == "" && len(result.Base.Properties) > 0:
			c.Regressions = append(c.Regressions, finding)
		default:
			gap(Undecided, Place{Name: is.Name, Reason: "it is violated, and the base has no verdict on it: " + result.Base.whyOpen()})
		}
	}
	c.judgeWhatIsLost(result, gap)
}

// judgeWhatIsLost finds the claims that the base proves and that the tree no longer puts to the test.
func (c *Conclusion) judgeWhatIsLost(result Result, gap func(GapKind, Place)) {
	if result.Head.Cut != "" || len(result.Head.Traps) > 0 {
		return
	}
	regressed := slices.ContainsFunc(c.Regressions, func(f Finding) bool { return f.number == result.Number })
	for _, was := range result.Base.Properties {
		if is := result.Head.property(was.Name); was.Verdict == checker.Holds && !is.decided() && !regressed {
			gap(Undecided, Place{Name: was.Name, Reason: "it holds in the base, and has no verdict in the tree"})
		}
	}
	for _, vacuity := range result.Head.Vacuous {
		old := slices.ContainsFunc(result.Base.Vacuous, func(v checker.Vacuity) bool { return v.Kind == vacuity.Kind && v.Name == vacuity.Name })
		if !old && !regressed {
			gap(Undecided, Place{Name: vacuity.Name, Reason: "unlike in the base, " + vacuity.Message})
		}
	}
}

func (p Property) decided() bool { return p.Verdict == checker.Holds || p.Verdict == checker.Violated }

func (o Outcome) whyOpen() string {
	switch {
	case o.Cut != "":
		return "its search was cut short: " + o.Cut
	case len(o.Traps) > 0:
		return "it reaches " + o.Traps[0].Name + ", which mc cannot run"
	}
	return "an assertion fails there first"
}

// assertionDoubt says why a property that both sides violate may yet have a new fault.
func assertionDoubt(was, is Property) string {
	switch {
	case is.Kind != "assertions":
	case was.Trace == nil || is.Trace == nil:
		return "and a limit left it open whether that is the same one"
	case failure(was.Trace) != failure(is.Trace):
		return "but another one"
	}
	return ""
}

// failure tells one failed assertion from another, wherever the patch has moved it.
func failure(trace *traces.Trace) string {
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return -1
		}
		return r
	}, trace.Summary)
}

func (c *Conclusion) addGap(kind GapKind, at Place, scenario string) {
	i := slices.IndexFunc(c.Unchecked, func(gap Gap) bool { return gap.Kind == kind && gap.Place == at })
	if i < 0 {
		i, c.Unchecked = len(c.Unchecked), append(c.Unchecked, Gap{Place: at, Kind: kind})
	}
	c.Unchecked[i].Scenarios = append(c.Unchecked[i].Scenarios, scenario)
}

// blame prefers a changed line in a function in which the run takes a step.
func (c *Conclusion) blame(result Result, trace *traces.Trace) (place Place) {
	for _, index := range slices.Backward(result.Ran) {
		line := c.Plan.Lines[index]
		place = Place{File: line.File, Line: line.Line, Name: line.Name}
		if trace != nil && slices.ContainsFunc(trace.Steps, func(s traces.Step) bool { return s.File == line.File && s.Function == line.Name }) {
			break
		}
	}
	return place
}

func (c *Conclusion) judgeLines() {
	// After a cut search or a trap, that a line has not run says nothing more.
	if len(c.Results) < len(c.Plan.Scenarios) || slices.ContainsFunc(c.Unchecked, func(gap Gap) bool { return gap.Kind == Cut || gap.Kind == Trap }) {
		return
	}
	for index, line := range c.Plan.Lines {
		ranIn := slices.DeleteFunc(slices.Clone(c.Results), func(r Result) bool { return !slices.Contains(r.Ran, index) })
		if len(ranIn) == 0 {
			c.Unchecked = append(c.Unchecked, Gap{Place: line.Place, Kind: Unrun})
		} else if masked := c.masked(ranIn); masked != nil {
			line.Reason = fmt.Sprintf("this change runs only in scenarios where the base has a fault already, so a new violation of %s would not show",
				strings.Join(masked, ", "))
			c.Unchecked = append(c.Unchecked, Gap{Place: line.Place, Kind: Masked})
		}
	}
}

// masked returns the properties that none of the results could have shown a new fault by.
func (c *Conclusion) masked(results []Result) []string {
	hidden, shown := map[string]bool{}, map[string]bool{}
	for _, result := range results {
		name := c.Plan.Scenarios[result.Number-1].Protocol
		differs := slices.ContainsFunc(c.Plan.Protocols, func(p Protocol) bool { return p.Name == name && p.Differs })
		for _, p := range result.Head.Properties {
			if p.Verdict == checker.Holds || result.Base.property(p.Name).Verdict == checker.Holds {
				shown[p.Name] = true
			} else if differs && p.Kind != "sometimes" {
				hidden[p.Name] = true
			}
		}
	}
	maps.DeleteFunc(hidden, func(name string, _ bool) bool { return shown[name] })
	return slices.Sorted(maps.Keys(hidden))
}
