package model

import "github.com/mc/mc/internal/runtime/intrinsic"

// Guard says that a lock guards *data, with the elements of the slices and maps
// that it holds when set-up ends. Each access by a process calls allowed, which
// only reads, and fails "assertions" if that returns false. Properties' conditions
// and narration are exempt. It adds no step. Set-up only.
func Guard[T any](data *T, lock string, allowed func(write bool) bool) {
	intrinsic.Guard(data, lock, allowed)
}
