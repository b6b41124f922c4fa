package report

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"time"

	"github.com/mc/mc/traces"
)

// Only attributes that the strict schemas allow are written, so a case's place
// goes in its text.

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitTotals
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitTotals
	Skipped int         `xml:"skipped,attr"`
	Cases   []junitCase `xml:"testcase"`
}

type junitTotals struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Time     string `xml:"time,attr"`
}

type junitCase struct {
	Name      string        `xml:"name,attr"`
	ClassName string        `xml:"classname,attr"`
	Time      string        `xml:"time,attr"`
	Skipped   *string       `xml:"skipped"`
	Error     *junitProblem `xml:"error"`
	Failure   *junitProblem `xml:"failure"`
	Output    string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
}

func writeJUnit(out *bytes.Buffer, r Report) error {
	var order []string
	bySuite := map[string][]Case{}
	for _, c := range r.Cases {
		name := cmp.Or(c.Suite, r.Tool)
		if bySuite[name] == nil {
			order = append(order, name)
		}
		bySuite[name] = append(bySuite[name], c)
	}
	document := junitSuites{junitTotals: totals(r.Tool, r.Cases)}
	for _, name := range order {
		suite := junitSuite{junitTotals: totals(name, bySuite[name]), Skipped: countOutcomes(bySuite[name])[Skipped]}
		for _, c := range bySuite[name] {
			suite.Cases = append(suite.Cases, newJUnitCase(name, c))
		}
		document.Suites = append(document.Suites, suite)
	}
	text, err := xml.MarshalIndent(document, "", "  ")
	fmt.Fprintf(out, "%s%s\n", xml.Header, text)
	return err
}

func totals(name string, cases []Case) junitTotals {
	var elapsed time.Duration
	for _, c := range cases {
		elapsed += c.Elapsed
	}
	counts := countOutcomes(cases)
	return junitTotals{name, len(cases), counts[Failed], counts[Incomplete] + counts[Broken], junitTime(elapsed)}
}

func junitTime(d time.Duration) string { return fmt.Sprintf("%.3f", d.Seconds()) }

func newJUnitCase(suite string, c Case) junitCase {
	element := junitCase{Name: c.Name, ClassName: suite, Time: junitTime(c.Elapsed)}
	problem := &junitProblem{
		Message: c.Message,
		Type:    string(c.Outcome),
		Text:    paragraphs(c.Place.String(), c.Detail, c.story(traces.Options{})),
	}
	switch c.Outcome {
	case Passed:
		element.Output = paragraphs(c.Message, c.Detail)
	case Warned:
		element.Output = paragraphs(c.Message, problem.Text)
	case Skipped:
		element.Skipped = &c.Message
	case Failed:
		element.Failure = problem
	default:
		element.Error = problem
	}
	return element
}
