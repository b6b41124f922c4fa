package interp

import (
	"slices"

	"github.com/mc/mc/checker/internal/cause"
	"github.com/mc/mc/checker/internal/code"
)

// load returns the shades of a window that has been read.
func (t *Tracker) load(window code.Value) []shade {
	m, shades := t.m, make([]shade, window.Extent())
	for i := range shades {
		switch at := window.Offset() + i; {
		case window.Kind == code.Static && m.sys.isStatic(at):
			shades[i] = t.memory[&m.cells[at]]
		case window.Kind == code.Static && (m.variable[at] || t.Constants):
			slot := m.sys.CellSlot(at)
			shades[i] = shade{t.read(slot), &Copy{slot, t.index}}
		case window.Kind != code.Ref:
		case m.objects[window.Obj].shared:
			shades[i].node = t.read(HeapSlot)
		default:
			shades[i] = t.memory[&m.objects[window.Obj].leaves[at]]
		}
	}
	return shades
}

func (t *Tracker) read(slot int) cause.Node {
	if i, ok := t.writes[slot]; ok && slot != HeapSlot {
		return t.seen.Writes[i].Node
	}
	i, ok := t.reads[slot]
	if !ok {
		i = len(t.seen.Reads)
		node := t.Graph.Add(cause.Link{To: t.changed[slot], Strength: byWriter}, cause.Link{To: t.written[slot], Strength: byWriter * byLibrary})
		t.reads[slot], t.seen.Reads = i, append(t.seen.Reads, Access{Moment: t.action(), Slot: slot, Node: node, Inner: true})
	}
	read := &t.seen.Reads[i]
	read.Inner = read.Inner && t.m.inLibrary()
	if t.m.conditionAt > 0 && !t.m.observing && !read.Waits {
		t.waited = t.Graph.Join(t.waited, cause.Link{To: read.Node, Strength: 1})
		read.Waits, t.mood = true, t.waited
	}
	return read.Node
}

// store gives a window that has been written the shades of its new values.
func (t *Tracker) store(window code.Value, values []shade, address cause.Node) {
	m := t.m
	for i, value := range values[:min(len(values), window.Extent())] {
		switch at := window.Offset() + i; {
		case window.Kind == code.Static && m.sys.isStatic(at):
			t.memory[&m.cells[at]] = t.under(value, t.control(0))
		case window.Kind == code.Static:
			t.write(m.sys.CellSlot(at), value, address)
		case m.objects[window.Obj].shared:
			t.write(HeapSlot, value, address)
		default:
			t.memory[&m.objects[window.Obj].leaves[at]] = t.under(value, t.control(0))
		}
	}
}

func (t *Tracker) write(slot int, value shade, address cause.Node) {
	node := t.effect(t.Graph.Join(value.node, cause.Link{To: address, Strength: byAddress}))
	i, ok := t.writes[slot]
	if !ok {
		i = len(t.seen.Writes)
		t.writes[slot], t.seen.Writes = i, append(t.seen.Writes, Access{Moment: t.action(), Slot: slot, Inner: true})
	}
	w := &t.seen.Writes[i]
	if value.copy != nil && !t.m.inLibrary() && !slices.ContainsFunc(w.Locals, func(l Local) bool { return l.Copy == value.copy }) {
		w.Locals = append(slices.Clip(w.Locals), Local{Copy: value.copy})
	}
	w.Node, w.Inner = node, w.Inner && t.m.inLibrary()
}

// inLibrary reports whether a library's code is running, and not the model's own.
func (m *Machine) inLibrary() bool {
	for i := len(m.frames) - 1; i >= 0; i-- {
		if origin := m.frames[i].fn.Origin; origin <= code.Library {
			return origin == code.Library
		}
	}
	return false
}

// MayRefer reports whether a cell can hold a reference to an object that a process made.
func (s *System) MayRefer(cell int) bool { return s.mayRefer[cell] }
