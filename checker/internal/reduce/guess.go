package reduce

import (
	"cmp"
	"slices"
)

const (
	// A wrong guess costs a new start, so a sign must have been seen in several runs.
	// Fewer will do for the position of the only process that reads the cell.
	runsForAny, runsForReader = 32, 4
	// Any other rule that helps in less than one state in leastShare is not worth the risk.
	leastShare = 50
	// shortlist is how many witnesses are tried out for a cell.
	shortlist = 6
)

// EndSurvey guesses the rules, and reports whether there are any. If so, the table
// must make room, and the search begin again with a new plan.
func (m *Merger) EndSurvey() bool {
	for cell := range int32(m.Table.Slots()) {
		if !m.Table.IsCell(cell) {
			continue
		}
		if rule := m.guess(cell); rule != nil {
			rule.Forgotten = m.Table.Forgotten(cell)
			m.Rules = append(m.Rules, *rule)
		}
	}
	m.survey = nil
	return len(m.Rules) > 0
}

// guess returns the rule that would do the most for a cell, or nil.
func (m *Merger) guess(cell int32) *Rule {
	s := m.survey
	var readers []int
	for reader, cells := range s.readers {
		if cells.has(cell) {
			readers = append(readers, reader)
		}
	}
	if len(readers) == 0 {
		if len(s.signs[cell]) < 2 || !slices.ContainsFunc(s.signs[cell][1:], func(e evidence) bool { return e.states > 0 }) {
			return nil
		}
		return &Rule{Cell: cell, Witness: noSlot}
	}
	var best, byReader *Rule
	most := s.states / leastShare
	if len(readers) == 1 && readers[0] < m.Processes {
		c := s.candidate(cell, m.Table.ProcessSlot(readers[0]), runsForReader)
		if _, gain := s.tryOut(c); gain > 0 {
			// Another witness is less likely to be right, so it must do clearly better.
			byReader = c.rule(c.dead)
			best, most = byReader, most+gain+gain/4
		}
	}
	for _, c := range s.likeliest(cell) {
		if helpful, gain := s.tryOut(c); gain > most {
			best, most = c.rule(helpful), gain
			best.Fallback = byReader
		}
	}
	return best
}

// candidate is the signs of a witness under which a cell was never live.
type candidate struct {
	cell, witness int32
	dead          []bool
	states        int
}

func (s *survey) candidate(cell, witness int32, runs int) candidate {
	c := candidate{cell: cell, witness: witness, dead: make([]bool, len(s.signs[witness]))}
	for sign, e := range s.signs[witness] {
		if e.runs >= min(runs, 1+len(s.runs)/4) && !e.live.has(cell) {
			c.dead[sign], c.states = true, c.states+e.states
		}
	}
	return c
}

// likeliest returns the witnesses by which a cell is most often dead.
func (s *survey) likeliest(cell int32) (list []candidate) {
	for witness := range int32(len(s.signs)) {
		if c := s.candidate(cell, witness, runsForAny); witness != cell && c.states > s.states/leastShare {
			list = append(list, c)
		}
	}
	slices.SortStableFunc(list, func(a, b candidate) int { return cmp.Compare(b.states, a.states) })
	return list[:min(len(list), shortlist)]
}

// tryOut plays a candidate over the runs. A sign helps if the cell has had several values
// under it. Where the cell stays forgotten after the sign has gone, it has one value more.
func (s *survey) tryOut(c candidate) (helpful []bool, gain int) {
	first, varies := make([]uint32, len(c.dead)), make([]bool, len(c.dead))
	for _, run := range s.runs {
		for i := range run {
			if sign, value := run[i].signs[c.witness], 1+run[i].signs[c.cell]; c.dead[sign] {
				first[sign] = cmp.Or(first[sign], value)
				varies[sign] = varies[sign] || first[sign] != value
			}
		}
	}
	for _, run := range s.runs {
		forgotten := false
		for i := range run {
			switch {
			case varies[run[i].signs[c.witness]]:
				forgotten, gain = true, gain+1
			case forgotten && !c.dead[run[i].signs[c.witness]]:
				gain -= 2
			}
			forgotten = forgotten && !run[i].written.has(c.cell)
		}
	}
	return varies, gain
}

func (c candidate) rule(signs []bool) *Rule {
	rule := &Rule{Cell: c.cell, Witness: c.witness}
	for sign, chosen := range signs {
		if chosen {
			rule.Signs = append(rule.Signs, uint32(sign))
		}
	}
	return rule
}
