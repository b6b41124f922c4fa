package steps

// Saved is what a checkpoint needs to read its packed states. The trees are
// simply learned again.
type Saved struct {
	Values    [][]string
	Stands    [][]int32
	Positions map[uint64]int32
	Layout    *Layout
	LaidOutAt int
	Moved     []bool
}

// Save returns the table's dictionaries and layout.
func (t *Table) Save() *Saved {
	saved := &Saved{Positions: t.positions, Layout: t.layout, LaidOutAt: t.laidOutAt, Moved: t.Moved}
	for _, s := range t.slots {
		saved.Values, saved.Stands = append(saved.Values, s.values), append(saved.Stands, s.positions)
	}
	return saved
}

// Restore puts a new table, made for the same model and cells, in a saved state.
func (t *Table) Restore(saved *Saved) {
	t.positions, t.laidOutAt, t.Moved = saved.Positions, saved.LaidOutAt, saved.Moved
	t.setLayout(saved.Layout)
	for i := range t.slots {
		s := &t.slots[i]
		s.values, s.positions = saved.Values[i], saved.Stands[i]
		for code, value := range s.values {
			s.codes[value] = uint32(code)
		}
	}
	t.dropTrees()
}
