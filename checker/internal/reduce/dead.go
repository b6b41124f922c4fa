package reduce

import (
	"slices"

	"github.com/mc/mc/checker/internal/steps"
)

// Rule is a guess that some cells are dead while a witness has a sign: a cell a value,
// or a process a position. If the witness is noSlot, they always are.
type Rule struct {
	Witness int32
	Sign    uint32
	Cells   []int32
}

// A wrong guess costs a new start, so a sign must have been seen in several runs. Fewer
// will do for the position of the only process that reads the cell.
const (
	runsForAny, runsForReader = 32, 4
	// A cell that is dead in less than one state in leastShare is not worth the risk.
	leastShare = 25
)

// guessRules picks, for each cell, the witness by which it is most often dead.
func (r *Reducer) guessRules() (rules []Rule) {
	if r.Survey == nil {
		return nil
	}
	for cell := range r.Survey.Varies.all {
		if !r.Table.IsCell(cell) {
			continue
		}
		witness, signs := r.bestWitness(cell)
		for _, sign := range signs {
			i := slices.IndexFunc(rules, func(rule Rule) bool { return rule.Witness == witness && rule.Sign == sign })
			if i < 0 {
				i, rules = len(rules), append(rules, Rule{Witness: witness, Sign: sign})
			}
			rules[i].Cells = append(rules[i].Cells, cell)
		}
	}
	return rules
}

// bestWitness returns a witness, and the signs of it under which a cell seems dead. After
// one wrong guess only the cell's sole reader is trusted, and after two nothing is.
func (r *Reducer) bestWitness(cell int32) (best int32, signs []uint32) {
	s, misses := r.Survey, r.Misses[cell]
	readers := s.readersOf(cell)
	if len(readers) == 0 && misses == 0 {
		return noSlot, []uint32{0}
	}
	most := s.States / leastShare
	for witness := range int32(len(s.Signs)) {
		runs := runsForAny
		switch sole := len(readers) == 1 && readers[0] < r.Processes && witness == r.Table.ProcessSlot(readers[0]); {
		case witness == cell, misses > 1, misses > 0 && !sole:
			continue
		case sole && misses == 0:
			runs = runsForReader
		}
		if dead, states := s.deadUnder(witness, cell, min(runs, 1+s.Runs/4)); states > most {
			best, signs, most = witness, dead, states
		}
	}
	return best, signs
}

func (s *Survey) readersOf(cell int32) (readers []int) {
	for reader, cells := range s.Readers {
		if cells.has(cell) {
			readers = append(readers, reader)
		}
	}
	return readers
}

// deadUnder returns the signs of a witness, seen in that many runs, under which a cell
// was never live, and the number of samples that had them.
func (s *Survey) deadUnder(witness, cell int32, runs int) (signs []uint32, states int) {
	for sign, e := range s.Signs[witness] {
		if e.Runs >= runs && !e.Live.has(cell) {
			signs, states = append(signs, uint32(sign)), states+e.States
		}
	}
	return signs, states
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
		dead := m.always
		if rule.Witness != noSlot {
			i := slices.IndexFunc(m.witnesses, func(w witness) bool { return w.slot == rule.Witness })
			if i < 0 {
				i, m.witnesses = len(m.witnesses), append(m.witnesses, witness{slot: rule.Witness})
			}
			w := &m.witnesses[i]
			w.cells = append(w.cells, make([]uint64, max(0, (int(rule.Sign)+1)*words-len(w.cells)))...)
			dead = w.cells[int(rule.Sign)*words:][:words]
		}
		for _, cell := range rule.Cells {
			m.Table.Mark(dead, cell)
			m.Table.Put(m.blank, cell, m.Forgotten[cell])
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
