// Package cmp stands in for the standard package in models.
package cmp

// Ordered is the types that < compares, without the floats that models lack.
type Ordered interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr | ~string
}
