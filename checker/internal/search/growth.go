package search

import (
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/walk"
)

// Limits on the values of one slot. Past them it counts as unbounded.
const (
	maxCellValues  = 1 << 21
	maxOtherValues = 1 << 23
)

// busiest returns the cell's slot, and the other slot, with the most values.
func (s *search) busiest() (cell, other slotValues) {
	for slot, values := range s.table.Values() {
		best := &other
		if s.Sys.CellOf(slot) >= 0 {
			best = &cell
		}
		if values > best.values {
			*best = slotValues{slot, values}
		}
	}
	return cell, other
}

type slotValues struct{ slot, values int }

func (s *search) unbounded() bool {
	cell, other := s.busiest()
	return cell.values > maxCellValues || other.values > maxOtherValues
}

// growing names, after a cut, a variable that is seen to go on growing, or else
// the one with the most values.
func (s *search) growing() string {
	const many, notable, late = 100, 8, 1 << 16
	if s.garbled {
		return ""
	}
	cell, other := s.busiest()
	// The heap comes before a process, which may only hold copies.
	for _, suspect := range []slotValues{cell, {interp.HeapSlot, other.values}, other} {
		if suspect.values < many {
			continue
		}
		states := s.states.States(max(0, s.states.Len()-late), s.states.Len(), new([]uint64))
		state := s.Sys.NewPlain(s.workers[0].cursor.Unpack(s.table.Latest(suspect.slot, states)))
		run := walk.From(s.Sys, s.Sys.NewMachine(s.variable, false), state)
		name, _, err := run.Machine.Growing(state, suspect.slot)
		switch {
		case err != nil || !walk.KeepsGrowing(run, suspect.slot):
		case suspect == cell:
			return fmt.Sprintf("; %s keeps growing, with %s values so far", name, humanize.Comma(int64(cell.values)))
		default:
			return "; " + name + " keeps growing"
		}
	}
	if cell.values >= notable {
		return fmt.Sprintf("; the variable with the most values is %s, with %d", s.Sys.CellName(s.Sys.CellOf(cell.slot)), cell.values)
	}
	return ""
}
