package slices

import (
	"github.com/mc/mc/internal/runtime/std/cmp"
	"github.com/mc/mc/internal/runtime/std/iter"
)

// All ranges over the indexes and elements of s.
func All[S ~[]E, E any](s S) iter.Seq2[int, E] {
	return func(yield func(int, E) bool) {
		for i := 0; i < len(s) && yield(i, s[i]); {
			i++
		}
	}
}

// Backward is All from the end.
func Backward[S ~[]E, E any](s S) iter.Seq2[int, E] {
	return func(yield func(int, E) bool) {
		for i := len(s) - 1; i >= 0 && yield(i, s[i]); {
			i--
		}
	}
}

// Values ranges over the elements of s.
func Values[S ~[]E, E any](s S) iter.Seq[E] {
	return func(yield func(E) bool) {
		for i := 0; i < len(s) && yield(s[i]); {
			i++
		}
	}
}

// Chunk ranges over s in pieces of n elements; the last may be shorter.
func Chunk[S ~[]E, E any](s S, n int) iter.Seq[S] {
	if n < 1 {
		panic("cannot be less than 1")
	}
	return func(yield func(S) bool) {
		for rest := s; len(rest) > 0; {
			size := min(n, len(rest))
			if !yield(rest[:size:size]) {
				return
			}
			rest = rest[size:]
		}
	}
}

// AppendSeq adds what seq yields to s.
func AppendSeq[S ~[]E, E any](s S, seq iter.Seq[E]) S {
	seq(func(e E) bool {
		s = append(s, e)
		return true
	})
	return s
}

// Collect returns what seq yields.
func Collect[E any](seq iter.Seq[E]) []E { return AppendSeq[[]E](nil, seq) }

// Sorted returns what seq yields, in rising order.
func Sorted[E cmp.Ordered](seq iter.Seq[E]) []E { return SortedStableFunc(seq, cmp.Compare[E]) }

// SortedFunc is SortedStableFunc.
func SortedFunc[E any](seq iter.Seq[E], order func(E, E) int) []E {
	return SortedStableFunc(seq, order)
}

// SortedStableFunc returns what seq yields, in the given order.
func SortedStableFunc[E any](seq iter.Seq[E], order func(E, E) int) []E {
	all := Collect(seq)
	SortStableFunc(all, order)
	return all
}
