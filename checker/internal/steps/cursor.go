package steps

import (
	"errors"
	"slices"
	"sync/atomic"

	"github.com/mc/mc/checker/internal/interp"
)

// ErrCramped asks the caller to stop all cursors, call MakeRoom and try again.
var ErrCramped = errors.New("the step table needs room")

// Cursor is one thread's access to a table.
type Cursor struct {
	table   *Table
	machine *interp.Machine
	// Err is why a lookup failed: ErrCramped, or a fault in the model. The results
	// of every call since it was set are void. The caller clears it.
	Err error
	// Halt, while it is true, makes lookups give up rather than run the interpreter.
	Halt *atomic.Bool

	processes int
	// leaves holds, process by process, the leaves of the states last expanded.
	leaves, moving []uint64

	// state and reads belong to the step being interpreted.
	state       []uint64
	reads, path []Value
	// These are prefixes of the table's append-only lists, readable without its lock.
	values    [][]string
	positions [][]int32
	_         [64]byte // keeps cursors off each other's cache lines
}

// NewCursor returns a cursor for another thread.
func (t *Table) NewCursor() *Cursor {
	c := &Cursor{
		table: t, machine: t.sys.NewMachine(t.variable, false), processes: len(t.sys.Processes),
		values: make([][]string, len(t.slots)), positions: make([][]int32, len(t.slots)),
	}
	t.cursors = append(t.cursors, c)
	return c
}

// Slot gives the interpreter a slot of the state, and notes the read.
func (c *Cursor) Slot(slot int) string {
	t := c.table
	index := t.dense[slot]
	read := Value{index, t.layout.get(c.state, int(index))}
	if !slices.Contains(c.reads, read) {
		c.reads = append(c.reads, read)
	}
	if int(read.Code) >= len(c.values[index]) {
		t.mu.Lock()
		c.values[index] = t.slots[index].values
		t.mu.Unlock()
	}
	return c.values[index][read.Code]
}

// Leaf returns what a process does in a state, or nil if it sets Err.
func (c *Cursor) Leaf(process int, state []uint64) *Leaf {
	leaf, _ := c.learn(process, state)
	return leaf
}

func (c *Cursor) miss(root int, state []uint64) uint64 {
	if c.Err == nil && c.Halt != nil && c.Halt.Load() {
		c.Err = ErrCramped
	}
	if c.Err != nil {
		return 0
	}
	_, entry := c.learn(root, state)
	return entry
}

// learn finds a state's leaf, by interpreting if need be, and fills in the way to it.
func (c *Cursor) learn(root int, state []uint64) (*Leaf, uint64) {
	t := c.table
	t.mu.Lock()
	defer t.mu.Unlock()
	var leaf *Leaf
	if leaf, c.path = t.find(root, state, c.path[:0]); leaf == nil {
		outcomes, holds, err := c.interpretUnlocked(root, state)
		if err != nil {
			c.Err = err
			return nil, 0
		}
		leaf, c.path = t.record(root, c.reads, outcomes, holds), append(c.path[:0], c.reads...)
	}
	entry := t.publish(root, state, c.path, leaf)
	if entry == 0 || t.known.size > maxKnownBytes {
		t.cramped, c.Err = true, ErrCramped
		return nil, 0
	}
	return leaf, entry
}

func (c *Cursor) interpretUnlocked(root int, state []uint64) (outcomes []interp.Outcome, holds bool, err error) {
	t := c.table
	t.mu.Unlock()
	defer t.mu.Lock()
	c.state, c.reads = state, c.reads[:0]
	if processes := len(t.sys.Processes); root >= processes {
		holds, err = c.machine.Holds(c, t.conditions[root-processes])
	} else {
		outcomes, err = c.machine.Step(c, root)
	}
	return outcomes, holds, err
}

func (t *Table) record(root int, reads []Value, outcomes []interp.Outcome, holds bool) *Leaf {
	leaf := &Leaf{}
	if root < len(t.sys.Processes) {
		leaf = t.newLeaf(root, outcomes)
	} else {
		t.noteReads(root-len(t.sys.Processes), reads)
		if holds {
			leaf.summary = True
		}
	}
	t.known.add(root, reads, leaf)
	t.observe(root, reads, leaf)
	return leaf
}

// Unpack returns a state's encodings.
func (c *Cursor) Unpack(state []uint64) []interp.Write {
	t := c.table
	t.mu.Lock()
	defer t.mu.Unlock()
	slots := make([]interp.Write, len(t.slots))
	for i, s := range t.slots {
		slots[i] = interp.Write{Slot: s.system, Value: s.values[t.layout.get(state, i)]}
	}
	return slots
}

// Cover adds statements that ran before a checkpoint.
func (c *Cursor) Cover(covered []bool) { copy(c.machine.Covered, covered) }
