package checker_test

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/traces"
)

// FuzzModel wants any text to be refused with a place, or else checked.
func FuzzModel(f *testing.F) {
	for _, source := range refusedModels(f, "source.txtar") {
		f.Add(source)
	}
	for _, name := range []string{"language/notes.go", "language/open.go", "language/steps.go", "identity/churn.go"} {
		source, err := os.ReadFile("testdata/" + name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(source))
	}
	f.Fuzz(func(t *testing.T, source string) {
		err := checkBriefly(t, source)
		if err == nil {
			return
		}
		refusal, ok := errors.AsType[*checker.Error](err)
		if !ok || refusal.Position.Line == 0 || strings.Contains(refusal.Message, "internal error") {
			t.Errorf("not a refusal with a place: %v", err)
		}
	})
}

func checkBriefly(t *testing.T, source string) error {
	m, err := loadSource(t, source)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	result, err := m.Check(ctx, checker.Options{Workers: 1, MaxStates: 500, All: true})
	if err != nil {
		return err
	}
	for _, p := range result.Properties {
		if p.Trace != nil {
			if err := traces.Write(io.Discard, p.Trace, traces.Story, traces.Options{}); err != nil {
				return err
			}
		}
	}
	return nil
}
