package model

import "github.com/mc/mc/internal/runtime/intrinsic"

// Static is a variable of which each life of each process has a copy of its own,
// like a static in C.
type Static[T any] struct{ value *T }

// NewStatic declares a static, under the name that traces give it. Only the value
// itself is copied for each process: what its pointers, slices and maps refer to
// when set-up ends is shared, unless that is a static too. Set-up only.
func NewStatic[T any](name string, initial T) *Static[T] {
	intrinsic.Static(name, &initial)
	return &Static[T]{&initial}
}

// Get returns the running process's copy, which it uses without steps. As after a
// fork, the address is the same in every process, and leads each to its own copy.
// In set-up it leads to the value that every life starts from, and in a property's
// condition to that same value, which the condition may only read.
func (s *Static[T]) Get() *T { return s.value }

// NewLife puts all the running process's statics back to their initial values, as
// Restart does for another process. It is not a step.
func NewLife() { intrinsic.NewLife() }
