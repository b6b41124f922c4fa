package report

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/traces"
)

const indent = "      "

func writeText(out *bytes.Buffer, r Report, options Options) {
	for _, c := range r.Cases {
		out.WriteString(caseText(c, options))
	}
	out.WriteString(summaryText(r, options))
}

// WriteCase writes one case in the Text format, for a command that shows its
// cases as they end. WriteSummary then finishes the report.
func WriteCase(w io.Writer, c Case, options Options) error {
	_, err := io.WriteString(w, caseText(c, options))
	return err
}

// WriteSummary writes the last lines of the Text format.
func WriteSummary(w io.Writer, r Report, options Options) error {
	_, err := io.WriteString(w, summaryText(r, options))
	return err
}

func caseText(c Case, options Options) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s %s\n", label(c.Outcome, options), words.OneLine(c.Name))
	message := c.Message
	if c.Place.File != "" && !c.Outcome.quiet() {
		message = c.Place.String() + ": " + message
	}
	for _, line := range words.Lines(paragraphs(message, c.Detail)) {
		text.WriteString(strings.TrimRight(indent+line, " ") + "\n")
	}
	if story := c.story(traces.Options{Color: options.Color, Width: max(options.Width-len(indent), 0)}); story != "" {
		for line := range strings.Lines("\n" + story + "\n") {
			text.WriteString(strings.TrimRight(indent+line, " \n") + "\n")
		}
	}
	return text.String()
}

func label(outcome Outcome, options Options) string {
	text, color := "ERROR", "1;31"
	switch outcome {
	case Passed:
		text, color = "ok", "32"
	case Skipped:
		text, color = "skip", "2"
	case Warned:
		text, color = "warn", "33"
	case Failed:
		text = "FAIL"
	case Incomplete:
		text, color = "CUT", "1;33"
	case Broken:
	}
	text = fmt.Sprintf("%-5s", text)
	if options.Color {
		return "\x1b[" + color + "m" + text + "\x1b[0m"
	}
	return text
}

// summaryText names the failures again, since their traces may have scrolled
// them out of sight.
func summaryText(r Report, options Options) string {
	var text strings.Builder
	text.WriteString("\n")
	for _, c := range r.Cases {
		if c.Trace != nil && !c.Outcome.quiet() {
			fmt.Fprintf(&text, "%s %s: %s\n", label(c.Outcome, options), words.OneLine(c.Name), words.OneLine(c.Message))
		}
	}
	return text.String() + tally(r) + "\n"
}

// tally gives "mc gate: 12 passed, 1 failed".
func tally(r Report) string {
	counts := countOutcomes(r.Cases)
	parts := []string{fmt.Sprintf("%d passed", counts[Passed])}
	for _, outcome := range []Outcome{Failed, Incomplete, Skipped} {
		if counts[outcome] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[outcome], outcome))
		}
	}
	if counts[Warned] > 0 {
		parts = append(parts, words.Count(counts[Warned], "warning", "warnings"))
	}
	if counts[Broken] > 0 {
		parts = append(parts, words.Count(counts[Broken], "error", "errors"))
	}
	return r.Tool + ": " + strings.Join(parts, ", ")
}
