// Package modeltest runs the checker for the tests of the built-in models.
package modeltest

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mc/mc/checker"
)

// Config builds a configuration from parameters written as "a=1 b=2".
func Config(variant, params string) checker.Config {
	config := checker.Config{Variant: variant, Params: map[string]string{}}
	for _, param := range strings.Fields(params) {
		name, value, _ := strings.Cut(param, "=")
		config.Params[name] = value
	}
	return config
}

// Load loads a model or fails the test.
func Load(t *testing.T, ref string) *checker.Model {
	t.Helper()
	m, err := checker.Load(ref)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// Check decides the given properties, or all, without reduction.
func Check(t *testing.T, m *checker.Model, config checker.Config, properties ...string) *checker.Result {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	result, err := m.Check(ctx, checker.Options{
		Config: config, Properties: properties, All: len(properties) != 1, Workers: 1, Reduce: checker.ReduceNone,
	})
	if err != nil {
		t.Fatal(err)
	}
	if result.Stopped != "" {
		t.Fatalf("the search was cut short: %s", result.Stopped)
	}
	return result
}

// Violated lists the violated properties, separated by spaces.
func Violated(result *checker.Result) string {
	var names []string
	for _, p := range result.Properties {
		if p.Verdict == checker.Violated {
			names = append(names, p.Name)
		}
	}
	return strings.Join(names, " ")
}

// WantStory checks that a property's counterexample has the phrases, in order. Each
// step reads "process: note", and each final wait "process waits for ...".
func WantStory(t *testing.T, m *checker.Model, config checker.Config, property string, phrases ...string) {
	t.Helper()
	var story strings.Builder
	for _, p := range Check(t, m, config, property).Properties {
		if p.Name != property || p.Trace == nil {
			continue
		}
		for _, step := range p.Trace.Steps {
			fmt.Fprintf(&story, "%s: %s\n", step.Process, step.Note)
		}
		for _, end := range p.Trace.Final {
			if end.WaitsFor != "" {
				fmt.Fprintf(&story, "%s waits for %s\n", end.Process, end.WaitsFor)
			}
		}
	}
	if story.Len() == 0 {
		t.Fatalf("%s has no counterexample", property)
	}
	rest := story.String()
	for _, phrase := range phrases {
		var found bool
		if _, rest, found = strings.Cut(rest, phrase); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", phrase, &story)
		}
	}
}

// WantRefused checks that each of some settings, written as "a=0 b=-1", is refused by name.
func WantRefused(t *testing.T, ref, settings string) {
	t.Helper()
	m := Load(t, ref)
	for setting := range strings.FieldsSeq(settings) {
		name, _, _ := strings.Cut(setting, "=")
		if _, err := m.Describe(Config("", setting)); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v, want an error that names it", setting, err)
		}
	}
}
