// Package report writes a list of passed and failed cases in the formats that
// people and CI systems read.
package report

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/mc/mc/traces"
)

// Outcome is how a case ended.
type Outcome string

// The outcomes.
const (
	Passed     Outcome = "passed"
	Failed     Outcome = "failed"
	Incomplete Outcome = "incomplete" // could not tell; never a pass
	Broken     Outcome = "error"      // bad input
	Warned     Outcome = "warning"    // worth a look; counts as a pass
	Skipped    Outcome = "skipped"    // does not apply; counts as a pass
)

// ExitCode is the exit code of a command that ends so.
func (o Outcome) ExitCode() int {
	switch o {
	case Passed, Warned, Skipped:
		return 0
	case Failed:
		return 1
	case Incomplete:
		return 3
	}
	return 2
}

// quiet is true of an outcome that needs nobody's attention.
func (o Outcome) quiet() bool { return o == Passed || o == Skipped }

// level is how SARIF and GitHub call an outcome that is not quiet.
func (o Outcome) level() string {
	if o == Warned {
		return "warning"
	}
	return "error"
}

// Place is a line of a file, best given relative to the working directory. The
// zero Place is nowhere, and Line is 0 for a whole file.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line,omitempty"`
}

func (p Place) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Case is one thing that was tested. Its strings may hold any text.
type Case struct {
	// Suite groups cases, in JUnit. It defaults to the report's Tool.
	Suite   string
	Name    string
	Outcome Outcome
	// Rule is a stable name for the kind of failure, in SARIF. It defaults to the outcome.
	// RuleDoc says what the rule is about.
	Rule, RuleDoc string
	// Message is a line on what happened, and Detail any further lines.
	Message, Detail string
	Place           Place
	Elapsed         time.Duration

	// Trace is the run behind a failure, if there is one. TracePaths says where
	// on disk its files are; the others are built into mc.
	Trace      *traces.Trace
	TracePaths map[string]string
}

// Report is the cases of one command.
type Report struct {
	// Tool is the command, such as "mc gate", and Version is mc's.
	Tool, Version string
	Cases         []Case
}

// Outcome is that of the worst case.
func (r Report) Outcome() Outcome {
	worst := Passed
	for _, c := range r.Cases {
		worst = Worst(worst, c.Outcome)
	}
	return worst
}

// Worst returns the first of Broken, Failed and Incomplete that a or b is, or
// else Passed. What is no known outcome counts as Broken.
func Worst(a, b Outcome) Outcome {
	for _, outcome := range []Outcome{Broken, Failed, Incomplete} {
		if a.ExitCode() == outcome.ExitCode() || b.ExitCode() == outcome.ExitCode() {
			return outcome
		}
	}
	return Passed
}

func countOutcomes(cases []Case) map[Outcome]int {
	counts := map[Outcome]int{}
	for _, c := range cases {
		switch c.Outcome {
		case Passed, Warned, Failed, Incomplete, Skipped:
			counts[c.Outcome]++
		default:
			counts[Broken]++
		}
	}
	return counts
}

// Format is a way to write a report.
type Format string

// The formats.
const (
	Text   Format = "text"
	JSON   Format = "json"
	JUnit  Format = "junit"
	TAP    Format = "tap"
	SARIF  Format = "sarif"
	GitHub Format = "github"
)

// Formats lists every format, with the default first.
func Formats() []Format { return []Format{Text, JSON, JUnit, TAP, SARIF, GitHub} }

// Options tunes the Text format.
type Options struct {
	Color bool
	// Width is the terminal's columns, or 0.
	Width int
}

// Write writes the report.
func Write(w io.Writer, r Report, format Format, options Options) error {
	var out bytes.Buffer
	var err error
	switch format {
	case Text:
		writeText(&out, r, options)
	case JSON:
		err = writeJSON(&out, r)
	case JUnit:
		err = writeJUnit(&out, r)
	case TAP:
		writeTAP(&out, r)
	case SARIF:
		err = writeSARIF(&out, r)
	case GitHub:
		writeGitHub(&out, r)
	default:
		err = fmt.Errorf("unknown report format %q", format)
	}
	if err != nil {
		return err
	}
	_, err = out.WriteTo(w)
	return err
}

// story is the case's trace as text, or "" if it has none.
func (c Case) story(options traces.Options) string {
	if c.Trace == nil {
		return ""
	}
	var text strings.Builder
	if err := traces.Write(&text, c.Trace, traces.Story, options); err != nil {
		return "the trace cannot be shown: " + err.Error()
	}
	return text.String()
}

// paragraphs joins the texts that are not empty, each on lines of its own.
func paragraphs(texts ...string) string {
	var kept []string
	for _, text := range texts {
		if text = strings.TrimRight(text, "\n"); text != "" {
			kept = append(kept, text)
		}
	}
	return strings.Join(kept, "\n")
}
