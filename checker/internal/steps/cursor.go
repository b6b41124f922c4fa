package steps

import (
	"errors"
	"sync/atomic"

	"github.com/mc/mc/checker/internal/interp"
)

// ErrNeedsRoom asks the caller to stop all cursors, call MakeRoom and try again.
var ErrNeedsRoom = errors.New("the step table needs room")

// Cursor is one thread's access to a table.
type Cursor struct {
	table   *Table
	machine *interp.Machine
	// Err is why a lookup failed: ErrNeedsRoom, or a fault in the model. The results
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
	// readAt holds the run in which each slot was last read.
	readAt    []uint64
	runs      uint64
	draft     draft
	scratch   scratch
	spreading spreading
	origins   [mostStates]uint64
	// These are prefixes of the table's append-only lists, readable without its lock.
	values    [][]string
	positions [][]int32
	_         [64]byte // keeps cursors off each other's cache lines
}

// NewCursor returns a cursor for another thread.
func (t *Table) NewCursor() *Cursor {
	c := &Cursor{
		table: t, machine: t.sys.NewMachine(t.variable, false), processes: len(t.sys.Processes),
		values: make([][]string, len(t.slots)), positions: make([][]int32, len(t.slots)), readAt: make([]uint64, len(t.slots)),
	}
	t.cursors = append(t.cursors, c)
	return c
}

// Slot gives the interpreter a slot of the state, and notes the read.
func (c *Cursor) Slot(slot int) string {
	t := c.table
	index := t.dense[slot]
	read := Value{index, t.layout.get(c.state, int(index))}
	if c.readAt[index] != c.runs {
		c.readAt[index], c.reads = c.runs, append(c.reads, read)
	}
	if int(read.Code) >= len(c.values[index]) {
		t.mu.Lock()
		c.values[index] = t.slots[index].values
		t.mu.Unlock()
	}
	value := c.values[index][read.Code]
	if isForgotten(value) {
		panic(errForgotten)
	}
	return value
}

func (c *Cursor) beginReading(state []uint64) {
	c.state, c.reads = state, c.reads[:0]
	c.runs++
}

// Unpack returns a state's encodings.
func (c *Cursor) Unpack(state []uint64) []interp.Write {
	t := c.table
	t.mu.Lock()
	defer t.mu.Unlock()
	slots := make([]interp.Write, len(t.slots))
	for i, s := range t.slots {
		slots[i] = interp.Write{Slot: s.system, Value: s.values[t.layout.get(state, i)]}
		if isForgotten(slots[i].Value) {
			slots[i].Value = s.values[0]
		}
	}
	return slots
}

// Cover adds statements that ran before a checkpoint.
func (c *Cursor) Cover(covered []bool) { copy(c.machine.Covered, covered) }
