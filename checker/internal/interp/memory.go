package interp

import (
	"slices"

	"github.com/mc/mc/checker/internal/code"
)

// memory is a scratch copy of the part of a state that one run touches. Slots are
// decoded when first read, and a run that blocks is simply forgotten.
type memory struct {
	state    State
	variable []bool

	cells []code.Value
	// loaded and assigned hold the run in which each cell was last decoded or written.
	loaded, assigned []uint64
	serial           uint64
	dirty            []int
	// changedStatics lists, in order, the running process's static cells that it may have changed.
	changedStatics []int
	// readConstant is set by reading a cell that is taken for constant.
	readConstant bool

	wholeHeap
	homes
	// heapDirty is set by a write to a shared object.
	heapDirty bool
}

func newMemory(cells []code.Value, variable []bool) memory {
	return memory{
		variable: variable, cells: slices.Clone(cells),
		loaded: make([]uint64, len(cells)), assigned: make([]uint64, len(cells)),
		wholeHeap: wholeHeap{bindings: map[int][]code.Value{}},
	}
}

func (m *Machine) reset(state State) {
	for _, cell := range m.dirty {
		m.cells[cell] = m.sys.cells[cell]
	}
	m.resetStatics()
	m.state, m.dirty = state, m.dirty[:0]
	m.serial++
	m.dropObjects()
	if m.heapLoaded {
		clear(m.bindings)
	}
	m.heapLoaded, m.heapDirty = false, false
	m.homes.reset()
}

// isVolatile reports whether another process might write the first size leaves of p.
func (m *Machine) isVolatile(p code.Value, size int) bool {
	if p.Kind != code.Static {
		return size > 0 && m.isShared(p)
	}
	return slices.Contains(m.variable[p.Offset():p.Offset()+size], true)
}

// read returns the first size leaves of a window.
func (m *Machine) read(p code.Value, size int) []code.Value {
	if m.tracker != nil {
		m.tracker.touch(&m.tracker.loaded, p, size)
	}
	if len(m.sections) > 0 {
		m.touchInSections(p, size, false)
	}
	from := p.Offset()
	switch p.Kind {
	case code.Ref:
		return m.objectOf(p).leaves[from : from+size]
	case code.Static:
		m.checkGuards(from, size, false)
		for cell := from; cell < from+size && !m.sys.isStatic(cell); cell++ {
			m.loadCell(cell)
		}
		return m.cells[from : from+size]
	}
	return nil
}

// objectOf returns the object that a window is on, until another is made.
func (m *Machine) objectOf(p code.Value) *object {
	if m.objects[p.Obj].absent {
		m.fetch(p.Obj)
	}
	return &m.objects[p.Obj]
}

func (m *Machine) loadCell(cell int) {
	if !m.variable[cell] {
		m.readConstant = true
	} else if m.loaded[cell] != m.serial {
		m.loaded[cell] = m.serial
		m.piece.reads++
		slot := m.sys.CellSlot(cell)
		d := decoder{Machine: m, slot: slot, text: m.state.Slot(slot)}
		m.cells[cell] = d.value()
	}
}

// store writes values at the start of a window.
func (m *Machine) store(p code.Value, values []code.Value) {
	if m.tracker != nil {
		m.tracker.touch(&m.tracker.stored, p, len(values))
	}
	if len(m.sections) > 0 {
		m.touchInSections(p, len(values), true)
	}
	from := p.Offset()
	if p.Kind == code.Static {
		m.checkGuards(from, len(values), true)
		if m.sys.isStatic(from) {
			m.storeStatic(from, values)
			return
		}
	}
	if m.setUp == nil && m.isShared(p) {
		m.checkWritable(p)
		m.publish(values)
		m.watch.outdated = true
	}
	if p.Kind == code.Ref {
		o := m.objectOf(p)
		m.heapDirty = m.heapDirty || o.shared
		copy(o.leaves[from:], values)
		return
	}
	for cell := from; cell < from+len(values); cell++ {
		if m.assigned[cell] == m.serial {
			continue
		}
		if m.setUp == nil && m.sys.mayRefer[cell] {
			m.loadCell(cell) // the old value may hold a shared object alive
		}
		m.markAssigned(cell)
	}
	copy(m.cells[from:], values)
}

func (m *Machine) markAssigned(cell int) {
	m.loaded[cell], m.assigned[cell] = m.serial, m.serial
	m.dirty = append(m.dirty, cell)
}

// saveMemory adds the cells that the step wrote, and the heap, to its outcome.
func (m *Machine) saveMemory() {
	m.outcome.Writes = slices.Grow(m.outcome.Writes, len(m.dirty))
	for _, cell := range m.dirty {
		m.outcome.Writes = append(m.outcome.Writes, Write{Slot: m.sys.CellSlot(cell), Value: m.encodeCell(cell)})
	}
	m.saveHeap()
}
