package interp

import (
	"slices"

	"github.com/mc/mc/checker/internal/code"
)

// A range over an array copies it first, so a pause inside the loop would hold every
// element, and no two states would share one. Nothing changes during a condition, so
// there a refined machine puts off the copy, and reads each element when it is indexed.
// The array's first register then holds a box, with a number that no type has, of its address.

const deferredArray = 1 << 40

// defers reports whether a load from p has been put off.
func (m *Machine) defers(f *frame, in *code.Instr, p code.Value, r []code.Value) bool {
	if !m.sys.refined || m.conditionAt == 0 || m.sys.guardsOf != nil || m.sys.hasSections || !m.isVolatile(p, int(in.Size)) {
		return false
	}
	only, known := m.onlyIndexed[in]
	if !known {
		if m.onlyIndexed == nil {
			m.onlyIndexed = map[*code.Instr]bool{}
		}
		only = isOnlyIndexed(f.fn, in)
		m.onlyIndexed[in] = only
	}
	if only {
		clear(r[in.Dst:][:in.Size])
		r[in.Dst] = m.newBox(deferredArray, p)
	}
	return only
}

// isOnlyIndexed reports whether all that a function does with a load's result is to index it.
func isOnlyIndexed(fn *code.Func, load *code.Instr) bool {
	overlaps := func(s code.Span) bool { return s.Reg >= 0 && s.Reg < load.Dst+load.Size && load.Dst < s.Reg+s.Size }
	for i := range fn.Code {
		in := &fn.Code[i]
		args := in.Args
		if in.Op == code.OpIndex && args[0].Reg == load.Dst && args[0].Size == load.Size {
			args = args[1:]
		}
		if slices.ContainsFunc(args, overlaps) || in != load && overlaps(code.Span{Reg: in.Dst, Size: in.Size}) {
			return false
		}
	}
	return true
}

// index copies an element of an array value. It reports false if it has paused.
func (m *Machine) index(to, array []code.Value, i int) bool {
	if array[0].Kind != code.Box || array[0].N != deferredArray {
		copy(to, array[i*len(to):])
		return true
	}
	if !m.mayStep() {
		return false
	}
	p := m.unbox(array[0])[0]
	copy(to, m.read(p.Window(p.Offset()+i*len(to), len(to), 0), len(to)))
	return true
}
