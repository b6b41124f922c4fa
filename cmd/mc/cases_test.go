package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var (
	wantLine    = regexp.MustCompile(`(?m)^// want:(.*)=>(.*)$`)
	compareLine = regexp.MustCompile(`(?m)^// compare:(.*)$`)
	wantedFact  = regexp.MustCompile(`([^\s=]+)=("[^"]*"|\S+)`)
)

// TestCases checks each model in testdata/cases/*, which is a file or a folder with
// a model.go. A line
//
//	// want: FLAGS => FACTS
//
// gives the result of mc check MODEL FLAGS --all --reduce none. The facts are:
//
//	exit=1|2           one of these exit codes
//	states=3           the number of states
//	NAME=violated:2    a property's verdict and, if given, the length of its trace
//	unchecked=NAME:12  a trap that is reached, with its line
//	vacuous=KIND       the kinds of vacuity, joined by commas, or none
//	says="text"        something that the text output or the error has
//
// All but states and lengths must come out the same with reduction. A line
// "// compare: NAME=MIN..MAX ..." gives the counters of mc compare.
func TestCases(t *testing.T) {
	models, err := filepath.Glob(filepath.Join("testdata", "cases", "*", "*"))
	if err != nil || len(models) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, model := range models {
		t.Run(filepath.Base(filepath.Dir(model))+"/"+filepath.Base(model), func(t *testing.T) {
			file := model
			if filepath.Ext(model) != ".go" {
				file = filepath.Join(model, "model.go")
			}
			text, err := os.ReadFile(file)
			wants := wantLine.FindAllStringSubmatch(string(text), -1)
			if err != nil || len(wants) == 0 {
				t.Fatalf("no want line: %v", err)
			}
			for _, want := range wants {
				for _, reduce := range []string{"none", "auto"} {
					checkCase(t, slices.Concat([]string{"check", model, "--all", "--reduce", reduce}, strings.Fields(want[1])), want[2], reduce == "none")
				}
			}
			if want := compareLine.FindStringSubmatch(string(text)); want != nil {
				checkCounters(t, model, strings.Fields(want[1]))
			}
		})
	}
}

func checkCase(t *testing.T, args []string, facts string, exact bool) {
	code, stdout, stderr := runMC(t, append(args, "--format", "json")...)
	var result struct {
		States     int
		Properties []struct {
			Name, Verdict string
			Trace         struct{ Steps []json.RawMessage }
		}
		Unchecked []struct {
			Name string
			Line int
		}
		Vacuous []struct{ Kind string }
	}
	if err := json.Unmarshal([]byte(stdout), &result); err != nil {
		t.Fatalf("mc %s: %v\n%s%s", strings.Join(args, " "), err, stdout, stderr)
	}
	got := map[string][]string{"exit": {strconv.Itoa(int(code))}, "states": {strconv.Itoa(result.States)}, "vacuous": {"none"}}
	for _, p := range result.Properties {
		got[p.Name] = append(got[p.Name], p.Verdict, fmt.Sprintf("%s:%d", p.Verdict, len(p.Trace.Steps)))
	}
	for _, u := range result.Unchecked {
		got["unchecked"] = append(got["unchecked"], u.Name, fmt.Sprintf("%s:%d", u.Name, u.Line))
	}
	var kinds []string
	for _, v := range result.Vacuous {
		kinds = append(kinds, v.Kind)
		got["vacuous"] = []string{strings.Join(kinds, ",")}
	}
	for _, fact := range wantedFact.FindAllStringSubmatch(facts, -1) {
		name, want := fact[1], strings.Trim(fact[2], `"`)
		switch {
		case !exact && (name == "states" || name == "says"):
			continue
		case name == "says":
			if _, stdout, stderr := runMC(t, args...); !strings.Contains(strings.Join(strings.Fields(stdout+stderr), " "), want) {
				t.Errorf("mc %s does not say %q:\n%s%s", strings.Join(args, " "), want, stdout, stderr)
			}
			continue
		case !exact:
			want, _, _ = strings.Cut(want, ":")
		}
		if !slices.ContainsFunc(strings.Split(want, "|"), func(one string) bool { return slices.Contains(got[name], one) }) {
			t.Errorf("mc %s: %s is %v, want %s\n%s", strings.Join(args, " "), name, got[name], want, stderr)
		}
	}
}

func checkCounters(t *testing.T, model string, want []string) {
	_, stdout, stderr := runMC(t, "compare", model, "--format", "json")
	var table struct {
		Variants []struct {
			Counters []struct {
				Name     string
				Min, Max int
			}
		}
	}
	if err := json.Unmarshal([]byte(stdout), &table); err != nil || len(table.Variants) == 0 {
		t.Fatalf("mc compare: %v\n%s%s", err, stdout, stderr)
	}
	var got []string
	for _, c := range table.Variants[0].Counters {
		got = append(got, fmt.Sprintf("%s=%d..%d", c.Name, c.Min, c.Max))
	}
	if !slices.Equal(got, want) {
		t.Errorf("the counters are %v, want %v", got, want)
	}
}
