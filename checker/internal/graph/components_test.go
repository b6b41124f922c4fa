package graph

import (
	"context"
	"errors"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/mc/mc/checker/internal/vocab"
)

const randomProcesses, randomConditions = 3, 3

// randomEdges returns the levels and edges of a graph in which every state can be reached. The
// seed decides how many edges lead back, and so whether components are small or hold nearly all.
func randomEdges(seed uint64) (levels []int, lists [][]plainEdge) {
	random := rand.New(rand.NewPCG(seed, 1))
	levels = []int{0, 1}
	for range 2 + random.IntN(8) {
		levels = append(levels, levels[len(levels)-1]+1+random.IntN(24))
	}
	lists = make([][]plainEdge, levels[len(levels)-1])
	in := func(level int) int { return levels[level] + random.IntN(levels[level+1]-levels[level]) }
	add := func(from, to int) {
		flags := []vocab.Flags{0, 0, 0, vocab.Optional, vocab.Pausing, vocab.Waited, vocab.Fair, vocab.Fair | vocab.FairBranch}
		lists[from] = append(lists[from], plainEdge{edge: edge{uint32(to), NewLabel(random.IntN(randomProcesses), flags[random.IntN(len(flags))])}})
	}
	for level, back := 1, random.IntN(8); level < len(levels)-1; level++ {
		for state := levels[level]; state < levels[level+1]; state++ {
			add(in(level-1), state)
			if level == len(levels)-2 || random.IntN(2) == 0 {
				add(state, in(level))
			}
			if random.IntN(8) < back {
				add(state, in(random.IntN(level+1)))
			}
		}
	}
	return levels, lists
}

func randomGraph(t *testing.T, seed uint64, workers int) (*Graph, [][]plainEdge) {
	t.Helper()
	levels, lists := randomEdges(seed)
	random := rand.New(rand.NewPCG(seed, 2))
	g := &Graph{Processes: randomProcesses, Conditions: randomConditions, Workers: workers, Piece: 1}
	build(t, g, levels, func(state int) []plainEdge {
		for fact := range randomProcesses + randomConditions {
			if random.IntN(1+fact) == 0 {
				g.column(state, fact).Set(0, 1)
			}
		}
		return lists[state]
	})
	return g, lists
}

// reachable says which states each state leads to, itself included.
func reachable(lists [][]plainEdge, along edges) (sets []bitset) {
	for from := range uint32(len(lists)) {
		set := newBitset(len(lists))
		set.add(from)
		for queue := []uint32{from}; len(queue) > 0; queue = queue[1:] {
			for _, e := range lists[queue[0]] {
				if along.include(queue[0], e.label) && !set.has(e.target) {
					set.add(e.target)
					queue = append(queue, e.target)
				}
			}
		}
		sets = append(sets, set)
	}
	return sets
}

func TestThreadsVisitEachComponentOnceAndAfterItsSuccessors(t *testing.T) {
	t.Parallel()
	gaveWay := 0
	for seed := range uint64(120) {
		g, lists := randomGraph(t, seed, 4)
		along, isRoot := without(vocab.Optional), func(state uint32) bool { return uint64(state)%(1+seed%3) == 0 }
		reaches, visits := reachable(lists, along), make([]int, g.States)
		var visiting sync.Mutex
		err := g.analyse(t.Context(), func(a *analysis) {
			a.allComponents(isRoot, along, func(members []uint32) {
				runtime.Gosched() // so that other threads meet the states that this one holds
				visiting.Lock()
				defer visiting.Unlock()
				for state := range uint32(g.States) {
					ahead, behind := reaches[members[0]].has(state), reaches[state].has(members[0])
					if slices.Contains(members, state) != (ahead && behind) || ahead && !behind && visits[state] == 0 {
						t.Errorf("seed %d: %v is visited, which is wrong for state %d", seed, members, state)
					}
				}
				for _, state := range members {
					visits[state]++
				}
			})
			if slices.ContainsFunc(a.team, func(s *searcher) bool { return s.wasted > 0 }) {
				gaveWay++
			}
		})
		if err != nil {
			t.Fatal(err)
		}
		want := make([]int, g.States)
		for root, set := range reaches {
			for state := range set.all {
				if isRoot(uint32(root)) {
					want[state] = 1
				}
			}
		}
		if !slices.Equal(visits, want) {
			t.Fatalf("seed %d: the states are visited %v times, want %v", seed, visits, want)
		}
	}
	if gaveWay == 0 {
		t.Error("no search gave way, so the threads did not meet")
	}
}

func TestRootsLieInEveryLevelAndOnlyWhereTheStartLeads(t *testing.T) {
	t.Parallel()
	for seed := range uint64(60) {
		g, lists := randomGraph(t, seed, 4)
		isOpen := func(state uint32) bool { return seed%2 == 0 || state%4 != 3 }
		for state, list := range lists {
			lists[state] = slices.DeleteFunc(slices.Clone(list), func(e plainEdge) bool { return !isOpen(e.target) })
		}
		want := reachable(lists, allEdges)[0]
		err := g.analyse(t.Context(), func(a *analysis) {
			a.openWhere(isOpen)
			roots := a.rootsFrom(func(state uint32) bool { return state == 0 })
			stray := roots.contains(func(state uint32) bool { return !want.has(state) })
			if stray || !roots.has(0) || seed%2 == 0 && !slices.Equal(roots, want) {
				t.Errorf("seed %d: the roots are %x, and the start leads to %x", seed, roots, want)
			}
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestASearchThatGivesWayKeepsOnlyWholeComponents(t *testing.T) {
	t.Parallel()
	// 1 and 2 are a component. 0, 3 and 4 are part of one, whose last state is 5.
	targets := [][]uint32{{1, 3}, {2}, {1}, {4, 5}, {0}, {0}}
	g := &Graph{Workers: 1}
	build(t, g, []int{0, 1, len(targets)}, func(state int) (list []plainEdge) {
		for _, target := range targets[state] {
			list = append(list, plainEdge{edge: edge{target: target}})
		}
		return list
	})
	for _, c := range []struct{ last, other uint32 }{{20, 9}, {20, 21}, {12, 0}} {
		marks, visited := []uint32{5: c.other}, []uint32{}
		s := &searcher{Graph: g, ctx: t.Context(), marks: marks, first: 10, last: c.last}
		err := s.search(0, allEdges, func(members []uint32) { visited = append(visited, members...) })
		s.free()
		if want := []uint32{0, closed, closed, 0, 0, c.other}; !errors.Is(err, errGaveWay) || !slices.Equal(marks, want) || len(visited) != 2 {
			t.Errorf("%v: it ends with %v, having visited %v, and leaves the marks %v", c, err, visited, marks)
		}
	}
}

// answers holds what every question makes of a graph.
type answers struct {
	lassos   [][]*Lasso
	restless []int
}

func ask(ctx context.Context, g *Graph) (answers, error) {
	spin, spinErr := g.Spin(ctx)
	stuck, stuckErr := g.Reaches(ctx, []int{Unblocked, 0, 2})
	late, lateErr := g.LeadsTo(ctx, []Response{{FromStart, 0}, {2, 1}})
	unsettled, settlesErr := g.Settles(ctx, []int{0})
	restless, restErr := g.Restless(ctx)
	return answers{[][]*Lasso{{spin}, stuck, late, unsettled}, restless}, errors.Join(spinErr, stuckErr, lateErr, settlesErr, restErr)
}

func TestAnswersDoNotDependOnTheThreads(t *testing.T) {
	t.Parallel()
	for seed := range uint64(80) {
		alone, _ := randomGraph(t, seed, 1)
		shared, _ := randomGraph(t, seed, 4)
		want, wantErr := ask(t.Context(), alone)
		got, err := ask(t.Context(), shared)
		if err := errors.Join(wantErr, err); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: four threads answer otherwise than one (%v)", seed, err)
		}
	}
}

func TestACancelledQuestionHasNoAnswer(t *testing.T) {
	t.Parallel()
	g, _ := randomGraph(t, 1, 4)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := g.analyse(ctx, func(a *analysis) { a.allComponents(everyState, allEdges, func([]uint32) { cancel() }) })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("it ends with %v", err)
	}
}
