// Package prog is generated programs, after the helpers that they share.
package prog

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"
)

func _() { _, _, _, _ = errors.New(""), maps.Clone(map[int]int{}), utf8.UTFMax, cmp.Less(1, 2) }

type trace struct {
	text string
	fuel int
}

func traced(program func(*trace)) func() string {
	return func() string {
		t := &trace{fuel: 25}
		program(t)
		return t.text
	}
}

func (t *trace) log(values ...any) {
	line := ""
	for _, v := range values {
		s, ok := v.(string)
		if !ok {
			s = fmt.Sprint(v)
		}
		line += s + " "
	}
	t.text += strconv.Quote(line) + "\n"
}

// spent bounds the loops and calls of a program.
func (t *trace) spent() bool {
	t.fuel--
	return t.fuel < 0
}

func (t *trace) try(f func()) {
	defer t.rescue()
	f()
}

func (t *trace) rescue() { t.caught(recover()) }

func (t *trace) caught(v any) bool {
	_, fault := v.(interface{ RuntimeError() })
	t.log("recovered", fault, v)
	return v != nil
}

func (t *trace) count(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		defer t.log("counted")
		for i := range n {
			if !yield(i) {
				t.log("stopped at", i)
				return
			}
		}
	}
}

func each[T any](values ...T) iter.Seq[T] { return slices.Values(values) }

// These do what an operator does, but never panic.

func id[T any](x T) T { return x }

func sure[T any](p *T) *T {
	if p == nil {
		return new(T)
	}
	return p
}

func at[S ~[]E, E any](s S, i int) *E {
	if len(s) == 0 {
		return new(E)
	}
	return &s[uint(i)%uint(len(s))]
}

func bounds(i, j, n int) (int, int) {
	i, j = int(uint(i)%uint(n+1)), int(uint(j)%uint(n+1))
	return min(i, j), max(i, j)
}

func window[S ~[]E, E any](s S, i, j int) S {
	i, j = bounds(i, j, cap(s))
	return s[i:j]
}

func substring(s string, i, j int) string {
	i, j = bounds(i, j, len(s))
	return s[i:j]
}

func byteAt(s string, i int) byte { return (s + ".")[uint(i)%uint(len(s)+1)] }

func cut(s string) string { return s[:min(len(s), 10)] }

// fit takes away the spare capacity of a slice that has grown.
func fit[S ~[]E, E any](capacity int, s S) S {
	if len(s) > capacity {
		return s[:len(s):len(s)]
	}
	return s
}

func with[M ~map[K]V, K comparable, V any](m M, k K, v V) M {
	m[k] = v
	return m
}

func call[F ~func(int) T, T any](f F, n int) (result T) {
	if f != nil {
		result = f(n)
	}
	return result
}

func score(s scorer, n int) int {
	if s == nil {
		return -n
	}
	return s.Score(n)
}

func as[T any](x any) T {
	v, _ := x.(T)
	return v
}

func holds[T any](x any) bool {
	_, ok := x.(T)
	return ok
}

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

func sum[N integer](values ...N) (total N) {
	for _, v := range values {
		total += v
	}
	return total
}

// These spell a value out, without its address or the order of its map.

func showInteger[N integer](n N) string { return fmt.Sprintf("%d", n) }

func showAny(x any) string { return fmt.Sprintf("%T:%v", x, x) }

func showScorer(s scorer) string { return fmt.Sprintf("%T:%d", s, score(s, 1)) }

func showPointer[T any](p *T, show func(T) string) string {
	if p == nil {
		return "nil"
	}
	return "&" + show(*p)
}

func showSlice[S ~[]E, E any](s S, show func(E) string) string {
	if s == nil {
		return "nil"
	}
	return "[" + strings.Join(transform(s, show), " ") + "]" + showInteger(cap(s))
}

func showMap[M ~map[K]V, K comparable, V any](m M, key func(K) string, value func(V) string) string {
	if m == nil {
		return "nil"
	}
	var entries []string
	for k, v := range m {
		entries = append(entries, key(k)+":"+value(v))
	}
	sort.Strings(entries)
	return "map[" + strings.Join(entries, " ") + "]"
}

// The rest is material for the forms.

type scorer interface{ Score(int) int }

type bumper interface {
	scorer
	Bump(int)
}

type counter struct{ n int }

func (c counter) Score(n int) int { return c.n * n }
func (c *counter) Bump(n int)     { c.n += n }

type wrapper struct {
	*counter
	other scorer
}

func bumpAll[T any, P interface {
	*T
	bumper
}](values []T, t *trace) {
	for i := range values {
		P(&values[i]).Bump(i)
		t.log(P(&values[i]).Score(2))
	}
}

type failure struct{ code int }

func (f *failure) Error() string { return "failure " + strconv.Itoa(f.code) }

type link[T any] struct {
	value T
	next  *link[T]
}

type queue[T any] struct{ head *link[T] }

func (q *queue[T]) push(v T) {
	end := &q.head
	for *end != nil {
		end = &(*end).next
	}
	*end = &link[T]{value: v}
}

func (q *queue[T]) pop() (v T, ok bool) {
	if ok = q.head != nil; ok {
		v, q.head = q.head.value, q.head.next
	}
	return v, ok
}

func (q queue[T]) all(yield func(T) bool) {
	for l := q.head; l != nil && yield(l.value); l = l.next {
	}
}

type pair[A, B comparable] struct {
	first  A
	second B
}

func (p pair[A, B]) swapped() pair[B, A] { return pair[B, A]{p.second, p.first} }

func transform[S ~[]A, A, B any](s S, f func(A) B) []B {
	out := make([]B, len(s))
	for i, a := range s {
		out[i] = f(a)
	}
	return out
}

func kindOf[T any](x T) string {
	switch any(x).(type) {
	case int, uint8:
		return "number"
	case scorer:
		return "scorer"
	case T:
		return "itself"
	}
	return "nil"
}
