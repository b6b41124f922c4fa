package code

// Kind says what a leaf's other fields mean.
type Kind uint8

// The kinds of leaf. The zero Value is the zero of every type.
const (
	Scalar Kind = iota // N is an integer, a bool, or a function that captures nothing
	String             // N numbers a non-empty string
	Static             // a window on the cells that exist after set-up
	Ref                // a window on object Obj
	Box                // immutable leaves Obj: an interface of type N, closure N, or a map's entries
	Empty              // a slice that is not nil and has no capacity
)

// Value is one leaf. Pointers, slices and maps are windows; a map's is on the
// single leaf that holds its entries.
type Value struct {
	N    int64
	Obj  int32
	Kind Kind
}

// MaxLeaves bounds a type, an object and the static cells, so that a window's
// three numbers fit in N.
const MaxLeaves = 1 << 20

const (
	windowBits = 21
	windowMask = 1<<windowBits - 1
)

// Window returns a window on the same memory as v. All three numbers count
// leaves: extent is what can be reached, and length what a slice now holds.
func (v Value) Window(offset, extent, length int) Value {
	v.N = int64(offset)<<(2*windowBits) | int64(extent)<<windowBits | int64(length)
	return v
}

// Offset is where a window begins.
func (v Value) Offset() int { return int(v.N >> (2 * windowBits)) }

// Extent is the number of leaves that a window can reach.
func (v Value) Extent() int { return int(v.N >> windowBits & windowMask) }

// Length is the number of leaves that a slice holds.
func (v Value) Length() int { return int(v.N & windowMask) }

// IsZero reports whether v is 0, false, "" or nil.
func (v Value) IsZero() bool { return v == Value{} }

// Int makes an integer leaf.
func Int(n int) Value { return Value{N: int64(n)} }

// Bool makes a boolean leaf.
func Bool(b bool) Value {
	if b {
		return Value{N: 1}
	}
	return Value{}
}
