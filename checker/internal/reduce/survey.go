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
	m.survey = &survey{signs: make([][]evidence, slots), stale: make([]uint32, slots), varies: newSlotSet(slots), seen: map[uint64]bool{}, slots: newSlotSet(slots)}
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
	// seen holds the hashes of that one's states.
	seen map[uint64]bool
	// signs holds, for each slot, the evidence for each of its signs.
	signs [][]evidence
	// readers holds, for each process, the cells that it reads, and last those that conditions do.
	readers []slotSet
	// stale holds, for each cell, one more than a code that it had while dead. varies marks those that had two.
	stale  []uint32
	varies slotSet
	states int
	// These are scratch space.
	reads, written, state mask
	slots                 slotSet
}

// Promising reports whether the runs so far have shown a cell with two values while it was dead.
func (m *Merger) Promising() bool {
	for cell := range int32(m.Table.Slots()) {
		if m.Table.IsCell(cell) && m.survey.varies.has(cell) {
			return true
		}
	}
	return false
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
	// Most slots keep their sign from one sample to the next, so the live cells need adding only if there are new ones.
	var later []uint32
	for _, at := range slices.Backward(s.run) {
		var added uint64
		for w, was := range live {
			live[w] = was&^at.written[w] | at.needed[w]
			added |= live[w] &^ was
		}
		for slot, sign := range at.signs {
			e := s.note(slot, sign, live)
			if added != 0 || later == nil || later[slot] != sign {
				e.live.include(live)
			}
		}
		later = at.signs
	}
	s.run = nil
	clear(s.seen)
}

// note counts a sample in which a slot has a sign, and returns the evidence for that sign.
func (s *survey) note(slot int, sign uint32, live slotSet) *evidence {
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
	return e
}

// Sample notes a state of a random run, given packed and as codes, with the edge that the run takes
// from it. out holds the state's edges, and the conditions are those that are looked at there.
func (m *Merger) Sample(state []uint64, codes []uint32, conditions []int, out *steps.Successors, taken int) {
	m.refresh()
	s, slots := m.survey, m.Table.Slots()
	at := sample{signs: slices.Clone(codes), needed: newSlotSet(slots), written: newSlotSet(slots)}
	s.reads = zeroed(s.reads, len(state))
	for _, condition := range conditions {
		m.cursor.ProbeCondition(condition, state, s.reads)
	}
	m.noteReads(&at, m.Processes)
	next := 0
	for process := range m.Processes {
		clear(s.reads)
		m.cursor.Probe(process, state, s.reads)
		for first := next; next < len(out.Edges) && out.Edges[next].Process() == process; next++ {
			if next == taken || out.Edges[next].Merged() > 0 {
				m.retrace(state, out.Edges[next], next-first)
			}
			if next == taken {
				m.toSet(at.written, s.written)
			}
		}
		m.noteReads(&at, process)
	}
	for slot, code := range codes {
		at.hash += hashOf(int32(slot), code)
		if !m.Table.IsCell(int32(slot)) {
			at.signs[slot] = m.sign(state, int32(slot))
		}
	}
	if m.cursor.Err == nil {
		at.repeats, s.seen[at.hash] = s.seen[at.hash], true
		s.run = append(s.run, at)
	}
}

// noteReads notes the survey's reads as those of a process, or of the conditions, in a sample.
func (m *Merger) noteReads(at *sample, reader int) {
	s := m.survey
	clear(s.slots)
	m.toSet(s.slots, s.reads)
	at.needed.include(s.slots)
	s.readers[reader].include(s.slots)
}

// retrace follows an edge. It leaves what that writes in the survey's written, and adds what it reads first to its reads.
func (m *Merger) retrace(state []uint64, edge steps.Edge, branch int) {
	s := m.survey
	s.state, s.written = append(s.state[:0], state...), zeroed(s.written, len(state))
	for range 1 + edge.Merged() {
		step := m.probe(edge.Process(), s.state)
		if m.cursor.Err != nil {
			break
		}
		_, effect := step.Successor(branch, len(state))
		for w := range state {
			to, writes := effect.Apply(w, s.state[w])
			s.state[w], s.reads[w], s.written[w] = to, s.reads[w]|m.reads[w]&^s.written[w], s.written[w]|writes
		}
		branch = 0
	}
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
