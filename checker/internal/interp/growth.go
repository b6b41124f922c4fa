package interp

import (
	"maps"
	"slices"

	"github.com/mc/mc/checker/internal/code"
	"github.com/mc/mc/checker/internal/fault"
)

// Growing names the variable that most likely makes a slot take ever new values:
// the largest one in it, in a late state.
func (m *Machine) Growing(state State, slot int) (name string, size uint64, err error) {
	defer fault.Catch(&err)
	m.begin(state)
	if home, isAnnex := m.sys.HomeOf(slot); isAnnex {
		slot = home
	}
	name, size = m.largest(slot)
	if cell := m.sys.CellOf(slot); cell >= 0 {
		m.loadCell(cell)
		size = m.magnitude(m.cells[cell:][:1], map[int32]bool{})
	}
	return name, size, nil
}

func (m *Machine) largest(slot int) (name string, most uint64) {
	if slot == HeapSlot {
		m.loadHeap()
		for _, holder := range slices.Backward(slices.Sorted(maps.Keys(m.bindings))) {
			// Cells come first: a process that points into a shared variable is not its owner.
			if size := m.magnitude(m.bindings[holder], map[int32]bool{}); size > most {
				slot, most = holder, size
			}
		}
		if slot == HeapSlot {
			return "the shared heap", 0
		}
	}
	if cell := m.sys.CellOf(slot); cell >= 0 {
		if m.sys.refined && m.sys.mayRefer[cell] && m.variable[cell] {
			m.loadCell(cell)
			most = m.magnitude(m.cells[cell:][:1], map[int32]bool{})
		}
		return m.sys.CellName(cell), most
	}
	process := slot - ProcessSlot(0)
	if m.self != process {
		m.loadThread(process)
	}
	name, most = "the stack", uint64(len(m.frames))
	for i, f := range m.frames {
		for _, reg := range m.live(i) {
			size := m.magnitude(m.regs[f.base+int(reg):][:1], map[int32]bool{})
			if reg == code.RegDefers {
				size = m.deferred(m.regs[f.base+int(reg)])
			}
			if variable, named := f.fn.Variables[reg]; named && size > most && f.fn.Origin <= code.Library {
				name, most = variable, size
			} else if reg == code.RegDefers && size > most {
				name, most = "the list of deferred calls", size
			} else if size > 2*most+64 {
				name, most = "a local variable in "+f.fn.Name, size/2
			}
		}
	}
	for _, cell := range m.changedStatics {
		if size := m.magnitude(m.cells[cell:][:1], map[int32]bool{}); size > most {
			name, most = m.sys.CellName(cell), size
		}
	}
	return name + " of process " + m.sys.Processes[process].Name, most
}

func (vs *values) deferred(list code.Value) (calls uint64) {
	for ; !list.IsZero(); list = vs.unbox(list)[0] {
		calls++
	}
	return calls
}

// magnitude adds up the numbers and the lengths that leaves reach.
func (vs *values) magnitude(leaves []code.Value, seen map[int32]bool) (total uint64) {
	for _, v := range leaves {
		switch {
		case v.Kind == code.Scalar:
			total += min(uint64(max(v.N, -v.N)), 1<<32)
		case v.Kind == code.String:
			total += uint64(len(vs.text(v)))
		case (v.Kind == code.Ref || v.Kind == code.Box) && v.Obj >= 0 && !seen[v.Obj]:
			seen[v.Obj] = true
			total += uint64(len(vs.objects[v.Obj].leaves)) + vs.magnitude(vs.objects[v.Obj].leaves, seen)
		}
	}
	return total
}
