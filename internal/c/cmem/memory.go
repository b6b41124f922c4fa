package cmem

func count(name string, bytes, size uint64) int64 {
	if bytes%size != 0 {
		Trap(name, "it covers part of an object")
	}
	return int64(bytes / size)
}

// span returns the n elements from p, or nil if p is in no array.
func span[T any](name string, p Ptr[T], n int64) []T {
	if n > 1 && p.one != nil {
		Trap(name, "it covers more than the object that it is given")
	}
	if n > 0 {
		p.At()
		Bound(n-1, p.length()-p.i)
	}
	if p.all == nil {
		return nil
	}
	return p.all[p.i : p.i+n]
}

// Fill is memset, over objects of a size.
func Fill[T any](p Ptr[T], value T, bytes, size uint64) {
	n := count("memset", bytes, size)
	if all := span("memset", p, n); all != nil {
		for i := range all {
			all[i] = value
		}
	} else if n > 0 {
		*p.one = value
	}
}

// ClearTail is the part of a memset that falls on a flexible array.
func ClearTail[T any](tail []T, bytes, header, size uint64) {
	if bytes < header || (bytes-header)/size < uint64(len(tail)) && (bytes-header)%size != 0 {
		Trap("memset", "it covers part of an object")
	}
	clear(tail[:(bytes-header)/size])
}

// Copy is memmove, between objects of one type.
func Copy[T any](to, from Ptr[T], bytes, size uint64) {
	n := count("memcpy", bytes, size)
	if target, source := span("memcpy", to, n), span("memcpy", from, n); target != nil && source != nil {
		copy(target, source)
	} else if n > 0 {
		*to.At() = *from.At()
	}
}

// Bytes returns the bytes of some integers, the least significant first.
func Bytes[T Integer](p Ptr[T], bytes, size uint64) string {
	var text []byte
	for i := range bytes {
		text = append(text, byte(uint64(*p.Add(int64(i / size)).At())>>(8*(i%size))))
	}
	return string(text)
}

// SetBytes is the reverse of Bytes.
func SetBytes[T Integer](p Ptr[T], text string, size uint64) {
	for i := range count("memcpy", uint64(len(text)), size) {
		var value uint64
		for j := range size {
			value |= uint64(text[uint64(i)*size+j]) << (8 * j)
		}
		*p.Add(i).At() = T(value)
	}
}

// Order is the sign of the comparison of two strings.
func Order(a, b string) int32 {
	return FromBool[int32](a > b) - FromBool[int32](a < b)
}
