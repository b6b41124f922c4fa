package interp

import (
	"github.com/mc/mc/checker/internal/fault"
)

// finishSlot returns the encoding, and records the slot's bindings.
func (m *Machine) finishSlot(slot int) string {
	if len(m.encoder.out) > maxSlotBytes {
		m.outgrown(slot)
	}
	text := m.encoder.encoded()
	if m.piece.held && slot == ProcessSlot(m.self) {
		m.bindingsOf(slot)
	}
	m.rebind(slot, m.encoder.bound)
	return text
}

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
	m.encoder.begin(false)
	m.encoder.put(v)
	return m.finishSlot(m.sys.CellSlot(cell))
}

func (m *Machine) live(i int) []int32 {
	f := &m.frames[i]
	return f.fn.Live(f.pc, i < len(m.frames)-1, m.narrate)
}

func (m *Machine) putThread() {
	m.encoder.begin(false)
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
		e.reach(v)
	}
	m.settleStatics()
	for _, cell := range m.changedStatics {
		e.reach(m.cells[cell])
	}
	e.putNumber(2*len(m.frames) + bit(m.endless))
	from := 0
	for i, f := range m.frames {
		e.putNumber(int(f.fn.ID))
		e.putNumber(int(f.pc))
		e.putLeaves(e.live[from:e.ends[i]])
		from = e.ends[i]
	}
	for _, cell := range m.changedStatics {
		e.putNumber(cell)
		e.put(m.cells[cell])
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
		m.encoder.putNumber(int(v.Obj))
		m.encoder.putWindow(v, 0)
	}
	return string(m.encoder.out), len(m.encoder.out) <= maxSlotBytes
}
