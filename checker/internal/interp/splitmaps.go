package interp

import (
	"slices"

	"github.com/mc/mc/checker/internal/code"
)

// splitOf returns nil for a map that is all in one leaf.
func (m *Machine) splitOf(p code.Value) *splitMap {
	if m.sys.splits == nil || p.Kind != code.Static {
		return nil
	}
	return m.sys.splits[p.Offset()]
}

// cellFor returns a key's own cell, if it has one.
func (m *Machine) cellFor(p code.Value, key []code.Value) (cell int, ok bool) {
	s := m.splitOf(p)
	if s == nil {
		return 0, false
	}
	at, ok := m.find(s.of, s.keys, key)
	return s.first + at/(s.of.Key.Size+s.of.Elem.Size), ok
}

// valueIn returns the value in a key's cell, or nil if the map lacks that key.
func (m *Machine) valueIn(cell int) []code.Value {
	if len(m.sections) > 0 {
		m.touchInSections(code.Value{Kind: code.Static}.Window(cell, 1, 0), 1, false)
	}
	m.loadCell(cell)
	return m.unbox(m.cells[cell])
}

func (m *Machine) setEntry(cell int, box code.Value) {
	m.store(code.Value{Kind: code.Static}.Window(cell, 1, 0), []code.Value{box})
}

// joined returns all the entries of a split map, in order.
func (m *Machine) joined(s *splitMap, rest []code.Value) (all []code.Value) {
	width := s.of.Key.Size + s.of.Elem.Size
	for i := range s.size {
		value := m.valueIn(s.first + i)
		for value != nil && len(rest) > 0 && m.orderKeys(rest, s.key(i), s.of.Key) < 0 {
			all, rest = append(all, rest[:width]...), rest[width:]
		}
		if value != nil {
			all = append(append(all, s.key(i)...), value...)
		}
	}
	return append(all, rest...)
}

// countSplit counts the keys' cells that are in use. It may pause between them, and
// then reports false: the count so far is all that the rest of the step depends on.
func (m *Machine) countSplit(s *splitMap) (count int, ok bool) {
	for tally := &m.piece.tally; tally.looked < s.size; tally.looked++ {
		if m.pausesInScan() {
			return 0, false
		}
		if m.valueIn(s.first+tally.looked) != nil {
			tally.found++
		}
	}
	count, m.piece.tally = m.piece.tally.found, tally{}
	return count, true
}

func (m *Machine) clearSplit(s *splitMap) {
	for cell := s.first; cell < s.first+s.size; cell++ {
		// Only a condition needs to look first: it may clear a map that is empty.
		if m.conditionAt == 0 && m.quiet == 0 || m.valueIn(cell) != nil {
			m.setEntry(cell, code.Value{})
		}
	}
}

// A range visits the keys that the map had when it began. Inside one step those can
// be read from the state one by one, rather than all at the start, provided that the
// step had not written any. Such a lazy iterator's box holds only the keys of the
// map's own cell, and its N is 1 + the number of keys' cells that it has passed.

func (m *Machine) mayRangeLazily(s *splitMap) bool {
	return m.atomicAt > 0 && !slices.ContainsFunc(m.dirty, func(cell int) bool { return cell >= s.first && cell < s.first+s.size })
}

// nextSplitKey advances a lazy iterator to the next key that the map began with, or
// to nil. It reports false if it has paused.
func (m *Machine) nextSplitKey(s *splitMap, keys *code.Value) (key []code.Value, ok bool) {
	for ; int(keys.N) <= s.size; keys.N++ {
		i := int(keys.N) - 1
		if rest := m.unbox(*keys); len(rest) > 0 && m.orderKeys(rest, s.key(i), s.of.Key) < 0 {
			break
		}
		if m.pausesInScan() {
			return nil, false
		}
		if m.hadEntry(s.first + i) {
			keys.N++
			m.lastFound = i * (s.of.Key.Size + s.of.Elem.Size)
			return s.key(i), true
		}
	}
	return m.popKey(s.of, *keys), true
}

// hadEntry reports whether a key's cell was in use when the step began.
func (m *Machine) hadEntry(cell int) bool {
	if m.assigned[cell] == m.serial {
		return m.state.Slot(m.sys.CellSlot(cell))[0] == tagBox
	}
	return m.valueIn(cell) != nil
}
