// Package cmp stands in for the standard package in models.
package cmp

// Ordered is the types that < compares, without the floats that models lack.
type Ordered interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr | ~string
}

// Less reports whether x < y.
func Less[T Ordered](x, y T) bool { return x < y }

// Compare returns -1, 0 or 1 as x is below, at or above y.
func Compare[T Ordered](x, y T) int {
	switch {
	case x == y:
		return 0
	case x < y:
		return -1
	}
	return 1
}

// Or returns the first value that is not zero, if there is one.
func Or[T comparable](values ...T) (zero T) {
	for _, v := range values {
		if v != zero {
			return v
		}
	}
	return zero
}
