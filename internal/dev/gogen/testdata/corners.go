// Package prog is programs for the corners of Go that the generator does not reach.
package prog

import (
	"errors"
	"fmt"
	"strconv"
)

var (
	second = note("second", first)
	first  = note("first", 1)
	order  string
)

func note(name string, n int) int { order += name + " "; return n + 1 }

func init() { note("init", 0) }
func init() { note("init again", 0) }

type (
	padded struct {
		a int
		_ int
	}
	namer  interface{ name() string }
	base   struct{ n int }
	middle struct{ base }
	top    struct {
		*middle
		namer
	}
	tree[T any] struct{ left, right *tree[T] }
	letter      byte
	action      func() action
)

func (b base) name() string { return "base " + strconv.Itoa(b.n) }
func (b *base) rescue()     { b.n = recover().(int) }

func (t *tree[T]) size() int {
	if t == nil {
		return 0
	}
	return 1 + t.left.size() + t.right.size()
}

func local[T any]() any {
	type inner struct{ v T }
	return inner{}
}

func convert[A ~string | ~[]byte, B ~string | ~[]byte](a A) B { return B(a) }

func upTo(n int) func(func(int) bool) {
	return func(yield func(int) bool) {
		for i := 0; i < n && yield(i); i++ {
		}
	}
}

var corners = []func() any{
	func() any { return fmt.Sprint(order, first, second) },
	func() any { return []bool{padded{1, 2} == padded{1, 3}, map[padded]bool{{1, 2}: true}[padded{1, 4}]} },
	func() any { var n namer; f := n.name; return f == nil },
	func() any { var p *base; f := p.name; return f == nil },
	func() any { var p *base; _ = *p; return "no fault" },
	func() any { var p *middle; _ = &p.base; return "no fault" },
	func() any { var p *[3]int; return len(p) + cap(p) },
	func() any { return namer(top{namer: middle{base{4}}}).name() },
	func() any { return (&tree[int]{left: &tree[int]{}, right: &tree[int]{}}).size() },
	func() any { return []bool{local[int]() == local[int](), local[int]() == local[uint]()} },
	func() any { return convert[[]byte, string](convert[string, []byte]("héllo")[1:]) },
	func() any { return string([]letter{'o', 'k'}) + string([]rune{-1, 0xD800}) },
	func() any { var a action; a = func() action { return a }; return a()()() != nil },
	func() any { m := map[any]int{1: 1}; return m[[]int{}] },
	func() any { var a, b any = [1]any{[]int{}}, [1]any{1}; return a == b },
	func() any { n := -1; return len(make(map[int]int, n)) },
	func() any { var low int64 = -1 << 63; d := int64(-1); return []int64{low / d, low % d, -low} },
	func() any { var s []int; return []bool{s[:0] == nil, append(s, s...) == nil, (*[0]int)(s) == nil} },
	func() any { return []bool{[]byte("") == nil, []rune("") == nil, make([]int, 0) == nil} },
	func() any { return []int{5: 1, 2, 1: 3} },
	func() any {
		m := &middle{}
		func() {
			defer interface{ rescue() }(m).rescue()
			panic(7)
		}()
		func() {
			rescue := m.rescue
			defer rescue()
			panic(m.n + 1)
		}()
		return m.n
	},
	func() any { defer recover(); panic("defer recover() recovers nothing") },
	func() any { defer panic(2); panic(1) },
	func() (result any) {
		defer func() {
			for range upTo(1) {
				result = fmt.Sprint("in a loop's body: ", recover())
			}
			result = fmt.Sprint(result, ", after it: ", recover())
		}()
		panic("x")
	},
	func() (result any) {
		for i := range upTo(3) {
			defer func() { result = fmt.Sprint(result, i, recover()) }()
			if i == 1 {
				panic("y")
			}
		}
		return "not reached"
	},
	func() any {
		for range func(yield func() bool) { defer func() { recover() }(); yield() } {
			panic("swallowed")
		}
		return "not reached"
	},
	func() any {
		m := map[int]*[2]int{1: {1, 2}}
		m[1][0]++
		for k := range m {
			clear(m)
			m[k+1] = nil
			break
		}
		return len(m)
	},
	func() any {
		return fmt.Sprintf("%T|%T|%T|%T|%T", func(int, ...string) (rune, error) { return 0, nil }, []any{}, new(interface {
			A()
			b(int) bool
		}),
			struct {
				base
				n byte `x:"y"`
			}{}, tree[int]{})
	},
	func() any {
		return fmt.Sprintf("%#v %#v %08.3d %+q %#o % x %U %3c|", struct{ A, b int }{}, []string{"a"}, -5, "é", 8, "ab", 'é', 'x')
	},
	func() any { return fmt.Sprintf("%!|%-|%.|%[0]d|%[x]d|%é", 1) },
	func() any { return []string{strconv.Quote("\x00é\u00a0\""), strconv.QuoteRune('\n')} },
	func() any { _, err := strconv.Atoi("9x"); return []any{err, errors.Is(err, strconv.ErrSyntax)} },
}

// Prepare returns the i'th program, as in a generated file, or one that says "none".
func Prepare(i int) func() string {
	return func() (output string) {
		if i >= len(corners) {
			return "none"
		}
		defer func() {
			if r := recover(); r != nil {
				output = fmt.Sprint("panic: ", r)
			}
		}()
		return fmt.Sprint(corners[i]())
	}
}
