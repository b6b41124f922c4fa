package tree

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// Changed returns, in order, the files that wanted picks and that differ between two
// trees in more than their line endings. A file on disk that only one tree has is left
// out if a .gitignore names it, since a build has made it.
func Changed(ctx context.Context, before, after *Tree, wanted func(name string) bool) ([]string, error) {
	candidates := map[string]bool{}
	for t, other := range map[*Tree]*Tree{before: after, after: before} {
		for name := range t.edits {
			candidates[name] = true
		}
		if before.store == after.store {
			continue
		}
		if err := t.addSources(candidates, other, ".", nil); err != nil {
			return nil, fmt.Errorf("in %s: %w", t.Name, err)
		}
	}
	var changed []string
	for _, name := range slices.Sorted(maps.Keys(candidates)) {
		if !wanted(name) {
			continue
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		differs, err := Differs(before, after, name)
		if err != nil {
			return nil, err
		}
		if differs {
			changed = append(changed, name)
		}
	}
	return changed, nil
}

// Differs reports whether only one tree has the file, or its lines differ.
func Differs(before, after *Tree, name string) (bool, error) {
	now, hasNow, err := after.Text(name)
	if err != nil {
		return false, err
	}
	if commit, ok := before.store.(*snapshot); ok && hasNow && len(before.edits) == 0 {
		if commit.entries[name].Hash == plumbing.ComputeHash(plumbing.BlobObject, now) {
			return false, nil
		}
	}
	then, hadThen, err := before.Text(name)
	return hadThen != hasNow || !bytes.Equal(then, now), err
}

// Text returns a file with CRLF made LF. That the tree has no such file is no error.
func (t *Tree) Text(name string) (text []byte, found bool, err error) {
	text, err = t.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, false, nil
	} else if err != nil {
		return nil, false, fmt.Errorf("in %s: %w", t.Name, err)
	}
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), true, nil
}

// addSources adds the files under dir, but for those that are ignored and that the other tree lacks.
func (t *Tree) addSources(names map[string]bool, other *Tree, dir string, ignored []gitignore.Pattern) error {
	if commit, ok := t.store.(*snapshot); ok {
		for name := range commit.entries {
			if commit.children[name] == nil {
				names[name] = true
			}
		}
		return nil
	}
	entries, err := t.ReadDir(dir)
	if err != nil {
		return err
	}
	ignored = slices.Concat(ignored, t.ignoredIn(dir))
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		switch {
		case entry.Name() == ".git":
		case gitignore.NewMatcher(ignored).Match(strings.Split(name, "/"), entry.IsDir()) && !other.Has(name):
		case entry.IsDir():
			if err := t.addSources(names, other, name, ignored); err != nil {
				return err
			}
		default:
			names[name] = true
		}
	}
	return nil
}

// Has reports whether the tree has a file or a folder of this name.
func (t *Tree) Has(name string) bool {
	_, err := t.stat(name)
	return err == nil
}

func (t *Tree) ignoredIn(dir string) (patterns []gitignore.Pattern) {
	var domain []string
	if dir != "." {
		domain = strings.Split(dir, "/")
	}
	text, _, _ := t.Text(path.Join(dir, ".gitignore")) // without it, more is compared
	for line := range strings.SplitSeq(string(text), "\n") {
		if strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "#") {
			patterns = append(patterns, gitignore.ParsePattern(line, domain))
		}
	}
	return patterns
}
