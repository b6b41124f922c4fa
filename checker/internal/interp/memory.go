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

	objects   []object
	arena     []code.Value
	free      int
	allocated int
	strings   stringTable

	wholeHeap
	homes
	// heapDirty is set by a write to a shared object.
	heapDirty bool
	// lastFound is where a key was last found in some map: a hint, which is checked.
	lastFound int
}

// object is a run of leaves made since set-up.
type object struct {
	leaves []code.Value
	shared bool
	// absent is set until the annex that holds its leaves is opened.
	absent bool
	// home is the slot in whose annex it was found, or 0, and ordinal its number there.
	home, ordinal int32
	// The rest belongs to the encoder.
	mark      uint64
	low, high int32
	number    int32
	owner     int32
}

const arenaLeaves = 1 << 13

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
	m.state, m.dirty, m.objects = state, m.dirty[:0], m.objects[:0]
	m.serial++
	m.free, m.allocated = 0, 0
	m.strings.reset()
	if m.heapLoaded {
		clear(m.bindings)
	}
	m.heapLoaded, m.heapDirty = false, false
	m.homes.reset()
}

// allocate makes an object of zero leaves, which never move.
func (m *Machine) allocate(size int) (int32, []code.Value) {
	leaves := m.newLeaves(size)
	if m.setUp != nil {
		m.setUp.origins = append(m.setUp.origins, origin{})
	}
	m.objects = append(m.objects, object{leaves: leaves})
	return int32(len(m.objects) - 1), leaves
}

func (m *Machine) newLeaves(size int) []code.Value {
	if size > code.MaxLeaves {
		m.refuse("this allocation is too large: one value is limited to %d cells", code.MaxLeaves)
	}
	m.charge(size + 3)
	var leaves []code.Value
	if size > arenaLeaves/4 {
		leaves = make([]code.Value, size)
	} else {
		if m.free+size > len(m.arena) {
			m.arena, m.free = make([]code.Value, min(2*len(m.arena)+size+64, arenaLeaves)), 0
		}
		leaves = m.arena[m.free : m.free+size : m.free+size]
		m.free += size
		clear(leaves)
	}
	return leaves
}

func (m *Machine) charge(leaves int) {
	m.allocated += leaves
	if m.allocated > maxAllocated {
		m.refuse("%s allocates more than %d cells: is there a loop that never ends?", m.activity(), maxAllocated)
	}
}

// newObject returns a window on all of a new object, made of elements of type t.
func (m *Machine) newObject(size int, t *code.Type, role role) (code.Value, []code.Value) {
	id, leaves := m.allocate(size)
	if m.setUp != nil {
		m.setUp.origins[id] = origin{of: t, role: role}
	}
	return code.Value{Kind: code.Ref, Obj: id}.Window(0, size, 0), leaves
}

func (m *Machine) newBox(n int64, leaves ...code.Value) code.Value {
	id, contents := m.allocate(len(leaves))
	copy(contents, leaves)
	return code.Value{Kind: code.Box, N: n, Obj: id}
}

// unbox returns a box's leaves, and none for any other value.
func (m *Machine) unbox(v code.Value) []code.Value {
	switch {
	case v.Kind != code.Box:
		return nil
	case v.Obj < 0:
		return m.sys.boxes[^v.Obj]
	}
	return m.objects[v.Obj].leaves
}

func (m *Machine) isShared(p code.Value) bool {
	return p.Kind == code.Static && !m.sys.isStatic(p.Offset()) || p.Kind == code.Ref && m.objects[p.Obj].shared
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

// publish makes every object that values reach shared, for good.
func (m *Machine) publish(values []code.Value) {
	for _, v := range values {
		if (v.Kind == code.Ref || v.Kind == code.Box && v.Obj >= 0) && !m.objects[v.Obj].shared {
			m.objects[v.Obj].shared = true
			m.publish(m.objects[v.Obj].leaves)
		}
	}
}

// saveMemory adds the cells that the step wrote, and the heap, to its outcome.
func (m *Machine) saveMemory() {
	for _, cell := range m.dirty {
		m.outcome.Writes = append(m.outcome.Writes, Write{Slot: m.sys.CellSlot(cell), Value: m.encodeCell(cell)})
	}
	m.saveHeap()
}
