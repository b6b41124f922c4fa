package slices

import "github.com/mc/mc/internal/runtime/std/cmp"

// Sort puts s in rising order.
func Sort[S ~[]E, E cmp.Ordered](s S) { SortStableFunc(s, cmp.Compare[E]) }

// SortFunc is SortStableFunc.
func SortFunc[S ~[]E, E any](s S, order func(a, b E) int) { SortStableFunc(s, order) }

// SortStableFunc sorts by insertion, so ties keep their order.
func SortStableFunc[S ~[]E, E any](s S, order func(a, b E) int) {
	for sorted := 1; sorted < len(s); sorted++ {
		e := s[sorted]
		at := boundary(sorted, func(i int) bool { return order(e, s[i]) < 0 })
		if at < sorted {
			copy(s[at+1:], s[at:sorted])
			s[at] = e
		}
	}
}

// boundary returns the first of 0..n-1 from which past is true, or n.
func boundary(n int, past func(int) bool) (low int) {
	for low < n {
		if middle := low + (n-low)/2; past(middle) {
			n = middle
		} else {
			low = middle + 1
		}
	}
	return low
}

// IsSorted reports whether s is in rising order.
func IsSorted[S ~[]E, E cmp.Ordered](s S) bool { return IsSortedFunc(s, cmp.Compare[E]) }

// IsSortedFunc reports whether s is in the given order.
func IsSortedFunc[S ~[]E, E any](s S, order func(a, b E) int) bool {
	for i := 1; i < len(s); i++ {
		if order(s[i], s[i-1]) < 0 {
			return false
		}
	}
	return true
}

// BinarySearch returns where target belongs in a sorted slice, and whether it
// is there.
func BinarySearch[S ~[]E, E cmp.Ordered](s S, target E) (int, bool) {
	return BinarySearchFunc(s, target, cmp.Compare[E])
}

// BinarySearchFunc is BinarySearch in the given order.
func BinarySearchFunc[S ~[]E, E, T any](s S, target T, order func(E, T) int) (int, bool) {
	at := boundary(len(s), func(i int) bool { return order(s[i], target) >= 0 })
	return at, at < len(s) && order(s[at], target) == 0
}

// Min returns the least element. It panics if there is none.
func Min[S ~[]E, E cmp.Ordered](s S) E {
	return best(s, "Min", func(a, b E) bool { return a < b })
}

// Max returns the greatest element. It panics if there is none.
func Max[S ~[]E, E cmp.Ordered](s S) E {
	return best(s, "Max", func(a, b E) bool { return a > b })
}

// MinFunc is Min in the given order; the first wins a tie.
func MinFunc[S ~[]E, E any](s S, order func(a, b E) int) E {
	return best(s, "MinFunc", func(a, b E) bool { return order(a, b) < 0 })
}

// MaxFunc is Max in the given order; the first wins a tie.
func MaxFunc[S ~[]E, E any](s S, order func(a, b E) int) E {
	return best(s, "MaxFunc", func(a, b E) bool { return order(a, b) > 0 })
}

func best[E any](s []E, function string, beats func(a, b E) bool) (winner E) {
	if len(s) == 0 {
		panic("slices." + function + ": empty list")
	}
	for i, e := range s {
		if i == 0 || beats(e, winner) {
			winner = e
		}
	}
	return winner
}
