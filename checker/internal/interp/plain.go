package interp

import (
	"maps"
	"slices"

	"github.com/mc/mc/checker/internal/vocab"
)

// Plain is a whole state kept as its encodings, for everything that is not the
// search itself: replays, random walks and the tests' reference explorer.
type Plain struct {
	// slots lacks the cells that have never been written.
	slots   map[int]string
	initial *initialCells
}

// initialCells encodes cells' first values on demand, on a machine of its own
// because the machine that asks is in the middle of a step.
type initialCells struct {
	machine *Machine
	known   map[int]string
}

// Move is one step of a run: a process, and which of its outcomes it takes.
type Move struct {
	Process, Branch int
}

// AtStart is the Branch of what a process does before its first step.
const AtStart = -1

// First returns the first state, and what each process did on its way there.
func (m *Machine) First() (Plain, []Outcome, error) {
	state := m.sys.NewPlain(nil)
	starts := make([]Outcome, len(m.sys.Processes))
	for p := range starts {
		var err error
		if starts[p], err = m.Start(p); err != nil {
			return state, nil, err
		}
		state.Apply(starts[p].Writes)
	}
	return state, starts, nil
}

// NewPlain returns the state with these slots, and the other cells as after set-up.
// It and its clones are for one goroutine.
func (s *System) NewPlain(slots []Write) Plain {
	state := Plain{
		slots:   map[int]string{HeapSlot: ""},
		initial: &initialCells{machine: s.NewMachine(nil, false), known: map[int]string{}},
	}
	state.Apply(slots)
	return state
}

// Slot returns a slot's encoding.
func (s Plain) Slot(slot int) string {
	if value, ok := s.slots[slot]; ok {
		return value
	}
	return s.initial.value(slot)
}

func (c *initialCells) value(slot int) string {
	value, ok := c.known[slot]
	if _, isAnnex := c.machine.sys.HomeOf(slot); !ok && !isAnnex {
		var err error
		if value, err = c.machine.Initial(c.machine.sys.CellOf(slot)); err != nil {
			panic(err) // a fault, which the step that is reading the slot returns
		}
		c.known[slot] = value
	}
	return value
}

// Apply changes the state in place.
func (s Plain) Apply(writes []Write) {
	for _, w := range writes {
		s.slots[w.Slot] = w.Value
	}
}

// Clone returns a copy that can be changed on its own.
func (s Plain) Clone() Plain { return Plain{maps.Clone(s.slots), s.initial} }

// Key is equal for two states exactly if they are the same.
func (s Plain) Key() string {
	var key []byte
	for _, slot := range slices.Sorted(maps.Keys(s.slots)) {
		if value := s.slots[slot]; s.initial.machine.sys.CellOf(slot) < 0 || value != s.initial.value(slot) {
			key = append(key, byte(slot), byte(slot>>8), byte(slot>>16), byte(len(value)), byte(len(value)>>8), byte(len(value)>>16))
			key = append(key, value...)
		}
	}
	return string(key)
}

// Possible reports whether the outcome is a step that can be taken.
func (o *Outcome) Possible() bool { return o.Status <= vocab.Failed }

// Ordinary reports whether the outcome keeps a state from being at rest.
func (o *Outcome) Ordinary() bool { return o.Possible() && o.Flags&(vocab.Optional|vocab.Timer) == 0 }

// Awaits reports whether a process with these outcomes is blocked in Await or Poll.
func Awaits(outcomes []Outcome) bool {
	blocked := false
	for i := range outcomes {
		if outcomes[i].Ordinary() && outcomes[i].Flags&vocab.HeldUp == 0 {
			return false
		}
		blocked = blocked || outcomes[i].Status == vocab.Blocked
	}
	return blocked
}
