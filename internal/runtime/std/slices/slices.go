// Package slices stands in for the standard package in models. Functions that
// shorten a slice zero what they leave behind, which also keeps it out of the
// state.
package slices

import "github.com/mc/mc/internal/runtime/std/cmp"

// Index returns where v first stands in s, or -1.
func Index[S ~[]E, E comparable](s S, v E) int {
	for i, e := range s {
		if e == v {
			return i
		}
	}
	return -1
}

// IndexFunc returns where the first element that f accepts stands, or -1.
func IndexFunc[S ~[]E, E any](s S, f func(E) bool) int {
	for i, e := range s {
		if f(e) {
			return i
		}
	}
	return -1
}

// Contains reports whether Index finds something.
func Contains[S ~[]E, E comparable](s S, v E) bool { return Index(s, v) >= 0 }

// ContainsFunc reports whether IndexFunc finds something.
func ContainsFunc[S ~[]E, E any](s S, f func(E) bool) bool { return IndexFunc(s, f) >= 0 }

func equal[E comparable](x, y E) bool { return x == y }

// Equal reports whether a and b have the same elements in the same order.
func Equal[S ~[]E, E comparable](a, b S) bool { return EqualFunc(a, b, equal[E]) }

// EqualFunc is Equal with eq for ==.
func EqualFunc[S1 ~[]E1, S2 ~[]E2, E1, E2 any](a S1, b S2, eq func(E1, E2) bool) bool {
	same := len(a) == len(b)
	for i := 0; same && i < len(a); i++ {
		same = eq(a[i], b[i])
	}
	return same
}

// Compare orders a and b as a dictionary orders words.
func Compare[S ~[]E, E cmp.Ordered](a, b S) int { return CompareFunc(a, b, cmp.Compare[E]) }

// CompareFunc is Compare with the elements in the given order.
func CompareFunc[S1 ~[]E1, S2 ~[]E2, E1, E2 any](a S1, b S2, order func(E1, E2) int) int {
	for i := range min(len(a), len(b)) {
		if c := order(a[i], b[i]); c != 0 {
			return c
		}
	}
	return cmp.Compare(len(a), len(b))
}

// Clone returns a copy of s, which is nil if s is.
func Clone[S ~[]E, E any](s S) S {
	if s == nil {
		return nil
	}
	return append(S{}, s...)
}

// Clip returns s without spare capacity.
func Clip[S ~[]E, E any](s S) S { return s[:len(s):len(s)] }

// Grow returns s with room for n more elements.
func Grow[S ~[]E, E any](s S, n int) S {
	if n < 0 {
		panic("cannot be negative")
	}
	if len(s)+n <= cap(s) {
		return s
	}
	grown := make(S, len(s), len(s)+n)
	copy(grown[:cap(s)], s[:cap(s)])
	return grown
}

// Concat returns a new slice with the elements of all the parts.
func Concat[S ~[]E, E any](parts ...S) (all S) {
	for _, part := range parts {
		all = append(all, part...)
	}
	return all
}

// Repeat returns a new slice with the elements of s, count times over.
func Repeat[S ~[]E, E any](s S, count int) S {
	if count < 0 {
		panic("cannot be negative")
	}
	all := make(S, 0, len(s)*count)
	for len(all) < cap(all) {
		all = append(all, s...)
	}
	return all
}

// Insert puts v before s[i].
func Insert[S ~[]E, E any](s S, i int, v ...E) S {
	_ = s[i:]
	return Replace(s, i, i, v...)
}

// Replace puts v in place of s[i:j].
func Replace[S ~[]E, E any](s S, i, j int, v ...E) S {
	_ = s[i:j:len(s)]
	if i == j && len(v) == 0 {
		return s
	}
	// The tail is gathered apart first, since v may be a piece of s.
	tail := append(append([]E{}, v...), s[j:]...)
	return shortened(s, append(s[:i], tail...))
}

// Delete takes s[i:j] out.
func Delete[S ~[]E, E any](s S, i, j int) S {
	if len(s[i:j:len(s)]) == 0 {
		return s
	}
	return shortened(s, append(s[:i], s[j:]...))
}

// DeleteFunc takes out the elements that del accepts.
func DeleteFunc[S ~[]E, E any](s S, del func(E) bool) S {
	kept := 0
	for i, e := range s {
		if del(e) {
			continue
		}
		if kept < i {
			s[kept] = e
		}
		kept++
	}
	return shortened(s, s[:kept])
}

// Compact keeps the first of each run of equal elements.
func Compact[S ~[]E, E comparable](s S) S { return CompactFunc(s, equal[E]) }

// CompactFunc is Compact with eq for ==.
func CompactFunc[S ~[]E, E any](s S, eq func(E, E) bool) S {
	var previous E
	started := false
	return DeleteFunc(s, func(e E) bool {
		repeated := started && eq(e, previous)
		previous, started = e, true
		return repeated
	})
}

func shortened[S ~[]E, E any](before, after S) S {
	if len(after) < len(before) {
		clear(before[len(after):])
	}
	return after
}

// Reverse turns s round in place.
func Reverse[S ~[]E, E any](s S) {
	for i := range len(s) / 2 {
		mirror := len(s) - 1 - i
		s[i], s[mirror] = s[mirror], s[i]
	}
}
