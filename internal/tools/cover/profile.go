// Package cover reports which statements of a model ran.
package cover

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"

	"github.com/mc/mc/checker"
)

// WriteProfile writes statements in the format that go tool cover reads.
func WriteProfile(w io.Writer, files []checker.File, statements []checker.Statement) error {
	names := make(map[string]string, len(files))
	for _, f := range files {
		name, err := profileName(f)
		if err != nil {
			return err
		}
		names[f.Name] = name
	}

	out := bufio.NewWriter(w)
	_, _ = fmt.Fprintln(out, "mode: set") // Flush reports a failed write.
	statements = distinct(statements)
	for i, s := range statements {
		name, ok := names[s.Start.File]
		if !ok {
			return fmt.Errorf("coverage names %s, which is not a file of the model", s.Start.File)
		}
		// Blocks may not overlap, but a statement may hold a function literal.
		if i+1 < len(statements) && compare(statements[i+1].Start, s.End) < 0 && statements[i+1].Start.File == s.Start.File {
			s.End = statements[i+1].Start
		}
		count := 0
		if s.Ran {
			count = 1
		}
		_, _ = fmt.Fprintf(out, "%s:%d.%d,%d.%d 1 %d\n", name, s.Start.Line, s.Start.Column, s.End.Line, s.End.Column, count)
	}
	return out.Flush()
}

// profileName is a name under which go tool cover finds f. It opens an absolute
// path as it is, with no go.mod, and asks go list about any other.
func profileName(f checker.File) (string, error) {
	if f.Path == "" {
		return path.Join(f.Package, path.Base(f.Name)), nil
	}
	return filepath.Abs(f.Path)
}

// distinct sorts a copy of statements, and joins those that start at one place.
func distinct(statements []checker.Statement) []checker.Statement {
	sorted := slices.Clone(statements)
	slices.SortStableFunc(sorted, func(a, b checker.Statement) int { return compare(a.Start, b.Start) })
	var joined []checker.Statement
	for _, s := range sorted {
		if last := len(joined) - 1; last >= 0 && joined[last].Start == s.Start {
			joined[last].Ran = joined[last].Ran || s.Ran
			continue
		}
		joined = append(joined, s)
	}
	return joined
}

func compare(a, b checker.Position) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
}
