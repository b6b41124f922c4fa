// Package cmem is what translated C calls for the things that Go does not have:
// pointer arithmetic, untyped pointers and the functions of string.h. It is run
// by mc as a part of each translation.
//
// What would crash in C panics here, and so violates "assertions". What C leaves
// undefined but would probably survive is a trap: mc does not know the outcome.
package cmem

import "github.com/mc/mc/model"

// Trap ends the run unchecked. Its result is for panic, which tells Go that the
// code after it is not reached.
func Trap(name, reason string) string {
	model.Unchecked(name, reason)
	return reason
}

const nullPointer = "a null pointer is followed"

// Ptr is a pointer of a type on which the C does arithmetic. It knows its array.
type Ptr[T any] struct {
	one *T
	all []T
	i   int64
}

// One points at an object that is in no array.
func One[T any](p *T) Ptr[T] { return Ptr[T]{one: p} }

// In points at an element of an array, or just past its end.
func In[T any](array []T, i int64) Ptr[T] { return Ptr[T]{all: array}.Add(i) }

// Element is In for a type whose pointers are Go's own, which cannot point past the end.
func Element[T any](array []T, i int64) *T {
	if i == int64(len(array)) {
		Trap("&", "it points past the end of an array")
	}
	return &array[i]
}

// IsNull reports whether p is the null pointer.
func (p Ptr[T]) IsNull() bool { return p.one == nil && p.all == nil }

func (p Ptr[T]) length() int64 {
	if p.one != nil {
		return 1
	}
	return int64(len(p.all))
}

// At returns the object that p points at.
func (p Ptr[T]) At() *T {
	if p.all != nil {
		return &p.all[p.i]
	}
	Touch(p.one)
	Bound(p.i, 1)
	return p.one
}

// Add is p + n.
func (p Ptr[T]) Add(n int64) Ptr[T] {
	i := p.i + n
	if i < 0 || i > p.length() {
		Trap("pointer arithmetic", "it leaves its object")
	}
	return Ptr[T]{p.one, p.all, i}
}

func (p Ptr[T]) sharesObject(q Ptr[T]) bool {
	if len(p.all) == 0 || len(q.all) == 0 {
		return p.one == q.one && len(p.all) == len(q.all) && p.IsNull() == q.IsNull()
	}
	return &p.all[0] == &q.all[0]
}

// Equal is p == q.
func (p Ptr[T]) Equal(q Ptr[T]) bool { return p.i == q.i && p.sharesObject(q) }

// Minus is p - q.
func (p Ptr[T]) Minus(q Ptr[T]) int64 {
	if !p.sharesObject(q) {
		Trap("pointer arithmetic", "its operands point into different objects")
	}
	return p.i - q.i
}

// Touch crashes where following p would.
func Touch[T any](p *T) {
	if p == nil {
		panic(nullPointer)
	}
}

// Bound crashes unless i is an index of an array of n.
func Bound(i, n int64) {
	if i < 0 || i >= n {
		panic("an index lies outside its array")
	}
}

// Index hides a constant from Go, which would refuse one that is out of range.
func Index(i int64) int64 { return i }

// Active traps unless a union's member is the one last written, or none has been.
func Active(written, member int32, name string) {
	if written != 0 && written != member {
		Trap(name, "another member of its union was written last")
	}
}

// Count checks the right side of a shift.
func Count(n, bits int64) uint64 {
	if n < 0 || n >= bits {
		Trap("a shift", "C does not define one by so many bits")
	}
	return uint64(n)
}

// Integer is any of C's integer types.
type Integer interface {
	~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~uint32 | ~int64 | ~uint64
}

// FromBool is 1 or 0.
func FromBool[T Integer](b bool) T {
	if b {
		return 1
	}
	return 0
}
