package drift

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mc/mc/checker"
)

const (
	bellFile = "src/backend/replication/logical/bell.c"
	ropeFile = "src/backend/storage/rope.c"

	ring  = "void\nring(Bell *b)\n{\n\tb->rung = true;\n\twake(b);\n}\n"
	wake  = "static void\nwake(Bell *b)\n{\n\tSetLatch(b->latch);\n}\n"
	count = "int\ncount(Bell *b)\n{\n\treturn b->n;\n}\n"
	pull  = "void\nPullRope(void)\n{\n\tpulls++;\n}\n"
)

var modelFiles = []checker.File{
	{Name: "bell.go", Text: []byte("package bell\n\n//mc:mirrors bell.c:ring\nfunc ring() {}\n")},
	{Name: "rope.go", Library: true, Text: []byte("package rope\r\n\r\n// Pull pulls.\r\n//mc:mirrors rope.c:PullRope\r\nfunc Pull() {}\r\n")},
}

type files map[string]string

// surveyOf makes a small tree with edits, of which an empty one removes its file, and surveys it.
func surveyOf(t *testing.T, edits files, models []checker.File, lock Lock) *Survey {
	t.Helper()
	t.Chdir(t.TempDir())
	tree := files{"configure.ac": "AC_INIT([PostgreSQL], [18.3], [bugs])\n", bellFile: ring + wake + count, ropeFile: pull}
	maps.Copy(tree, edits)
	for name, text := range tree {
		if text != "" {
			must(t, os.MkdirAll(filepath.Dir(name), 0o777))
			must(t, os.WriteFile(name, []byte(text), 0o666))
		}
	}
	s, err := open(".", models, lock)
	must(t, err)
	return s
}

func open(dir string, models []checker.File, lock Lock) (*Survey, error) {
	mirrors, err := Mirrors(models)
	if err != nil {
		return nil, err
	}
	tree, err := OpenTree(dir)
	if err != nil {
		return nil, err
	}
	return NewSurvey(tree, mirrors, lock)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func accept(t *testing.T, edits files, lock Lock) Lock {
	t.Helper()
	release, err := surveyOf(t, edits, modelFiles, lock).Release()
	must(t, err)
	return lock.With(release)
}

func failures(c Comparison) (lines []string) {
	for _, found := range c.Findings {
		if found.Drifted() {
			line := fmt.Sprintf("%s %s: %s; %s", found.Rule, found.Place, found.Message, strings.TrimSpace(found.Detail))
			lines = append(lines, filepath.ToSlash(line))
		}
	}
	return lines
}

func TestDriftIsFoundAndCanBeAccepted(t *testing.T) {
	const moved = "src/backend/replication/logical/tower.c"
	changedRing := strings.Replace(ring, "true", "false", 1)
	for _, test := range []struct {
		name  string
		edits files
		want  []string
	}{
		{"the same", nil, nil},
		{"comments, layout and order", files{bellFile: "/* Bells. */\n" + count + wake + strings.ReplaceAll(ring, "\n", " /* x */\r\n\n")}, nil},
		{"a function that is not mirrored", files{bellFile: ring + wake + strings.Replace(count, "b->n", "0", 1)}, nil},
		{"a namesake in a file of the same name", files{"contrib/bell.c": changedRing}, nil},
		{"a copy made by a build", files{ropeFile: "", "tmp_install/rope.c": pull},
			[]string{"vanished rope.go:4: PullRope is not in this tree; 18.3 has it in " + ropeFile + "; reread rope.go:4"}},
		{"changed", files{bellFile: changedRing + wake},
			[]string{"changed " + bellFile + ":2: ring differs from 18.3; reread bell.go:3"}},
		{"moved", files{bellFile: wake, moved: ring, "contrib/other.c": changedRing},
			[]string{"moved " + moved + ":2: ring has moved, unchanged, from " + bellFile + "; reread bell.go:3"}},
		{"moved and changed", files{bellFile: wake, moved: changedRing},
			[]string{"changed " + moved + ":2: ring differs from 18.3, and has moved from " + bellFile + "; reread bell.go:3"}},
		{"renamed", files{bellFile: strings.Replace(ring, "ring", "toll", 1) + wake},
			[]string{"moved " + bellFile + ":2: ring is now called toll; reread bell.go:3"}},
		{"vanished", files{bellFile: "void ring(Bell *b);\n" + wake},
			[]string{"vanished bell.go:3: ring is not in this tree; 18.3 has it in " + bellFile + "; reread bell.go:3"}},
		{"a new caller", files{moved: "void climb(void)\n{\n\tResetLatch(l);\n}\n"},
			[]string{"new-caller " + moved + ":3: climb calls ResetLatch, which it does not in 18.3, and no model mirrors it; "}},
		{"a new call of a library's primitive", files{bellFile: ring + strings.Replace(wake, "}", "PullRope();\n}", 1)},
			[]string{"new-caller " + bellFile + ":11: wake calls PullRope, which it does not in 18.3, and no model mirrors it; ring calls it: reread bell.go:3"}},
		{"a new call in a mirrored function", files{bellFile: strings.Replace(ring, "wake", "SetLatch", 1) + wake},
			[]string{"changed " + bellFile + ":2: ring differs from 18.3; reread bell.go:3"}},
		{"a new caller elsewhere", files{ropeFile: pull + wake}, nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			lock := accept(t, nil, Lock{})
			if diff := cmp.Diff(test.want, failures(surveyOf(t, test.edits, modelFiles, lock).Compare())); diff != "" {
				t.Error(diff)
			}
			lock = accept(t, test.edits, lock)
			if left := failures(surveyOf(t, test.edits, modelFiles, lock).Compare()); left != nil {
				t.Errorf("after accepting: %q", left)
			}
		})
	}
}

func TestATreeIsComparedWithOneRelease(t *testing.T) {
	old := files{"configure.ac": "", "meson.build": "project('postgresql',\n  version: '16.2',\n)", bellFile: wake, ropeFile: "void PullRope(int n) {}"}
	lock := accept(t, old, accept(t, nil, Lock{}))
	version := func(v string) string { return "AC_INIT([PostgreSQL], [" + v + "])" }
	for _, test := range []struct {
		name           string
		edits          files
		release, rules string
	}{
		{"the old one", old, "16.2", ""},
		{"the new one", nil, "18.3", ""},
		{"the new one with an old function", files{ropeFile: old[ropeFile]}, "18.3", "changed"},
		{"its own release, though another is nearer", files{"configure.ac": version("16.2")}, "16.2", "appeared changed"},
		{"an unknown release like the new", files{"configure.ac": version("19devel")}, "18.3", ""},
		{"an unknown release like the old", files{"configure.ac": "", bellFile: wake, ropeFile: old[ropeFile]}, "16.2", ""},
	} {
		found := surveyOf(t, test.edits, modelFiles, lock).Compare()
		var rules []string
		for _, line := range failures(found) {
			rules = append(rules, strings.Fields(line)[0])
		}
		if got := strings.Join(rules, " "); found.Release != test.release || got != test.rules {
			t.Errorf("%s: %q against %s, want %q against %s", test.name, got, found.Release, test.rules, test.release)
		}
	}
}

func modelOf(comment string) []checker.File {
	return []checker.File{{Name: "m.go", Text: []byte("package m\n" + comment + "\nfunc f() {}\n")}}
}

func TestAFunctionWithoutADigestNeverPasses(t *testing.T) {
	for directive, want := range map[string]string{
		"bell.c:count":    "unrecorded " + bellFile + ":13: count has no digest for 18.3",
		"bell.c:counts":   "misnamed m.go:2: the tree has no function counts (did you mean count?)",
		"bell.c:PullRope": "misnamed m.go:2: PullRope is in " + ropeFile + ", not in bell.c",
	} {
		s := surveyOf(t, nil, modelOf("//mc:mirrors "+directive), accept(t, nil, Lock{}))
		if diff := cmp.Diff([]string{want + "; reread m.go:2"}, failures(s.Compare())); diff != "" {
			t.Error(diff)
		}
		if _, err := s.Release(); (err != nil) != strings.HasPrefix(want, misnamed) {
			t.Errorf("accepting %s: %v", directive, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	lock := accept(t, nil, Lock{})
	must(t, os.Mkdir("empty", 0o777))
	for _, test := range []struct {
		dir    string
		models []checker.File
		want   string
	}{
		{"nowhere", modelFiles, "nowhere"},
		{bellFile, modelFiles, "is not a folder"},
		{"empty", modelFiles, "has none of the mirrored files"},
		{"src/backend", modelFiles, "is not the top of the source tree"},
		{"..", modelFiles, "is not the top of the source tree"},
		{".", modelOf("// mc:mirrors is a directive."), "no function of the model has"},
		{".", modelOf("//mc:mirrors ring"), "m.go:2:1: want //mc:mirrors FILE:FUNCTION"},
		{".", modelOf("//mc:mirrors bell.c:ring()"), "m.go:2:1: want"},
		{".", modelOf("// mc:mirrors bell.c:ring"), "m.go:2:1: want"},
	} {
		if _, err := open(test.dir, test.models, lock); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s with %q: error %v, want %q", test.dir, test.models[0].Text, err, test.want)
		}
	}
}

func TestAnInterruptedAcceptWritesNothing(t *testing.T) {
	survey := surveyOf(t, nil, modelFiles, Lock{})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	options := Options{Accept: true, LockFile: filepath.Join(t.TempDir(), "mc.lock")}
	if _, _, err := Check(ctx, survey.tree.dir, survey.mirrors, options); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if left, _ := os.ReadDir(filepath.Dir(options.LockFile)); len(left) > 0 {
		t.Errorf("it wrote %v", left)
	}
}
