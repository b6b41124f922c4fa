package graph

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mc/mc/checker/internal/vocab"
)

type plainEdge struct {
	edge
	event uint32
}

// build records some edges for each state, a level at a time.
func build(t *testing.T, g *Graph, levels []int, edgesOf func(state int) []plainEdge) {
	t.Helper()
	t.Cleanup(g.Free)
	for level, end := range levels[1:] {
		if err := g.Reserve(end, 0); err != nil {
			t.Fatal(err)
		}
		for state := levels[level]; state < end; state++ {
			var targets, events []uint32
			list := edgesOf(state)
			for _, e := range list {
				targets, events = append(targets, e.target), append(events, e.event)
			}
			if err := g.Reserve(end, len(list)); err != nil {
				t.Fatal(err)
			}
			first, _ := g.Claim(len(list))
			labels := g.SetEdges(state, first, []uint32{uint32(len(list))}, targets, events)
			for i, e := range list {
				labels[i] = e.label
			}
		}
		if err := g.EndLevel(); err != nil {
			t.Fatal(err)
		}
	}
	if err := g.Complete(levels); err != nil {
		t.Fatal(err)
	}
}

func TestPackedEdgesComeBackWhole(t *testing.T) {
	t.Parallel()
	// Each hundred states has its own widths, from no bits to all, and some have no edges.
	// Its targets are scattered, or else near a few places.
	edgesOf := func(state int) (list []plainEdge) {
		widths, random := rand.New(rand.NewPCG(uint64(state/100), 1)), rand.New(rand.NewPCG(uint64(state), 2))
		target, label, event := widths.IntN(33), 1+widths.IntN(16), widths.IntN(33)
		places := []uint32{0, widths.Uint32(), widths.Uint32() >> 12, ^uint32(0)}[:1+widths.IntN(4)]
		for range random.IntN(1 + widths.IntN(8)) {
			to := places[random.IntN(len(places))] ^ random.Uint32()>>target
			list = append(list, plainEdge{edge{to, Label(random.Uint32()) >> label}, random.Uint32() >> event})
		}
		return list
	}
	for _, levels := range [][]int{{0, 1}, {0, 1, 64}, {0, 1, 3, 70, 128, 30_001, 30_002, 40_000}} {
		g := &Graph{Counting: true, Workers: 3}
		build(t, g, levels, edgesOf)
		for state := range g.States {
			var out fan
			var got []plainEdge
			out.load(g, uint32(state))
			for i := range out.len {
				got = append(got, plainEdge{out.edge(i), out.event(i)})
			}
			if want := edgesOf(state); !slices.Equal(got, want) {
				t.Fatalf("state %d has the edges %v, want %v", state, got, want)
			}
		}
	}
}

// The levels are wide enough to be shared, and edges within a level make the threads race.
func TestSweepsOnManyThreadsFindTheOneCycle(t *testing.T) {
	t.Parallel()
	const width, looping = 10_000, 25_000
	for _, workers := range []int{1, 4} {
		g := &Graph{Processes: 2, Conditions: 1, Workers: workers}
		build(t, g, []int{0, 1, width, 2 * width, 3 * width, 4 * width}, func(state int) (list []plainEdge) {
			to := func(target int, label Label) {
				list = append(list, plainEdge{edge: edge{uint32(target), label}})
			}
			switch {
			case state == 0:
				for target := 1; target < width; target++ {
					to(target, 0)
				}
			case state == looping:
				to(state, 0)
			case state < 3*width:
				to(state+width, 0)
				to(state/width*width+state*7%width, NewLabel(1, vocab.Optional))
			default:
				g.ConditionColumn(state, 0).Set(0, 1)
			}
			return list
		})
		spin, spinErr := g.Spin(t.Context())
		stuck, stuckErr := g.Reaches(t.Context(), []int{0})
		late, lateErr := g.LeadsTo(t.Context(), []Response{{FromStart, 0}})
		if err := errors.Join(spinErr, stuckErr, lateErr); err != nil {
			t.Fatal(err)
		}
		want := []Hop{{0, looping - 2*width - 1}, {looping - 2*width, 0}, {looping - width, 0}}
		for i, lasso := range []*Lasso{spin, stuck[0], late[0]} {
			if lasso == nil || !slices.Equal(lasso.Stem, want) {
				t.Errorf("with %d threads, question %d gives %v, want the stem %v", workers, i, lasso, want)
			}
		}
	}
}
