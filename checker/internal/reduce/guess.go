package reduce

import (
	"cmp"
	"math/bits"
	"slices"
)

const (
	// A wrong guess costs a new start, so a sign must have been seen in several runs.
	// Fewer will do for the position of the only process that reads the cell.
	runsForAny, runsForReader = 32, 4
	// A rule must make one in this many of the sampled states the same as another, and
	// so must all of them together.
	shareForAny, shareForReader, shareForAll = 200, 2000, 50
)

// EndSurvey guesses the rules, and reports whether there are any. If so, the table
// must make room, and the search begin again with a new plan.
func (m *Merger) EndSurvey() bool {
	s := m.survey
	m.survey = nil
	tally := s.newTally()
	whole := tally.distinct()
	var guesses []*Rule
	for cell := range int32(m.Table.Slots()) {
		if !m.Table.IsCell(cell) || !s.varies.has(cell) {
			continue
		}
		if rule := m.guess(s, cell); rule != nil {
			guesses = append(guesses, rule)
			tally.apply(rule, 1)
		}
	}
	// Two cells may be stale together, so each rule is judged with the others in force.
	left := tally.distinct()
	for _, rule := range guesses {
		tally.apply(rule, -1)
		without := tally.distinct()
		for ; rule != nil; rule = rule.Fallback {
			tally.apply(rule, 1)
			left = tally.distinct()
			rule.Saves = without - left
			if rule.Saves*shareForAny >= left || rule.ByReader && rule.Saves*shareForReader >= left {
				m.Rules = append(m.Rules, *rule)
				break
			}
			tally.apply(rule, -1)
			left = without
		}
	}
	if (whole-left)*shareForAll < left {
		m.Rules = nil
	}
	slices.SortStableFunc(m.Rules, func(a, b Rule) int { return cmp.Compare(b.Saves, a.Saves) })
	for i := range m.Rules {
		m.Rules[i].Forgotten = m.Table.Forgotten(m.Rules[i].Cell)
	}
	return len(m.Rules) > 0
}

// guess returns the rule under which a cell is most often dead, or nil.
func (r *Reducer) guess(s *survey, cell int32) *Rule {
	var readers []int
	for reader, cells := range s.readers {
		if cells.has(cell) {
			readers = append(readers, reader)
		}
	}
	if len(readers) == 0 {
		return &Rule{Cell: cell, Witness: noSlot}
	}
	var best, byReader *Rule
	most := 0
	if len(readers) == 1 && readers[0] < r.Processes {
		if rule, states := s.ruleBy(r.Table.ProcessSlot(readers[0]), cell, runsForReader); states > 0 {
			// Another witness is less likely to be right, so it must do clearly better.
			rule.ByReader = true
			best, byReader, most = rule, rule, states+states/4
		}
	}
	for witness := range int32(len(s.signs)) {
		if rule, states := s.ruleBy(witness, cell, runsForAny); states > most && witness != cell {
			rule.Fallback = byReader
			best, most = rule, states
		}
	}
	return best
}

// ruleBy returns a rule with the signs of a witness, seen in that many runs, under which
// a cell was never live, and the number of samples that have them.
func (s *survey) ruleBy(witness, cell int32, runs int) (rule *Rule, states int) {
	rule = &Rule{Cell: cell, Witness: witness}
	for sign, e := range s.signs[witness] {
		if e.runs >= min(runs, 1+len(s.runs)/4) && !e.live.has(cell) {
			rule.Signs, states = append(rule.Signs, uint32(sign)), states+e.states
		}
	}
	return rule, states
}

// tally counts how many of the sampled states differ, by their hashes, under some rules.
type tally struct {
	*survey
	hashes, table []uint64
	parts         map[*Rule][]uint32
}

func (s *survey) newTally() *tally {
	t := &tally{survey: s, table: make([]uint64, 2<<bits.Len(uint(s.states))), parts: map[*Rule][]uint32{}}
	for _, run := range s.runs {
		for i := range run {
			t.hashes = append(t.hashes, run[i].hash)
		}
	}
	return t
}

// hashOf is a slot's part of a state's hash, which is the sum of them all.
func hashOf(slot int32, code uint32) uint64 {
	high, low := bits.Mul64((uint64(slot)<<32+uint64(code)+1)*0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9^uint64(code)<<20^uint64(slot)<<1)
	return high ^ low
}

// apply puts a rule in force if times is 1, and takes it out again if it is -1.
func (t *tally) apply(rule *Rule, times int) {
	if t.parts[rule] == nil {
		t.parts[rule] = t.partsOf(rule)
	}
	for i, code := range t.parts[rule] {
		if code != kept {
			t.hashes[i] -= uint64(times) * hashOf(rule.Cell, code)
		}
	}
}

// kept stands for a code that a rule does not forget.
const kept = ^uint32(0)

// partsOf returns the code that a rule forgets in each sample. As in the search, a cell
// stays forgotten until it is written.
func (t *tally) partsOf(rule *Rule) []uint32 {
	var dead []bool
	if rule.Witness != noSlot {
		dead = make([]bool, len(t.signs[rule.Witness]))
	}
	for _, sign := range rule.Signs {
		dead[sign] = true
	}
	codes := make([]uint32, 0, len(t.hashes))
	for _, run := range t.runs {
		forgotten := false
		for k := range run {
			at, code := &run[k], kept
			if forgotten = forgotten || dead == nil || dead[at.signs[rule.Witness]]; forgotten {
				code, forgotten = at.signs[rule.Cell], !at.written.has(rule.Cell)
			}
			codes = append(codes, code)
		}
	}
	return codes
}

func (t *tally) distinct() (n int) {
	clear(t.table)
	last := uint64(len(t.table) - 1)
	for _, hash := range t.hashes {
		at := hash >> 1 & last
		for t.table[at] != 0 && t.table[at] != hash|1 {
			at = (at + 1) & last
		}
		if t.table[at] == 0 {
			t.table[at], n = hash|1, n+1
		}
	}
	return n
}
