package traces_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mc/mc/traces"
)

func TestFormatOf(t *testing.T) {
	for name, want := range map[string]traces.Format{
		"a.html": traces.HTML, "A.HTML": traces.HTML, "a.svg": traces.SVG, "a.mmd": traces.Mermaid, "a.txt": traces.Mail,
		"a.itf.json": traces.ITF, "a.json": traces.Saved, "itf.json": traces.Saved, "a.svg/b.json": traces.Saved,
	} {
		if got, err := traces.FormatOf(name); got != want || err != nil {
			t.Errorf("FormatOf(%q) = %q, %v; want %q", name, got, err, want)
		}
	}
	for _, name := range []string{"", "html", "a.png", "a.json/b"} {
		_, err := traces.FormatOf(name)
		if err == nil || !strings.Contains(err.Error(), ".html, .svg, .mmd, .itf.json, .json or .txt") {
			t.Errorf("FormatOf(%q): error %v does not list the endings", name, err)
		}
	}
}

type fullDisk struct{}

var errFull = errors.New("no space left")

func (fullDisk) Write(p []byte) (int, error) { return len(p) / 2, errFull }

func TestFailedWriteIsReturned(t *testing.T) {
	for _, f := range formats {
		if err := traces.Write(fullDisk{}, wakeup(), f, traces.Options{}); !errors.Is(err, errFull) {
			t.Errorf("%s: got %v, want %v", f, err, errFull)
		}
	}
}

func TestWriteRefuses(t *testing.T) {
	broken := wakeup()
	broken.LoopStart = new(99)
	for want, write := range map[string]func(*strings.Builder) error{
		`unknown trace format "png"`: func(w *strings.Builder) error { return traces.Write(w, wakeup(), "png", traces.Options{}) },
		"no trace":                   func(w *strings.Builder) error { return traces.Write(w, nil, traces.Story, traces.Options{}) },
		"loop_start: 99":             func(w *strings.Builder) error { return traces.Write(w, broken, traces.SVG, traces.Options{}) },
	} {
		var out strings.Builder
		if err := write(&out); err == nil || !strings.Contains(err.Error(), want) || out.Len() > 0 {
			t.Errorf("got %v and %d bytes, want %q and none", err, out.Len(), want)
		}
	}
}

func TestWriteIsRepeatableAndLeavesTheTraceAlone(t *testing.T) {
	for _, f := range formats {
		trace := hostile("a\tb")
		trace.Sources["second.go"] = "x"
		first := render(t, trace, f, traces.Options{})
		if render(t, trace, f, traces.Options{}) != first {
			t.Errorf("%s: two renderings differ", f)
		}
		delete(trace.Sources, "second.go")
		if diff := cmp.Diff(hostile("a\tb"), trace); diff != "" {
			t.Errorf("%s changed the trace:\n%s", f, diff)
		}
	}
}
