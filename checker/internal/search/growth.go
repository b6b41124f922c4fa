package search

import (
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/mc/mc/checker/internal/walk"
)

// Limits on the values of one slot. Past them it counts as unbounded.
const (
	maxCellValues  = 1 << 21
	maxOtherValues = 1 << 23
)

// busiest returns the slot with the most values among the cells', the annexes and the processes'.
func (s *search) busiest() (cell, annex, process slotValues) {
	for slot, values := range s.table.Values() {
		best := &process
		if _, isAnnex := s.fine.HomeOf(slot); isAnnex {
			best = &annex
		} else if s.fine.CellOf(slot) >= 0 {
			best = &cell
		}
		if values > best.values {
			*best = slotValues{slot, values}
		}
	}
	return cell, annex, process
}

type slotValues struct{ slot, values int }

func (s *search) unbounded() bool {
	cell, annex, process := s.busiest()
	return cell.values > maxCellValues || max(annex.values, process.values) > maxOtherValues
}

// growing names, after a cut, a variable that is seen to go on growing, or else
// the one with the most values.
func (s *search) growing() string {
	const many, notable, late = 100, 8, 1 << 16
	if s.garbled {
		return ""
	}
	cell, annex, process := s.busiest()
	// A shared object comes before a process, which may only hold copies.
	for _, suspect := range []slotValues{cell, annex, process} {
		if suspect.values < many {
			continue
		}
		states := s.states.States(max(0, s.states.Len()-late), s.states.Len(), new([]uint64))
		state := s.fine.NewPlain(s.workers[0].cursor.Unpack(s.table.Latest(suspect.slot, states)))
		run := walk.From(s.fine, s.fine.NewMachine(s.fine.Variable(s.variable), false), state)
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
		return fmt.Sprintf("; the variable with the most values is %s, with %d", s.fine.CellName(s.fine.CellOf(cell.slot)), cell.values)
	}
	return ""
}
