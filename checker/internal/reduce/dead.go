package reduce

import (
	"slices"

	"github.com/mc/mc/checker/internal/steps"
)

// Rule is a guess that a cell is dead while a witness has one of some signs: a cell
// a value, or a process a position. If the witness is noSlot, it always is.
type Rule struct {
	Cell, Witness int32
	Signs         []uint32
	// Forgotten is the code that the cell is then given.
	Forgotten uint32
	// ByReader marks a rule whose witness is the only process that reads the cell.
	ByReader bool
	// Saves is the number of sampled states that it made the same as another.
	Saves int
	// Fallback, if it is not nil, is a safer guess to use if this one proves wrong.
	Fallback *Rule
}

// dropMissedRules replaces the rules whose cells have been read while forgotten.
// From the third time on, the weaker half of the rest go too, which bounds the new starts.
func (r *Reducer) dropMissedRules() {
	if len(r.Table.Missed()) == 0 {
		return
	}
	for _, cell := range r.Table.Missed() {
		i := slices.IndexFunc(r.Rules, func(rule Rule) bool { return rule.Cell == cell })
		if fallback := r.Rules[i].Fallback; fallback != nil {
			r.Rules[i] = *fallback
			r.Rules[i].Forgotten = r.Table.Forgotten(cell)
		} else {
			r.Rules = slices.Delete(r.Rules, i, i+1)
		}
	}
	r.Table.ClearMissed()
	r.Misses++
	if r.Misses > 2 {
		r.Rules = r.Rules[:(len(r.Rules)+1)/2]
	}
}

// witness is the rules of one witness, for the table's present layout.
type witness struct {
	slot int32
	// cells holds, sign by sign, the bits of the dead cells.
	cells []uint64
}

func (m *Merger) layOutRules(words int) {
	m.witnesses, m.always, m.blank = m.witnesses[:0], zeroed(m.always, words), zeroed(m.blank, words)
	for _, rule := range m.Rules {
		m.Table.Put(m.blank, rule.Cell, rule.Forgotten)
		if rule.Witness == noSlot {
			m.Table.Mark(m.always, rule.Cell)
			continue
		}
		i := slices.IndexFunc(m.witnesses, func(w witness) bool { return w.slot == rule.Witness })
		if i < 0 {
			i, m.witnesses = len(m.witnesses), append(m.witnesses, witness{slot: rule.Witness})
		}
		for _, sign := range rule.Signs {
			w := &m.witnesses[i]
			w.cells = append(w.cells, make([]uint64, max(0, (int(sign)+1)*words-len(w.cells)))...)
			m.Table.Mark(w.cells[int(sign)*words:], rule.Cell)
		}
	}
}

// Forget blanks the dead cells of some successors.
func (m *Merger) Forget(out *steps.Successors) {
	if len(m.Rules) == 0 || m.cursor.Err != nil {
		return
	}
	words := m.Table.Words()
	m.refresh()
	for state := range slices.Chunk(out.States, words) {
		dead := append(m.reads[:0], m.always...)
		for i := range m.witnesses {
			w := &m.witnesses[i]
			if at := int(m.sign(state, w.slot)) * words; at < len(w.cells) {
				dead.include(w.cells[at:][:words])
			}
		}
		for w, bits := range dead {
			state[w] = state[w]&^bits | m.blank[w]&bits
		}
	}
}
