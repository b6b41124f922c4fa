package search_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/search"
)

// The search cuts states and steps finer than the reference explorer does: objects
// lie with their holders, keys have slots, and long steps run in pieces. These models
// are made of what that has to get right.

var shapes = flag.Int("shapes", 150, "how many seeded models of pointers, maps and long steps to compare with the reference explorer")

const shapesPrelude = `
type node struct {
	v           int
	next, other *node
	items       []*node
	boxed       any
}
type key struct {
	name string
	n    any
}
var a, b *node
var inner *int
var queue, window []*node
var cells [5]int
set, named, owners := map[int]int{2: 1}, map[key]bool{}, map[int]*node{}
mine := model.NewStatic[*node]("mine", nil)
at := func(n *node) *node {
	if n == nil {
		return &node{}
	}
	return n
}
name := func(n int) key { return key{"k" + string(rune('0'+n)), n % 2} }
check := properties.Assertion("check")
_, _, _, _, _, _, _, _, _, _, _, _, _ = a, b, inner, queue, window, cells, set, named, owners, mine, at, name, check
`

// In these, P is a pointer, L a place for one, N a small number, C a cell and O another process.
var (
	pointerShapes = []string{
		"L = P", "L = P", "L = P", "L = &node{v: N}", "L = &node{next: P}", "p = &node{}\nL = p", "at(P).v = N", "r = at(P).v",
		"p = &node{}\np.next = &node{next: p}\nL = p.next",
		"if P == P {\nr = 1\n}",
		"queue = append(queue, P)", "queue = append(queue, &node{v: N})", "window = queue[len(queue)/2:]", "queue = nil",
		"if s := queue; len(s) > 0 {\np, queue = s[0], s[1:]\n}",
		"if s := window; len(s) > 0 {\ns[0] = P\n}",
		"at(P).items = queue", "at(P).boxed = [2]*node{P, P}", "if pair, ok := at(P).boxed.([2]*node); ok {\nq = pair[1]\n}",
		"inner = &at(P).v", "if i := inner; i != nil {\n*i = N\n}",
		"for n, i := P, 0; n != nil && i < 3; n, i = n.next, i+1 {\nr = (r + n.v) % 3\n}",
		"for _, n := range queue {\nr = max(r, at(n).v)\n}",
		"model.Restart(O)", "model.Interrupt(O, at(P))",
	}
	mapShapes = []string{
		"set[N] = N", "set[N] = N", "set[N+2] = 1", "delete(set, N)", "r = set[N]", "r = len(set) % 3", "clear(set)",
		"if _, ok := set[N]; ok {\nC = 1\n}",
		"named[name(N)] = true", "delete(named, name(N))", "r = len(named) % 3", "owners[N] = P", "p = owners[N]",
		"for k, v := range set {\nr = (2*r + k + v) % 3\n}",
		"for k := range set {\nset[(k+1)%5] = r\ndelete(set, (k+N)%5)\nr = (r + 1) % 3\n}",
		"for k := range named {\nif k == name(N) {\nbreak\n}\nr = (r + 1) % 3\n}",
		"for _, n := range owners {\nq = n\nr = at(n).v\n}",
	}
	stepShapes = []string{
		"C = N", "C = N", "r = C", "r = model.Choose(3)", "model.Maybe()", "check(C != 2 || r != 1)", "model.Count(\"seen\")",
		"for i := range cells {\nr = (r + cells[i]) % 3\n}",
		"for _, c := range cells {\nr = max(r, c)\n}",
		"for i := range cells {\nif cells[i] == N {\ncells[i] = N\n}\n}",
		"model.Sleep(func() bool { return C != N })", "model.Await(func() bool { return C+C != 2 })", "model.Nap(func() bool { return C == 1 })",
	}
	claimShapes = []string{
		"for i := range cells {\nn += cells[i]\n}", "for _, c := range cells {\nn += c\n}", "for k, v := range set {\nn += k * v % 2\n}", "n += len(set) + len(named)",
		"for _, item := range queue {\nn += 1 + at(item).v\n}", "n += at(a).v + at(at(b).next).v", "for _, item := range owners {\nn += at(item).v\n}",
	}
)

type shaper struct {
	*rand.Rand
	shapes          []string
	self, processes int
}

func (s *shaper) pick(options ...string) string { return options[s.IntN(len(options))] }

func (s *shaper) statement() string {
	var text strings.Builder
	shape := s.pick(s.shapes...)
	for i, c := range shape {
		place := func() string {
			return s.pick("a", "a", "b", "p", "p", "q", "at(a).next", "at(p).next", "at(q).other", "*mine.Get()")
		}
		if i+1 < len(shape) && shape[i+1] >= 'a' && shape[i+1] <= 'z' {
			text.WriteRune(c) // the capital of a name
			continue
		}
		switch c {
		case 'P':
			text.WriteString(s.pick(place(), place(), place(), "(*node)(nil)"))
		case 'L':
			text.WriteString(place())
		case 'N':
			text.WriteString(s.pick("r", "r", "0", "1", "2"))
		case 'C':
			fmt.Fprintf(&text, "cells[%s]", s.pick("r", "0", "1", "3", "4"))
		case 'O':
			fmt.Fprint(&text, (s.self+1+s.IntN(s.processes-1))%s.processes)
		default:
			text.WriteRune(c)
		}
	}
	return text.String() + "\n"
}

func (s *shaper) block(most, depth int) (text string) {
	for range 1 + s.IntN(most) {
		switch n := s.IntN(10); {
		case depth == 2 && n < 6:
			text += "model.Atomic(func() {\n" + s.block(4, 1) + "})\n"
		case depth == 1 && n < 3:
			text += "switch model.Choose(3) {\ncase 0:\n" + s.block(3, 0) + "case 1:\n" + s.block(2, s.IntN(2)) + "}\n"
		default:
			text += s.statement()
		}
	}
	return text
}

func shapedModel(seed int) string {
	s := &shaper{Rand: rand.New(rand.NewPCG(uint64(seed), 1)), processes: 2 + seed%5/4}
	s.shapes = [][]string{pointerShapes, mapShapes, stepShapes}[seed%3]
	if seed%2 == 0 {
		s.shapes = append(append(append([]string{}, pointerShapes...), mapShapes...), stepShapes...)
	}
	text := shapesPrelude
	for s.self = range s.processes {
		// The last wait keeps the process's pointers alive.
		text += "model.Process(\"p\", func() {\ndefer func() { b, _ = recover().(*node) }()\nvar p, q *node\nr := 0\n" +
			"model.Atomic(func() {\n" + s.pick("p = &node{}\na = p", "q = &node{}\nat(a).next = q\nb = q", "set[model.Choose(4)] = 2", "cells[model.Choose(5)] = 1") + "\n})\n" +
			s.block(3, 2) + "model.Sleep(func() bool { return p == q && r == 2 })\n})\n"
	}
	for i := range 2 {
		text += fmt.Sprintf("properties.%s(\"p%d\", func() bool {\nn := 0\n%s\n%s\nreturn n %s\n})\n",
			s.pick("Always", "AtRest", "Sometimes", "Eventually", "Recoverable"), i, s.pick(claimShapes...), s.pick(claimShapes...), s.pick("< 3", "!= 2", "> 0"))
	}
	return text
}

// grains returns searches that cut a model in different ways.
func grains(sys *interp.System, seed int) []search.Config {
	// Splitting after short walks leaves some keys in the map's own slot.
	split := everything(sys)
	split.SplitAt, split.Walks = 1, 1+seed%4
	reduced, cold := split, everything(sys)
	reduced.Reduce = true
	cold.ColdAfter, cold.Walks = 1+seed%3, -1
	// Without liveness there is no graph, and successors take another way to the store.
	cold.Strict, cold.Properties = false, slices.DeleteFunc(cold.Properties, func(p int) bool { return sys.Properties[p].Kind.IsLiveness() })
	return []search.Config{split, reduced, cold}
}

// Each of these has something that chance makes too seldom.
var rareShapes = map[string]string{
	"an object moves to a home that the step has not read": `
		model.Process("builder", func() {
			model.Atomic(func() { shared := &node{v: 1}; a, b = &node{next: shared}, &node{next: &node{next: shared}} })
			model.Atomic(func() { a.next = nil })
			model.Atomic(func() { a.next = b.next.next })
			model.Atomic(func() { a = nil })
		})
		model.Process("user", func() {
			for {
				model.Atomic(func() { n := at(at(at(b).next).next); n.v = 1 - n.v })
			}
		})`,
	"a cycle through two homes becomes garbage": `
		model.Process("builder", func() {
			for {
				model.Atomic(func() { a, b = &node{next: &node{}}, &node{next: &node{}}; a.next.next, b.next.next = b.next, a.next })
				model.Atomic(func() { *[]**node{&a, &b}[model.Choose(2)] = nil })
				a = nil
				b = nil
			}
		})
		model.Process("holder", func() {
			for {
				n := at(at(a).next).next
				model.Atomic(func() { at(n).v = 1 })
			}
		})`,
	"one box lies in two homes": `
		model.Process("builder", func() {
			for {
				model.Atomic(func() { var box any = [2]*node{{}, nil}; a, b = &node{boxed: box, items: nil}, &node{boxed: [2]any{box, box}} })
				a = nil
				model.Atomic(func() { b.boxed.([2]any)[1].([2]*node)[0].v = 1 })
			}
		})`,
	"keys with slots and keys without lie between each other": `
		model.Process("writer", func() {
			for _, k := range []int{8, 4, 6, 0, 5} {
				set[k] = 1
				if model.Choose(2) == 0 {
					delete(set, k)
				}
			}
		})
		model.Process("reader", func() {
			last := -1
			for k := range set {
				check(k > last)
				last = k
				if k > 0 {
					break
				}
			}
		})`,
	"a long loop outlasts its pauses": `
		model.Process("p", func() {
			model.Atomic(func() { cells[model.Choose(5)] = 1 })
			model.Atomic(func() {
				n := 0
				for i := range 10_000 {
					n += cells[i%5]
				}
				check(n == 2000)
			})
		})`,
}

func TestRareShapesAgreeWithTheReference(t *testing.T) {
	t.Parallel()
	names, bodies := slices.Sorted(maps.Keys(rareShapes)), []string{}
	for _, name := range names {
		bodies = append(bodies, shapesPrelude+rareShapes[name]+"\n")
	}
	systems, err := setUpBodies(t.TempDir(), bodies...)
	if err != nil {
		t.Fatal(err)
	}
	for i, sys := range systems {
		ref, err := explore(sys, 10_000)
		if ref == nil {
			t.Fatalf("%s: the reference explorer gives up: %v", names[i], err)
		}
		for _, config := range grains(sys, 0) {
			if _, err := agrees(ref, config); err != nil {
				t.Errorf("%s: %v", names[i], err)
			}
		}
	}
}

func TestLimitsHoldForAStepInPieces(t *testing.T) {
	t.Parallel()
	for want, step := range map[string]string{
		"more than 65536 branches": "cells[model.Choose(200)%5] = model.Choose(400) % 2",
		"never ends":               "for cells[0]+cells[1]+cells[2] < 9 {\n}",
	} {
		systems, err := setUpBodies(t.TempDir(), shapesPrelude+"model.Process(\"p\", func() {\ncells = [5]int{1}\nmodel.Atomic(func() {\n"+step+"\n})\n})\n")
		if err != nil {
			t.Fatal(err)
		}
		config := everything(systems[0])
		config.Walks = -1
		for _, config.Counting = range []bool{false, true} { // without edges, and with them
			if _, err := search.Run(t.Context(), config); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}
}

func TestRandomShapesAgreeWithTheReference(t *testing.T) {
	t.Parallel()
	const batch, largest = 50, 600
	count, compared, dir := *shapes, 0, t.TempDir()
	if testing.Short() {
		count = batch
	}
	for from := *firstSeed; from < *firstSeed+count; from += batch {
		var bodies []string
		for seed := from; seed < from+batch; seed++ {
			bodies = append(bodies, shapedModel(seed))
		}
		systems, err := setUpBodies(dir, bodies...)
		if err != nil {
			t.Fatal(err)
		}
		for i, sys := range systems {
			ref, err := explore(sys, largest)
			if ref == nil && err == nil {
				continue
			}
			for _, config := range grains(sys, i) {
				if err == nil {
					_, err = agrees(ref, config)
				}
			}
			if err != nil {
				t.Fatalf("seed %d: %v\n%s", from+i, err, bodies[i])
			}
			compared++
		}
	}
	t.Logf("%d of %d models compared", compared, count)
	if compared < count*6/10 {
		t.Error("too few models were compared for the test to mean much")
	}
}
