package layers_test

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

// The packages beneath these are alike, and the page names them together.
var families = []string{
	"bench", "examples", "model/protocols", "model/pg/shortcuts", "internal/runtime/std", "internal/tools/scaffold", "internal/postgres/confirm",
}

func TestTheArchitecturePageNamesEveryPackage(t *testing.T) {
	root := os.DirFS("../../..")
	page, err := fs.ReadFile(root, "docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	// A table may leave out the folder that its heading gives.
	isNamed := func(dir string) bool {
		return slices.ContainsFunc([]string{"", "internal/", "checker/internal/", "model/", "model/source/internal/"}, func(heading string) bool {
			rest, ok := strings.CutPrefix(dir, heading)
			return ok && strings.Contains(string(page), "`"+rest+"`")
		})
	}
	missing := map[string]bool{}
	err = fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == "testdata" {
			return fs.SkipDir
		}
		dir := path.Dir(name)
		if i := slices.IndexFunc(families, func(family string) bool { return strings.HasPrefix(dir, family+"/") }); i >= 0 {
			dir = families[i]
		}
		if path.Ext(name) == ".go" && dir != "." && !isNamed(dir) {
			missing[dir] = true
		}
		return nil
	})
	if err != nil || len(missing) > 0 {
		t.Errorf("docs/architecture.md does not name %v (%v)", missing, err)
	}
}
