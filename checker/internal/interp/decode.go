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
	// In an annex, residents counts its objects so far, and depth those that are being read.
	annex            *holder
	residents, depth int
}

// What a decoder reads, when that is not a slot of the state.
const (
	paused   = -1 // a Pause
	inAnnex  = -3 // an annex
	detached = -2 // a slot's value without the heap, so that its references lead nowhere
)

func (d *decoder) byte() byte {
	b := d.text[0]
	d.text = d.text[1:]
	return b
}

func (d *decoder) number() int {
	n := 0
	for shift := 0; ; shift += 7 {
		b := d.byte()
		n |= int(b&0x7F) << shift
		if b < 0x80 {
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
		if d.slot == inAnnex {
			return d.resident()
		}
		v := d.window(code.Ref)
		id, leaves := d.allocate(d.number())
		v.Obj, d.objects[id].shared = id, d.slot == HeapSlot
		d.met = append(d.met, id)
		d.fill(leaves)
		return v
	case tagOldObject:
		v := d.window(code.Ref)
		if d.slot == inAnnex {
			d.met = d.annex.objects
		}
		v.Obj = d.met[d.number()]
		return v
	case tagShared:
		d.bound++
		return d.binding(d.bound - 1)
	}
}

func (d *decoder) binding(i int) code.Value {
	switch d.slot {
	case inAnnex:
		return d.remote()
	case paused:
		return d.piece.bound[i]
	case detached:
		id, _ := d.allocate(0)
		d.objects[id].shared = true
		return code.Value{Kind: code.Ref, Obj: id}
	}
	return d.bindingsOf(d.slot)[i]
}

// loadThread makes a process the running one, as this step has left it so far.
func (m *Machine) loadThread(process int) {
	d := decoder{Machine: m, slot: ProcessSlot(process), met: m.met[:0]}
	if earlier := m.written(d.slot); earlier != nil {
		d.text = earlier.Value
	} else {
		d.text = m.state.Slot(d.slot)
	}
	d.thread(process)
}

// thread decodes the rest of the text as the running thread.
func (d *decoder) thread(process int) {
	m, header := d.Machine, d.number()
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
	m.met = d.met
}
