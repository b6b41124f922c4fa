package interp

import (
	"math/bits"

	"github.com/mc/mc/checker/internal/code"
)

// exactCapacity is the length up to which append grows a slice by no more than it
// must, so that equal queues are equal states however they were built.
const exactCapacity = 256

// sliceOperation reports false if the instruction has to wait for the next step.
func (m *Machine) sliceOperation(in *code.Instr, r []code.Value) bool {
	a, b, t := m.get(r, in.A), m.get(r, in.B), in.Type
	switch in.Op {
	case code.OpIndex:
		checkIndex(b.N, t.Len)
		return m.index(r[in.Dst:][:in.Size], m.span(r, in.Args[0]), int(b.N))
	case code.OpIndexString:
		checkIndex(b.N, len(m.text(a)))
		r[in.Dst] = code.Int(int(m.text(a)[b.N]))
	case code.OpSlice:
		r[in.Dst] = m.slice(in, r)
	case code.OpMakeSlice:
		r[in.Dst] = m.makeSlice(t.Elem, a.N, b.N)
	case code.OpAppend:
		return m.append(&r[in.Dst], a, b, t.Elem)
	case code.OpCopy:
		n := min(a.Length(), b.Length())
		if n > 0 {
			if (m.isShared(a) || m.isVolatile(b, n)) && !m.mayStep() {
				return false
			}
			m.fuel -= n / 8
			m.store(a, m.read(b, n))
		}
		r[in.Dst] = code.Int(n / t.Elem.Size)
	case code.OpClearSlice:
		if a.Length() > 0 {
			if m.isShared(a) && !m.mayStep() {
				return false
			}
			m.fuel -= a.Length() / 8
			m.store(a, make([]code.Value, a.Length()))
		}
	case code.OpToArray:
		r[in.Dst] = m.toArray(a, t)
	case code.OpFromString:
		r[in.Dst] = m.fromString(m.text(a), t)
	case code.OpToString:
		if t.Class == code.Slice && m.isVolatile(a, a.Length()) && !m.mayStep() {
			return false
		}
		r[in.Dst] = m.toString(a, t)
	case code.OpNextRune:
		m.nextRune(r[in.A:], r[in.Dst:])
	}
	return true
}

func checkIndex(i int64, length int) {
	if i < 0 {
		panic(faultf("index out of range [%d]", i))
	}
	if i >= int64(length) {
		panic(faultf("index out of range [%d] with length %d", i, length))
	}
}

// element returns the address of an element of a slice, or of a pointer's array.
func element(v code.Value, i int64, t *code.Type) code.Value {
	if t.Class == code.Pointer {
		notNil(v)
		t = t.Elem
		checkIndex(i, t.Len)
	} else if i < 0 || i > code.MaxLeaves || int(i)*t.Elem.Size >= v.Length() {
		checkIndex(i, v.Length()/t.Elem.Size)
	}
	return v.Window(v.Offset()+int(i)*t.Elem.Size, t.Elem.Size, 0)
}

func (vs *values) slice(in *code.Instr, r []code.Value) code.Value {
	v, t := vs.get(r, in.A), in.Type
	var length, capacity int
	limit := "length"
	switch t.Class {
	case code.Text:
		length = len(vs.text(v))
		capacity = length
	case code.Pointer:
		notNil(v)
		t = t.Elem
		length, capacity = t.Len, t.Len
	default:
		length, capacity, limit = v.Length()/t.Elem.Size, v.Extent()/t.Elem.Size, "capacity"
	}
	bounds, given := [3]int64{0, int64(length), int64(capacity)}, in.Args[1:]
	for i := range bounds {
		if in.N&(1<<i) != 0 {
			bounds[i], given = vs.get(r, given[0].Reg).N, given[1:]
		}
	}
	checkBounds(bounds, in.N&4 != 0, capacity, limit)
	low, high, end := int(bounds[0]), int(bounds[1]), int(bounds[2])
	switch {
	case t.Class == code.Text:
		return vs.newString(vs.text(v)[low:high])
	case v.IsZero():
		return v
	case low == end:
		return code.Value{Kind: code.Empty}
	}
	size := t.Elem.Size
	return v.Window(v.Offset()+low*size, (end-low)*size, (high-low)*size)
}

// checkBounds words its faults as Go does, since a model may recover and read them.
func checkBounds(bounds [3]int64, full bool, capacity int, limit string) {
	const prefix = "slice bounds out of range "
	low, high, end := bounds[0], bounds[1], bounds[2]
	tail := ""
	if full {
		tail = ":"
	}
	switch {
	case end < 0:
		panic(faultf(prefix+"[::%d]", end))
	case end > int64(capacity):
		panic(faultf(prefix+"[::%d] with %s %d", end, limit, capacity))
	case high < 0:
		panic(faultf(prefix+"[:%d%s]", high, tail))
	case high > end && full:
		panic(faultf(prefix+"[:%d:%d]", high, end))
	case high > end:
		panic(faultf(prefix+"[:%d] with %s %d", high, limit, capacity))
	case low < 0:
		panic(faultf(prefix+"[%d:%s]", low, tail))
	case low > high:
		panic(faultf(prefix+"[%d:%d%s]", low, high, tail))
	}
}

func (vs *values) makeSlice(of *code.Type, length, capacity int64) code.Value {
	if length < 0 {
		panic(faultf("makeslice: len out of range"))
	}
	if capacity < length {
		panic(faultf("makeslice: cap out of range"))
	}
	slice, _ := vs.newSlice(of, int(min(length, code.MaxLeaves+1)), int(min(capacity, code.MaxLeaves+1)))
	return slice
}

func (vs *values) newSlice(of *code.Type, length, capacity int) (code.Value, []code.Value) {
	if capacity == 0 {
		return code.Value{Kind: code.Empty}, nil
	}
	v, leaves := vs.newObject(capacity*of.Size, of, elements)
	return v.Window(0, capacity*of.Size, length*of.Size), leaves
}

func (m *Machine) append(result *code.Value, to, more code.Value, of *code.Type) bool {
	had, added := to.Length(), more.Length()
	if added == 0 {
		*result = to
		return true
	}
	fits := had+added <= to.Extent()
	shared := m.isVolatile(more, added) || fits && m.isShared(to) || !fits && m.isVolatile(to, had)
	if shared && !m.mayStep() {
		return false
	}
	if fits {
		m.fuel -= added / 8
		m.store(to.Window(to.Offset()+had, added, 0), m.read(more, added))
		*result = to.Window(to.Offset(), to.Extent(), had+added)
		return true
	}
	length := (had + added) / of.Size
	capacity := length
	if length > exactCapacity {
		capacity = max(length, min(1<<bits.Len(uint(length-1)), code.MaxLeaves/of.Size))
	}
	grown, leaves := m.newSlice(of, length, capacity)
	copy(leaves, m.read(to, had))
	copy(leaves[had:], m.read(more, added))
	*result = grown
	return true
}

func (vs *values) toArray(slice code.Value, array *code.Type) code.Value {
	switch length := slice.Length() / array.Elem.Size; {
	case length < array.Len:
		panic(faultf("cannot convert slice with length %d to array or pointer to array with length %d", length, array.Len))
	case slice.IsZero():
		return slice
	case array.Len == 0:
		p, _ := vs.newObject(1, array, single)
		return p
	}
	return slice.Window(slice.Offset(), array.Size, 0)
}
