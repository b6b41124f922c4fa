package main

import (
	"bytes"
	"context"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/mc/mc/internal/tools/report"
)

// runMC runs a command line within the test's process.
func runMC(t *testing.T, args ...string) (code exitCode, stdout, stderr string) {
	t.Helper()
	var out, errOut bytes.Buffer
	code = run(t.Context(), newConsole(nil, &out, &errOut), args)
	return code, out.String(), errOut.String()
}

// inModels moves the test into a fresh copy of testdata/models.
func inModels(t *testing.T) {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "models"))); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
}

func writeTestFile(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

// ending is a way for a check to end, which every output must tell alike.
type ending struct {
	name, model, variant string
	params               []string
	limit                []string
	code                 exitCode
	// mention is in whatever is said about it.
	mention string
}

var endings = []ending{
	{name: "pass", model: "counter.go", code: exitPass},
	{name: "first state", model: "counter.go", params: []string{"bound=-1"}, code: exitFail, mention: "small"},
	{name: "later state", model: "counter.go", params: []string{"bound=2"}, code: exitFail, mention: "small"},
	{name: "no run to show", model: "faulty.go", variant: "unreached", code: exitFail, mention: "reached"},
	{name: "failed assertion", model: "faulty.go", variant: "assert", code: exitFail, mention: "assertion"},
	{name: "hostile names", model: "hostile.go", code: exitFail, mention: "alert"},
	{name: "panic in a condition", model: "faulty.go", variant: "panicking-condition", code: exitBadInput, mention: "faulty.go:21"},
	{name: "type error", model: "mistyped.go", code: exitBadInput, mention: "mistyped.go:11"},
	{
		name: "cut search", model: "counter.go", params: []string{"limit=0", "bound=0"}, limit: []string{"--max-states", "50"},
		code: exitIncomplete, mention: "cut short",
	},
}

func (e ending) checkArgs(more ...string) []string {
	args := slices.Concat([]string{"check", e.model, "--workers", "1", "--variant", e.variant}, e.limit, more)
	for _, param := range e.params {
		args = append(args, "-D", param)
	}
	return args
}

// gateFile has the ending's check, followed by one that passes.
func (e ending) gateFile() string {
	text := fmt.Sprintf("version = 1\n[[check]]\nmodel = %q\nparams = { %s }\n", e.model, strings.Join(e.params, ", "))
	if e.variant != "" {
		text += fmt.Sprintf("variant = %q\n", e.variant)
	}
	return text + "[[check]]\nmodel = 'faulty.go'\n"
}

func TestCheckOutputsAgree(t *testing.T) {
	inModels(t)
	conclusions := map[exitCode]string{exitPass: "\nEvery property holds.\n", exitFail: "\nViolated: ", exitIncomplete: "\nUnknown: "}
	verdicts := map[exitCode]string{exitPass: "holds", exitFail: "violated", exitBadInput: "unknown", exitIncomplete: "unknown"}
	for _, e := range endings {
		t.Run(e.name, func(t *testing.T) {
			code, stdout, stderr := runMC(t, e.checkArgs()...)
			if code != e.code || !strings.Contains(stdout+stderr, e.mention) {
				t.Errorf("text: exit %d, want %d and %q:\n%s%s", code, e.code, e.mention, stdout, stderr)
			}
			for code, conclusion := range conclusions {
				if strings.Contains(stdout, conclusion) != (code == e.code) {
					t.Errorf("text: %q does not go with exit %d:\n%s", conclusion, e.code, stdout)
				}
			}

			code, stdout, _ = runMC(t, e.checkArgs("--format", "json")...)
			object := decodeJSON[struct {
				Verdict string
				Passed  bool
				Error   *errorJSON
			}](t, stdout)
			if code != e.code || object.Verdict != verdicts[code] || object.Passed != (code == exitPass) || (object.Error != nil) != (code == exitBadInput) {
				t.Errorf("json: exit %d, want %d:\n%s", code, e.code, stdout)
			}

			for _, suffix := range []string{".html", ".svg", ".mmd", ".txt", ".itf.json", ".json"} {
				file := filepath.Join(t.TempDir(), "trace"+suffix)
				code, _, _ = runMC(t, e.checkArgs("--trace", file)...)
				text, _ := os.ReadFile(file)
				hasRun := e.code == exitFail && e.variant != "unreached"
				if code != e.code || (text != nil) != hasRun || hasRun && !bytes.Contains(text, []byte(e.mention)) {
					t.Errorf("%s: exit %d, want %d; wrote %.200q", suffix, code, e.code, text)
				}
			}
		})
	}
}

func decodeJSON[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return value
}

// tally is the cases that a report shows as passed, and as not. Formats that leave
// passes out give -1 for them.
type tally struct{ passed, others int }

func countLines(text, pattern string) int {
	return len(regexp.MustCompile("(?m)"+pattern).FindAllString(text, -1))
}

func readTally(t *testing.T, format report.Format, text string) tally {
	t.Helper()
	switch format {
	case report.JSON:
		passed := countLines(text, `^      "outcome": "passed"`)
		return tally{passed, len(decodeJSON[struct{ Checks []struct{} }](t, text).Checks) - passed}
	case report.JUnit:
		var suites struct {
			Tests    int `xml:"tests,attr"`
			Failures int `xml:"failures,attr"`
			Errors   int `xml:"errors,attr"`
		}
		if err := xml.Unmarshal([]byte(text), &suites); err != nil {
			t.Fatal(err)
		}
		return tally{suites.Tests - suites.Failures - suites.Errors, suites.Failures + suites.Errors}
	case report.TAP:
		return tally{countLines(text, `^ok `), countLines(text, `^not ok [^#\n]*$`)}
	case report.SARIF:
		return tally{-1, len(decodeJSON[struct {
			Runs []struct{ Results []struct{} }
		}](t, text).Runs[0].Results)}
	case report.GitHub:
		return tally{-1, countLines(text, `^\s*::`)}
	default:
		cases, _, _ := strings.Cut(text, "\nok    faulty.go\n")
		return tally{countLines(text, `^ok `), countLines(cases, `^(FAIL|CUT|ERROR) `)}
	}
}

func TestGateOutputsAgree(t *testing.T) {
	inModels(t)
	for _, e := range endings {
		writeTestFile(t, "mc.toml", e.gateFile())
		// A gate whose model does not load runs no check.
		refused := e.model == "mistyped.go"
		want := tally{passed: 1, others: 1}
		if e.code == exitPass {
			want = tally{passed: 2}
		} else if refused {
			want = tally{others: 1}
		}
		_, shard, _ := runMC(t, append([]string{"gate", "--workers", "1", "--format", "json"}, e.limit...)...)
		writeTestFile(t, "shard.json", shard)

		for _, format := range report.Formats() {
			for _, how := range [][]string{append([]string{"--workers", "1"}, e.limit...), {"--merge", "shard.json"}} {
				code, stdout, stderr := runMC(t, append([]string{"gate", "--format", string(format)}, how...)...)
				told := stdout
				if refused && format == report.Text {
					told = stderr
				} else if got := readTally(t, format, stdout); got.others != want.others || got.passed != want.passed && got.passed != -1 {
					t.Errorf("%s, %s %s: got %+v, want %+v:\n%s", e.name, format, how, got, want, stdout)
				}
				mention := e.mention
				if format == report.JSON && e.code == exitIncomplete {
					mention = `"stopped"`
				}
				if code != e.code || !strings.Contains(told, mention) {
					t.Errorf("%s, %s %s: exit %d, want %d and %q:\n%s", e.name, format, how, code, e.code, mention, told)
				}
			}
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestFailedWriteIsExit2(t *testing.T) {
	inModels(t)
	writeTestFile(t, "mc.toml", endings[0].gateFile())
	runMC(t, "check", "handoff.go", "--trace", "bug.json")
	lines := []string{
		"version", "help", "check --help", "list counter.go", "completion bash", "new fresh",
		"check counter.go", "check handoff.go", "check counter.go --format json",
		"replay bug.json --variant reset-first", "replay bug.json --as-saved", "simulate counter.go --runs 1",
	}
	for _, format := range report.Formats() {
		lines = append(lines, "gate --format "+string(format))
	}
	for _, format := range []string{"text", "markdown", "json", "html"} {
		lines = append(lines, "compare handoff.go --format "+format)
	}
	for _, line := range lines {
		var stderr bytes.Buffer
		code := run(t.Context(), newConsole(nil, fullDisk{}, &stderr), strings.Fields(line))
		if code != exitBadInput || !strings.Contains(stderr.String(), "cannot write to standard output: no space left") {
			t.Errorf("mc %s: exit %d: %s", line, code, &stderr)
		}
	}
}

type panickingWriter struct{}

func (panickingWriter) Write([]byte) (int, error) { panic("broken") }

func TestPanicIsNoStackDump(t *testing.T) {
	t.Setenv("GOTRACEBACK", "")
	var stderr bytes.Buffer
	code := run(t.Context(), newConsole(nil, panickingWriter{}, &stderr), []string{"version"})
	if code != exitBadInput || !strings.HasPrefix(stderr.String(), "mc: internal error: broken\n") || strings.Contains(stderr.String(), ".go:") {
		t.Errorf("exit %d: %s", code, &stderr)
	}
}

func TestInterruptedCommandsNeverPass(t *testing.T) {
	inModels(t)
	writeTestFile(t, "mc.toml", endings[0].gateFile())
	runMC(t, "check", "handoff.go", "--trace", "bug.json")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	const endless = " counter.go -D limit=0 -D bound=0"
	for _, line := range []string{"check" + endless, "compare" + endless, "simulate" + endless, "gate", "gate --update", "replay bug.json", "new fresh"} {
		if code := run(ctx, newConsole(nil, io.Discard, io.Discard), strings.Fields(line)); code != exitIncomplete {
			t.Errorf("mc %s: exit %d", line, code)
		}
	}
	if text, _ := os.ReadFile("mc.toml"); string(text) != endings[0].gateFile() {
		t.Errorf("an interrupted update wrote:\n%s", text)
	}
}

// TestExamplesInHelpParse keeps the examples true to the flags.
func TestExamplesInHelpParse(t *testing.T) {
	for _, cmd := range commands() {
		if len(cmd.examples) == 0 {
			t.Errorf("mc %s has no example", cmd.name)
		}
		for _, example := range cmd.examples {
			args, own := strings.CutPrefix(example, "mc "+cmd.name+" ")
			if !own || strings.ContainsAny(args, `'"|$`) {
				continue
			}
			flags, _ := cmd.flagSet()
			if err := flags.Parse(strings.Fields(args)); err != nil && !errors.Is(err, pflag.ErrHelp) {
				t.Errorf("%s: %v", example, err)
			}
		}
	}
}
