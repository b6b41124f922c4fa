// Package offheap holds the search's large arrays outside the Go heap, where the
// collector neither scans them nor doubles their cost, and reports memory use.
package offheap

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/mc/mc/internal/base/addressspace"
)

// Word is an element type without pointers.
type Word interface {
	~uint8 | ~uint16 | ~uint32 | ~uint64
}

// Array is a growable array of zeros. Memory is used only as it is touched. The
// zero Array is empty, and Free must be called on any other.
type Array[T Word] struct {
	Items []T
	bytes []byte
	// mapped is false for a small array, which lives in the Go heap.
	mapped bool
}

const smallBytes = 1 << 18

// Mappable reports whether that many more bytes leave the Go heap the address space that it
// needs to bring a search to its end.
func Mappable(bytes int64) bool {
	left, limited := addressspace.Left()
	return !limited || left-bytes >= 2*addressspace.Arena+16<<20
}

// Grow makes the array at least n long, keeping its contents. Items may move.
func (a *Array[T]) Grow(n int) error {
	if n <= len(a.Items) {
		return nil
	}
	width := int(unsafe.Sizeof(a.Items[0]))
	size := (n*width + 7) &^ 7
	var bytes []byte
	var err error
	switch {
	case size <= smallBytes || !canMap:
		words := make([]uint64, size/8)
		bytes = unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), size)
		copy(bytes, a.bytes)
	case !Mappable(int64(size - len(a.bytes))):
		err = errors.New("ulimit -v forbids it")
	case a.mapped:
		bytes, err = remap(a.bytes, size)
	default:
		if bytes, err = mapBytes(size); err == nil {
			copy(bytes, a.bytes)
			a.mapped = true
		}
	}
	if err != nil {
		return fmt.Errorf("no room for %d MiB of memory: %w", size>>20, err)
	}
	a.bytes, a.Items = bytes, unsafe.Slice((*T)(unsafe.Pointer(&bytes[0])), len(bytes)/width)
	return nil
}

// Reserve is Grow with room to spare, for an array that is appended to.
func (a *Array[T]) Reserve(n int) error {
	if n <= len(a.Items) {
		return nil
	}
	return a.Grow(n + n/2)
}

// Bytes returns the first n items as they lie in memory.
func (a *Array[T]) Bytes(n int) []byte { return a.bytes[:n*int(unsafe.Sizeof(a.Items[0]))] }

// Free empties the array.
func (a *Array[T]) Free() {
	if a.mapped {
		unmap(a.bytes)
	}
	*a = Array[T]{}
}
