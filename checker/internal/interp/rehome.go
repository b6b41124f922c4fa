package interp

import (
	"cmp"
	"slices"

	"github.com/mc/mc/checker/internal/code"
)

// After a step the open annexes are worked out afresh. The closed ones are right as
// they stand, unless an object must move into one, the links into one have changed, or
// one names an object that has moved. Then that annex is opened too, and the work is
// done again. Garbage needs no wider search: every object can be reached from its own
// home's slot without leaving that home, so a link from a closed annex is a live one.

// noOwner is the owner of an object that has been reached, but not yet placed.
const noOwner = HeapSlot

// saveHomes adds the annexes that the step has changed to its outcome.
func (m *Machine) saveHomes() {
	if !m.moved && !m.heapDirty {
		return
	}
	for opened := -1; opened != len(m.open); {
		opened = len(m.open)
		m.placeObjects()
		if m.numberObjects() && m.checkInward() {
			m.checkOutward()
		}
	}
	for _, h := range m.open {
		m.putAnnex(h)
		if len(m.encoder.out) > maxSlotBytes {
			m.outgrown(h.slot)
		}
		if string(m.encoder.out) != h.annex {
			annex, _ := m.sys.AnnexOf(h.slot)
			m.outcome.Writes = append(m.outcome.Writes, Write{Slot: annex, Value: m.encoder.encoded()})
		}
	}
}

// rank orders slots, cells first: a process's wraps round.
func (m *Machine) rank(slot int32) uint32 { return uint32(slot - int32(m.sys.CellSlot(0))) }

// compareClaims puts first the link whose slot has the best claim to an object that it points at.
func (m *Machine) compareClaims(a, b link) int {
	if cells := int32(m.sys.CellSlot(0)); a.from >= cells || b.from >= cells {
		return cmp.Compare(m.rank(a.from), m.rank(b.from))
	}
	return cmp.Or(cmp.Compare(b.high-b.low, a.high-a.low), cmp.Compare(b.grip, a.grip), cmp.Compare(a.from, b.from))
}

// placeObjects finds the live part of each present object, and its owner.
func (m *Machine) placeObjects() {
	m.encoder.begin(true)
	roots := m.links[:0]
	m.inward = slices.DeleteFunc(m.inward, func(l link) bool { return m.isOpen(int(l.from)) })
	roots = append(roots, m.inward...)
	for _, h := range m.open {
		for i, target := range h.targets {
			roots = append(roots, linkTo(target, h.slot, gripOf(i)))
		}
	}
	// A closed home's links come joined, so an open one's must be, to be judged alike.
	roots = joinLinks(roots)
	m.links = roots
	slices.SortFunc(roots, m.compareClaims)
	for _, l := range roots {
		m.encoder.reach(code.Value{Kind: code.Ref, Obj: l.object}.Window(int(l.low), int(l.high-l.low), 0))
	}
	for _, l := range roots {
		if o := &m.objects[l.object]; l.grip != byObject && o.owner == noOwner {
			o.owner = l.from
		}
	}
	slices.SortFunc(roots, func(a, b link) int { return cmp.Compare(m.rank(a.from), m.rank(b.from)) })
	for _, l := range roots {
		switch o := &m.objects[l.object]; {
		case o.absent:
		case o.owner == noOwner, l.grip != byObject && o.owner == l.from:
			m.claim(o, l.from)
		}
	}
}

// claim gives an owner an object, and all that it reaches that has none.
func (m *Machine) claim(o *object, owner int32) {
	o.owner = owner
	for _, v := range o.leaves[o.low:o.high] {
		if v.Kind == code.Ref || v.Kind == code.Box && v.Obj >= 0 {
			if next := &m.objects[v.Obj]; next.owner == noOwner {
				m.claim(next, owner)
			}
		}
	}
}

// numberObjects numbers each open home's objects as putAnnex will meet them, and lists
// the links between homes. It reports false if it had to open an object's new home.
func (m *Machine) numberObjects() bool {
	opened := len(m.open)
	for _, l := range m.inward {
		m.openAnnex(m.holderOf(int(m.objects[l.object].owner)))
	}
	if len(m.open) > opened {
		return false
	}
	m.links = append(m.links[:0], m.inward...)
	for _, h := range m.open {
		m.encoder.home, m.encoder.numbered = int32(h.slot), 0
		for i, target := range h.targets {
			m.number(target, gripOf(i))
		}
	}
	m.links = joinLinks(m.links)
	return true
}

func (m *Machine) number(v code.Value, held grip) {
	if v.Kind != code.Ref && (v.Kind != code.Box || v.Obj < 0) {
		return
	}
	e, o := &m.encoder, &m.objects[v.Obj]
	switch {
	case v.Kind == code.Box && o.number == e.home:
		return
	case v.Kind == code.Box:
		o.number = e.home // a box has no identity, and is part of each home that has it
	case o.owner != e.home:
		m.links = append(m.links, linkTo(v, int(e.home), held))
		return
	case o.number >= 0:
		return
	default:
		o.number = e.numbered
		e.numbered++
	}
	for _, leaf := range o.leaves[o.low:o.high] {
		if leaf.Kind >= code.Ref {
			m.number(leaf, byObject)
		}
	}
}

// joinLinks sorts links, and makes one of those that differ only in what they reach.
func joinLinks(links []link) []link {
	order := func(a, b link) int {
		return cmp.Or(cmp.Compare(a.object, b.object), cmp.Compare(a.from, b.from), cmp.Compare(a.grip, b.grip))
	}
	slices.SortFunc(links, order)
	joined := links[:0]
	for _, l := range links {
		if last := len(joined) - 1; last >= 0 && order(joined[last], l) == 0 {
			joined[last].low, joined[last].high = min(joined[last].low, l.low), max(joined[last].high, l.high)
		} else {
			joined = append(joined, l)
		}
	}
	return joined
}

// checkInward opens the annexes that name an object wrongly now, and reports whether there were none.
func (m *Machine) checkInward() bool {
	opened := len(m.open)
	for _, l := range m.inward {
		if o := &m.objects[l.object]; o.owner != o.home || o.number != o.ordinal || o.low != 0 {
			m.openAnnex(m.holderOf(int(l.from)))
		}
	}
	return len(m.open) == opened
}

// checkOutward opens the homes of the absent objects whose links have changed.
func (m *Machine) checkOutward() {
	m.outward = joinLinks(m.outward)
	changed := m.kept[:0]
	for _, sides := range [][2][]link{{m.outward, m.links}, {m.links, m.outward}} {
		for _, l := range sides[0] {
			if m.objects[l.object].absent && !slices.Contains(sides[1], l) {
				changed = append(changed, l)
			}
		}
	}
	m.kept = changed
	for _, l := range changed {
		m.openAnnex(m.holderOf(int(m.objects[l.object].home)))
	}
}

func (m *Machine) putAnnex(h *holder) {
	e := &m.encoder
	e.out, e.home, e.numbered = e.out[:0], int32(h.slot), 0
	if len(h.targets) == 0 {
		return
	}
	e.putAll(h.targets)
	inward := m.kept[:0]
	for _, l := range m.links {
		if o := &m.objects[l.object]; o.owner == e.home {
			inward = append(inward, link{o.number, l.from, l.grip, l.low - o.low, l.high - o.low})
		}
	}
	m.kept = inward
	for _, l := range joinLinks(inward) {
		e.out = putNumbers(e.out, int(l.object), int(l.from), int(l.grip), int(l.low), int(l.high))
	}
}

// putInAnnex writes a reference to an object that numberObjects has seen.
func (e *encoder) putInAnnex(v code.Value) {
	o := &e.objects[v.Obj]
	switch {
	case o.owner != e.home:
		e.putTag(tagShared)
		e.putNumber(int(o.owner))
		e.putNumber(int(o.number))
		e.putWindow(v, o.low)
	case o.number < e.numbered:
		e.putTag(tagOldObject)
		e.putWindow(v, o.low)
		e.putNumber(int(o.number))
	default:
		e.numbered++
		e.putObject(v, o)
	}
}
