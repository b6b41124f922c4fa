package model

import "github.com/mc/mc/internal/runtime/intrinsic"

// Overlapping is Atomic for a section under a lock that several processes can hold at
// once. The model is refused if that could hide a run: if the section has two accesses
// that race with such sections of other processes. A nested Atomic counts as one access.
func Overlapping(lock string, section func()) {
	intrinsic.Atomic()
	intrinsic.Overlap(lock)
	section()
}
