package gate

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/target"
	"github.com/mc/mc/internal/tools/report"
	"github.com/mc/mc/traces"
)

// Result is what became of one check.
type Result struct {
	// Number counts the file's checks from 1; it is 0 for a problem with the whole file.
	Number  int            `json:"number"`
	Name    string         `json:"name"`
	Place   report.Place   `json:"place,omitzero"`
	Model   string         `json:"model,omitempty"`
	Variant string         `json:"variant,omitempty"`
	Params  target.Params  `json:"params,omitzero"`
	Outcome report.Outcome `json:"outcome"`
	// Command is the mc check that reproduces the outcome.
	Command string `json:"command,omitempty"`

	Properties []Property `json:"properties,omitempty"`
	Strict     bool       `json:"strict,omitempty"`
	Vacuous    []string   `json:"vacuous,omitempty"`
	// Stopped says why the search was cut short, and Error why there was none.
	Stopped string `json:"stopped,omitempty"`
	Error   string `json:"error,omitempty"`
	// Missing names the shards that a merge did not get.
	Missing string  `json:"missing,omitempty"`
	States  int64   `json:"states"`
	Seconds float64 `json:"seconds"`
	// TracePaths says where on disk the files are that the traces name.
	TracePaths map[string]string `json:"trace_paths,omitempty"`
}

// Property is a verdict beside the expected one.
type Property struct {
	Name     string          `json:"name"`
	Kind     string          `json:"kind"`
	Doc      string          `json:"doc,omitempty"`
	Expected checker.Verdict `json:"expected"`
	Verdict  checker.Verdict `json:"verdict"`
	// Place is the declaration, unless the model is built in.
	Place report.Place `json:"place,omitzero"`
	// Trace is kept only for a violation that was not expected, and Page is where
	// it was saved.
	Trace *traces.Trace `json:"trace,omitempty"`
	Page  string        `json:"page,omitempty"`
}

func (p Property) decided() bool { return p.Verdict == checker.Holds || p.Verdict == checker.Violated }
func (p Property) differs() bool { return p.decided() && p.Verdict != p.Expected }

func (r Result) differing() []Property {
	return slices.DeleteFunc(slices.Clone(r.Properties), func(p Property) bool { return !p.differs() })
}

// decided is true if the search ran to its end and left no verdict open.
func (r Result) decided() bool {
	return r.Error == "" && r.Stopped == "" && len(r.Properties) > 0 &&
		!slices.ContainsFunc(r.Properties, func(p Property) bool { return !p.decided() })
}

func (r Result) judge() report.Outcome {
	switch {
	case r.Error != "":
		return report.Broken
	case len(r.differing()) > 0:
		return report.Failed
	case !r.decided():
		return report.Incomplete
	case r.Strict && len(r.Vacuous) > 0:
		return report.Failed
	}
	return report.Passed
}

// SaveTraces writes each unexpected violation into dir, as a page and as a file
// for mc replay.
func (r *Result) SaveTraces(dir string) error {
	for i := range r.Properties {
		property := &r.Properties[i]
		if property.Trace == nil {
			continue
		}
		// The numbers keep apart names that differ only in their punctuation.
		stem := filepath.Join(dir, words.FileName(strconv.Itoa(r.Number), strconv.Itoa(i+1), r.Model, r.Variant, property.Name))
		var err error
		if property.Page, err = report.SaveTrace(stem, property.Trace); err != nil {
			return err
		}
	}
	return nil
}

// Case is the result as a report tells it.
func (r Result) Case() report.Case {
	c := report.Case{
		Suite: r.Model, Name: r.Name, Outcome: r.Outcome, Place: r.Place,
		Elapsed: time.Duration(r.Seconds * float64(time.Second)), TracePaths: r.TracePaths,
	}
	var detail []string
	switch differing := r.differing(); {
	case r.Outcome == report.Passed:
		return c
	case r.Outcome == report.Broken:
		c.Message = r.Error
	case len(differing) > 0:
		detail = tellDifferences(&c, differing)
	case r.Outcome == report.Incomplete:
		c.Message = r.whyIncomplete()
	default:
		c.Rule, c.Message, detail = "vacuous", "the pass is vacuous, and the check is strict", slices.Clone(r.Vacuous)
	}
	if r.Command != "" {
		detail = append(detail, "reproduce: "+r.Command)
	}
	for i, line := range detail {
		detail[i] = words.OneLine(line)
	}
	c.Detail = strings.Join(detail, "\n")
	return c
}

func tellDifferences(c *report.Case, differing []Property) (detail []string) {
	var differences []string
	c.Rule, c.RuleDoc = differing[0].Name, differing[0].Doc
	for _, p := range differing {
		differences = append(differences, fmt.Sprintf("%s: expected %s, found %s", words.OneLine(p.Name), p.Expected, p.Verdict))
		if p.Page != "" {
			detail = append(detail, "trace: "+p.Page)
		}
		if c.Trace != nil || p.Trace == nil {
			continue
		}
		c.Rule, c.RuleDoc, c.Trace = p.Name, p.Doc, p.Trace
		if p.Place.File != "" {
			detail = append([]string{"check: " + c.Place.String()}, detail...)
			c.Place = p.Place
		}
	}
	c.Message = strings.Join(differences, "; ")
	return detail
}

func (r Result) whyIncomplete() string {
	if r.Missing != "" {
		return "there is no result for shard " + r.Missing
	}
	if r.Stopped != "" {
		return "the search was cut short: " + r.Stopped
	}
	var open []string
	for _, property := range r.Properties {
		if !property.decided() {
			open = append(open, words.OneLine(property.Name))
		}
	}
	return fmt.Sprintf(`a failed assertion leaves %s unknown; to expect that failure, write properties = ["assertions"]`, strings.Join(open, ", "))
}
