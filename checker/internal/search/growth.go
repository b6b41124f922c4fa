package search

import (
	"fmt"

	"github.com/dustin/go-humanize"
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

// growing names, after a cut, a variable that looks unbounded, or else the one
// with the most values. A process's stack is blamed only if it holds something large.
func (s *search) growing() string {
	const many, notable, late = 100, 8, 1 << 16
	if s.garbled {
		return ""
	}
	cell, other := s.busiest()
	if cell.values >= many && cell.values > other.values/1000 {
		return fmt.Sprintf("; %s keeps growing, with %s values so far", s.Sys.CellName(s.Sys.CellOf(cell.slot)), humanize.Comma(int64(cell.values)))
	}
	for _, slot := range []int{0, other.slot} { // the heap first: a process may only hold copies
		states := s.states.States(max(0, s.states.Len()-late), s.states.Len(), new([]uint64))
		state := s.Sys.NewPlain(s.workers[0].cursor.Unpack(s.table.Latest(slot, states)))
		name, size, err := s.Sys.NewMachine(s.variable, false).Growing(state, slot)
		if err == nil && other.values >= many && (size >= many || slot == 0 && other.slot == 0) {
			return "; " + name + " keeps growing"
		}
	}
	if cell.values >= notable {
		return fmt.Sprintf("; the variable with the most values is %s, with %d", s.Sys.CellName(s.Sys.CellOf(cell.slot)), cell.values)
	}
	return ""
}
