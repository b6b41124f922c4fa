package interp

import (
	"github.com/mc/mc/checker/internal/code"
)

// decoder reads one slot's encoding into fresh objects.
type decoder struct {
	*Machine
	slot int
	text string
	// at is how much of it has been read.
	at int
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
	inAnnex  = -2 // an annex
	detached = -3 // a slot's value without the heap, so that its references lead nowhere
)

func (d *decoder) byte() byte {
	d.at++
	return d.text[d.at-1]
}

func (d *decoder) more() bool { return d.at < len(d.text) }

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
	text, at := d.text, d.at
	for i := range leaves {
		if tag := text[at]; tag < tagInt {
			leaves[i] = code.Value{N: int64(tag) - smallBias}
			at++
			continue
		}
		d.at = at
		leaves[i] = d.value()
		at = d.at
	}
	d.at = at
}

func (d *decoder) value() code.Value {
	switch tag := d.byte(); tag {
	default:
		return code.Value{N: int64(tag) - smallBias}
	case tagInt:
		zigzag := uint64(d.number())
		return code.Value{N: int64(zigzag>>1) ^ -int64(zigzag&1)}
	case tagFixedString:
		return code.Value{Kind: code.String, N: int64(d.number())}
	case tagString:
		length := d.number()
		d.at += length
		return d.newString(d.text[d.at-length : d.at])
	case tagStatic:
		return d.window(code.Static)
	case tagEmpty:
		return code.Value{Kind: code.Empty}
	case tagBox:
		n := d.number()
		id, leaves := d.allocate(d.number())
		d.fill(leaves)
		return code.Value{Kind: code.Box, N: int64(n), Obj: id}
	case tagWholeObject:
		size := d.number()
		return d.object(code.Value{Kind: code.Ref}.Window(0, size, 0), size)
	case tagNewObject:
		return d.object(d.window(code.Ref), d.number())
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

// object decodes the leaves of a new object, and returns a window on it.
func (d *decoder) object(window code.Value, size int) code.Value {
	if d.slot == inAnnex {
		return d.resident(window, size)
	}
	id, leaves := d.allocate(size)
	window.Obj, d.objects[id].shared = id, d.slot == HeapSlot
	d.met = append(d.met, id)
	d.fill(leaves)
	return window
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
			if d.text[d.at] == smallBias { // zero, as the register is
				d.at++
			} else {
				m.regs[f.base+int(reg)] = d.value()
			}
		}
	}
	m.resetStatics()
	for d.more() {
		cell := d.number()
		m.cells[cell], m.changedStatics = d.value(), append(m.changedStatics, cell)
	}
	m.met = d.met
}
