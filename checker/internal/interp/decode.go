package interp

import (
	"github.com/mc/mc/checker/internal/code"
)

// decoder reads one slot's encoding into fresh objects.
type decoder struct {
	*Machine
	slot int
	text string
	// met holds the objects by their number in the encoding.
	met []int32
	// bound is how many of the slot's bindings have been used.
	bound int
}

func (d *decoder) byte() byte {
	b := d.text[0]
	d.text = d.text[1:]
	return b
}

func (d *decoder) number() int {
	n := 0
	for shift := 0; ; shift += 7 {
		b := d.byte()
		if n |= int(b&0x7F) << shift; b < 0x80 {
			return n
		}
	}
}

func (d *decoder) window(kind code.Kind) code.Value {
	offset, extent, length := d.number(), d.number(), d.number()
	return code.Value{Kind: kind}.Window(offset, extent, length)
}

func (d *decoder) fill(leaves []code.Value) {
	for i := range leaves {
		leaves[i] = d.value()
	}
}

func (d *decoder) value() code.Value {
	switch tag := d.byte(); tag {
	default:
		return code.Value{N: int64(tag) - 16}
	case tagInt:
		zigzag := uint64(d.number())
		return code.Value{N: int64(zigzag>>1) ^ -int64(zigzag&1)}
	case tagFixedString:
		return code.Value{Kind: code.String, N: int64(d.number())}
	case tagString:
		length := d.number()
		s := d.text[:length]
		d.text = d.text[length:]
		return d.newString(s)
	case tagStatic:
		return d.window(code.Static)
	case tagEmpty:
		return code.Value{Kind: code.Empty}
	case tagBox:
		n := d.number()
		id, leaves := d.allocate(d.number())
		d.fill(leaves)
		return code.Value{Kind: code.Box, N: int64(n), Obj: id}
	case tagNewObject:
		v := d.window(code.Ref)
		id, leaves := d.allocate(d.number())
		v.Obj, d.objects[id].shared = id, d.slot == HeapSlot
		d.met = append(d.met, id)
		d.fill(leaves)
		return v
	case tagOldObject:
		v := d.window(code.Ref)
		v.Obj = d.met[d.number()]
		return v
	case tagShared:
		d.loadHeap()
		d.bound++
		return d.bindings[d.slot][d.bound-1]
	}
}

func (m *Machine) loadHeap() {
	if m.heapLoaded {
		return
	}
	m.heapLoaded, m.heapEncoding = true, m.state.Slot(HeapSlot)
	for d := (decoder{Machine: m, slot: HeapSlot, text: m.heapEncoding}); d.text != ""; {
		slot := d.number()
		bound := make([]code.Value, d.number())
		d.fill(bound)
		m.bindings[slot] = bound
	}
}

// loadThread makes a process the running one, as this step has left it so far.
func (m *Machine) loadThread(process int) {
	var room [32]int32
	d := decoder{Machine: m, slot: ProcessSlot(process), met: room[:0]}
	if earlier := m.written(d.slot); earlier != nil {
		d.text = earlier.Value
	} else {
		d.text = m.state.Slot(d.slot)
	}
	header := d.number()
	m.frames, m.regs, m.self, m.endless = m.frames[:0], m.regs[:0], process, header&1 != 0
	for i := range header / 2 {
		fn := m.sys.Program.Funcs[d.number()]
		m.push(fn)
		f := &m.frames[i]
		f.pc = int32(d.number())
		for _, reg := range fn.Live(f.pc, i < header/2-1, m.narrate) {
			m.regs[f.base+int(reg)] = d.value()
		}
	}
	m.resetStatics()
	for d.text != "" {
		cell := d.number()
		m.setStatic(cell, d.value())
	}
}
