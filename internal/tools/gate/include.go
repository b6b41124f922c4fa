package gate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"
)

// includes reads the list of patterns at the top of a file.
func (p *parser) includes(array *node) (patterns []*node) {
	if !p.is(array, unstable.Array, `a list, such as ["*/mc.toml"]`) {
		return nil
	}
	if len(array.items) == 0 {
		p.add(array.line, "include is empty; name a gate file, or leave it out")
	}
	for _, pattern := range array.items {
		if p.word(pattern) != "" {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

// readIncluded adds the checks of the files that f includes, after its own.
func (f *File) readIncluded() error {
	p := problems{path: f.Path}
	seen := []string{filepath.Clean(f.Path)}
	for _, pattern := range f.includes {
		names, err := fs.Glob(os.DirFS(filepath.Dir(f.Path)), filepath.ToSlash(filepath.Clean(pattern.text)))
		switch {
		case !filepath.IsLocal(pattern.text):
			p.add(pattern.line, "include takes files in or beneath this one's folder, which %q is not", pattern.text)
		case err != nil:
			p.add(pattern.line, "%q is not a pattern of file names: %v", pattern.text, err)
		case len(names) == 0:
			p.add(pattern.line, "no file matches %q", pattern.text)
		}
		for _, name := range names {
			path := Locate(filepath.Join(filepath.Dir(f.Path), name))
			if slices.Contains(seen, path) {
				continue
			}
			seen = append(seen, path)
			switch included, err := readAlone(path); {
			case errors.As(err, new(*fs.PathError)):
				p.add(pattern.line, "%v", err)
			case err != nil:
				return err
			case included.includes != nil:
				p.add(pattern.line, "%s includes other files itself; list those here", path)
			default:
				f.Checks = append(f.Checks, included.Checks...)
			}
		}
	}
	if !p.any() && len(f.Checks) == 0 {
		p.add(f.includes[0].line, "the file has no checks, and includes only itself")
	}
	return p.err()
}

// Updatable says why Update cannot rewrite the file, if it cannot.
func (f *File) Updatable() error {
	if f.includes != nil {
		return fmt.Errorf("%s includes other gate files, and --update rewrites one file; run it on the one whose verdict has changed", f.Path)
	}
	return nil
}
