package scaffold

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/postgres/csource"
	sourcetree "github.com/mc/mc/internal/postgres/tree"
)

//go:embed harness/*.tmpl
var harnessTemplates embed.FS

// Harness is a starter harness for one function of C.
type Harness struct {
	// Tree is the source tree or the server headers that it is checked with, if known.
	Tree string

	// Verb and Path name the file in a directive, and Base is its name alone.
	Verb, Path, Base  string
	Package, Function string
	// Worker is true if the function has the form of a background worker's main function.
	Worker    bool
	Arguments string
	// SetUp lists the file's functions that create shared memory.
	SetUp []string
}

// PlanHarness reads the function that place names as FILE.c:FUNCTION, for a harness in
// dir. The file is on disk or in tree. With no tree, one that holds the file is taken.
func PlanHarness(dir, place, tree string) (*Harness, error) {
	file, function, _ := strings.Cut(place, ".c:")
	if file == "" || function == "" {
		return nil, fmt.Errorf("--for %s: want FILE.c:FUNCTION, such as worker.c:worker_main", place)
	}
	h := &Harness{Tree: tree, Function: function, Base: filepath.Base(file) + ".c"}
	text, err := h.locate(dir, file+".c")
	if err != nil {
		return nil, fmt.Errorf("--for: %w", err)
	}
	if !plainPath.MatchString(h.Path) {
		return nil, fmt.Errorf("--for: a directive cannot name %q; keep spaces and the like out of the path from the harness to the file", h.Path)
	}
	h.Package = strings.ToLower(strings.ReplaceAll(words.FileName(strings.TrimSuffix(h.Base, ".c")), "-", "_"))
	if !token.IsIdentifier(h.Package) || h.Package == "main" {
		h.Package = "harness"
	}
	return h, h.read(csource.Parse(h.Base, text))
}

var plainPath = regexp.MustCompile(`^[^\s\x00-\x1f*]+$`)

func (h *Harness) locate(dir, file string) ([]byte, error) {
	found, err := os.Stat(file)
	if err != nil && h.Tree != "" {
		return h.locateInTree(filepath.ToSlash(filepath.Clean(file)))
	} else if err != nil || !found.Mode().IsRegular() {
		return nil, fmt.Errorf("there is no file %s; for one of PostgreSQL's, name the tree with --source", file)
	}
	absolute, _ := filepath.Abs(file) // it has been found
	if top := enclosingTree(absolute); top != "" && (h.Tree == "" || sameFolder(top, h.Tree)) {
		h.Tree = cmp.Or(h.Tree, top)
		inside, _ := filepath.Rel(top, absolute) // top is a folder above it
		return h.locateInTree(filepath.ToSlash(inside))
	}
	h.Verb, h.Path = "file", relativeTo(dir, file)
	return os.ReadFile(file)
}

func (h *Harness) locateInTree(name string) ([]byte, error) {
	files, err := sourcetree.Open(h.Tree)
	if err != nil {
		return nil, err
	}
	matches := []string{name}
	if !files.Has(name) {
		matches = nil
		err = fs.WalkDir(files, ".", func(candidate string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Name() == ".git" {
				return fs.SkipDir
			}
			if strings.HasSuffix(candidate, "/"+name) {
				matches = append(matches, candidate)
			}
			return err
		})
	}
	switch {
	case err != nil:
		return nil, err
	case len(matches) == 0:
		return nil, fmt.Errorf("there is no file %s, here or in %s", name, h.Tree)
	case len(matches) > 1:
		return nil, fmt.Errorf("%s has several files %s, so name one of %s", h.Tree, name, strings.Join(matches, ", "))
	}
	h.Verb, h.Path, h.Base = "tree", matches[0], path.Base(matches[0])
	return files.ReadFile(h.Path)
}

func enclosingTree(file string) string {
	for dir := filepath.Dir(file); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "src", "include", "postgres.h")); err == nil {
			return dir
		}
	}
	return ""
}

func sameFolder(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errors.Join(errA, errB) == nil && os.SameFile(first, second)
}

// relativeTo gives the way from dir to a path, so that the two can move together.
func relativeTo(dir, to string) string {
	from, errFrom := filepath.Abs(dir)
	absolute, errTo := filepath.Abs(to)
	way, err := filepath.Rel(from, absolute)
	if errors.Join(errFrom, errTo, err) != nil {
		return to
	}
	return filepath.ToSlash(way)
}

func (h *Harness) read(file *csource.File) error {
	var names []string
	for _, d := range file.Definitions {
		names = append(names, d.Name)
		if d.Name != h.Function && len(d.Parameters()) == 0 && slices.Contains(d.Calls(), "ShmemInitStruct") {
			h.SetUp = append(h.SetUp, d.Name)
		}
	}
	i := slices.Index(names, h.Function)
	if i < 0 {
		return fmt.Errorf("--for: in %s: %s", h.Base, words.Unknown("function", h.Function, names))
	}
	d := file.Definitions[i]
	parameters := d.Parameters()
	h.Worker = len(parameters) == 1 && parameters[0].Word() == "Datum" && slices.Contains(d.Statements[0].Names(), "void")
	h.Arguments = strings.Join(slices.Repeat([]string{"0"}, len(parameters)), ", ")
	return nil
}

// Create writes the harness into dir, as the package's Create does a model.
func (h *Harness) Create(dir string) ([]string, error) {
	files := tree{
		"go.mod":           fmt.Appendf(nil, goMod, "harnesses/"+h.Package, goVersion, mcModule, apiDir),
		apiDir + "/go.mod": fmt.Appendf(nil, apiGoMod, mcModule, goVersion),
	}
	for _, name := range []string{"harness.go", "c/glue.c"} {
		var text bytes.Buffer
		if err := template.Must(template.ParseFS(harnessTemplates, "harness/"+path.Base(name)+".tmpl")).Execute(&text, h); err != nil {
			return nil, err
		}
		files[name] = text.Bytes()
	}
	if err := files.addSource("", nil); err != nil {
		return nil, err
	}
	return files.write(dir)
}
