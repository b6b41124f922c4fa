package traces_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/mc/mc/traces"
)

var colourEscape = regexp.MustCompile("\x1b\\[[0-9;]+m")

func TestColourChangesNoText(t *testing.T) {
	for _, trace := range []*traces.Trace{wakeup(), deadlock(), lasso()} {
		plain := render(t, trace, traces.Story, traces.Options{Width: 70})
		coloured := render(t, trace, traces.Story, traces.Options{Width: 70, Color: true})
		if coloured == plain || colourEscape.ReplaceAllString(coloured, "") != plain {
			t.Errorf("with colour:\n%s\nwithout:\n%s", coloured, plain)
		}
	}
}

func TestStorySays(t *testing.T) {
	for _, c := range []struct {
		name          string
		trace         *traces.Trace
		edit          func(*traces.Trace)
		want, wantNot string
	}{
		{"a short run keeps its reads", wakeup(), func(t *traces.Trace) { t.Steps = t.Steps[:4] }, "if wanted > started", "--verbose"},
		{"a waker is never folded", wakeup(), func(t *traces.Trace) { t.Steps[6].Incidental, t.Steps[7].Incidental = true, true }, "pg.SetLatch(latch)", "CREATE"},
		{"the last step is never folded", wakeup(), func(t *traces.Trace) { t.Steps[12].Incidental = true }, "seen[0]: (none) -> 7", "12-13"},
		{"a source with CRLF", wakeup(), func(t *traces.Trace) { t.Sources["wakeup.go"] = strings.ReplaceAll(wakeupSource, "\n", "\r\n") }, "pg.SetLatch(latch)\n", `\r`},
		{"a line beyond the source", wakeup(), func(t *traces.Trace) { t.Steps[7].Line = 500 }, "SetLatch()", "pg.SetLatch"},
		{"a block's first statement", wakeup(), func(t *traces.Trace) {
			t.Sources["wakeup.go"] = strings.Replace(wakeupSource, "\tpg.SetLatch(latch)", "model.Atomic(func() {\n// why\n\tlatch = true\n})", 1)
		}, "model.Atomic(func() { latch = true ...", "why"},
		{"no violation", wakeup(), func(t *traces.Trace) { t.Property = traces.Property{} }, "A run of wakeup", "violated"},
		{"a cycle that the detector sees", deadlock(), func(t *traces.Trace) { t.Final[0].Detectable = true }, "sees every edge", "invisible"},
		{"waits without a cycle", deadlock(), func(t *traces.Trace) { t.Final[1].WaitsOn = nil }, "Wait-for graph", "form a cycle"},
		{"idle processes have no graph", wakeup(), func(t *traces.Trace) { t.Final[0].WaitsOn = []string{"backend"} }, "naps", "Wait-for graph"},
		{"a spin need not be fair", lasso(), func(t *traces.Trace) { t.Property.Kind = "no-spin" }, "the spin does not wait for it", "its turn"},
	} {
		c.edit(c.trace)
		if got := render(t, c.trace, traces.Story, traces.Options{}); !strings.Contains(got, c.want) || strings.Contains(got, c.wantNot) {
			t.Errorf("%s: want %q and not %q in\n%s", c.name, c.want, c.wantNot, got)
		}
	}
}
