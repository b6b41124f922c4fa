package checker_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/mc/mc/checker"
)

// inline loads a model from the body of its func Model.
func inline(t *testing.T, body string) *checker.Model {
	t.Helper()
	text := `package inline

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

var _ = properties.Always

func is(b *bool) func() bool { return func() bool { return *b } }

func Model() {` + body + "\n}\n"
	file := filepath.Join(t.TempDir(), "inline.go")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return loadRef(t, file)
}

func loadRef(t *testing.T, ref string) *checker.Model {
	t.Helper()
	m, err := checker.Load(ref)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func searchWith(t *testing.T, m *checker.Model, options checker.Options) *checker.Result {
	t.Helper()
	result, err := m.Check(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}
