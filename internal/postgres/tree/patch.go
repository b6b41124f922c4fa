package tree

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// Patched returns the tree with a patch applied: a unified diff, or a mailbox of
// them. As with patch(1), a hunk may have moved, but all its context must match.
// Errors call the patch name.
func (t *Tree) Patched(name string, patch []byte) (*Tree, error) {
	texts, err := patchTexts(patch)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	patched, applied := t.copy(), 0
	for _, text := range texts {
		files, err := parseDiff(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if err := patched.apply(files); err != nil {
			return nil, fmt.Errorf("%s does not apply to %s: %w", name, t.Name, err)
		}
		applied += len(files)
	}
	if applied == 0 {
		return nil, fmt.Errorf("%s holds no unified diff; make it with git format-patch, git diff or diff -u", name)
	}
	return patched, nil
}

var (
	// otherDiff is a hunk that the parser would skip as prose: of a context diff, a
	// merge's combined diff, or diff's default form.
	otherDiff = regexp.MustCompile(`(?m)^(\*{15}.*\n\*\*\* \d|@@@+ -\d|\d+(,\d+)?[acd]\d+(,\d+)?\n[<>] )`)
	// gitHeader is followed by two names, which --no-prefix leaves alike.
	gitHeader = regexp.MustCompile(`(?m)^diff --git (\S+) (\S+)\n((?:(?:index|old|new|deleted|rename|copy|similarity|dissimilarity) .*\n)*)(?:--- (\S+)\n\+\+\+ (\S+)\n)?`)
	// onlyIn is what diff -r without -N says in place of a new file's text.
	onlyIn = regexp.MustCompile(`(?m)^Only in .*: (.*\.[ch])$`)
)

func parseDiff(text string) ([]*gitdiff.File, error) {
	if otherDiff.MatchString(text) {
		return nil, errors.New("it has a hunk that is not in unified form; make the patch with git diff or diff -u")
	}
	if lacking := onlyIn.FindStringSubmatch(text); lacking != nil {
		return nil, fmt.Errorf("it names %s without its text; make the patch with diff -ruN", lacking[1])
	}
	files, _, err := gitdiff.Parse(strings.NewReader(gitHeader.ReplaceAllStringFunc(text, addPrefixes)))
	if err != nil {
		return nil, fmt.Errorf("it is damaged, perhaps by a mailer: %s", strings.TrimPrefix(err.Error(), "gitdiff: "))
	}
	return files, nil
}

// addPrefixes gives a header the a/ and b/ that the parser always strips.
func addPrefixes(header string) string {
	parts := gitHeader.FindStringSubmatch(header)
	if parts[1] != parts[2] {
		return header
	}
	name := parts[1]
	return strings.NewReplacer(
		"diff --git "+name+" "+name, "diff --git a/"+name+" b/"+name, "--- "+name, "--- a/"+name, "+++ "+name, "+++ b/"+name,
	).Replace(header)
}

// apply edits the tree, which no one else may hold yet.
func (t *Tree) apply(files []*gitdiff.File) error {
	strip := t.stripCount(files)
	// A rename or a copy starts from the file as it was before this diff.
	before := t.copy()
	for _, file := range files {
		from, to := stripped(file.OldName, strip), stripped(file.NewName, strip)
		source := t
		if file.IsRename || file.IsCopy {
			source = before
		}
		text, err := source.patchedText(file, from, to)
		if err != nil {
			return fmt.Errorf("%s: %w", cmp.Or(from, to, file.OldName, file.NewName), err)
		}
		if file.IsDelete || file.IsRename {
			t.edits[from] = nil
		}
		if !file.IsDelete {
			t.edits[to] = append([]byte{}, text...)
		}
	}
	return nil
}

// stripCount finds patch(1)'s -p: the one under which most of the diff's files and folders exist.
func (t *Tree) stripCount(files []*gitdiff.File) int {
	const deepest = 16
	best, most := 0, 0
	for strip := range deepest {
		found := 0
		for _, file := range files {
			if _, err := t.stat(stripped(file.OldName, strip)); err == nil {
				found += 2
			} else if _, err := t.stat(path.Dir(stripped(file.NewName, strip))); err == nil && file.IsNew && isNested(file, strip) {
				found++
			}
		}
		if found > most {
			best, most = strip, found
		}
	}
	return best
}

// isNested is true if a new file keeps a folder, since the top of a tree always exists.
func isNested(file *gitdiff.File, strip int) bool {
	return strings.Contains(stripped(file.NewName, strip), "/")
}

// stripped returns "" if nothing is left of the name.
func stripped(name string, count int) string {
	parts := strings.Split(name, "/")
	if name == "" || count >= len(parts) {
		return ""
	}
	return path.Clean(strings.Join(parts[count:], "/"))
}

func (t *Tree) patchedText(file *gitdiff.File, from, to string) ([]byte, error) {
	const linkMode = 0o120000
	switch {
	case !file.IsNew && !fs.ValidPath(from), !file.IsDelete && !fs.ValidPath(to):
		return nil, errors.New("the path is not inside the tree")
	case file.NewMode == linkMode:
		return nil, errors.New("a patch cannot make a symbolic link")
	}
	var old []byte
	if _, err := t.stat(to); err == nil && (file.IsNew || file.IsRename || file.IsCopy) {
		return nil, errors.New("the patch makes a file that the tree has already")
	}
	if !file.IsNew {
		var err error
		if old, err = t.ReadFile(from); errors.Is(err, fs.ErrNotExist) {
			return nil, errors.New("the tree has no such file")
		} else if err != nil {
			return nil, errors.Unwrap(err)
		}
	}
	if file.IsBinary {
		// No binary file is read by a check, unless it passes for C.
		if slices.Contains([]string{".c", ".h"}, path.Ext(cmp.Or(to, from))) {
			return nil, errors.New("the patch treats it as binary")
		}
		return old, nil
	}
	text, err := applyHunks(slices.Collect(strings.Lines(string(bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n"))))), file.TextFragments)
	return []byte(text), err
}
