package follow

import (
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/vocab"
	"github.com/mc/mc/checker/internal/walk"
)

// A state holds a code for each slot that can change; 0 is its first value.
type state []uint32

func (s state) appendKey(key []byte) []byte {
	for _, code := range s {
		key = binary.AppendUvarint(key, uint64(code))
	}
	return key
}

func (s state) load(key string) {
	rest := []byte(key)
	for i := range s {
		code, n := binary.Uvarint(rest)
		s[i], rest = uint32(code), rest[n:]
	}
}

// A branch is an outcome with its writes as codes, and only the lines of its story.
type branch struct {
	interp.Outcome
	changes []change
	lines   []string
}

type change struct {
	index int
	code  uint32
}

// A tree remembers what the interpreter made of a step or a condition, by the slots
// that it read. The main search's trees will not do: they are learned without narration.
type tree struct {
	index    int
	children map[uint32]*tree

	isLeaf   bool
	branches []branch
	holds    bool
}

// errNewVariable means that a step writes a cell that was taken for constant.
var errNewVariable = errors.New("a constant cell is written")

// A memo runs the narrating interpreter, once for each distinct input.
type memo struct {
	sys      *interp.System
	variable []bool
	machine  *interp.Machine
	first    interp.Plain
	starts   []interp.Outcome

	// indexes gives a slot's place in a state; values and codes are by that place.
	indexes map[int]int
	values  [][]string
	codes   []map[string]uint32

	steps, conditions []tree

	// current is the state that the machine is reading, and read what it has asked for.
	current state
	read    []int
}

func newMemo(sys *interp.System, variable []bool) (m *memo, err error) {
	m = &memo{
		sys: sys, variable: variable, machine: sys.NewMachine(variable, true), indexes: map[int]int{},
		steps: make([]tree, len(sys.Processes)), conditions: make([]tree, len(sys.Properties)),
	}
	if m.first, m.starts, err = m.machine.First(); err != nil {
		return nil, err
	}
	for slot := range sys.CellSlot(sys.Cells()) {
		if cell := sys.CellOf(slot); cell < 0 || variable[cell] {
			value := m.first.Slot(slot)
			m.indexes[slot] = len(m.values)
			m.values, m.codes = append(m.values, []string{value}), append(m.codes, map[string]uint32{value: 0})
		}
	}
	return m, nil
}

// Slot implements interp.State.
func (m *memo) Slot(slot int) string {
	index, ok := m.indexes[slot]
	if !ok {
		return m.first.Slot(slot)
	}
	if !slices.Contains(m.read, index) {
		m.read = append(m.read, index)
	}
	return m.values[index][m.current[index]]
}

// discoverFrom marks the cells that random runs from a state write: one rare path
// tends to lead to others, and each would mean a fresh start. walk.Discover cannot
// read a narrating machine's states.
func (m *memo) discoverFrom(s state) {
	const runs, runLength = 12, 40
	var slots []interp.Write
	for slot, index := range m.indexes {
		slots = append(slots, interp.Write{Slot: slot, Value: m.values[index][s[index]]})
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range runs {
		run := walk.From(m.sys, m.machine, m.sys.NewPlain(slots))
		for range runLength {
			run.MarkWritten(m.variable)
			moves := run.Moves(nil)
			if len(moves) == 0 {
				break
			}
			if outcome := run.Take(moves[random.IntN(len(moves))]); outcome == nil || outcome.Status == vocab.Failed || outcome.Endless != nil {
				break
			}
		}
	}
}

// leaf finds a state's leaf, and has learn fill in a new one.
func (m *memo) leaf(root *tree, s state, learn func(*tree) error) (*tree, error) {
	t := root
	for t != nil && t.children != nil {
		t = t.children[s[t.index]]
	}
	if t != nil && t.isLeaf {
		return t, nil
	}
	m.current, m.read = s, m.read[:0]
	learned := tree{isLeaf: true}
	if err := learn(&learned); err != nil {
		return nil, err
	}
	t = root
	for _, index := range m.read {
		if t.children == nil {
			t.index, t.children = index, map[uint32]*tree{}
		}
		if t.children[s[index]] == nil {
			t.children[s[index]] = &tree{}
		}
		t = t.children[s[index]]
	}
	*t = learned
	return t, nil
}

func (m *memo) step(s state, process int) ([]branch, error) {
	t, err := m.leaf(&m.steps[process], s, func(t *tree) error {
		outcomes, err := m.machine.Step(m, process)
		for _, outcome := range outcomes {
			b := branch{Outcome: interp.Outcome{Status: outcome.Status, Flags: outcome.Flags, Violates: outcome.Violates}, lines: outcome.Story.Logs}
			for _, w := range outcome.Writes {
				if index, ok := m.indexes[w.Slot]; ok {
					b.changes = append(b.changes, change{index, m.code(index, w.Value)})
				} else {
					m.variable[m.sys.CellOf(w.Slot)], err = true, errNewVariable
				}
			}
			t.branches = append(t.branches, b)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return t.branches, nil
}

func (m *memo) code(index int, value string) uint32 {
	code, ok := m.codes[index][value]
	if !ok {
		code = uint32(len(m.values[index]))
		m.codes[index][value], m.values[index] = code, append(m.values[index], value)
	}
	return code
}

func (m *memo) holds(s state, property int) (bool, error) {
	t, err := m.leaf(&m.conditions[property], s, func(t *tree) (err error) {
		t.holds, err = m.machine.Holds(m, m.sys.Properties[property].Condition)
		return err
	})
	return err == nil && t.holds, err
}
