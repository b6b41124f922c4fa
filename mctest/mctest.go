// Package mctest checks models from go test.
package mctest

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/target"
	"github.com/mc/mc/internal/tools/gate"
	"github.com/mc/mc/internal/tools/report"
	"github.com/mc/mc/traces"
)

// Check searches a model: a built-in name, a .go file or a folder. It fails the
// test unless the properties named in violated are violated, and all the others
// hold. A search that is cut short fails too. options.All is implied.
func Check(t testing.TB, model string, options checker.Options, violated ...string) *checker.Result {
	t.Helper()
	loaded, err := target.Load(model)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := beforeDeadline(t)
	defer cancel()
	options.All = true
	result, err := loaded.Check(ctx, options)
	if err != nil {
		t.Fatal(err)
	}

	if result.Stopped != "" {
		t.Errorf("the search was cut short: %s", result.Stopped)
	}
	for _, name := range violated {
		if !slices.ContainsFunc(result.Properties, func(p checker.PropertyResult) bool { return p.Name == name }) {
			t.Errorf("%s: expected violated, but no such property was checked", name)
		}
	}
	for _, p := range result.Properties {
		expected := checker.Holds
		if slices.Contains(violated, p.Name) {
			expected = checker.Violated
		}
		if p.Verdict != expected {
			command := target.Target{Ref: model, Config: options.Config}.Command([]string{p.Name})
			t.Errorf("%s: expected %s, found %s\nreproduce: %s\n%s", p.Name, expected, p.Verdict, command, story(t, p.Trace))
		}
	}
	return result
}

// Gate runs each check of a gate file as a subtest, as mc gate does.
func Gate(t *testing.T, file string) {
	t.Helper()
	opened, err := gate.Open(gate.Locate(file))
	if err != nil {
		t.Fatal(err)
	}
	for _, warning := range opened.Warnings() {
		t.Log(warning)
	}
	for index := range opened.Checks {
		t.Run(opened.Name(index), func(t *testing.T) {
			ctx, cancel := beforeDeadline(t)
			defer cancel()
			result := opened.Search(ctx, index, gate.Options{})
			if result.Outcome == report.Passed {
				return
			}
			var text strings.Builder
			if err := report.WriteCase(&text, result.Case(), report.Options{}); err != nil {
				t.Fatal(err)
			}
			t.Error(text.String())
		})
	}
}

// beforeDeadline ends a search in time to report it, before go test's -timeout panics.
func beforeDeadline(t testing.TB) (context.Context, context.CancelFunc) {
	if timed, ok := t.(interface{ Deadline() (time.Time, bool) }); ok {
		if deadline, set := timed.Deadline(); set {
			return context.WithTimeout(t.Context(), time.Until(deadline)/10*9)
		}
	}
	return context.WithCancel(t.Context())
}

func story(t testing.TB, trace *traces.Trace) string {
	t.Helper()
	var text strings.Builder
	if trace != nil {
		if err := traces.Write(&text, trace, traces.Story, traces.Options{}); err != nil {
			t.Error(err)
		}
	}
	return text.String()
}
