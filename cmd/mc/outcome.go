package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/target"
	"github.com/mc/mc/internal/tools/subject"
	"github.com/mc/mc/traces"
)

// outcome is a search's result with the flags that bear on how it is told.
type outcome struct {
	*checker.Result
	options checker.Options
	strict  bool
	// source is nil for a model in Go.
	source *subject.Summary
}

func (o outcome) exitCode() exitCode {
	switch {
	case o.Verdict == checker.Violated || o.failsStrict():
		return exitFail
	case o.Verdict == checker.Holds:
		return exitPass
	}
	return exitIncomplete
}

func (o outcome) failsStrict() bool {
	return o.strict && o.Verdict == checker.Holds && len(o.Vacuous) > 0
}

func firstTrace(result *checker.Result) *traces.Trace {
	for _, property := range result.Properties {
		if property.Trace != nil {
			return property.Trace
		}
	}
	return nil
}

// print puts the verdict last, where a terminal leaves it in sight.
func (o outcome) print(con *console, output *traceOutput) error {
	if err := printStories(con, o.Result, output); err != nil {
		return err
	}
	con.printf("%s\n", con.paint(bold, heading(o.Model)))
	printSource(con, o.source)
	printVerdicts(con, o.Properties, o.options.Properties == nil)
	for _, vacuity := range o.Vacuous {
		con.printf("%s %s\n", con.paint(yellow, "Vacuous:"), words.OneLine(vacuity.Message))
	}
	printUnchecked(con, o.Unchecked)
	printRemarks(con, o.Remarks)
	o.printUnreached(con)
	o.printProfile(con)
	o.printSize(con)
	o.printConclusion(con)
	return nil
}

func (o outcome) printSize(con *console) {
	reduced := ""
	if o.Reduced {
		reduced = " after reduction"
	}
	con.printf("\n%s%s, %s, depth %d, %s\n", words.Count(o.States, "state", "states"), reduced,
		words.Count(o.Transitions, "transition", "transitions"), o.Depth, seconds(o.Elapsed))
}

func (o outcome) printConclusion(con *console) {
	switch {
	case o.Verdict == checker.Violated:
		con.printf("%s %s\n", con.paint(red, "Violated:"), namesWith(o.Properties, checker.Violated))
		o.explainUnknown(con)
	case o.failsStrict():
		con.printf("%s no property is violated, but the pass is vacuous and --strict is set.\n", con.paint(red, "Failed:"))
	case o.Verdict == checker.Holds && !o.Exact:
		con.printf("%s\n", con.paint(green, "Every property holds in the states that were visited."))
	case o.Verdict == checker.Holds:
		con.printf("%s\n", con.paint(green, "Every property holds."))
	case len(o.Unchecked) > 0 && !o.Limited:
		con.printf("%s no violation found, but runs end at what is unchecked, so nothing can hold.\n", con.paint(yellow, "Unknown:"))
	default:
		con.printf("%s no violation found, but the search was cut short: %s\n", con.paint(yellow, "Unknown:"), words.OneLine(o.Stopped))
	}
	if !o.Exact {
		con.printf("%s states were kept as fingerprints; the chance that one was missed is at most %.1e.\n",
			con.paint(yellow, "Not exact:"), o.MissChance)
	}
	if o.Limited && o.options.Checkpoint != "" {
		con.printf("To go on, run the same command with %s.\n", words.Shell("--resume", o.options.Checkpoint))
	}
}

func (o outcome) explainUnknown(con *console) {
	failedAssert := slices.ContainsFunc(o.Properties, func(p checker.PropertyResult) bool {
		return p.Kind == "assertions" && p.Verdict == checker.Violated
	})
	switch {
	case namesWith(o.Properties, checker.Unknown) == "":
	case o.Stopped != "":
		con.printf("The search was cut short: %s\n", words.OneLine(o.Stopped))
	case failedAssert:
		con.printf("A run ends where it fails, so the other properties stay unknown.\n")
	case !o.options.All:
		con.printf("The search stopped there; --all decides the other properties too.\n")
	}
}

func printStories(con *console, result *checker.Result, output *traceOutput) error {
	for _, property := range result.Properties {
		if property.Trace == nil {
			continue
		}
		if err := output.tell(con, property.Trace); err != nil {
			return err
		}
		con.printf("\n")
	}
	return nil
}

// heading gives "launcher, variant original (subs=2 stop=0)".
func heading(model checker.Description) string {
	text := model.Name
	if model.Variant != "" {
		text += ", variant " + model.Variant
	}
	var settings []string
	for _, param := range model.Params {
		settings = append(settings, target.Setting(param.Name, param.Value))
	}
	if len(settings) > 0 {
		text += " (" + strings.Join(settings, " ") + ")"
	}
	return words.OneLine(text)
}

var verdictStyles = map[checker.Verdict]style{checker.Holds: green, checker.Violated: red, checker.Unknown: yellow}

// printVerdicts gives the unknown ones one entry, so that they do not push a
// counterexample off the screen.
func printVerdicts(con *console, properties []checker.PropertyResult, fold bool) {
	var folded map[checker.Verdict]int
	if fold {
		properties, folded = foldScaffolding(properties)
	}
	const indent = len("  violated  ")
	entry := func(verdict checker.Verdict, text string) {
		con.printf("  %s  %s\n", con.paint(verdictStyles[verdict], fmt.Sprintf("%-8s", verdict)), text)
	}
	for _, p := range properties {
		switch {
		case p.Verdict == checker.Violated && p.Kind == "sometimes":
			entry(p.Verdict, words.OneLine(fmt.Sprintf("%s (no reachable state has it; %s:%d)", p.Name, p.Position.File, p.Position.Line)))
		case p.Verdict != checker.Unknown:
			entry(p.Verdict, words.OneLine(p.Name))
		}
	}
	if n := folded[checker.Holds]; n > 0 {
		entry(checker.Holds, scaffoldingChecks(n)+", which mc list describes")
	}
	unknown := namesWith(properties, checker.Unknown)
	if n := folded[checker.Unknown]; n > 0 {
		unknown = strings.TrimPrefix(unknown+", "+scaffoldingChecks(n), ", ")
	}
	if unknown != "" {
		entry(checker.Unknown, wrap(unknown, indent, con.width))
	}
}

func (o outcome) printUnreached(con *console) {
	if o.Verdict == checker.Holds && o.UnreachedLines > 0 && !o.options.Cover {
		printRemarks(con, []string{fmt.Sprintf("no run reached %d of the model's %d lines; --cover FILE shows them", o.UnreachedLines, o.Lines)})
	}
}

func printUnchecked(con *console, places []checker.Unchecked) {
	for _, u := range places {
		con.printf("%s %s\n", con.paint(yellow, "Unchecked:"), words.OneLine(fmt.Sprintf("%s:%d: %s: %s", u.File, u.Line, u.Name, u.Reason)))
	}
}

func printRemarks(con *console, remarks []string) {
	for _, remark := range remarks {
		con.printf("%s %s\n", con.paint(faint, "Note:"), words.OneLine(remark))
	}
}

func namesWith(properties []checker.PropertyResult, verdict checker.Verdict) string {
	var names []string
	for _, property := range properties {
		if property.Verdict == verdict {
			names = append(names, words.OneLine(property.Name))
		}
	}
	return strings.Join(names, ", ")
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.2f s", d.Seconds()) }
