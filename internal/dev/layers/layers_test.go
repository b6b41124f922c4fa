// Package layers_test keeps the module's imports running one way.
package layers_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/mc/mc"

// layers lists the folders from the bottom up. Outside its tests, a package imports
// only from its own folder and from earlier rows. "." is the root package alone.
var layers = [][]string{
	{".", "internal/base", "internal/runtime"},
	{"model", "properties", "traces"},
	{"checker", "internal/c"},
	{"internal/target"},
	{"internal/postgres"},
	{"internal/tools"},
	{"cmd", "mctest", "examples"},
	{"internal/dev"},
	{"bench"},
}

// place returns the row and the folder that hold a package, or -1.
func place(dir string) (row int, folder string) {
	for row, folders := range layers {
		if i := slices.IndexFunc(folders, func(f string) bool { return dir == f || strings.HasPrefix(dir, f+"/") }); i >= 0 {
			return row, folders[i]
		}
	}
	return -1, ""
}

func mayImport(from, to string) bool {
	fromRow, fromFolder := place(from)
	toRow, toFolder := place(to)
	// Properties are part of the language that models are written in.
	inLanguage := fromFolder == "model" && toFolder == "properties"
	return toRow >= 0 && (toRow < fromRow || toFolder == fromFolder || inLanguage)
}

// isTestHelper is true in an internal package such as confirmtest, which only tests import.
func isTestHelper(name string) bool {
	return strings.HasPrefix(name, "internal/") && strings.HasSuffix(path.Dir(name), "test")
}

func TestTheRuleRefusesAnUpwardImport(t *testing.T) {
	for _, pair := range [][2]string{
		{"internal/base/words", "checker"}, {"checker/internal/load", "internal/c"}, {"internal/c", "internal/postgres/tree"},
		{"internal/postgres/drift", "internal/tools/report"}, {"cmd/mc", "internal/dev/testenv"}, {"checker", "elsewhere"},
	} {
		if mayImport(pair[0], pair[1]) {
			t.Errorf("%s may import %s", pair[0], pair[1])
		}
	}
}

func TestNoImportRunsUpwards(t *testing.T) {
	root, imports := os.DirFS("../../.."), 0
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "testdata" || name != "." && strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || isTestHelper(name):
			return nil
		}
		text, err := fs.ReadFile(root, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value) // it has parsed
			if rest, ours := strings.CutPrefix(imported, module); ours {
				imports++
				if to := path.Join(".", rest); !mayImport(path.Dir(name), to) {
					t.Errorf("%s imports %s, which is not in a layer below it", name, to)
				}
			}
		}
		return nil
	})
	if err != nil || imports == 0 {
		t.Fatalf("%d imports were read: %v", imports, err)
	}
}
