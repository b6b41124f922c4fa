package drift

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mc/mc/internal/postgres/csource"
	"github.com/mc/mc/internal/target"
)

// The largest C file in PostgreSQL, a generated parser, has about 3 MB.
const mostFileBytes = 32 << 20

// Tree is a folder of C source.
type Tree struct {
	// Release is the version that its build files give, or "unversioned".
	Release string

	dir    string
	paths  []string // of its C files and headers, with slashes
	parsed map[string][]definition
}

// definition is a function in a tree.
type definition struct {
	*csource.Function
	path string
}

func (d definition) key() string { return path.Base(d.path) + ":" + d.Name }

// OpenTree lists the C files under dir.
func OpenTree(dir string) (*Tree, error) {
	if info, err := os.Stat(dir); err != nil {
		return nil, fmt.Errorf("cannot read %s: %w; give the top of a PostgreSQL source tree", dir, errors.Unwrap(err))
	} else if !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder; give the top of a PostgreSQL source tree", dir)
	}
	t := &Tree{dir: dir, parsed: map[string][]definition{}}
	files := os.DirFS(dir)
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("in %s: %w", dir, err)
		case entry.IsDir() && name != "." && holdsNoSource(files, name):
			return fs.SkipDir
		case path.Ext(name) == ".c" || path.Ext(name) == ".h":
			// A build leaves links, which may dangle, to files that are listed anyway.
			if info, err := fs.Stat(files, name); err == nil && info.Mode().IsRegular() {
				t.paths = append(t.paths, name)
			}
		}
		return nil
	})
	t.Release = t.findRelease()
	return t, err
}

// holdsNoSource reports whether dir is hidden, or made by a build or by tests.
func holdsNoSource(files fs.FS, dir string) bool {
	base := path.Base(dir)
	if strings.HasPrefix(base, ".") || base == "tmp_install" || base == "tmp_check" {
		return true
	}
	_, err := fs.Stat(files, path.Join(dir, "meson-private"))
	return err == nil
}

var versionPatterns = []struct {
	file    string
	pattern *regexp.Regexp
}{
	{"configure.ac", regexp.MustCompile(`AC_INIT\(\[[^]]*\],\s*\[(\d[\w.]*)\]`)},
	{"meson.build", regexp.MustCompile(`(?m)^\s*version\s*:\s*'(\d[\w.]*)'`)},
}

func (t *Tree) findRelease() string {
	for _, v := range versionPatterns {
		text, _ := t.read(v.file) // a tree need not have both
		if match := v.pattern.FindSubmatch(text); match != nil {
			return string(match[1])
		}
	}
	return "unversioned"
}

func (t *Tree) onDisk(name string) string { return filepath.Join(t.dir, filepath.FromSlash(name)) }

func (t *Tree) place(name string, line int) Place {
	return Place{File: target.Nearby(t.onDisk(name)), Line: line}
}

func (t *Tree) read(name string) ([]byte, error) {
	info, err := os.Stat(t.onDisk(name))
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > mostFileBytes {
		return nil, fmt.Errorf("%s is not an ordinary file of at most %d MiB", t.onDisk(name), mostFileBytes>>20)
	}
	return os.ReadFile(t.onDisk(name))
}

// definitions returns the functions in the files that wanted picks.
func (t *Tree) definitions(wanted func(name string) bool) ([]definition, error) {
	var all []definition
	for _, name := range t.paths {
		if !wanted(name) {
			continue
		}
		if _, done := t.parsed[name]; !done {
			text, err := t.read(name)
			if err != nil {
				return nil, err
			}
			t.parse(name, text)
		}
		all = append(all, t.parsed[name]...)
	}
	return all, nil
}

func (t *Tree) parse(name string, text []byte) {
	t.parsed[name] = nil
	for _, f := range csource.Functions(text) {
		t.parsed[name] = append(t.parsed[name], definition{f, name})
	}
}

// search returns the functions of every file that has been read or mentions one of names.
func (t *Tree) search(names []string) ([]definition, error) {
	for _, name := range t.paths {
		if _, done := t.parsed[name]; done {
			continue
		}
		text, err := t.read(name)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(names, func(n string) bool { return bytes.Contains(text, []byte(n)) }) {
			t.parse(name, text)
		}
	}
	return t.definitions(func(name string) bool { _, done := t.parsed[name]; return done })
}
