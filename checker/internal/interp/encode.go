package interp

import (
	"encoding/binary"

	"github.com/mc/mc/checker/internal/code"
)

// The encoding of a slot is canonical: objects are numbered in the order they are
// met from the roots, each is cut to the part that some window can reach, and
// boxes are written out in full, having no identity. A byte below tagInt is a
// small integer.
const (
	tagInt = 0xF0 + iota
	tagFixedString
	tagString
	tagStatic
	tagEmpty
	tagBox
	tagNewObject
	tagWholeObject // a new object, and a pointer to all of it
	tagOldObject
	tagShared // the slot's next binding in the heap
)

// smallBias is added to a small integer, so that a few negative ones are small too.
const smallBias = 16

// maxSlotBytes bounds one slot's encoding.
const maxSlotBytes = 1 << 16

// encoder writes values as text. save.go decides which.
type encoder struct {
	*values
	// head is a second buffer, for what must come before out.
	out, head []byte
	// mark stamps the objects met by the current encoding.
	mark     uint64
	numbered int32
	// inHeap is true when shared objects are written out rather than bound.
	inHeap bool
	bound  []code.Value
	// live holds a thread's live registers, and ends where each frame's end.
	live []code.Value
	ends []int
	// home is the slot whose annex is being written.
	home int32
}

func (e *encoder) begin(inHeap bool) {
	e.mark++
	e.out, e.numbered, e.inHeap, e.bound = e.out[:0], 0, inHeap, e.bound[:0]
}

func (e *encoder) putNumber(n int) {
	rest := uint64(n)
	for ; rest >= 0x80; rest >>= 7 {
		e.putTag(byte(rest) | 0x80)
	}
	e.putTag(byte(rest))
}

func (e *encoder) putTag(tag byte) { e.out = append(e.out, tag) }

// reach finds the part of each object that can be reached from v.
func (e *encoder) reach(v code.Value) {
	if v.Kind == code.Ref || v.Kind == code.Box && v.Obj >= 0 {
		e.reachObject(v)
	}
}

func (e *encoder) reachObject(v code.Value) {
	o := &e.objects[v.Obj]
	low, high := int32(v.Offset()), int32(v.Offset()+v.Extent())
	if v.Kind == code.Box {
		low, high = 0, int32(len(o.leaves))
	} else if o.shared && !e.inHeap || o.absent {
		return
	}
	if o.mark != e.mark {
		o.mark, o.low, o.high, o.number, o.owner = e.mark, low, low, -1, noOwner
	}
	before, after := o.leaves[min(low, o.low):o.low], o.leaves[o.high:max(high, o.high)]
	o.low, o.high = min(low, o.low), max(high, o.high)
	for _, leaf := range before {
		e.reach(leaf)
	}
	for _, leaf := range after {
		e.reach(leaf)
	}
}

func (e *encoder) put(v code.Value) {
	switch v.Kind {
	case code.Scalar:
		if small := uint64(v.N + smallBias); small < tagInt {
			e.putTag(byte(small))
		} else {
			e.out = binary.AppendVarint(append(e.out, tagInt), v.N)
		}
	case code.String:
		if int(v.N) < len(e.sys.strings.texts) {
			e.putTag(tagFixedString)
			e.putNumber(int(v.N))
		} else {
			e.putTag(tagString)
			e.putNumber(len(e.text(v)))
			e.out = append(e.out, e.text(v)...)
		}
	case code.Static:
		e.putTag(tagStatic)
		e.putWindow(v, 0)
	case code.Empty:
		e.putTag(tagEmpty)
	case code.Box:
		e.putTag(tagBox)
		e.putNumber(int(v.N))
		e.putAll(e.unbox(v))
	case code.Ref:
		e.putReference(v)
	}
}

func (e *encoder) putAll(leaves []code.Value) {
	e.putNumber(len(leaves))
	e.putLeaves(leaves)
}

func (e *encoder) putLeaves(leaves []code.Value) {
	text := e.out
	for i := 0; i < len(leaves) && len(text) <= maxSlotBytes; i++ {
		if small := uint64(leaves[i].N + smallBias); small < tagInt && leaves[i].Kind == code.Scalar {
			text = append(text, byte(small))
			continue
		}
		e.out = text
		e.put(leaves[i])
		text = e.out
	}
	e.out = text
}

// putObject writes an object where it is first met, through v.
func (e *encoder) putObject(v code.Value, o *object) {
	if v.Extent() == int(o.high-o.low) && v.Length() == 0 {
		e.putTag(tagWholeObject)
	} else {
		e.putTag(tagNewObject)
		e.putWindow(v, o.low)
	}
	e.putAll(o.leaves[o.low:o.high])
}

func (e *encoder) putWindow(v code.Value, origin int32) {
	e.putNumber(v.Offset() - int(origin))
	e.putNumber(v.Extent())
	e.putNumber(v.Length())
}

func (e *encoder) putReference(v code.Value) {
	o := &e.objects[v.Obj]
	switch {
	case o.shared && !e.inHeap:
		e.putTag(tagShared)
		e.bound = append(e.bound, v)
	case e.inHeap && e.sys.refined:
		e.putInAnnex(v)
	case o.number >= 0:
		e.putTag(tagOldObject)
		e.putWindow(v, o.low)
		e.putNumber(int(o.number))
	default:
		o.number = e.numbered
		e.numbered++
		e.putObject(v, o)
	}
}

func (e *encoder) encoded() string { return string(e.out) }
