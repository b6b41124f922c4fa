package interp

import (
	"maps"
	"slices"

	"github.com/mc/mc/checker/internal/code"
)

// A slot's encoding says only that it has a reference to a shared object. Where each
// leads is kept elsewhere: for a plain system in the one slot of the heap, and for a
// refined one in the annexes of homes.go. The first is simple, and the second is
// fast; the tests count states both ways.

// wholeHeap is the heap of a plain system, once a run has read it.
type wholeHeap struct {
	heapLoaded   bool
	heapEncoding string
	// bindings holds where each slot's references lead.
	bindings map[int][]code.Value
}

// bindingsOf returns where a slot's references to shared objects lead.
func (m *Machine) bindingsOf(slot int) []code.Value {
	if m.sys.refined {
		h := m.holderOf(slot)
		m.openAnnex(h)
		return h.targets
	}
	m.loadHeap()
	return m.bindings[slot]
}

// rebind replaces a slot's references. If it had any, bindingsOf must have come first.
func (m *Machine) rebind(slot int, bound []code.Value) {
	switch {
	case m.sys.refined:
		m.retarget(slot, bound)
	case len(bound) > 0:
		m.loadHeap()
		m.bindings[slot] = slices.Clone(bound)
	case m.heapLoaded:
		delete(m.bindings, slot)
	}
}

// saveHeap adds what the step has done to shared objects to its outcome.
func (m *Machine) saveHeap() {
	if m.sys.refined {
		m.saveHomes()
		return
	}
	if !m.heapLoaded {
		return
	}
	if heap := m.encodeHeap(); m.heapDirty || heap != m.heapEncoding {
		m.write(Write{Slot: HeapSlot, Value: heap})
	}
}

func (m *Machine) loadHeap() {
	if m.heapLoaded {
		return
	}
	m.heapLoaded, m.heapEncoding = true, m.state.Slot(HeapSlot)
	for d := (decoder{Machine: m, slot: HeapSlot, text: m.heapEncoding}); d.more(); {
		slot := d.number()
		bound := make([]code.Value, d.number())
		d.fill(bound)
		m.bindings[slot] = bound
	}
}

// encodeHeap writes each slot's bindings, with the shared objects that they reach.
func (m *Machine) encodeHeap() string {
	slots := slices.Sorted(maps.Keys(m.bindings))
	m.encoder.begin(true)
	for _, slot := range slots {
		for _, v := range m.bindings[slot] {
			m.encoder.reach(v)
		}
	}
	for _, slot := range slots {
		m.encoder.putNumber(slot)
		m.encoder.putAll(m.bindings[slot])
	}
	if len(m.encoder.out) > maxSlotBytes {
		m.outgrown(HeapSlot)
	}
	return string(m.encoder.out)
}
