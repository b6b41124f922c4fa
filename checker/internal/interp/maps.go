package interp

import (
	"cmp"
	"slices"
	"sort"

	"github.com/mc/mc/checker/internal/code"
)

// A map is a pointer to one leaf, which holds a box of keys and values in key
// order, or zero if there are none. Nothing else refers to that box, so it is
// changed in place.

// mapOperation reports false if the instruction has to wait for the next step.
func (m *Machine) mapOperation(in *code.Instr, r []code.Value) bool {
	t, result := in.Type, r[in.Dst:][:in.Size]
	if in.Op == code.OpMakeMap {
		result[0], _ = m.newObject(1, t, entries)
		return true
	}
	if in.Op == code.OpNextEntry {
		return m.nextEntry(t, r[in.A:], result)
	}
	p := m.get(r, in.A)
	writes := in.Op == code.OpInsert || in.Op == code.OpDelete || in.Op == code.OpClearMap
	if (writes && m.isShared(p) || m.isVolatile(p, 1)) && !m.mayStep() {
		return false
	}
	switch in.Op {
	case code.OpLenMap:
		length, ok := m.lengthOf(t, p)
		if !ok {
			return false
		}
		result[0] = code.Int(length)
	case code.OpRangeMap:
		result[0], result[1] = p, m.keysOf(t, p)
	case code.OpLookup:
		value := m.lookUp(t, p, m.span(r, in.Args[1]))
		clear(result)
		copy(result, value)
		if len(result) > t.Elem.Size {
			result[t.Elem.Size] = code.Bool(value != nil)
		}
	case code.OpInsert:
		m.insert(t, p, m.span(r, in.Args[1]), m.span(r, in.Args[2]))
	case code.OpDelete:
		m.remove(t, p, m.span(r, in.Args[1]))
	case code.OpClearMap:
		if s := m.splitOf(p); s != nil {
			m.clearSplit(s)
		}
		if own := m.ownEntries(p); len(own) > 0 {
			m.editEntries(p, 0, len(own))
		}
	}
	return true
}

// entries returns all of a map's keys and values.
func (m *Machine) entries(p code.Value) []code.Value {
	if s := m.splitOf(p); s != nil {
		return m.joined(s, m.ownEntries(p))
	}
	return m.ownEntries(p)
}

// ownEntries leaves out those that have cells of their own.
func (m *Machine) ownEntries(p code.Value) []code.Value {
	if p.IsZero() {
		return nil
	}
	return m.unbox(m.read(p, 1)[0])
}

func (m *Machine) lengthOf(t *code.Type, p code.Value) (length int, ok bool) {
	if s := m.splitOf(p); s != nil {
		if length, ok = m.countSplit(s); !ok {
			return 0, false
		}
	}
	return length + len(m.ownEntries(p))/(t.Key.Size+t.Elem.Size), true
}

// keysOf returns the box with which a range begins.
func (m *Machine) keysOf(t *code.Type, p code.Value) code.Value {
	var all []code.Value
	s := m.splitOf(p)
	lazy := s != nil && m.mayRangeLazily(s)
	if lazy {
		all = m.ownEntries(p)
	} else {
		all = m.entries(p)
	}
	width := t.Key.Size + t.Elem.Size
	id, keys := m.allocate(len(all) / width * t.Key.Size)
	for entry := range slices.Chunk(all, width) {
		keys = keys[copy(keys, entry[:t.Key.Size]):]
	}
	return code.Value{Kind: code.Box, N: int64(bit(lazy)), Obj: id}
}

// lookUp returns a key's value, or nil.
func (m *Machine) lookUp(t *code.Type, p code.Value, key []code.Value) []code.Value {
	if cell, ok := m.cellFor(p, key); ok {
		return m.valueIn(cell)
	}
	own := m.ownEntries(p)
	if at, found := m.find(t, own, key); found {
		return own[at+t.Key.Size:][:t.Elem.Size]
	}
	return nil
}

func (m *Machine) insert(t *code.Type, p code.Value, key, value []code.Value) {
	if p.IsZero() {
		panic(runtimeFault("assignment to entry in nil map"))
	}
	if cell, ok := m.cellFor(p, key); ok {
		m.setEntry(cell, m.newBox(0, value...))
		return
	}
	entry := slices.Concat(key, value)
	if at, found := m.find(t, m.ownEntries(p), key); found {
		m.editEntries(p, at, len(entry), entry...)
	} else {
		m.charge(len(entry))
		m.editEntries(p, at, 0, entry...)
	}
}

func (m *Machine) remove(t *code.Type, p code.Value, key []code.Value) {
	if cell, ok := m.cellFor(p, key); ok {
		if m.valueIn(cell) != nil {
			m.setEntry(cell, code.Value{})
		}
	} else if at, found := m.find(t, m.ownEntries(p), key); found {
		m.editEntries(p, at, t.Key.Size+t.Elem.Size)
	}
}

// editEntries replaces removed leaves of a map's entries, from at, by added.
func (m *Machine) editEntries(p code.Value, at, removed int, added ...code.Value) {
	box := m.read(p, 1)[0]
	if box.IsZero() || box.Obj < 0 {
		box = m.newBox(0, m.unbox(box)...)
	}
	o := &m.objects[box.Obj]
	m.fuel -= (len(o.leaves) - at) / 16
	o.leaves = slices.Replace(o.leaves, at, at+removed, added...)
	if len(o.leaves) == 0 {
		box = code.Value{}
	}
	o.shared = false // so that storing it publishes what was added
	m.store(p, []code.Value{box})
}

// find returns the leaf at which key's entry is, or belongs.
func (vs *values) find(t *code.Type, all, key []code.Value) (at int, found bool) {
	vs.checkHashable(key)
	width := t.Key.Size + t.Elem.Size
	// A range asks for one key after another.
	for _, at := range [...]int{vs.lastFound + width, vs.lastFound} {
		if at < len(all) && at%width == 0 && slices.Equal(all[at:at+len(key)], key) {
			vs.lastFound = at
			return at, true
		}
	}
	at = width * sort.Search(len(all)/width, func(i int) bool { return vs.orderKeys(all[i*width:], key, t.Key) >= 0 })
	for ; at < len(all) && vs.orderKeys(all[at:], key, t.Key) == 0; at += width {
		if vs.equal(all[at:at+len(key)], key) {
			vs.lastFound = at
			return at, true
		}
	}
	return at, false
}

func (vs *values) checkHashable(key []code.Value) {
	vs.fuel -= len(key)
	for _, leaf := range key {
		if leaf.Kind != code.Box {
			continue
		}
		if t := vs.typeOf(leaf); !t.Comparable {
			panic(faultf("hash of unhashable type %s", typeName(t)))
		}
		vs.checkFuel()
		vs.checkHashable(vs.unbox(leaf))
	}
}

// orderKeys sorts map keys. Objects made by processes have no lasting address, so
// pointers to them tie, and stay in order of insertion.
func (vs *values) orderKeys(a, b []code.Value, t *code.Type) int {
	switch t.Class {
	case code.Struct:
		for _, field := range t.Fields {
			if c := vs.orderKeys(a[field.Offset:], b[field.Offset:], field.Type); c != 0 {
				return c
			}
		}
		return 0
	case code.Array:
		for i := range t.Len {
			if c := vs.orderKeys(a[i*t.Elem.Size:], b[i*t.Elem.Size:], t.Elem); c != 0 {
				return c
			}
		}
		return 0
	case code.Interface:
		if a[0].N != b[0].N || a[0].IsZero() {
			return cmp.Compare(a[0].N, b[0].N)
		}
		return vs.orderKeys(vs.unbox(a[0]), vs.unbox(b[0]), vs.typeOf(a[0]))
	case code.Pointer:
		if a[0].Kind == code.Ref && b[0].Kind == code.Ref && vs.setUp == nil {
			return 0
		}
		return cmp.Or(cmp.Compare(a[0].Kind, b[0].Kind), cmp.Compare(a[0].Obj, b[0].Obj), cmp.Compare(a[0].N, b[0].N))
	}
	return vs.order(a[0], b[0], t)
}

// nextEntry advances the iterator (map, keys at the start) and gives (ok, key,
// value). It skips keys that have gone, and does not visit ones added since.
func (m *Machine) nextEntry(t *code.Type, iterator, result []code.Value) bool {
	p, keys := iterator[0], &iterator[1]
	if len(m.unbox(*keys)) > 0 && m.isVolatile(p, 1) && !m.mayStep() {
		return false
	}
	for {
		key, ok := m.nextKey(t, p, keys)
		if !ok {
			return false
		}
		if key == nil {
			clear(result)
			return true
		}
		if value := m.lookUp(t, p, key); value != nil {
			result[0] = code.Bool(true)
			copy(result[1+copy(result[1:], key):], value)
			return true
		}
	}
}

// nextKey returns nil after the last key, and reports false if it has paused.
func (m *Machine) nextKey(t *code.Type, p code.Value, keys *code.Value) (key []code.Value, ok bool) {
	if keys.N > 0 {
		return m.nextSplitKey(m.splitOf(p), keys)
	}
	return m.popKey(t, *keys), true
}

func (vs *values) popKey(t *code.Type, keys code.Value) (key []code.Value) {
	if left := &vs.objects[keys.Obj].leaves; len(*left) > 0 {
		key, *left = (*left)[:t.Key.Size], (*left)[t.Key.Size:]
	}
	return key
}
