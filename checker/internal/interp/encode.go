package interp

import (
	"encoding/binary"

	"github.com/mc/mc/checker/internal/code"
	"github.com/mc/mc/checker/internal/fault"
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

type encoder struct {
	// head is a second buffer, for what must come before text.
	text, head []byte
	// mark stamps the objects met by the current encoding.
	mark    uint64
	objects int32
	// inHeap is true when shared objects are written out rather than bound.
	inHeap bool
	bound  []code.Value
	// live holds a thread's live registers, and ends where each frame's end.
	live []code.Value
	ends []int
	// home is the slot whose annex is being written.
	home int32
}

func (m *Machine) beginEncoding(inHeap bool) {
	e := &m.encoder
	e.mark++
	e.text, e.objects, e.inHeap, e.bound = e.text[:0], 0, inHeap, e.bound[:0]
}

func (m *Machine) putNumber(n int) {
	rest := uint64(n)
	for ; rest >= 0x80; rest >>= 7 {
		m.putTag(byte(rest) | 0x80)
	}
	m.putTag(byte(rest))
}

func (m *Machine) putTag(tag byte) { m.encoder.text = append(m.encoder.text, tag) }

// reach finds the part of each object that can be reached from v.
func (m *Machine) reach(v code.Value) {
	if v.Kind == code.Ref || v.Kind == code.Box && v.Obj >= 0 {
		m.reachObject(v)
	}
}

func (m *Machine) reachObject(v code.Value) {
	o := &m.objects[v.Obj]
	low, high := int32(v.Offset()), int32(v.Offset()+v.Extent())
	if v.Kind == code.Box {
		low, high = 0, int32(len(o.leaves))
	} else if o.shared && !m.encoder.inHeap || o.absent {
		return
	}
	if o.mark != m.encoder.mark {
		o.mark, o.low, o.high, o.number, o.owner = m.encoder.mark, low, low, -1, noOwner
	}
	before, after := o.leaves[min(low, o.low):o.low], o.leaves[o.high:max(high, o.high)]
	o.low, o.high = min(low, o.low), max(high, o.high)
	for _, leaf := range before {
		m.reach(leaf)
	}
	for _, leaf := range after {
		m.reach(leaf)
	}
}

func (m *Machine) put(v code.Value) {
	e := &m.encoder
	switch v.Kind {
	case code.Scalar:
		if small := uint64(v.N + smallBias); small < tagInt {
			m.putTag(byte(small))
		} else {
			e.text = binary.AppendVarint(append(e.text, tagInt), v.N)
		}
	case code.String:
		if int(v.N) < len(m.sys.strings.texts) {
			m.putTag(tagFixedString)
			m.putNumber(int(v.N))
		} else {
			m.putTag(tagString)
			m.putNumber(len(m.text(v)))
			e.text = append(e.text, m.text(v)...)
		}
	case code.Static:
		m.putTag(tagStatic)
		m.putWindow(v, 0)
	case code.Empty:
		m.putTag(tagEmpty)
	case code.Box:
		m.putTag(tagBox)
		m.putNumber(int(v.N))
		m.putAll(m.unbox(v))
	case code.Ref:
		m.putReference(v)
	}
}

func (m *Machine) putAll(leaves []code.Value) {
	m.putNumber(len(leaves))
	m.putLeaves(leaves)
}

func (m *Machine) putLeaves(leaves []code.Value) {
	text := m.encoder.text
	for i := 0; i < len(leaves) && len(text) <= maxSlotBytes; i++ {
		if small := uint64(leaves[i].N + smallBias); small < tagInt && leaves[i].Kind == code.Scalar {
			text = append(text, byte(small))
			continue
		}
		m.encoder.text = text
		m.put(leaves[i])
		text = m.encoder.text
	}
	m.encoder.text = text
}

// putObject writes an object where it is first met, through v.
func (m *Machine) putObject(v code.Value, o *object) {
	if v.Extent() == int(o.high-o.low) && v.Length() == 0 {
		m.putTag(tagWholeObject)
	} else {
		m.putTag(tagNewObject)
		m.putWindow(v, o.low)
	}
	m.putAll(o.leaves[o.low:o.high])
}

func (m *Machine) putWindow(v code.Value, origin int32) {
	m.putNumber(v.Offset() - int(origin))
	m.putNumber(v.Extent())
	m.putNumber(v.Length())
}

func (m *Machine) putReference(v code.Value) {
	e, o := &m.encoder, &m.objects[v.Obj]
	switch {
	case o.shared && !e.inHeap:
		m.putTag(tagShared)
		e.bound = append(e.bound, v)
	case e.inHeap && m.sys.refined:
		m.putInAnnex(v)
	case o.number >= 0:
		m.putTag(tagOldObject)
		m.putWindow(v, o.low)
		m.putNumber(int(o.number))
	default:
		o.number = e.objects
		e.objects++
		m.putObject(v, o)
	}
}

// finishSlot returns the encoding, and records the slot's bindings.
func (m *Machine) finishSlot(slot int) string {
	if len(m.encoder.text) > maxSlotBytes {
		m.outgrown(slot)
	}
	text := m.encoded()
	if m.piece.held && slot == ProcessSlot(m.self) {
		m.bindingsOf(slot)
	}
	m.rebind(slot, m.encoder.bound)
	return text
}

func (m *Machine) encoded() string { return string(m.encoder.text) }

func (m *Machine) outgrown(slot int) {
	name, _ := m.largest(slot)
	how := "is too large: it"
	if cell := m.sys.CellOf(slot); m.state != nil && (cell < 0 || m.variable[cell]) && len(m.state.Slot(slot)) > maxSlotBytes/4 {
		how = "keeps growing, and"
	}
	err := fault.At(m.place().Position, "%s %s has passed the limit of %d KiB for one variable or process", name, how, maxSlotBytes>>10)
	err.Outgrown = true
	panic(err)
}

func (m *Machine) encodeCell(cell int) string {
	v := m.sys.cells[cell]
	if m.assigned[cell] == m.serial {
		v = m.cells[cell]
	}
	m.beginEncoding(false)
	m.put(v)
	return m.finishSlot(m.sys.CellSlot(cell))
}

func (m *Machine) live(i int) []int32 {
	f := &m.frames[i]
	return f.fn.Live(f.pc, i < len(m.frames)-1, m.narrate)
}

func (m *Machine) putThread() {
	m.beginEncoding(false)
	m.appendThread()
}

func (m *Machine) appendThread() {
	e := &m.encoder
	// The live registers are gathered first, frame by frame, so that each is looked for once.
	e.live, e.ends = e.live[:0], e.ends[:0]
	for i, f := range m.frames {
		for _, reg := range m.live(i) {
			e.live = append(e.live, m.regs[f.base+int(reg)])
		}
		e.ends = append(e.ends, len(e.live))
	}
	for _, v := range e.live {
		m.reach(v)
	}
	m.settleStatics()
	for _, cell := range m.changedStatics {
		m.reach(m.cells[cell])
	}
	m.putNumber(2*len(m.frames) + bit(m.endless))
	from := 0
	for i, f := range m.frames {
		m.putNumber(int(f.fn.ID))
		m.putNumber(int(f.pc))
		m.putLeaves(e.live[from:e.ends[i]])
		from = e.ends[i]
	}
	for _, cell := range m.changedStatics {
		m.putNumber(cell)
		m.put(m.cells[cell])
	}
}

func (m *Machine) saveThread() {
	m.putThread()
	var position uint64
	for _, f := range m.frames {
		position = (position ^ position>>29 + uint64(f.fn.ID)<<32 + uint64(f.pc)) * 0x9E3779B97F4A7C15
	}
	slot := ProcessSlot(m.self)
	m.write(Write{Slot: slot, Value: m.finishSlot(slot), Position: position>>8 | uint64(m.self)<<56})
}

// snapshot identifies the running thread within one step, unless it is too large.
func (m *Machine) snapshot() (text string, ok bool) {
	m.putThread()
	for _, v := range m.encoder.bound {
		m.putNumber(int(v.Obj))
		m.putWindow(v, 0)
	}
	return string(m.encoder.text), len(m.encoder.text) <= maxSlotBytes
}
