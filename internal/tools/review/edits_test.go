package review_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/mc/mc/internal/postgres/csource"
	"github.com/mc/mc/internal/tools/report"
	"github.com/mc/mc/internal/tools/review"
)

// edit replaces each match of a regular expression, in one function or else in the whole file.
type edit struct{ file, function, pattern, with string }

// patchOf writes the edits to a tree as a patch, and returns its name.
func patchOf(t *testing.T, tree string, edits []edit) string {
	t.Helper()
	before, after := map[string][]byte{}, map[string][]byte{}
	for _, e := range edits {
		if before[e.file] == nil {
			text, err := os.ReadFile(filepath.Join(tree, e.file))
			if err != nil {
				t.Fatal(err)
			}
			before[e.file], after[e.file] = text, text
		}
		text := after[e.file]
		start, end := 0, len(text)
		if e.function != "" {
			functions := csource.Parse(e.file, text).Definitions
			i := slices.IndexFunc(functions, func(d *csource.Definition) bool { return d.Name == e.function })
			if i < 0 {
				t.Fatalf("%s has no function %s", e.file, e.function)
			}
			start, end = functions[i].Bytes()
		}
		edited := regexp.MustCompile(e.pattern).ReplaceAll(text[start:end], []byte(e.with))
		if bytes.Equal(edited, text[start:end]) {
			t.Fatalf("%s does not match in %s %s", e.pattern, e.file, e.function)
		}
		after[e.file] = slices.Concat(text[:start], edited, text[end:])
	}
	var patch []byte
	for file := range before {
		patch = append(patch, diff.Diff("a/"+file, before[file], "b/"+file, after[file])...)
	}
	name := filepath.Join(t.TempDir(), "edits.patch")
	if err := os.WriteFile(name, patch, 0o666); err != nil {
		t.Fatal(err)
	}
	return name
}

func conclude(t *testing.T, options review.Options) *review.Conclusion {
	t.Helper()
	prepared, err := review.Prepare(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	results, err := prepared.Search(t.Context(), 1, 1, func(review.Result) {})
	if err != nil {
		t.Fatal(err)
	}
	return review.Conclude(&prepared.Plan, results, 1, 1, false)
}

// facts gives what a conclusion says, as "KIND NAME", each once and in order.
func facts(c *review.Conclusion) []string {
	var list []string
	for kind, findings := range map[string][]review.Finding{"breaks": c.Regressions, "repairs": c.Repairs} {
		for _, f := range findings {
			list = append(list, kind+" "+f.Property.Name)
		}
	}
	for _, gap := range c.Unchecked {
		list = append(list, strings.TrimSpace(fmt.Sprint(gap.Kind, " ", gap.Name)))
	}
	for _, place := range c.Plan.Outside {
		list = append(list, strings.TrimSpace("outside "+place.Name))
	}
	return slices.Compact(slices.Sorted(slices.Values(list)))
}

func told(t *testing.T, c *review.Conclusion) string {
	t.Helper()
	var text strings.Builder
	if err := c.WriteText(&text, report.Options{}); err != nil {
		t.Fatal(err)
	}
	return c.Plan.Heading() + text.String()
}
