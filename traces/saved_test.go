package traces_test

import (
	"errors"
	"os"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"

	"github.com/mc/mc/traces"
)

// testdata/version1.json stands for the traces that users have saved. It is never rewritten.
func TestReadVersion1(t *testing.T) {
	data, err := os.ReadFile("testdata/version1.json")
	if err != nil {
		t.Fatal(err)
	}
	for name, saved := range map[string]string{
		"as saved":     string(data),
		"BOM and CRLF": "\ufeff\r\n" + strings.ReplaceAll(string(data), "\n", "\r\n") + "\r\n",
		"a new field":  strings.Replace(string(data), `"model"`, `"seed": 7, "model"`, 1),
	} {
		got, err := traces.Read(strings.NewReader(saved))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if diff := cmp.Diff(wakeup(), got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestSavedRoundTrip(t *testing.T) {
	for _, want := range []*traces.Trace{{}, wakeup(), deadlock(), lasso(), hostile("<\x1b\n\u2028\"")} {
		got, err := traces.Read(strings.NewReader(render(t, want, traces.Saved, traces.Options{})))
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}

func TestReadRefuses(t *testing.T) {
	with := func(fields string) string {
		return `{"format": "mc-trace", "version": 1, "processes": ["a"],` + "\n" + fields + "}"
	}
	for _, c := range []struct{ input, want string }{
		{" \n", "it is empty"},
		{"<html>", "not a saved trace: line 1: invalid character"},
		{"[]", "a JSON array, not an object"},
		{"null", `lacks "format"`},
		{with(`"steps": [`), "line 2"},
		{with(`"steps": []`) + "{}", "after top-level value"},
		{render(t, wakeup(), traces.ITF, traces.Options{}), "but ITF"},
		{`{"schema": 1, "verdict": "violated"}`, "output of --format json"},
		{`{"format": "mc-trace"}`, `"version" must be`},
		{`{"format": "mc-trace", "version": 2, "steps": "reshaped"}`, "version 2, and this mc reads up to version 1"},
		{with(`"steps": [{"line": "x"}]`), `line 2: unexpected string in "steps.line"`},
		{with(`"processes": ["a", "a"]`), `"a" is listed twice`},
		{with(`"steps": [{"process": "b"}]`), `steps[0]: "b" is not one of the processes`},
		{with(`"steps": [{"process": "a", "line": -1}]`), "line -1 is negative"},
		{with(`"steps": [{"process": "a", "choices": [-1]}]`), "a choice is negative"},
		{with(`"steps": [{"process": "a", "woken_by": 0}]`), "steps[0]: woken_by: 0"},
		{with(`"steps": [{"process": "a", "woken_by": -1}]`), "steps[0]: woken_by: -1"},
		{with(`"steps": [{"process": "a"}], "loop_start": 1`), "loop_start: 1"},
		{with(`"steps": [{"process": "a"}], "loop_start": -1`), "loop_start: -1"},
		{with(`"final": [{"process": "a", "status": "odd"}]`), `final[0]: unknown status "odd"`},
		{with(`"final": [{"process": "a", "status": "blocked", "waits_on": ["b"]}]`), `final[0]: "b" is not one`},
		{with(`"final": [{"process": "a", "status": "failed"}, {"process": "a", "status": "failed"}]`), `final[1]: "a" is listed twice`},
	} {
		if _, err := traces.Read(strings.NewReader(c.input)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.90s\ngot  %v\nwant %s", c.input, err, c.want)
		}
	}
	if _, err := traces.Read(iotest.ErrReader(errFull)); !errors.Is(err, errFull) {
		t.Errorf("a failed read gave %v", err)
	}
}
