// Package testenv finds the outside programs that some tests need.
package testenv

import (
	"os"
	"os/exec"
	"testing"
)

// Missing skips the test for want of what is named, or fails it where
// MC_TEST_NO_SKIP is set, as it is in CI.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("MC_TEST_NO_SKIP") != "" {
		t.Fatalf("this test needs %s, and MC_TEST_NO_SKIP is set", what)
	}
	t.Skipf("this test needs %s", what)
}

// Program returns the path of the first of names that is on PATH.
func Program(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Missing(t, names[0]+" on PATH")
	return ""
}
