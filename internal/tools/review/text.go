package review

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/tools/report"
	"github.com/mc/mc/traces"
)

// Heading says what is compared, and which protocols are searched.
func (p *Plan) Heading() string {
	lines := []string{fmt.Sprintf("%s, against %s: %s", p.Tree, p.Base, words.Count(len(p.Files), "changed file", "changed files"))}
	var unaffected []string
	for _, protocol := range p.Protocols {
		line := fmt.Sprintf("  %s: %s", protocol.Name, words.Count(protocol.Scenarios, "scenario", "scenarios"))
		switch {
		case protocol.Scenarios == 0:
			unaffected = append(unaffected, protocol.Name)
		case protocol.LeftOut > 0:
			lines = append(lines, fmt.Sprintf("%s (--large adds %d)", line, protocol.LeftOut))
		default:
			lines = append(lines, line)
		}
	}
	if unaffected != nil {
		lines = append(lines, "  not affected: "+strings.Join(unaffected, ", "))
	}
	for i, line := range lines {
		lines[i] = words.OneLine(line) + "\n"
	}
	return strings.Join(lines, "")
}

// WriteText writes what follows the scenarios' own lines: one run for each property
// that has regressed, the lists, and last the verdict, where a terminal leaves it in sight.
func (c *Conclusion) WriteText(w io.Writer, options report.Options) error {
	var out strings.Builder
	told := map[string]bool{}
	for _, group := range groups(c.Regressions) {
		// Protocols share code, and the first is the smallest.
		if f := shortest(group); f.Property.Trace != nil && !told[f.Property.Name] {
			told[f.Property.Name] = true
			out.WriteString("\n")
			if err := traces.Write(&out, f.Property.Trace, traces.Story, traces.Options{Color: options.Color, Width: options.Width}); err != nil {
				return err
			}
		}
	}
	section := func(title string, lines []string) {
		if len(lines) > 0 {
			fmt.Fprintf(&out, "\n%s\n", title)
		}
		for _, line := range lines {
			fmt.Fprintf(&out, "  %s\n", words.OneLine(line))
		}
	}
	section("Outside what mc checks:", outsideLines(c.Plan.Outside))
	section("Faults that the base has too:", findingLines(c.Known))
	section("Repaired:", findingLines(c.Repairs))
	section("Not checked, and allowed:", gapLines(c.Unchecked, true))
	section("Not checked:", gapLines(c.Unchecked, false))
	var regressions []string
	for _, group := range groups(c.Regressions) {
		regressions = append(regressions, group[0].heading())
		for _, line := range regressionDetail(group) {
			regressions = append(regressions, "    "+line)
		}
	}
	section("Regressions:", regressions)
	if left := len(c.Plan.Scenarios) - len(c.Results); left > 0 && c.Shards == 1 && len(c.Regressions) > 0 {
		fmt.Fprintf(&out, "\n%s left unsearched.\n", words.Count(left, "scenario is", "scenarios are"))
	}
	fmt.Fprintf(&out, "\n%s\n", words.OneLine(c.summary()))
	_, err := io.WriteString(w, out.String())
	return err
}

func (f Finding) heading() string {
	if f.Property.Doc == "" {
		return f.Protocol + ": " + f.Property.Name
	}
	return fmt.Sprintf("%s: %s (%s)", f.Protocol, f.Property.Name, f.Property.Doc)
}

func findingLines(findings []Finding) (lines []string) {
	for _, group := range groups(findings) {
		lines = append(lines, group[0].heading(), "    "+Gap{Scenarios: scenarioNames(group)}.detail())
	}
	return lines
}

func outsideLines(places []Place) (lines []string) {
	const mostShown = 20
	for _, place := range places[:min(len(places), mostShown)] {
		lines = append(lines, place.Where()+": "+place.text())
	}
	if more := len(places) - mostShown; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more, which --format json lists", more))
	}
	return lines
}

func gapLines(gaps []Gap, allowed bool) (lines []string) {
	for _, gap := range gaps {
		if gap.Allowed != allowed {
			continue
		}
		lines = append(lines, strings.TrimPrefix(gap.Where()+": "+gap.text(), ": "))
		if detail := gap.detail(); detail != "" {
			lines = append(lines, "    "+detail)
		}
	}
	return lines
}

// summary claims no more than was checked.
func (c *Conclusion) summary() string {
	blocking := slices.DeleteFunc(slices.Clone(c.Unchecked), func(gap Gap) bool { return gap.Allowed })
	scenarios := words.Count(len(c.Results), "scenario", "scenarios")
	switch {
	case len(c.Regressions) > 0:
		var names []string
		for _, f := range c.Regressions {
			names = append(names, f.Property.Name)
		}
		return "Failed: this change breaks " + strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", ") + "."
	case slices.ContainsFunc(blocking, func(gap Gap) bool { return !gap.Kind.ofLine() }):
		return "Not checked: no regression was found, but not every scenario was decided."
	case len(blocking) > 0:
		return "Not checked: no regression was found, but some changes were not put to the test. Once you have read them, --allow-unchecked lets them pass."
	case c.Shards > 1:
		return fmt.Sprintf("Shard %d/%d: nothing got worse in its %s. Only mc review --merge can pass the change.", c.Shard, c.Shards, scenarios)
	case len(c.Plan.Files) == 0:
		return "Nothing to review: the C does not differ from the base. --base names another."
	case len(c.Unchecked) > 0:
		return fmt.Sprintf("Passed with warnings: nothing got worse in %s, but some changes were not put to the test.", scenarios)
	case len(c.Results) == 0:
		return "Passed: this change leaves the protocol code that mc runs as it was."
	}
	return fmt.Sprintf("Passed: nothing got worse in %s, and every changed line of protocol code was run.", scenarios)
}
