// Package offheap holds the search's large arrays outside the Go heap, where the
// collector neither scans them nor doubles their cost, and reports memory use.
package offheap

import (
	"fmt"
	"os"
	"unsafe"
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
	file   *os.File
}

const smallBytes = 1 << 18

// OnDisk returns an array backed by a temporary file.
func OnDisk[T Word]() (Array[T], error) {
	file, err := os.CreateTemp("", "mc-states-*")
	if err != nil {
		return Array[T]{}, err
	}
	_ = os.Remove(file.Name()) // where this works, the file goes with the process however that ends
	return Array[T]{file: file}, nil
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
	case a.mapped:
		bytes, err = remap(a.bytes, size, a.file)
	default:
		if bytes, err = mapBytes(size, a.file); err == nil {
			copy(bytes, a.bytes)
			a.mapped = true
		}
	}
	if err != nil {
		where := "memory"
		if a.file != nil {
			where = "disk in " + os.TempDir()
		}
		return fmt.Errorf("no room for %d MiB of %s: %w", size>>20, where, err)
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

// Evict lets an array on disk leave memory until it is next used.
func (a *Array[T]) Evict() {
	if a.file != nil && a.mapped {
		evict(a.bytes)
	}
}

// Free empties the array.
func (a *Array[T]) Free() {
	if a.mapped {
		unmap(a.bytes)
	}
	if a.file != nil {
		_ = a.file.Close() // nothing in it is wanted
		_ = os.Remove(a.file.Name())
	}
	*a = Array[T]{}
}
