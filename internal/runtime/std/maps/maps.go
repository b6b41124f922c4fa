// Package maps stands in for the standard package in models.
package maps

import "github.com/mc/mc/internal/runtime/std/iter"

// All ranges over the entries of m.
func All[M ~map[K]V, K comparable, V any](m M) iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for key, value := range m {
			if !yield(key, value) {
				break
			}
		}
	}
}

// Keys ranges over the keys of m.
func Keys[M ~map[K]V, K comparable, V any](m M) iter.Seq[K] {
	return func(yield func(K) bool) { All(m)(func(key K, _ V) bool { return yield(key) }) }
}

// Values ranges over the values of m.
func Values[M ~map[K]V, K comparable, V any](m M) iter.Seq[V] {
	return func(yield func(V) bool) { All(m)(func(_ K, value V) bool { return yield(value) }) }
}

// Insert stores what seq yields in m.
func Insert[M ~map[K]V, K comparable, V any](m M, seq iter.Seq2[K, V]) {
	seq(func(key K, value V) bool {
		m[key] = value
		return true
	})
}

// Collect returns a new map of what seq yields.
func Collect[K comparable, V any](seq iter.Seq2[K, V]) map[K]V {
	all := map[K]V{}
	Insert(all, seq)
	return all
}

// Copy stores the entries of src in dst.
func Copy[M1, M2 ~map[K]V, K comparable, V any](dst M1, src M2) { Insert(dst, All(src)) }

// Clone returns a copy of m, which is nil if m is.
func Clone[M ~map[K]V, K comparable, V any](m M) M {
	if m == nil {
		return nil
	}
	return Collect(All(m))
}

// DeleteFunc takes out the entries that del accepts.
func DeleteFunc[M ~map[K]V, K comparable, V any](m M, del func(K, V) bool) {
	for key, value := range m {
		if del(key, value) {
			delete(m, key)
		}
	}
}

// Equal reports whether a and b have the same entries.
func Equal[M1, M2 ~map[K]V, K, V comparable](a M1, b M2) bool {
	return EqualFunc(a, b, func(x, y V) bool { return x == y })
}

// EqualFunc is Equal with eq for the values' ==.
func EqualFunc[M1 ~map[K]V1, M2 ~map[K]V2, K comparable, V1, V2 any](a M1, b M2, eq func(V1, V2) bool) bool {
	if len(a) != len(b) {
		return false
	}
	for key, mine := range a {
		if theirs, found := b[key]; !found || !eq(mine, theirs) {
			return false
		}
	}
	return true
}
