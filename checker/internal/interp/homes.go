package interp

import (
	"slices"

	"github.com/mc/mc/checker/internal/code"
)

// A refined system has no slot for the whole heap. Each shared object is kept with
// one slot, its home, much as a programmer would place it by hand:
//
//   - If slots point straight at it, the home is one of them: a cell if there is one, or
//     else the process that sees most of it and, if it can be, holds it before any other.
//   - If only objects do, it is the first of their homes.
//
// So a queue lies with its variable, and a request in it with the client that waits
// for it. Each slot that may hold a reference has a second slot, its annex, which has
//
//	where the slot's references lead, with the objects at home here written out, and
//	any other named by its home and its number there
//	the links into those objects from other homes
//
// and is empty if the slot has no references. All this follows from the heap alone,
// so states are as canonical as with one slot for it. A run opens an annex only when
// it needs what is inside; until then an object that is kept there is absent, a name
// without leaves. rehome.go puts things back in their places after a step.

// holder is what one run knows of a slot and its annex.
type holder struct {
	slot   int
	serial uint64
	opened bool
	// annex is as it was read, and targets is where the slot's references now lead.
	annex   string
	targets []code.Value
	// objects holds those that were at home here, by number, or -1 for one not yet met.
	objects []int32
	// resumed is set if a pause refers to one of them.
	resumed bool
}

// link is all that one home's references reach of an object that is kept in another.
type link struct {
	object, from int32
	grip         grip
	low, high    int32
}

// grip is how a home holds an object.
type grip int32

const (
	byObject grip = iota
	bySlot
	// byFirst is the slot's first reference, which for a process is the oldest on its stack.
	byFirst
)

func gripOf(reference int) grip {
	if reference == 0 {
		return byFirst
	}
	return bySlot
}

// homes is the part of the heap that one run has met.
type homes struct {
	holders []*holder // by slot
	open    []*holder
	// inward lists the links into the open annexes, and outward those out of them, as they were read.
	inward, outward []link
	// moved is set when some slot's references are not what they were.
	moved bool
	// links and kept are buffers of rehome.go.
	links, kept []link
}

// HomeOf returns the slot that an annex belongs to. ok is false for any other slot.
func (s *System) HomeOf(annex int) (slot int, ok bool) {
	slot = annex - s.CellSlot(len(s.cells))
	return slot, slot >= 0
}

// AnnexOf returns the annex of a process's or a cell's slot, if it can have one.
func (s *System) AnnexOf(slot int) (annex int, ok bool) {
	cell := s.CellOf(slot)
	return s.CellSlot(len(s.cells)) + slot, s.refined && slot != HeapSlot && (cell < 0 || s.mayRefer[cell])
}

func (h *homes) reset() {
	h.open, h.inward, h.outward, h.moved = h.open[:0], h.inward[:0], h.outward[:0], false
}

func (m *Machine) holderOf(slot int) *holder {
	if m.holders == nil {
		m.holders = make([]*holder, m.sys.CellSlot(len(m.cells)))
	}
	h := m.holders[slot]
	if h == nil {
		h = &holder{}
		m.holders[slot] = h
	}
	if h.serial != m.serial {
		*h = holder{slot: slot, serial: m.serial, targets: h.targets[:0], objects: h.objects[:0]}
	}
	return h
}

// isOpen reports whether this run knows a slot's annex.
func (m *Machine) isOpen(slot int) bool {
	return m.holders != nil && m.holders[slot] != nil && m.holders[slot].serial == m.serial && m.holders[slot].opened
}

// objectAt returns the object with a number in a home, which need not be open.
func (m *Machine) objectAt(h *holder, ordinal int) int32 {
	for len(h.objects) <= ordinal {
		h.objects = append(h.objects, -1)
	}
	if h.objects[ordinal] < 0 {
		h.objects[ordinal] = int32(len(m.objects))
		m.objects = append(m.objects, object{
			shared: true, absent: true, home: int32(h.slot), ordinal: int32(ordinal), owner: int32(h.slot), number: int32(ordinal),
		})
	}
	return h.objects[ordinal]
}

// fetch opens the home of an absent object.
func (m *Machine) fetch(id int32) {
	h := m.holderOf(int(m.objects[id].home))
	// What a piece began with is no reason to end it: the next would only read it again.
	if !h.resumed {
		m.piece.reads++
	}
	m.openAnnex(h)
}

// openAnnex reads a slot's annex, and decodes the objects that are at home there.
func (m *Machine) openAnnex(h *holder) {
	if h.opened {
		return
	}
	annex, _ := m.sys.AnnexOf(h.slot)
	h.opened, h.annex, m.open = true, m.state.Slot(annex), append(m.open, h)
	if h.annex == "" {
		return
	}
	d := decoder{Machine: m, slot: inAnnex, text: h.annex, annex: h}
	for range d.number() {
		h.targets = append(h.targets, d.value())
	}
	for d.more() {
		m.inward = append(m.inward, link{h.objects[d.number()], int32(d.number()), grip(d.number()), int32(d.number()), int32(d.number())})
	}
}

// resident decodes an object that is at home in the annex being read.
func (d *decoder) resident(v code.Value, size int) code.Value {
	v.Obj = d.objectAt(d.annex, d.residents)
	d.residents++
	leaves := d.newLeaves(size)
	d.objects[v.Obj].leaves, d.objects[v.Obj].absent = leaves, false
	d.depth++
	d.fill(leaves)
	d.depth--
	return v
}

// remote decodes a reference from the annex being read to an object in another.
func (d *decoder) remote() code.Value {
	id := d.objectAt(d.holderOf(d.number()), d.number())
	v := d.window(code.Ref)
	v.Obj = id
	held := byObject
	if d.depth == 0 {
		held = gripOf(len(d.annex.targets))
	}
	d.outward = append(d.outward, linkTo(v, d.annex.slot, held))
	return v
}

func linkTo(v code.Value, from int, held grip) link {
	return link{v.Obj, int32(from), held, int32(v.Offset()), int32(v.Offset() + v.Extent())}
}

// retarget gives a slot new references. If it had any, its annex is open.
func (m *Machine) retarget(slot int, targets []code.Value) {
	if len(targets) == 0 && !m.isOpen(slot) {
		return
	}
	h := m.holderOf(slot)
	if !h.opened {
		h.opened, m.open = true, append(m.open, h) // it is empty
	}
	m.moved = m.moved || !slices.Equal(h.targets, targets)
	h.targets = append(h.targets[:0], targets...)
}
