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

// sample is a state on a random run.
type sample struct {
	// signs holds each cell's code, and each process's position.
	signs []uint32
	hash  uint64
	// repeats is true if the run has been here before.
	repeats bool
	// needed is what some step or condition reads there, and written what the run then writes.
	needed, written slotSet
}

// BeginSurvey must come before the first Sample.
func (m *Merger) BeginSurvey() {
	slots := m.Table.Slots()
	m.survey = &survey{signs: make([][]evidence, slots), stale: make([]uint32, slots), varies: newSlotSet(slots)}
	for range m.Processes + 1 {
		m.survey.readers = append(m.survey.readers, newSlotSet(slots))
	}
}

// evidence is what the runs have shown of the states in which one slot has one sign.
type evidence struct {
	// live holds the cells that, after some such state, were read before they were written.
	live slotSet
	// states and runs count the samples, and the runs that they are from.
	states, runs, lastRun int
}

// survey is what random runs have shown of when cells are dead.
type survey struct {
	// runs holds those that have ended, and run the one that is being taken.
	runs [][]sample
	run  []sample
	// signs holds, for each slot, the evidence for each of its signs.
	signs [][]evidence
	// readers holds, for each process, the cells that it reads, and last those that conditions do.
	readers []slotSet
	// stale holds, for each cell, one more than a code that it had while dead. varies marks those that had two.
	stale  []uint32
	varies slotSet
	states int
}

// GoesRound reports whether the run has met nothing new for some time.
func (m *Merger) GoesRound() bool {
	const patience = 24
	run := m.survey.run
	return len(run) > patience && !slices.ContainsFunc(run[len(run)-patience:], func(at sample) bool { return !at.repeats })
}

// EndRun goes back along the run, working out which cells are live in each state.
func (m *Merger) EndRun() {
	s := m.survey
	s.runs, s.states = append(s.runs, s.run), s.states+len(s.run)
	live := newSlotSet(len(s.signs))
	for _, at := range slices.Backward(s.run) {
		for w := range live {
			live[w] = live[w]&^at.written[w] | at.needed[w]
		}
		for slot, sign := range at.signs {
			s.note(slot, sign, live)
		}
	}
	s.run = nil
}

func (s *survey) note(slot int, sign uint32, live slotSet) {
	if missing := int(sign) + 1 - len(s.signs[slot]); missing > 0 {
		s.signs[slot] = append(s.signs[slot], make([]evidence, missing)...)
	}
	e := &s.signs[slot][sign]
	if e.live == nil {
		e.live = newSlotSet(len(s.signs))
	}
	if e.lastRun != len(s.runs) {
		e.lastRun, e.runs = len(s.runs), e.runs+1
	}
	if !live.has(int32(slot)) {
		if s.stale[slot] != 0 && s.stale[slot] != 1+sign {
			s.varies.add(int32(slot))
		}
		s.stale[slot] = 1 + sign
	}
	e.states++
	e.live.include(live)
}

// Sample notes a state of a random run, with the edge that the run takes
// from it. out holds the state's edges, and the conditions are those that are looked at there.
func (m *Merger) Sample(state []uint64, conditions []int, out *steps.Successors, taken int) {
	m.refresh()
	slots := m.Table.Slots()
	at := sample{signs: make([]uint32, slots), needed: newSlotSet(slots), written: newSlotSet(slots)}
	needs := func(reader int, reads mask) {
		m.toSet(at.needed, reads)
		m.toSet(m.survey.readers[reader], reads)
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
		at.hash += hashOf(slot, m.Table.Code(state, slot))
	}
	at.repeats = slices.ContainsFunc(m.survey.run, func(earlier sample) bool { return earlier.hash == at.hash })
	if m.cursor.Err == nil {
		m.survey.run = append(m.survey.run, at)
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
		_, effect := step.Successor(branch, len(state))
		for w := range reads {
			to, writes := effect.Apply(w, state[w])
			state[w], reads[w], written[w] = to, reads[w]|m.reads[w]&^written[w], written[w]|writes
		}
		branch = 0
	}
	return written
}

func (m *Merger) toSet(set slotSet, slots mask) {
	for w, word := range slots {
		for ; word != 0; word &= word - 1 {
			set.add(m.Table.SlotAt(w, bits.TrailingZeros64(word)))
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
