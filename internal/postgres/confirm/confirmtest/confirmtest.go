// Package confirmtest finds the PostgreSQL builds that tests run.
package confirmtest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/mc/mc/internal/dev/testenv"
)

// Bindir returns $MC_TEST_POSTGRES/VERSION/bin, and skips the test if it is missing.
func Bindir(t testing.TB, version string) string {
	t.Helper()
	root := os.Getenv("MC_TEST_POSTGRES")
	bindir := filepath.Join(root, version, "bin")
	if _, err := os.Stat(bindir); root == "" || err != nil {
		testenv.Missing(t, "PostgreSQL "+version+" in $MC_TEST_POSTGRES/"+version)
	}
	return bindir
}

// User is the account for the servers: nobody under root, and otherwise one's own.
func User() string {
	if os.Geteuid() == 0 {
		return "nobody"
	}
	return ""
}
