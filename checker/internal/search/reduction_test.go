package search_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mc/mc/checker/internal/search"
)

// reducedStates counts the states of a model with each of some texts in place of "#".
func reducedStates(t *testing.T, body string, fillings ...string) (counts []int64) {
	t.Helper()
	var bodies []string
	for _, filling := range fillings {
		bodies = append(bodies, "w := &world{}\nl := &locks{world: w}\n_, _ = l, properties.Always\n"+strings.ReplaceAll(body, "#", filling)+"\n")
	}
	systems, err := setUpBodies(t.TempDir(), bodies...)
	if err != nil {
		t.Fatal(err)
	}
	for _, sys := range systems {
		config := everything(sys)
		config.Reduce, config.SurveyAt = true, 4
		counts = append(counts, run(t, config).States)
	}
	return counts
}

func TestWhatCostsNoStates(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, body, without, with string }{
		{
			"a section under one of an array of locks", `
			for i := range 4 {
				model.Process("p", func() { # })
			}
			properties.AtRest("sum", func() bool { return l.slot[0]+l.slot[1] == 4 })
			properties.Eventually("ends", func() bool { return true })`,
			"model.Atomic(func() { l.slot[i%2]++ })",
			"l.takeFairly(i % 2); l.slot[i%2] += 2; l.slot[i%2]--; l.spin[i%2] = false",
		},
		{
			"an owner's reads of its slot", `
			model.Process("launcher", func() { l.slot[0] = 7; w.x = 1; until(&w.x, 2); l.slot[0] = 0 })
			model.Process("worker", func() { until(&w.x, 1); #; w.x = 2 })`,
			"", `for range 9 { model.Assert(l.slot[0] == 7, "mine") }`,
		},
		{
			"a pass that changes nothing", `
			model.Process("idler", func() { for { model.Nap(func() bool { return false }); # } })
			model.Process("other", func() { model.Maybe(); w.y = 1 })`,
			"", "l.read(); w.own[0] = 1; w.own[0] = 0; l.reading[0] = false",
		},
	} {
		if counts := reducedStates(t, c.body, c.without, c.with); counts[1] > counts[0] {
			t.Errorf("%s makes %d states of %d", c.name, counts[1], counts[0])
		}
	}
}

// rounds leaves one of five values in a cell, and then idles for a while.
const rounds = `
	for range 2 {
		model.Process("p", func() {
			for own := &w.own[model.Self()]; ; {
				*own = model.Choose(5)
				#
				for range 4 {
					model.Maybe()
				}
			}
		})
	}`

func TestDeadCellsDoNotTellStatesApart(t *testing.T) {
	t.Parallel()
	const read = `model.Assert(*own < 5, "small")`
	counts := reducedStates(t, rounds, "", read, "model.Maybe(); "+read)
	// Each process is before its Choose or at one of four Maybes. In the last model it is also
	// at one more, with five values. The first state has forgotten nothing.
	for i, want := range []int64{5*5 + 1, 5*5 + 1, 10*10 + 1} {
		if counts[i] != want {
			t.Errorf("model %d has %d states, want %d", i, counts[i], want)
		}
	}
}

func TestResumingKeepsWhatIsForgotten(t *testing.T) {
	t.Parallel()
	body := "w := &world{}\n_ = properties.Always\n" + strings.ReplaceAll(rounds, "#", `model.Maybe(); model.Assert(*own < 5, "small")`) + "\n"
	systems, err := setUpBodies(t.TempDir(), body)
	if err != nil {
		t.Fatal(err)
	}
	config := everything(systems[0])
	config.Reduce, config.SurveyAt = true, 4
	want, path := run(t, config), filepath.Join(t.TempDir(), "saved")
	identity := []search.Setting{{Name: "model", Value: "rounds"}}
	config.MaxStates, config.Checkpoint = want.States/2, search.Checkpoint{Path: path, Every: time.Hour, Identity: identity}
	if run(t, config).Complete {
		t.Fatal("the search was not cut short")
	}
	config.MaxStates, config.Checkpoint = 0, search.Checkpoint{Resume: path, Identity: identity}
	if got := run(t, config); !got.Complete || got.Progress != want.Progress {
		t.Errorf("the resumed search gets to %+v, want %+v", got.Progress, want.Progress)
	}
}
