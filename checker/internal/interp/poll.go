package interp

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/mc/mc/checker/internal/vocab"
)

// A Poll's timer can always fire, so no interleaving of a pass of its loop is lost.
// What has to be found out is whether it must. For that a scout runs the process
// on alone, on a copy of the state, and the step is marked by what comes of it. The
// scout reads through the step's own State, so the step is still a pure function of
// the slots that it reads.

// prospect is what a poller would come to if it ran alone. Of several branches,
// the greatest counts.
type prospect uint8

const (
	// futile: it comes back to this poll for ever, with shared state as it is now.
	// The timer is then Optional, and the process is blocked.
	futile prospect = iota
	// heldUp: it blocks in an Await with shared state as it is now, as at a lock
	// that another process holds. The timer must fire, but that is no progress.
	heldUp
	// fruitful: anything else. The timer is an ordinary step.
	fruitful
)

// Limits on one look ahead. A longer pass counts as fruitful.
const (
	maxScouted           = 10_000 // steps
	maxScoutInstructions = maxInstructions / 10
)

// judgePolls marks the branches in which a Poll's timer fires, and adds a blocked
// branch after the others if one of them leads nowhere.
func (m *Machine) judgePolls(state State, process int, outcomes []Outcome) []Outcome {
	var blocked []Outcome
	for i := range outcomes {
		o := &outcomes[i]
		if !o.polled || o.Status != vocab.Moved || o.Flags&vocab.Optional != 0 {
			continue
		}
		s := m.newScout(state, process)
		found := s.explore(i)
		o.Unmarked = s.unmarked
		m.Spent += s.machine.Spent
		switch found {
		case fruitful:
			continue
		case futile:
			o.Flags |= vocab.Optional
		case heldUp:
			o.Flags |= vocab.HeldUp
		}
		blocked = []Outcome{{Status: vocab.Blocked, Flags: vocab.Waited, Choices: o.Choices, Story: o.Story}}
		if o.mayIdle && found == futile {
			blocked[0].Status = vocab.Idle
		}
	}
	return append(outcomes, blocked...)
}

// scout looks ahead for one process from one state.
type scout struct {
	machine *Machine
	process int
	start   overlay
	// position is where the process stands at the start.
	position uint64
	// arrivals holds the states in which it is back there, to be explored in turn.
	arrivals []overlay
	// met is false for the states on the way being explored, and true for those done.
	met      map[string]bool
	unmarked []int
}

// overlay is a state, as its differences from another.
type overlay struct {
	base    State
	changed map[int]string
}

func (o overlay) Slot(slot int) string {
	if value, ok := o.changed[slot]; ok {
		return value
	}
	return o.base.Slot(slot)
}

func (o overlay) key() string {
	size := 0
	for _, value := range o.changed {
		size += len(value) + 2*binary.MaxVarintLen16
	}
	key := make([]byte, 0, size)
	for _, slot := range slices.Sorted(maps.Keys(o.changed)) {
		key = append(putNumbers(key, slot, len(o.changed[slot])), o.changed[slot]...)
	}
	return string(key)
}

func (m *Machine) newScout(state State, process int) *scout {
	if m.scout == nil {
		m.scout = m.sys.NewMachine(m.variable, false)
		m.scout.scouting = true
	}
	// Encoding the process again drops what only narration keeps, so that a trace
	// and the search come to the same answer.
	ahead := m.scout
	ahead.Spent = 0
	ahead.begin(state)
	ahead.narrate = m.narrate
	ahead.loadThread(process)
	ahead.narrate = false
	ahead.saveThread()
	ahead.saveMemory()
	s := &scout{machine: ahead, process: process, start: overlay{state, map[int]string{}}, met: map[string]bool{}}
	for _, w := range ahead.outcome.Writes {
		s.start.changed[w.Slot] = w.Value
		if w.Slot == ProcessSlot(process) {
			s.position = w.Position
		}
	}
	return s
}

// explore follows one branch of the process's step, and every pass after it.
func (s *scout) explore(branch int) prospect {
	here := overlay{s.start, map[int]string{}}
	s.met[here.key()] = true
	found := s.follow(here, &s.machine.branches(here, s.process)[branch])
	for i := 0; i < len(s.arrivals) && found != fruitful; i++ {
		found = max(found, s.goOn(s.arrivals[i]))
	}
	return found
}

// goOn follows every branch that the process would have to take from a state.
func (s *scout) goOn(at overlay) prospect {
	outcomes := s.machine.branches(at, s.process)
	found, moves := futile, false
	for i := 0; i < len(outcomes) && found != fruitful; i++ {
		if outcomes[i].Ordinary() {
			found, moves = max(found, s.follow(at, &outcomes[i])), true
		}
	}
	switch {
	case moves:
		return found
	case Awaits(outcomes) && s.sharedAsAtStart(at):
		return heldUp
	}
	return fruitful
}

func (s *scout) follow(from overlay, o *Outcome) prospect {
	if o.Status != vocab.Moved || o.signals || len(o.Violates) > 0 || o.Endless != nil || s.tired() {
		return fruitful
	}
	next, back := overlay{s.start, maps.Clone(from.changed)}, false
	for _, w := range o.Writes {
		if cell := s.machine.sys.CellOf(w.Slot); cell >= 0 && !s.machine.variable[cell] {
			s.unmarked = append(s.unmarked, cell)
			return fruitful
		}
		back = back || w.Slot == ProcessSlot(s.process) && w.Position == s.position
		next.changed[w.Slot] = w.Value
		if w.Value == s.start.Slot(w.Slot) {
			delete(next.changed, w.Slot)
		}
	}
	key := next.key()
	done, met := s.met[key]
	switch {
	case back && !s.sharedAsAtStart(next), met && !done:
		return fruitful
	case met:
		return futile // whatever lies beyond has been counted
	case back:
		s.met[key], s.arrivals = true, append(s.arrivals, next)
		return futile
	}
	s.met[key] = false
	found := s.goOn(next)
	s.met[key] = true
	return found
}

func (s *scout) tired() bool {
	return len(s.met) > maxScouted || s.machine.Spent > maxScoutInstructions
}

func (s *scout) sharedAsAtStart(at overlay) bool {
	for slot := range at.changed {
		if slot != ProcessSlot(s.process) {
			return false
		}
	}
	return true
}
