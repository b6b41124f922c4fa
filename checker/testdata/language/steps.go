// Package steps runs one small process alone, to count its steps. Each variant's
// description is the number that it should take.
package steps

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

type pair struct{ a, b int }

func (p *pair) bump() { p.a++ }

var global int

func Model() {
	var (
		x, y      int
		one, two  = pair{1, 2}, pair{}
		row, rows = [3]int{1, 2, 3}, [3]int{}
		queue     = []int{1, 2}
		table     = map[int]int{1: 1}
		published *pair
		boxed     any
		fixed     = &pair{3, 4}
		limit     = model.Int("limit", 3, "a parameter")
		check     = properties.Assertion("checked")
	)
	yes := func() bool { return true }

	cases := []struct {
		name  string
		steps int
		body  func()
	}{
		{"nothing", 0, func() {}},
		{"write", 1, func() { x = 1 }},
		{"write-of-the-same-value", 2, func() { x = 1; x = 1 }},
		{"increment", 2, func() { x++ }},
		{"increment-of-a-global", 2, func() { global++ }},
		{"increment-in-a-method", 2, one.bump},
		{"each-read", 4, func() { x = 1; y = x + x }},
		{"read-before-the-first-write", 3, func() { y = x; x = 1 }},
		{"short-circuit", 3, func() {
			x = 1
			if x == 1 || x == 2 {
				y = 1
			}
		}},
		{"swap", 4, func() { x, y = y+1, x+1 }},

		{"read-of-a-parameter", 1, func() { x = limit }},
		{"read-of-what-is-never-written", 1, func() { x = fixed.a + queue[1] + table[1] + len(queue) }},
		{"read-beside-a-written-field", 2, func() { one.a = 5; x = one.b }},
		{"private-work", 1, func() {
			p, s, m := &pair{}, []int{}, map[int]int{}
			for i := range 10 {
				p.bump()
				s = append(s, i)
				m[i] = i
			}
			x = p.a + len(s) + len(m)
		}},
		{"private-until-published", 1, func() { p := &pair{}; p.bump(); published = p }},
		{"shared-once-published", 3, func() { p := &pair{}; published = p; p.bump() }},
		{"shared-through-an-interface", 3, func() { p := &pair{}; boxed = []*pair{p}; p.bump() }},
		{"shared-through-a-closure", 3, func() { n := 0; boxed = func() int { return n }; n++ }},

		{"struct-write", 1, func() { one = pair{5, 6} }},
		{"struct-read-and-write", 3, func() { one = pair{5, 6}; two = one }},
		{"array-read-and-write", 3, func() { row = [3]int{4, 5, 6}; rows = row }},
		{"copy", 1, func() { copy(rows[:], row[:]) }},
		{"clear", 1, func() { clear(queue) }},
		{"append-in-place", 1, func() { _ = append(queue[:0], 7, 8) }},
		{"append-to-a-variable", 5, func() { queue[0] = 9; queue = append(queue, 3) }},
		{"append-to-what-is-never-written", 2, func() { queue = append(queue, 3) }},
		{"map-write", 1, func() { table[2] = 2 }},
		{"map-read", 3, func() { table[2] = 2; x = table[2] }},
		{"map-length", 3, func() { table[2] = 2; x = len(table) }},
		{"map-range", 4, func() {
			table[2] = 2
			for range table {
			}
		}},
		{"map-delete", 1, func() { delete(table, 1) }},
		{"map-increment", 2, func() { table[1]++ }},
		{"library-function", 4, func() { slices.Reverse(queue) }},

		{"atomic", 1, func() { model.Atomic(func() { x++; y++ }) }},
		{"long-atomic", 1, func() {
			model.Atomic(func() {
				for x < 50_000 {
					x++
				}
			})
		}},
		{"empty-atomic", 1, func() { model.Atomic(func() {}) }},
		{"nested-atomic", 1, func() { model.Atomic(func() { x++; model.Atomic(func() { y++ }); model.Await(yes) }) }},
		{"await", 2, func() { x = 1; model.Await(func() bool { return x+x == 2 }) }},
		{"sleep", 1, func() { model.Sleep(yes) }},
		{"nap", 1, func() { model.Nap(yes) }},
		{"nap-that-times-out", 1, func() { model.Nap(func() bool { return false }) }},
		{"atomic-that-cannot-finish", 0, func() { model.Atomic(func() { x = 1; model.Sleep(func() bool { return false }) }) }},
		{"maybe", 2, func() { model.Maybe(); x = 1 }},
		{"choose", 2, func() { x = 1 + model.Choose(1) }},
		{"choose-in-atomic", 1, func() { model.Atomic(func() { x = 1 + model.Choose(1) }) }},
		{"calls-that-are-no-steps", 1, func() {
			model.Assert(limit == 3, "the limit")
			check(true)
			model.Count("event")
			x = int(model.Self()) + 1
		}},

		{"note", 1, func() { x = 1; model.Note("x is %d", x) }},
		{"note-with-a-call", 1, func() { queue[0] = 5; model.Note("%s %v", fmt.Sprint(queue[0]+1), queue) }},
		{"read-for-a-note-and-more", 3, func() { x = 1; seen := x; model.Note("%d", seen); y = seen }},
		{"log", 1, func() { x = 1; model.Log("x is %d", x) }},
		{"narrate", 1, func() {
			x = 1
			model.Narrate(func() {
				if x > 0 {
					model.Note("x is %d", x)
				}
			})
		}},
	}

	var names []string
	for _, c := range cases {
		names = append(names, c.name)
	}
	chosen := cases[slices.Index(names, model.Variant(names...))]
	for _, c := range cases {
		model.Describe(c.name, strconv.Itoa(c.steps))
	}
	model.Process("alone", chosen.body)
	_, _, _ = two, published, boxed
}
