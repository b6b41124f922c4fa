// Package pairs reaches a state in two ways. Each variant's description says
// whether the two must stay apart or come together.
package pairs

import (
	"errors"
	"slices"

	"github.com/mc/mc/model"
)

type (
	node struct {
		n    int
		next *node
	}
	two[T any] struct{ a, b T }
	celsius    int
	kelvin     int
)

func (n *node) get() int { return n.n }

func either[T any](way bool, a, b T) T {
	if way {
		return a
	}
	return b
}

type pair struct {
	name  string
	build func(way bool) any
}

func Model() {
	// These exist before the processes do.
	var (
		first, second node
		queue         []int
		table         = map[string]int{}
		slots         [2]*node
		kept          any
	)

	apart := []pair{
		{"order-of-a-queue", func(way bool) any { return either(way, []int{1, 2}, []int{2, 1}) }},
		{"order-of-a-queue-of-pointers", func(way bool) any {
			a, b := &node{n: 1}, &node{n: 2}
			return either(way, []*node{a, b}, []*node{b, a})
		}},
		{"order-of-a-shared-queue", func(way bool) any {
			queue = append(queue, either(way, 1, 2), either(way, 2, 1))
			return nil
		}},
		{"split-between-strings", func(way bool) any { return either(way, two[string]{"ab", "c"}, two[string]{"a", "bc"}) }},
		{"split-between-slices", func(way bool) any { return either(way, [][]int{{1, 2}, {3}}, [][]int{{1}, {2, 3}}) }},
		{"trailing-zero-byte", func(way bool) any { return either(way, "a", "a\x00") }},
		{"dynamic-type", func(way bool) any { return either[any](way, celsius(1), kelvin(1)) }},
		{"dynamic-width", func(way bool) any { return either[any](way, int32(1), int64(1)) }},
		{"dynamic-type-argument", func(way bool) any { return either[any](way, two[celsius]{}, two[kelvin]{}) }},
		{"dynamic-type-of-one-name", func(way bool) any {
			type celsius int
			return either(way, any(celsius(1)), func() any { type celsius int; return celsius(1) }())
		}},
		{"nil-pointer-in-an-interface", func(way bool) any { return either[any](way, (*node)(nil), nil) }},
		{"high-bits", func(way bool) any { return either[uint64](way, 1, 1<<63|1) }},
		{"sign", func(way bool) any { return either(way, -1, 1<<32-1) }},
		{"aliased-pointers", func(way bool) any {
			a := &node{}
			return two[*node]{a, either(way, a, &node{})}
		}},
		{"aliased-shared-pointers", func(way bool) any {
			slots[0] = &node{}
			slots[1] = either(way, slots[0], &node{})
			return nil
		}},
		{"alias-of-a-published-object", func(way bool) any {
			slots[0] = &node{}
			return either(way, slots[0], &node{})
		}},
		{"aliased-slices", func(way bool) any {
			s := []int{0, 0}
			return two[[]int]{s, either(way, s[1:], []int{0})}
		}},
		{"aliased-maps", func(way bool) any {
			m := map[int]int{}
			return two[map[int]int]{m, either(way, m, map[int]int{})}
		}},
		{"aliased-captures", func(way bool) any {
			counter := func(n *int) func() { return func() { *n++ } }
			n := new(int)
			return two[func()]{counter(n), counter(either(way, n, new(int)))}
		}},
		{"aliased-errors", func(way bool) any {
			err := errors.New("x")
			return two[error]{err, either(way, err, errors.New("x"))}
		}},
		{"which-shared-variable", func(way bool) any { return either(way, &first, &second) }},
		{"shared-variable-or-its-like", func(way bool) any { return either(way, &first, &node{}) }},
		{"which-field", func(way bool) any {
			t := &two[int]{}
			return []any{t, either(way, &t.a, &t.b)}
		}},
		{"length-of-a-cycle", func(way bool) any {
			a := &node{}
			a.next = either(way, a, &node{next: a})
			return a
		}},
		{"nil-or-empty-slice", func(way bool) any { return either(way, nil, []int{}) }},
		{"nil-or-empty-map", func(way bool) any { return either(way, nil, map[int]int{}) }},
		{"length", func(way bool) any { return make([]int, either(way, 1, 2), 2) }},
		{"capacity", func(way bool) any { return make([]int, 1, either(way, 1, 2)) }},
		{"element-past-the-length", func(way bool) any { return []int{0, either(way, 1, 2)}[:1] }},
		{"missing-or-zero-entry", func(way bool) any { return either(way, map[int]int{1: 0}, map[int]int{}) }},
		{"which-key-has-which-value", func(way bool) any {
			table["a"], table["b"] = either(way, 1, 2), either(way, 2, 1)
			return nil
		}},
		{"which-function", func(way bool) any { return either(way, func() int { return 1 }, func() int { return 2 }) }},
		{"captured-value", func(way bool) any { return func() bool { return way } }},
		{"bound-receiver", func(way bool) any { return either(way, first.get, second.get) }},
	}

	together := []pair{
		{"garbage", func(way bool) any {
			if way {
				slots[0] = &node{next: &node{}}
				slots[0] = nil
			}
			return &node{}
		}},
		{"garbage-cycle", func(way bool) any {
			a := &node{n: either(way, 1, 2)}
			a.next, slots[0] = a, a
			slots[0] = nil
			return nil
		}},
		{"order-of-allocation", func(way bool) any {
			a, b := &node{}, &node{}
			t := either(way, two[*node]{a, b}, two[*node]{b, a})
			t.a.n, t.b.n = 1, 2
			return t
		}},
		{"order-of-publication", func(way bool) any {
			for _, i := range either(way, []int{0, 1}, []int{1, 0}) {
				slots[i] = &node{n: i}
			}
			return nil
		}},
		{"place-of-allocation", func(way bool) any { return either(way, new(node), &node{}) }},
		{"order-of-insertion", func(way bool) any {
			m := map[int]*node{}
			for _, k := range either(way, []int{1, 2, 3}, []int{3, 1, 2}) {
				m[k] = &node{n: k}
			}
			return m
		}},
		{"order-of-insertion-in-a-shared-map", func(way bool) any {
			for _, k := range either(way, []string{"a", "b"}, []string{"b", "a"}) {
				table[k] = 1
			}
			return nil
		}},
		{"order-of-insertion-of-shared-pointers", func(way bool) any {
			m := map[*node]bool{}
			m[either(way, &first, &second)] = true
			m[either(way, &second, &first)] = true
			return m
		}},
		{"deleted-entry", func(way bool) any {
			if way {
				table["a"] = 1
				delete(table, "a")
			}
			return nil
		}},
		{"value-written-back", func(way bool) any {
			first.n = either(way, 1<<40, -5)
			first.n = 0
			return nil
		}},
		{"pieces-of-a-string", func(way bool) any { return either(way, "a", "ab") + either(way, "bcd", "cd!")[:either(way, 3, 2)] }},
		{"growth-of-a-slice", func(way bool) any { return either(way, append(append([]int(nil), 1, 2), 3), []int{1, 2, 3}) }},
		{"what-a-queue-has-dropped", func(way bool) any { return []int{either(way, 1, 2), 3}[1:] }},
		{"how-much-a-queue-has-dropped", func(way bool) any { return either(way, []*node{{}, nil}[1:], []*node{nil}) }},
		{"deleted-element", func(way bool) any { return slices.Delete([]int{3, either(way, 1, 2)}, 1, 2) }},
		{"wrap-around", func(way bool) any { return either[uint8](way, 200, 4) + either[uint8](way, 100, 40) }},
	}

	// These differ, or not, in the stack of a process that is asleep.
	sleep := func() { model.Sleep(func() bool { return false }) }
	stacks := []struct {
		name, want string
		body       func(way bool)
	}{
		{"live-local", "apart", func(way bool) { sleep(); kept = way }},
		{"caller", "apart", func(way bool) {
			if way {
				sleep()
				kept = 1
			} else {
				sleep()
				kept = 2
			}
		}},
		{"deferred-call", "apart", func(way bool) {
			if way {
				defer func() { kept = 1 }()
			}
			sleep()
		}},
		{"deferred-argument", "apart", func(way bool) { defer func(v bool) { kept = v }(way); sleep() }},
		{"panic-under-way", "apart", func(way bool) {
			defer func() { sleep(); kept = recover() }()
			panic(way)
		}},
		{"place-in-a-map", "apart", func(way bool) {
			stop := either(way, 1, 2)
			for k := range map[int]bool{1: true, 2: true} {
				if k == stop {
					stop = 0
					sleep()
				}
			}
		}},
		{"dead-local", "together", func(way bool) { model.Assert(either(way, 1, 2) > 0, "positive"); sleep() }},
		{"local-about-to-be-overwritten", "together", func(way bool) { sleep(); way = true; kept = way }},
		{"local-kept-only-for-a-note", "together", func(way bool) { sleep(); model.Note("%t", way) }},
		{"recovered-panic", "together", func(way bool) {
			func() {
				defer func() { _ = recover() }()
				panic(way)
			}()
			sleep()
		}},
	}

	var names, wants []string
	var bodies []func()
	add := func(name, want string, body func()) {
		names, wants, bodies = append(names, name), append(wants, want), append(bodies, body)
	}
	for i, p := range append(apart, together...) {
		want := either(i < len(apart), "apart", "together")
		add(p.name+"-shared", want, func() {
			model.Atomic(func() { kept = p.build(model.Choose(2) == 0) })
		})
		add(p.name+"-private", want, func() {
			var local any
			model.Atomic(func() { local = p.build(model.Choose(2) == 0) })
			sleep()
			kept = local
		})
	}
	for _, s := range stacks {
		add(s.name, s.want, func() { s.body(model.Choose(2) == 0) })
	}
	model.Process("alone", bodies[slices.Index(names, model.Variant(names...))])
	for i, name := range names {
		model.Describe(name, wants[i])
	}
	_ = kept
}
