// Package iter stands in for the standard package in models. It has no Pull,
// which needs a second stack.
package iter

// Seq is what a range loop with one variable can call.
type Seq[V any] func(yield func(V) bool)

// Seq2 is what a range loop with two variables can call.
type Seq2[K, V any] func(yield func(K, V) bool)
