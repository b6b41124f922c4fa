package report_test

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mc/mc/internal/tools/report"
	"github.com/mc/mc/traces"
)

const hostile = "<script>x</script> ]]> %0A \\# TODO # SKIP \"q\" a,b: [x](1)\r\n::error::forged\nok 9 - forged\nBail out!\x1b[2J"

// sample has a case of each outcome, with text that means something in some format.
func sample() report.Report {
	trace := &traces.Trace{
		Model: "m", Property: traces.Property{Name: hostile, Kind: "always"}, Summary: hostile, Processes: []string{"p"},
		Steps: []traces.Step{
			{Process: "p", File: "m.go", Line: 3, Function: "f", Note: hostile},
			{Process: "p", File: "built-in.go", Line: 4, Function: "g", Incidental: true},
		},
		Final: []traces.Standing{{Process: "p", Status: traces.Finished}},
	}
	return report.Report{Tool: "mc gate", Version: "v1", Cases: []report.Case{
		{Suite: "a", Name: "passes " + hostile, Outcome: report.Passed, Elapsed: 1500 * time.Millisecond},
		{
			Suite: "b", Name: "fails " + hostile, Outcome: report.Failed, Rule: "rule", Message: hostile, Detail: hostile,
			Place: report.Place{File: "my dir/a,b:c.toml", Line: 7}, Trace: trace, TracePaths: map[string]string{"m.go": "my dir/m.go"},
		},
		{Suite: "a", Name: "cut", Outcome: report.Incomplete, Message: "too slow", Place: report.Place{File: "/abs/mc.toml"}},
		{Name: "broken", Outcome: report.Broken, Message: "bad"},
		{Name: "skipped", Outcome: report.Skipped, Message: hostile},
	}}
}

func written(t *testing.T, r report.Report, format report.Format) string {
	t.Helper()
	var out bytes.Buffer
	if err := report.Write(&out, r, format, report.Options{}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestWorstCaseDecidesTheExitCode(t *testing.T) {
	for want, outcomes := range map[int][]report.Outcome{
		0: {report.Passed, report.Skipped},
		1: {report.Incomplete, report.Failed, report.Passed},
		2: {report.Failed, "", report.Passed},
		3: {report.Incomplete, report.Passed},
	} {
		var r report.Report
		for _, outcome := range outcomes {
			r.Cases = append(r.Cases, report.Case{Outcome: outcome})
		}
		if got := r.Outcome().ExitCode(); got != want {
			t.Errorf("%q: exit %d, want %d", outcomes, got, want)
		}
	}
}

func TestNoFormatPassesOnControlCharacters(t *testing.T) {
	for _, format := range report.Formats() {
		if text := written(t, sample(), format); strings.ContainsAny(text, "\x1b\r") {
			t.Errorf("%s has an escape or a carriage return:\n%q", format, text)
		}
	}
}

func TestTextStartsOnlyItsOwnLines(t *testing.T) {
	var starts []string
	for line := range strings.Lines(written(t, sample(), report.Text)) {
		if !strings.HasPrefix(line, " ") && line != "\n" {
			starts = append(starts, strings.Fields(line)[0])
		}
	}
	if diff := cmp.Diff([]string{"ok", "FAIL", "CUT", "ERROR", "skip", "FAIL", "mc"}, starts); diff != "" {
		t.Error(diff)
	}
}

func TestGitHubEscapes(t *testing.T) {
	r := sample()
	r.Cases[1].Name, r.Cases[1].Message, r.Cases[1].Detail, r.Cases[1].Trace = "a,b: 5%", "100%0A", "::error::x\nlast", nil
	want := `::error file=my dir/a%2Cb%3Ac.toml,line=7,title=a%2Cb%3A 5%25::100%250A%0A::error::x%0Alast
::error file=/abs/mc.toml,title=cut::too slow
::error title=broken::bad
mc gate: 1 passed, 1 failed, 1 incomplete, 1 skipped, 1 error
`
	if diff := cmp.Diff(want, written(t, r, report.GitHub)); diff != "" {
		t.Error(diff)
	}
	if lines := strings.Count(written(t, sample(), report.GitHub), "\n"); lines != 4 {
		t.Errorf("hostile text makes %d lines, want 4", lines)
	}
}

func TestJUnitKeepsTextAndCounts(t *testing.T) {
	var got struct {
		Failures int `xml:"failures,attr"`
		Errors   int `xml:"errors,attr"`
		Suites   []struct {
			Name  string `xml:"name,attr"`
			Tests int    `xml:"tests,attr"`
			Cases []struct {
				Name    string `xml:"name,attr"`
				Failure string `xml:"failure"`
			} `xml:"testcase"`
		} `xml:"testsuite"`
	}
	if err := xml.Unmarshal([]byte(written(t, sample(), report.JUnit)), &got); err != nil {
		t.Fatal(err)
	}
	if got.Failures != 1 || got.Errors != 2 || len(got.Suites) != 3 || got.Suites[0].Tests != 2 || got.Suites[2].Name != "mc gate" {
		t.Fatalf("wrong counts: %+v", got)
	}
	// XML 1.0 cannot carry an escape character.
	failed := got.Suites[1].Cases[0]
	if want := "fails " + strings.ReplaceAll(hostile, "\x1b", "\uFFFD"); failed.Name != want {
		t.Errorf("name %q, want %q", failed.Name, want)
	}
	if !strings.HasPrefix(failed.Failure, "my dir/a,b:c.toml:7\n") || !strings.Contains(failed.Failure, "m.go:3") {
		t.Errorf("the failure lacks its place or its trace: %s", failed.Failure)
	}
}

func TestJSONKeepsText(t *testing.T) {
	var got struct {
		Outcome string
		Cases   []struct{ Name, Message string }
	}
	if err := json.Unmarshal([]byte(written(t, sample(), report.JSON)), &got); err != nil {
		t.Fatal(err)
	}
	if got.Outcome != "error" || len(got.Cases) != 5 || got.Cases[1].Message != hostile {
		t.Errorf("got %+v", got)
	}
}

func TestSARIFPlacesEachStep(t *testing.T) {
	var uris []string
	for line := range strings.Lines(written(t, sample(), report.SARIF)) {
		if uri, ok := strings.CutPrefix(strings.TrimSpace(line), `"uri": `); ok {
			uris = append(uris, strings.Trim(uri, `"`))
		}
	}
	if want := []string{"my%20dir/a,b:c.toml", "my%20dir/m.go", "my%20dir/a,b:c.toml", "file:///abs/mc.toml"}; !slices.Equal(uris, want) {
		t.Errorf("got %q, want %q", uris, want)
	}
}

func TestSARIFHasWhatGitHubAsksFor(t *testing.T) {
	r := sample()
	r.Cases[1].Message, r.Cases[1].RuleDoc = "expect = { a }", "what must hold"
	text := written(t, r, report.SARIF)
	for want, count := range map[string]int{
		"expect = {{ a }}": 1, `"primaryLocationLineHash"`: 3, `"shortDescription"`: 3, `"fullDescription"`: 3, `"help"`: 3,
		`"what must hold"`: 1, "(built-in.go:4)": 1,
	} {
		if got := strings.Count(text, want); got != count {
			t.Errorf("%s stands %d times, want %d", want, got, count)
		}
	}
}

type fullDisk struct{}

var errFull = errors.New("disk full")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestFailedWriteIsAnError(t *testing.T) {
	for _, format := range report.Formats() {
		if err := report.Write(fullDisk{}, sample(), format, report.Options{}); !errors.Is(err, errFull) {
			t.Errorf("%s: got %v", format, err)
		}
	}
}
