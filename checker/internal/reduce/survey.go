package reduce

import (
	"math/bits"
	"slices"

	"github.com/mc/mc/checker/internal/steps"
)

// slotSet is a set of slots, by their numbers.
type slotSet []uint64

func newSlotSet(slots int) slotSet      { return make(slotSet, (slots+63)/64) }
func (s slotSet) has(slot int32) bool   { return s[slot>>6]>>(slot&63)&1 != 0 }
func (s slotSet) add(slot int32)        { s[slot>>6] |= 1 << (slot & 63) }
func (s slotSet) include(other slotSet) { mask(s).include(mask(other)) }

func (s slotSet) all(yield func(int32) bool) {
	for w, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(int32(64*w + bits.TrailingZeros64(word))) {
				return
			}
		}
	}
}

// sample is a state on a random run.
type sample struct {
	// signs holds each cell's code, and each process's position.
	signs []uint32
	// needed is what some step or condition reads there, and written what the run then writes.
	needed, written slotSet
}

// Evidence is what random runs have shown of the states with one sign.
type Evidence struct {
	// Live holds the cells that, after some such state, were read before they were written.
	Live slotSet
	// States and Runs count the samples, and the runs that they are from.
	States, Runs int
	lastRun      int
}

// Survey is what random runs have shown of when cells are dead.
type Survey struct {
	// Signs holds, for each slot, the evidence for each of its signs.
	Signs [][]Evidence
	// Readers holds, for each process, the cells that it reads, and last those that conditions do.
	Readers []slotSet
	// Stale holds, for each cell, a code that it had while dead, plus one. Varies marks those that had two.
	Stale  []uint32
	Varies slotSet
	// States and Runs count all the samples, and their runs.
	States, Runs int
}

// BeginSurvey must come before the first Sample.
func (r *Reducer) BeginSurvey() {
	slots := r.Table.Slots()
	s := &Survey{Signs: make([][]Evidence, slots), Stale: make([]uint32, slots), Varies: newSlotSet(slots)}
	for range r.Processes + 1 {
		s.Readers = append(s.Readers, newSlotSet(slots))
	}
	r.Survey, r.Misses = s, make([]int, slots)
}

// absorb goes back along a run, working out which cells are live in each state.
func (s *Survey) absorb(run []sample) {
	s.Runs, s.States = s.Runs+1, s.States+len(run)
	live := newSlotSet(len(s.Signs))
	for _, at := range slices.Backward(run) {
		for w := range live {
			live[w] = live[w]&^at.written[w] | at.needed[w]
		}
		for slot, sign := range at.signs {
			s.note(int32(slot), sign, live)
			if live.has(int32(slot)) {
				continue
			}
			if s.Stale[slot] != 0 && s.Stale[slot] != 1+sign {
				s.Varies.add(int32(slot))
			}
			s.Stale[slot] = 1 + sign
		}
	}
}

func (s *Survey) note(slot int32, sign uint32, live slotSet) {
	if missing := int(sign) + 1 - len(s.Signs[slot]); missing > 0 {
		s.Signs[slot] = append(s.Signs[slot], make([]Evidence, missing)...)
	}
	e := &s.Signs[slot][sign]
	e.States++
	if e.Live == nil {
		e.Live = newSlotSet(len(s.Signs))
	}
	if e.lastRun != s.Runs {
		e.lastRun, e.Runs = s.Runs, e.Runs+1
	}
	e.Live.include(live)
}

// Sample notes a state of a random run, with the edge that the run takes
// from it. out holds the state's edges, and the conditions are those that are looked at there.
func (m *Merger) Sample(state []uint64, conditions []int, out *steps.Successors, taken int) {
	m.refresh()
	slots := m.Table.Slots()
	at := sample{signs: make([]uint32, slots), needed: newSlotSet(slots), written: newSlotSet(slots)}
	needs := func(reader int, reads mask) {
		m.toSet(at.needed, reads)
		m.toSet(m.Survey.Readers[reader], reads)
	}
	reads := make(mask, len(state))
	for _, condition := range conditions {
		m.cursor.ProbeCondition(condition, state, reads)
	}
	needs(m.Processes, reads)
	for process := range m.Processes {
		clear(reads)
		m.cursor.Probe(process, state, reads)
		nth := 0
		for i, edge := range out.Edges {
			if edge.Process() != process {
				continue
			}
			written := m.retrace(state, edge, nth, reads)
			nth++
			if i == taken {
				m.toSet(at.written, written)
			}
		}
		needs(process, reads)
	}
	for slot := range int32(slots) {
		at.signs[slot] = m.sign(state, slot)
	}
	if m.cursor.Err == nil {
		m.run = append(m.run, at)
	}
}

// retrace follows an edge. It returns what that writes, and adds to reads what it reads first.
func (m *Merger) retrace(state []uint64, edge steps.Edge, branch int, reads mask) (written mask) {
	state, written = slices.Clone(state), make(mask, len(state))
	for range 1 + edge.Merged() {
		step := m.probe(edge.Process(), state)
		if m.cursor.Err != nil {
			break
		}
		for w := range reads {
			reads[w] |= m.reads[w] &^ written[w]
		}
		m.cursor.Take(step, branch, state, written)
		branch = 0
	}
	return written
}

func (m *Merger) toSet(set slotSet, bits mask) {
	for slot := range int32(m.Table.Slots()) {
		if m.Table.Code(bits, slot) != 0 {
			set.add(slot)
		}
	}
}

// sign returns a process's position or a cell's code. Other slots tell nothing.
func (m *Merger) sign(state []uint64, slot int32) uint32 {
	if process := int(slot - m.Table.ProcessSlot(0)); process >= 0 && process < m.Processes {
		return uint32(m.cursor.Position(process, state))
	}
	if m.Table.IsCell(slot) {
		return m.Table.Code(state, slot)
	}
	return 0
}

// EndRun adds the samples since it was last called to the survey.
func (m *Merger) EndRun() {
	if len(m.run) > 0 {
		m.Survey.absorb(m.run)
	}
	m.run = m.run[:0]
}
