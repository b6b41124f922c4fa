package interp

import (
	"cmp"
	"maps"
	"slices"

	"github.com/mc/mc/checker/internal/code"
)

// MapKey is a key, encoded, of the map whose entries set-up left in a cell.
type MapKey struct {
	Cell int
	Text string
}

// splitMap is a map of set-up whose likely keys each have a cell of their own, which
// holds zero or a box of the value. The map's own cell keeps any other entries, so
// the choice of keys affects only speed.
type splitMap struct {
	of *code.Type
	// cell is the map's own, and the keys' cells begin at first.
	cell, first int
	// keys holds them in order, as entries with zero values.
	keys []code.Value
	size int
}

func (s *splitMap) key(i int) []code.Value {
	return s.keys[i*(s.of.Key.Size+s.of.Elem.Size):][:s.of.Key.Size]
}

// Refine returns the same model with its states cut into finer slots, so that a step
// reads less: shared objects lie in annexes (homes.go), and each of the keys gets a
// cell, after the others. Its steps, and their branches, are the same.
//
// keys is a list to which only NewKeys has added, and whose maps' cells are variable.
func (s *System) Refine(keys []MapKey) *System {
	fine := *s
	fine.refined, fine.plainCells = true, len(s.cells)
	fine.hasSections = s.Program.Calls(code.InOverlap)
	if len(keys) == 0 {
		return &fine
	}
	fine.cells, fine.mayRefer, fine.boxes = slices.Clone(s.cells), slices.Clone(s.mayRefer), slices.Clone(s.boxes)
	fine.strings = stringTable{slices.Clone(s.strings.texts), maps.Clone(s.strings.numbers)}
	fine.splits = make([]*splitMap, len(s.cells))
	m := fine.NewMachine(nil, false)
	byCell := map[int][][]code.Value{}
	for _, key := range keys {
		m.begin(nil)
		leaves := make([]code.Value, s.regionOf(key.Cell).of.Key.Size)
		(&decoder{Machine: m, text: key.Text}).fill(leaves)
		byCell[key.Cell] = append(byCell[key.Cell], m.fix(leaves))
	}
	for _, cell := range slices.Sorted(maps.Keys(byCell)) {
		m.split(cell, byCell[cell])
	}
	if s.guardsOf != nil {
		fine.guardsOf = slices.Concat(s.guardsOf, make([][]*guard, len(fine.cells)-len(s.cells)))
	}
	return &fine
}

// fix makes the strings and boxes among some leaves the system's own.
func (m *Machine) fix(leaves []code.Value) []code.Value {
	sys, texts := m.sys, m.textsOf(leaves, nil)
	var fix func(leaves []code.Value) []code.Value
	fix = func(leaves []code.Value) []code.Value {
		leaves = slices.Clone(leaves)
		for i, v := range leaves {
			switch v.Kind {
			case code.String:
				if _, ok := sys.strings.numbers[texts[0]]; !ok {
					sys.strings.add(texts[0], int64(len(sys.strings.texts)))
				}
				leaves[i].N, texts = sys.strings.numbers[texts[0]], texts[1:]
			case code.Box:
				leaves[i] = sys.fixedBox(v.N, fix(m.unbox(v)))
			}
		}
		return leaves
	}
	return fix(leaves)
}

// textsOf lists the strings among some leaves. Fixing one renumbers the run's own.
func (m *Machine) textsOf(leaves []code.Value, texts []string) []string {
	for _, v := range leaves {
		if v.Kind == code.String {
			texts = append(texts, m.text(v))
		}
		texts = m.textsOf(m.unbox(v), texts)
	}
	return texts
}

func (s *System) fixedBox(n int64, leaves []code.Value) code.Value {
	s.boxes = append(s.boxes, leaves)
	return code.Value{Kind: code.Box, N: n, Obj: ^int32(len(s.boxes) - 1)}
}

// split gives keys their cells, and moves set-up's entries for them there.
func (m *Machine) split(cell int, keys [][]code.Value) {
	sys, t := m.sys, m.sys.regionOf(cell).of
	s := &splitMap{of: t, cell: cell, first: len(sys.cells), size: len(keys)}
	slices.SortFunc(keys, func(a, b []code.Value) int { return m.orderKeys(a, b, t.Key) })
	rest, mayRefer := slices.Clone(m.unbox(sys.cells[cell])), slices.Contains(appendMayRefer(nil, t.Elem), true)
	for _, key := range keys {
		var entry code.Value
		if at, found := m.find(t, rest, key); found {
			entry = sys.fixedBox(0, slices.Clone(rest[at+len(key):][:t.Elem.Size]))
			rest = slices.Delete(rest, at, at+len(key)+t.Elem.Size)
		}
		s.keys = append(append(s.keys, key...), make([]code.Value, t.Elem.Size)...)
		sys.cells, sys.mayRefer, sys.mapOf = append(sys.cells, entry), append(sys.mayRefer, mayRefer), append(sys.mapOf, cell)
	}
	sys.splits[cell], sys.cells[cell] = s, code.Value{}
	if len(rest) > 0 {
		sys.cells[cell] = sys.fixedBox(0, rest)
	}
}

// Variable extends a plain system's marks to a refined one's cells.
func (s *System) Variable(plain []bool) []bool {
	return slices.Concat(plain, slices.Repeat([]bool{true}, len(s.mapOf)))
}

// plainCell returns the cell that a key's cell was split from, and any other as it is.
func (s *System) plainCell(cell int) int {
	if s.refined && cell >= s.plainCells {
		return s.mapOf[cell-s.plainCells]
	}
	return cell
}

// MaySplit reports whether a cell holds the entries of a map that could be split.
// Guards and overlapping sections watch each access to a map's one cell.
func (s *System) MaySplit(cell int) bool {
	return cell >= 0 && cell < s.plainCells && s.IsMapEntries(cell) && (s.guardsOf == nil || s.guardsOf[cell] == nil) && !s.hasSections
}

// NewKeys lists the keys in some values of a map's own cell, in a fixed order. It
// leaves out those that point to an object made by a process, which has no lasting
// address, and gives up if there are more than most.
func (s *System) NewKeys(cell int, values []string, most int) []MapKey {
	m, t := s.NewMachine(nil, false), s.regionOf(cell).of
	found := map[MapKey]bool{}
	for _, value := range values {
		m.begin(nil)
		d := decoder{Machine: m, slot: detached, text: value}
		for entry := range slices.Chunk(m.unbox(d.value()), t.Key.Size+t.Elem.Size) {
			m.encoder.begin(false)
			for _, leaf := range entry[:t.Key.Size] {
				m.encoder.put(leaf)
			}
			if len(m.encoder.bound) == 0 {
				found[MapKey{cell, string(m.encoder.out)}] = true
			}
		}
		if len(found) > most {
			return nil
		}
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b MapKey) int { return cmp.Compare(a.Text, b.Text) })
}
