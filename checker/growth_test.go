package checker_test

import (
	"strings"
	"testing"

	"github.com/mc/mc/checker"
)

func TestWhatIsBoundedIsNotSaidToGrow(t *testing.T) {
	t.Parallel()
	for _, body := range []string{
		`var n int; model.Process("p", func() { for { n = (n + 1) % 300 } })`,
		`var n int; model.Process("p", func() { for { n = model.Choose(5000) } }); _ = n`,
		`var busy bool; model.Process("p", func() { for n := 0; ; n = (n + 1) % 300 { busy = !busy } })`,
		`var queue []int; model.Process("p", func() { for { model.Atomic(func() { queue = append(queue, model.Choose(50)); queue = queue[max(0, len(queue)-6):] }) } })`,
		`var table []int; model.Process("p", func() { model.Maybe(); table = make([]int, 100000) }); _ = table`,
	} {
		result := searchWith(t, inline(t, body), checker.Options{MaxStates: 400, Reduce: checker.ReduceNone})
		if result.Stopped == "" || strings.Contains(result.Stopped, "growing") {
			t.Errorf("got %q for %s", result.Stopped, body)
		}
	}
}
