// Package sort stands in for the standard package in models. Every sort in it
// is stable.
package sort

import "github.com/mc/mc/internal/runtime/std/slices"

// Interface is a collection that Sort can order.
type Interface interface {
	Len() int
	Less(i, j int) bool
	Swap(i, j int)
}

// Sort is Stable.
func Sort(data Interface) { Stable(data) }

// Stable orders data.
func Stable(data Interface) { sink(data.Len(), data.Less, data.Swap) }

// IsSorted reports whether data is in order.
func IsSorted(data Interface) bool { return inOrder(data.Len(), data.Less) }

// Reverse returns data with its order turned round.
func Reverse(data Interface) Interface { return reversed{data} }

type reversed struct{ Interface }

func (r reversed) Less(i, j int) bool { return r.Interface.Less(j, i) }

// Slice is SliceStable.
func Slice[E any](s []E, less func(i, j int) bool) { SliceStable(s, less) }

// SliceStable orders s. Without reflection, its type has to be known at the call.
func SliceStable[E any](s []E, less func(i, j int) bool) {
	sink(len(s), less, func(i, j int) { s[i], s[j] = s[j], s[i] })
}

// SliceIsSorted reports whether s is in order.
func SliceIsSorted[E any](s []E, less func(i, j int) bool) bool { return inOrder(len(s), less) }

// Ints puts s in rising order.
func Ints(s []int) { slices.Sort(s) }

// Strings puts s in rising order.
func Strings(s []string) { slices.Sort(s) }

// IntsAreSorted reports whether s is in rising order.
func IntsAreSorted(s []int) bool { return slices.IsSorted(s) }

// StringsAreSorted reports whether s is in rising order.
func StringsAreSorted(s []string) bool { return slices.IsSorted(s) }

// Search returns the first of 0..n-1 from which f is true, or n.
func Search(n int, f func(int) bool) (low int) {
	for low < n {
		if middle := low + (n-low)/2; f(middle) {
			n = middle
		} else {
			low = middle + 1
		}
	}
	return low
}

// SearchInts returns where x belongs in a sorted slice.
func SearchInts(s []int, x int) int { return Search(len(s), func(i int) bool { return s[i] >= x }) }

// SearchStrings returns where x belongs in a sorted slice.
func SearchStrings(s []string, x string) int {
	return Search(len(s), func(i int) bool { return s[i] >= x })
}

// sink lets each element in turn sink past the greater ones before it.
func sink(n int, less func(i, j int) bool, swap func(i, j int)) {
	for next := range n {
		for at := next; at > 0 && less(at, at-1); at-- {
			swap(at, at-1)
		}
	}
}

func inOrder(n int, less func(i, j int) bool) bool {
	for i := 1; i < n; i++ {
		if less(i, i-1) {
			return false
		}
	}
	return true
}
