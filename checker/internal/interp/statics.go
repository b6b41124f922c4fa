package interp

import (
	"slices"

	"github.com/mc/mc/checker/internal/code"
	"github.com/mc/mc/checker/internal/fault"
)

// A model.Static is a run of set-up's cells that has no slots. The machine holds
// the running process's values there, and the process's encoding ends with those
// that differ from what set-up left. So a static costs nothing until it is changed,
// and nothing again once it is changed back.

// declareStatic marks the object that a boxed pointer leads to.
func (vs *values) declareStatic(name string, boxed code.Value) {
	from := &vs.setUp.origins[vs.unbox(boxed)[0].Obj]
	from.name, from.perProcess = name, true
}

func (s *System) markStatics() {
	for _, r := range s.regions {
		if !r.perProcess {
			continue
		}
		if s.static == nil {
			s.static = make([]bool, len(s.cells))
		}
		for i := range r.size {
			s.static[r.start+i] = true
		}
	}
}

func (s *System) isStatic(cell int) bool { return cell < len(s.static) && s.static[cell] }

func (m *Machine) storeStatic(from int, values []code.Value) {
	if m.observing || m.quiet > 0 {
		m.refuse("the static %s is written %s, which may only read", m.sys.CellName(from), m.context())
	}
	if len(values) > 1 { // they may be these very cells, in an overlapping copy
		values = slices.Clone(values)
	}
	for i, v := range values {
		m.setStatic(from+i, v)
	}
}

func (m *Machine) setStatic(cell int, v code.Value) {
	if v == m.cells[cell] {
		return
	}
	if at, listed := slices.BinarySearch(m.changedStatics, cell); !listed {
		m.changedStatics = slices.Insert(m.changedStatics, at, cell)
	}
	m.cells[cell] = v
}

func (m *Machine) resetStatics() {
	for _, cell := range m.changedStatics {
		m.cells[cell] = m.sys.cells[cell]
	}
	m.changedStatics = m.changedStatics[:0]
}

// settleStatics leaves in the list only the cells that the process's state needs.
func (m *Machine) settleStatics() {
	if len(m.frames) == 0 {
		m.resetStatics()
	}
	m.changedStatics = slices.DeleteFunc(m.changedStatics, func(cell int) bool {
		if now := m.cells[cell]; now != m.sys.cells[cell] && (now.Kind != code.Box || !m.alike(now, m.sys.cells[cell])) {
			return false
		}
		m.cells[cell] = m.sys.cells[cell]
		return true
	})
}

// alike compares boxes by their contents, since they have no identity.
func (vs *values) alike(a, b code.Value) bool {
	return a == b || a.Kind == code.Box && b.Kind == code.Box && a.N == b.N && slices.EqualFunc(vs.unbox(a), vs.unbox(b), vs.alike)
}

// Static is one cell of a process's statics, as text.
type Static struct {
	Name, Initial, Value string
}

// Statics returns the cells of a process's statics that are not as set-up left them.
func (m *Machine) Statics(state State, process int) (statics []Static, err error) {
	defer fault.Catch(&err)
	m.begin(state)
	m.loadThread(process)
	m.self = -1 // looking is no access
	for _, cell := range m.changedStatics {
		name, t := m.sys.regionOf(cell).locate(cell, nil)
		statics = append(statics, Static{name, m.show(m.sys.cells[cell:], t), m.show(m.cells[cell:], t)})
	}
	return statics, nil
}
