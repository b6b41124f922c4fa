package search_test

import (
	"strings"
	"testing"

	"github.com/mc/mc/checker/internal/search"
)

// grid has two processes that count to # in steps that never merge, and leave a mark that nobody reads.
const grid = `
	w := &world{}
	for i, count := range []*int{&w.x, &w.y} {
		model.Process("counter", func() {
			for {
				model.Atomic(func() {
					model.Maybe()
					model.Sleep(func() bool { return *count < # })
					*count++
					w.owner = i
				})
			}
		})
	}
	properties.Always("short", func() bool { return w.x+w.y < 2*# })
`

// reducedAtFullSize searches with the trial at its usual sizes.
func reducedAtFullSize(t *testing.T, body string) *search.Result {
	t.Helper()
	systems, err := setUpBodies(t.TempDir(), body)
	if err != nil {
		t.Fatal(err)
	}
	config := everything(systems[0])
	config.Reduce, config.Strict = true, false
	got := run(t, config)
	if !got.Complete || got.Findings[0].Verdict != search.Violated {
		t.Errorf("the search gets to %+v with the verdict %v, want a violation in the far corner", got.Progress, got.Findings[0].Verdict)
	}
	return got
}

func TestDeadCellsAreForgottenWhereNothingMerges(t *testing.T) {
	t.Parallel()
	if got := reducedAtFullSize(t, strings.ReplaceAll(grid, "#", "349")); got.States != 350*350 {
		t.Errorf("got %d states, want one for each pair of counts", got.States)
	}
}

func TestMergingIsKeptForStepsThatComeLate(t *testing.T) {
	t.Parallel()
	const late = `
	model.Process("late", func() {
		model.Sleep(func() bool { return w.x+w.y == 2*# })
		for range 50 {
			w.guarded++
		}
	})
`
	// Most pairs of counts can have either mark. The late process adds one state to each of the last two.
	if got := reducedAtFullSize(t, strings.ReplaceAll(grid+late, "#", "99")); got.States != 100*100+99*99+2 {
		t.Errorf("got %d states, want the late steps merged into one", got.States)
	}
}
