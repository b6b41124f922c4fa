package checker_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/mc/mc/checker"
)

func loadSource(t testing.TB, source string) (*checker.Model, error) {
	t.Helper()
	name := filepath.Join(t.TempDir(), "model.go")
	if err := os.WriteFile(name, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	return checker.Load(name)
}

// wholeSearch visits every state of a model whose properties must hold.
func wholeSearch(t *testing.T, m *checker.Model, variant string) *checker.Result {
	t.Helper()
	result, err := m.Check(t.Context(), checker.Options{Config: checker.Config{Variant: variant}, Workers: 1, Reduce: checker.ReduceNone})
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range result.Properties {
		if p.Trace != nil {
			t.Fatal(p.Trace.Summary)
		}
	}
	if result.Verdict != checker.Holds {
		t.Fatalf("the verdict is %s %s", result.Verdict, result.Stopped)
	}
	return result
}

// eachVariant searches a model whose variants are cases, described by what is expected of them.
func eachVariant(t *testing.T, ref string, judge func(t *testing.T, want string, result *checker.Result)) {
	m, err := checker.Load(ref)
	if err != nil {
		t.Fatal(err)
	}
	description, err := m.Describe(checker.Config{})
	if err != nil || len(description.Variants) == 0 {
		t.Fatalf("no variants: %v", err)
	}
	for _, v := range description.Variants {
		t.Run(v.Name, func(t *testing.T) { judge(t, v.Doc, wholeSearch(t, m, v.Name)) })
	}
}

func TestWhatIsAStep(t *testing.T) {
	eachVariant(t, "testdata/language/steps.go", func(t *testing.T, want string, result *checker.Result) {
		if got := strconv.FormatInt(result.Transitions, 10); got != want || result.States != result.Transitions+1 {
			t.Errorf("%s steps through %d states, want %s steps", got, result.States, want)
		}
	})
}

func TestNarrationChangesNoCount(t *testing.T) {
	told, err := os.ReadFile("testdata/language/notes.go")
	if err != nil {
		t.Fatal(err)
	}
	silent := regexp.MustCompile(`(?m)^.*// told$`).ReplaceAllString(string(told), "")
	if strings.Contains(silent, "Note") {
		t.Fatal("a note is not marked")
	}
	var counts [2][2]int64
	for i, source := range []string{string(told), silent} {
		m, err := loadSource(t, source)
		if err != nil {
			t.Fatal(err)
		}
		result := wholeSearch(t, m, "")
		counts[i] = [2]int64{result.States, result.Transitions}
	}
	if counts[0] != counts[1] || counts[0][0] < 100 {
		t.Errorf("states and transitions are %v with narration and %v without", counts[0], counts[1])
	}
}

func TestWhatGoLeavesOpen(t *testing.T) {
	m, err := checker.Load("testdata/language/open.go")
	if err != nil {
		t.Fatal(err)
	}
	wholeSearch(t, m, "")
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	text, err := os.ReadFile("testdata/language/open.go")
	if err != nil {
		t.Fatal(err)
	}
	m, err := loadSource(t, "\ufeff\r\n"+strings.ReplaceAll(strings.TrimSpace(string(text)), "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	wholeSearch(t, m, "")
}
