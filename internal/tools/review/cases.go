package review

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/tools/report"
)

const tool = "mc review"

func (f Finding) command() string {
	return f.Command + " " + words.Shell("--property", f.Property.Name)
}

// SaveTraces writes the run of each regression into dir, as a page and as a file for mc replay.
func (c *Conclusion) SaveTraces(dir string) (err error) {
	for i := range c.Regressions {
		f := &c.Regressions[i]
		if f.Property.Trace == nil {
			continue
		}
		stem := filepath.Join(dir, words.FileName(strconv.Itoa(i+1), f.Name(), f.Property.Name))
		if f.Page, err = report.SaveTrace(stem, f.Property.Trace); err != nil {
			return err
		}
	}
	return nil
}

// Case sums up one scenario, as soon as it has ended.
func (p *Plan) Case(result Result) report.Case {
	alone := Conclusion{Plan: p}
	alone.judge(result)
	scenario := p.Scenarios[result.Number-1]
	c := report.Case{
		Suite: scenario.Protocol, Name: scenario.Name(), Outcome: alone.Verdict(), Elapsed: time.Duration(result.Seconds * float64(time.Second)),
	}
	var parts []string
	for _, list := range []struct {
		label    string
		findings []Finding
	}{{"violates", alone.Regressions}, {"repairs", alone.Repairs}, {"like the base, violates", alone.Known}} {
		var names []string
		for _, f := range list.findings {
			names = append(names, f.Property.Name)
		}
		if names != nil {
			parts = append(parts, list.label+" "+strings.Join(names, ", "))
		}
	}
	if len(alone.Unchecked) > 0 {
		parts = append(parts, "not checked: "+alone.Unchecked[0].text())
	}
	c.Message = words.OneLine(strings.Join(parts, "; "))
	return c
}

func (p Place) text() string {
	if p.Name == "" {
		return p.Reason
	}
	return p.Name + ": " + p.Reason
}

// groups puts together the findings on one property of one protocol.
func groups(findings []Finding) (grouped [][]Finding) {
	for _, f := range findings {
		i := slices.IndexFunc(grouped, func(g []Finding) bool { return g[0].Protocol == f.Protocol && g[0].Property.Name == f.Property.Name })
		if i < 0 {
			i, grouped = len(grouped), append(grouped, nil)
		}
		grouped[i] = append(grouped[i], f)
	}
	return grouped
}

// shortest returns the finding that is easiest to read.
func shortest(group []Finding) Finding {
	steps := func(f Finding) int {
		if f.Property.Trace == nil {
			return 0
		}
		return len(f.Property.Trace.Steps)
	}
	return slices.MinFunc(group, func(a, b Finding) int { return steps(a) - steps(b) })
}

func scenarioNames(group []Finding) (names []string) {
	for _, f := range group {
		names = append(names, f.Name())
	}
	return names
}

var gapDocs = map[GapKind]string{
	Unrun:     "A changed line of protocol code was not run by any scenario.",
	Masked:    "A changed line was run only where a known fault could hide a new one.",
	Assumed:   "Code that mc replaces or ignores has changed.",
	Unreached: "Code that no harness reaches takes part in a protocol, and has changed.",
	Trap:      "A run reached C that mc cannot translate, or a function that it does not know.",
	Cut:       "A search was cut short, or a shard is missing.",
	Undecided: "The verdicts of the tree and of its base cannot be compared.",
}

// Report is the conclusion as the formats for CI systems tell it. A scenario that
// does not pass is told by its findings, so that each fault is annotated once.
func (c *Conclusion) Report(version string) report.Report {
	r := report.Report{Tool: tool, Version: version}
	for _, result := range c.Results {
		if scenario := c.Plan.Case(result); scenario.Outcome == report.Passed {
			r.Cases = append(r.Cases, scenario)
		}
	}
	for _, group := range groups(c.Regressions) {
		f := shortest(group)
		r.Cases = append(r.Cases, report.Case{
			Suite: f.Protocol, Name: f.Protocol + ": " + f.Property.Name, Outcome: report.Failed, Rule: f.Property.Name, RuleDoc: f.Property.Doc,
			Message: f.Property.Name + " holds in the base, and is violated with this change", Detail: strings.Join(regressionDetail(group), "\n"),
			Place: c.onDisk(f.Place), Trace: f.Property.Trace, TracePaths: c.Plan.Paths,
		})
	}
	for _, gap := range c.Unchecked {
		entry := report.Case{
			Suite: "unchecked", Name: strings.TrimSpace(gap.Where() + " " + cmp.Or(gap.Name, string(gap.Kind))), Outcome: report.Incomplete,
			Rule: "unchecked-" + string(gap.Kind), RuleDoc: gapDocs[gap.Kind], Message: gap.Reason, Detail: gap.detail(), Place: c.onDisk(gap.Place),
		}
		if gap.Allowed {
			entry.Outcome = report.Warned
		}
		r.Cases = append(r.Cases, entry)
	}
	for _, place := range c.Plan.Outside {
		r.Cases = append(r.Cases, report.Case{
			Suite: "outside", Name: strings.TrimSpace(place.Where() + " " + place.Name), Outcome: report.Skipped, Message: place.Reason,
		})
	}
	if r.Cases == nil {
		r.Cases = []report.Case{{Name: c.Plan.Tree, Outcome: report.Skipped, Message: c.summary()}}
	}
	return r
}

func regressionDetail(group []Finding) []string {
	f := shortest(group)
	lines := []string{"in: " + strings.Join(scenarioNames(group), "; "), "reproduce: " + f.command()}
	if f.Page != "" {
		lines = append(lines, "trace: "+f.Page)
	}
	return lines
}

func (g Gap) detail() string {
	if len(g.Scenarios) == 0 {
		return ""
	}
	const mostNamed = 3
	if more := len(g.Scenarios) - mostNamed; more > 0 {
		return fmt.Sprintf("in: %s and %d more", strings.Join(g.Scenarios[:mostNamed], "; "), more)
	}
	return "in: " + strings.Join(g.Scenarios, "; ")
}

// onDisk falls back on the first changed file, since an annotation needs a place.
func (c *Conclusion) onDisk(p Place) report.Place {
	if path, ok := c.Plan.Paths[p.File]; ok {
		return report.Place{File: path, Line: p.Line}
	}
	if len(c.Plan.Files) > 0 {
		return report.Place{File: c.Plan.Paths[c.Plan.Files[0]]}
	}
	return report.Place{}
}
