package cmem

// Void is void *. It is nil, or holds a *T, a Ptr[T], a *Block or a number.
type Void any

type number uint64

// Box makes a void * of a pointer.
func Box[T any](p *T) Void {
	if p == nil {
		return nil
	}
	return p
}

// Box makes a void * of p.
func (p Ptr[T]) Box() Void {
	if p.IsNull() {
		return nil
	}
	return p
}

func (p Ptr[T]) isBoxedIn(v Void) bool {
	q, ok := v.(Ptr[T])
	return ok && p.Equal(q)
}

// Same is a == b, for void * values that Resolve has seen.
func Same(a, b Void) bool {
	if p, ok := a.(interface{ isBoxedIn(Void) bool }); ok {
		return p.isBoxedIn(b)
	}
	return a == b
}

// Block is memory that has been allocated, and gets its type when it is first used.
type Block struct {
	Size uint64
	// Key, if Keyed, is the value of its first member.
	Key   uint64
	Keyed bool
	// Old is what it starts as a copy of.
	Old   Void
	Typed Void
}

// Alloc returns zeroed memory.
func Alloc(size uint64) Void { return &Block{Size: size} }

// AllocKeyed returns zeroed memory whose first member is key.
func AllocKeyed(size, key uint64) Void { return &Block{Size: size, Key: key, Keyed: true} }

// Realloc returns memory that starts as a copy of old.
func Realloc(old Void, size uint64) Void { return &Block{Size: size, Old: old} }

// Resolve looks through a block that has its type.
func Resolve(v Void) Void {
	if b, ok := v.(*Block); ok && b.Typed != nil {
		return b.Typed
	}
	return v
}

// Elements says how many objects of a size fit in the block, after a header.
func (b *Block) Elements(header, size uint64) int {
	const most = 1 << 16
	if b.Size < header || (b.Size-header)/size > most {
		Trap("an allocation", "its size does not suit its type")
	}
	return int((b.Size - header) / size)
}

// Grown returns an array of n that begins with what old points at.
func Grown[T any](old Ptr[T], n int) Ptr[T] {
	array := make([]T, n)
	for i := range min(int64(n), old.length()-old.i) {
		array[i] = *old.Add(i).At()
	}
	return Ptr[T]{all: array}
}

// Word is an integer that may carry a pointer instead, such as a uintptr_t.
type Word struct {
	n uint64
	p Void
}

// WordOf holds a number.
func WordOf(n uint64) Word { return Word{n: n} }

// WordAt holds a pointer.
func WordAt(p Void) Word {
	if n, ok := p.(number); ok {
		return Word{n: uint64(n)}
	}
	return Word{p: p}
}

// Number is w as an integer.
func (w Word) Number() uint64 {
	if w.p != nil {
		Trap("a pointer used as a number", "mc has no addresses")
	}
	return w.n
}

// Pointer is w as a void *.
func (w Word) Pointer() Void {
	if w.n != 0 {
		return number(w.n)
	}
	return w.p
}
