// Package waits records which slot each process is launching or stopping a worker in.
// It is a library so that traces leave this bookkeeping out.
//
//mc:library
package waits

import "github.com/mc/mc/model"

// Wait is a launch or a stop that is under way. It holds the process's copy of the
// slot's generation, of which the C asks only whether it has changed.
type Wait[Slot any] struct {
	// Slot is nil if the process is in neither.
	Slot *Slot
	// Stops tells a stop from a launch.
	Stops bool
	// Current is false once the slot has been reserved again.
	Current bool
}

// Table has an entry for each of the 64 processes that package pg allows.
type Table[Slot any] [64]Wait[Slot]

// Begin is generation = slot->generation, in the calling process.
func (t *Table[Slot]) Begin(slot *Slot, stops bool) {
	t[model.Self()] = Wait[Slot]{Slot: slot, Stops: stops, Current: true}
}

// End is that variable going out of scope.
func (t *Table[Slot]) End() { t[model.Self()] = Wait[Slot]{} }

// NextGeneration is slot->generation++.
func (t *Table[Slot]) NextGeneration(slot *Slot) {
	for p := range t {
		if t[p].Slot == slot {
			t[p].Current = false
		}
	}
}

// Clear ends every wait.
func (t *Table[Slot]) Clear() {
	for p := range t {
		if t[p].Slot != nil {
			t[p] = Wait[Slot]{}
		}
	}
}
