package steps

import (
	"maps"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/mc/mc/checker/internal/fault"
	"github.com/mc/mc/checker/internal/interp"
)

// A cell whose value is thought not to matter can be given a code that stands for
// "forgotten". The interpreter is never handed one. A step or a condition that asks
// for it is noted, and is learned as one that violates nothing: a step that is possible
// but leads nowhere, or a condition that is true. The search must then begin again.

// forgottenPrefix begins no encoding of the interpreter's.
const forgottenPrefix = "\xffforgotten "

var errForgotten = &fault.Error{Message: "a forgotten value is read"}

func isForgotten(value string) bool { return strings.HasPrefix(value, forgottenPrefix) }

// Forgotten returns a code that says that a cell's value is forgotten. Each is new, since a
// step that has been learned is not noted again. MakeRoom must come before it is used.
func (t *Table) Forgotten(slot int32) uint32 {
	return t.intern(slot, interp.Write{Value: forgottenPrefix + strconv.Itoa(len(t.slots[slot].values))})
}

// Missed lists the cells that have been read while forgotten, since ClearMissed.
func (t *Table) Missed() []int32 { return slices.Sorted(maps.Keys(t.missed)) }

// ClearMissed empties that list.
func (t *Table) ClearMissed() { clear(t.missed) }

// missForgotten notes the forgotten cell that ends some reads, and returns the leaf for them.
func (t *Table) missForgotten(reads []Value) *leaf {
	t.missed[reads[len(reads)-1].Slot] = true
	return &leaf{summary: Ordinary | True}
}

// Code returns a slot's code in a state. In a mask, it is not 0 if the slot is there.
func (t *Table) Code(state []uint64, slot int32) uint32 { return t.layout.get(state, int(slot)) }

// Put writes a slot's code into bits that are zero.
func (t *Table) Put(state []uint64, slot int32, code uint32) { t.layout.set(state, int(slot), code) }

// Codes returns the code of each slot in a state.
func (t *Table) Codes(state []uint64) []uint32 {
	codes := make([]uint32, len(t.slots))
	for slot := range codes {
		codes[slot] = t.layout.get(state, slot)
	}
	return codes
}

// Move makes a state, and its codes, those of another. Few slots differ, so that is quicker than Codes.
func (t *Table) Move(codes []uint32, state, to []uint64) {
	for w := range state {
		for changed := state[w] ^ to[w]; changed != 0; changed &= changed - 1 {
			slot := t.SlotAt(w, bits.TrailingZeros64(changed))
			codes[slot] = t.layout.get(to, int(slot))
		}
	}
	copy(state, to)
}

// Pack returns the state that has these codes.
func (t *Table) Pack(codes []uint32) []uint64 {
	state := make([]uint64, t.Words())
	for slot, code := range codes {
		t.layout.set(state, slot, code)
	}
	return state
}
