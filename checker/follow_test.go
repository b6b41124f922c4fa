package checker_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/mc/mc/checker"
)

// transcript accepts its lines in their order, where "" is a rest.
type transcript []string

func (s transcript) Wrote(at, _ int, lines []string) []int {
	if end := at + len(lines); end <= len(s) && slices.Equal(s[at:end], lines) {
		return []int{end}
	}
	return nil
}

func (s transcript) Holds(_, _ int) bool { return false }

func (s transcript) Rested(at int) int {
	if s[at] == "" {
		return at + 1
	}
	return at
}

func (s transcript) Progress(at int) (int, bool) { return at, at == len(s) }

const loggingHandoff = `package handoff

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

func Model() {
	late := model.Variant("reset-late", "reset-first") == "reset-late"
	var latch, work bool
	model.Process("backend", func() {
		model.Maybe()
		model.Log("asked")
		work = true
		latch = true
	})
	model.Process("worker", func() {
		model.Log("up")
		for {
			if !late {
				latch = false
			}
			if work {
				work = false
				model.Log("done")
			}
			if late {
				latch = false
			}
			model.Nap(func() bool { return latch })
		}
	})
	properties.AtRest("no-lost-wakeup", func() bool { return !work })
}
`

func TestFollow(t *testing.T) {
	path := filepath.Join(t.TempDir(), "handoff.go")
	if err := os.WriteFile(path, []byte(loggingHandoff), 0o666); err != nil {
		t.Fatal(err)
	}
	m, err := checker.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		variant  string
		lines    transcript
		ignore   []string
		fits     bool
		violated []string
	}{
		{"reset-late", transcript{"up", "asked", "done"}, nil, true, nil},
		{"reset-late", transcript{"up", "done"}, nil, false, nil},
		{"reset-late", transcript{"up", "asked", "", "done"}, nil, true, []string{"no-lost-wakeup"}},
		{"reset-late", transcript{"up", "asked", "", "done"}, []string{"no-lost-wakeup"}, true, nil},
		{"reset-first", transcript{"up", "asked", "", "done"}, nil, false, nil},
	} {
		f, err := m.Follow(t.Context(), checker.FollowOptions{Config: checker.Config{Variant: c.variant}, Watcher: c.lines, Ignore: c.ignore})
		if err != nil {
			t.Fatal(err)
		}
		if f.Stopped != "" || (f.Trace != nil) != c.fits || !slices.Equal(f.Violated, c.violated) {
			t.Errorf("%+v: got %+v", c, f)
		}
		if f.Trace != nil && (len(f.Marks) != len(f.Trace.Steps) || f.Marks[len(f.Marks)-1].After != len(c.lines)) {
			t.Errorf("%+v: the marks are %v", c, f.Marks)
		}
	}
}
