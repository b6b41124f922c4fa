package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/tools/txtar"
)

// testedPages are run from top to bottom, each in an empty folder.
var testedPages = []string{
	"tutorial.md", "questions.md", "traces.md", "command.md", "gate.md", "compare.md",
	"library.md", "locks-and-queues.md", "explain.md", "logical.md", "protocols/launcher.md", "protocols/origin.md",
	"protocols/parallel-apply.md", "protocols/tablesync.md", "protocols/worker-reuse.md",
}

// TestDocs runs what the pages show in three kinds of fenced block:
//
//	console      each "$ " line is run, and must print the lines below it, where "..."
//	             stands for anything; it exits 0 unless it ends in "# exits N"
//	LANG FILE    is saved as FILE
//	diff FILE    is applied to FILE
func TestDocs(t *testing.T) {
	params := scriptParams(t)
	params.Dir = t.TempDir()
	params.Cmds["shows"], params.Cmds["patch"] = shows, applyPatch
	for _, page := range testedPages {
		text, err := os.ReadFile(filepath.Join("..", "..", "docs", page))
		if err != nil {
			t.Fatal(err)
		}
		script := scriptOf(string(text))
		if !strings.Contains(string(script), "\nexits ") {
			t.Errorf("%s has no command to run", page)
		}
		writeTestFile(t, filepath.Join(params.Dir, strings.TrimSuffix(filepath.Base(page), ".md")+".txtar"), string(script))
	}
	testscript.Run(t, params)
}

var (
	fencedBlock  = regexp.MustCompile("(?ms)^```(\\w+) ?(\\S*)\n(.*?)^```$")
	exitsComment = regexp.MustCompile(`# exits (\d)$`)
)

func scriptOf(page string) []byte {
	var archive txtar.Archive
	script := "mkdir empty\ncd empty\n"
	attach := func(text string) string {
		name := fmt.Sprint("block", len(archive.Files))
		archive.Files = append(archive.Files, txtar.File{Name: name, Data: []byte(text)})
		return "$WORK/" + name
	}
	for _, block := range fencedBlock.FindAllStringSubmatch(page, -1) {
		switch language, file, text := block[1], block[2], block[3]; {
		case language == "console":
			for _, exchange := range strings.Split("\n"+text, "\n$ ")[1:] {
				line, output, _ := strings.Cut(exchange, "\n")
				code := "0"
				if comment := exitsComment.FindStringSubmatch(line); comment != nil {
					code = comment[1]
				}
				script += fmt.Sprintf("# %s\nexits %s sh %s\nshows %s\n", line, code, attach("exec 2>&1\n"+line), attach(output))
			}
		case file != "" && language == "diff":
			script += fmt.Sprintf("patch %s %s\n", file, attach(text))
		case file != "":
			script += fmt.Sprintf("cp %s %s\n", attach(text), file)
		}
	}
	archive.Comment = []byte(script)
	return txtar.Format(&archive)
}

// progressLines matches what a command says of itself on a slow machine.
var progressLines = regexp.MustCompile(`(?m)^(.* states/s|mutant \d+ of \d+: .*|.* runs?, .* steps?, \w+s)$`)

// shows compares the last output with a page's, apart from spacing. A page may
// leave the whole output out.
func shows(ts *testscript.TestScript, _ bool, args []string) {
	shown := strings.Join(strings.Fields(ts.ReadFile(args[0])), " ")
	parts := strings.Split(shown, "...")
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(strings.TrimSpace(part))
	}
	output := strings.Join(strings.Fields(progressLines.ReplaceAllString(ts.ReadFile("stdout"), "")), " ")
	if shown != "" && !regexp.MustCompile(`^`+strings.Join(parts, ".*")+`$`).MatchString(output) {
		ts.Fatalf("the page shows:\n%s", ts.ReadFile(args[0]))
	}
}

func applyPatch(ts *testscript.TestScript, _ bool, args []string) {
	var before, after string
	for line := range strings.Lines(ts.ReadFile(args[1])) {
		if line == "\n" {
			line = " \n"
		}
		if line[0] != '+' {
			before += line[1:]
		}
		if line[0] != '-' {
			after += line[1:]
		}
	}
	text := ts.ReadFile(args[0])
	if n := strings.Count(text, before); n != 1 {
		ts.Fatalf("%s has the page's lines %d times:\n%s", args[0], n, before)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(text, before, after, 1)), 0o666))
}
