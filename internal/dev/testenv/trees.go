package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// SourceTree returns the folder of a release of PostgreSQL, such as 18.3, under
// MC_TEST_PG_SOURCES. CI has none, so the test skips even there.
func SourceTree(t testing.TB, release string) string {
	t.Helper()
	tree := filepath.Join(os.Getenv("MC_TEST_PG_SOURCES"), release)
	if _, err := os.Stat(filepath.Join(tree, "configure.ac")); err != nil {
		t.Skipf("this test needs the source tree %s, under MC_TEST_PG_SOURCES", release)
	}
	return tree
}
