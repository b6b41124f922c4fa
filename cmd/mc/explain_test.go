package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// TestExplainCases runs each row of expected.tsv: a log, its right exit codes, and what
// the output must and must not say.
func TestExplainCases(t *testing.T) {
	folder := filepath.Join("..", "..", "internal", "postgres", "explain", "testdata", "cases")
	table, err := os.ReadFile(filepath.Join(folder, "expected.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		columns := strings.Split(row, "\t")
		file, codes, must, mustNot := columns[0], strings.Split(columns[1], "|"), columns[2], columns[3]
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			explain := func(args ...string) string {
				output, err := exec.Command("mc", append([]string{"explain", filepath.Join(folder, file)}, args...)...).CombinedOutput()
				code := 0
				if exit, ok := errors.AsType[*exec.ExitError](err); ok {
					code = exit.ExitCode()
				} else if err != nil {
					t.Fatal(err)
				}
				if !slices.Contains(codes, strconv.Itoa(code)) {
					t.Errorf("exit %d, want one of %v:\n%s", code, codes, output)
				}
				return string(output)
			}
			output := explain()
			if !regexp.MustCompile(must).MatchString(output) || strings.Count(output, "\n") > screenLines {
				t.Errorf("the output lacks %q, or is longer than a screen:\n%s", must, output)
			}
			if mustNot == "" {
				return
			}
			page := filepath.Join(t.TempDir(), "run.html")
			output += explain("--verbose", "--trace", page) + explain("--format", "json")
			saved, _ := os.ReadFile(page) // there may be no run to save
			if regexp.MustCompile(mustNot).MatchString(output + string(saved)) {
				t.Errorf("some output has %q:\n%s", mustNot, output)
			}
		})
	}
}
