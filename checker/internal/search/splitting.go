package search

import (
	"cmp"

	"github.com/mc/mc/checker/internal/interp"
)

// A map that serves as a set can have a value for nearly every state, and then no
// step that looks at it is ever met twice. When a map's values mount up, the search
// starts again with a slot for each key that has been seen. Keys that come later stay
// in the map's own slot, until that too has enough values to be worth a new start.

const (
	// splitAt is the number of values at which a map is first split.
	splitAt = 400
	// mostKeys bounds the slots of one map, each of which takes a bit in every state.
	mostKeys = 1 << 9
)

// grain is how finely maps are cut, and what it took to find that and the variable cells.
type grain struct {
	Keys []interp.MapKey
	// Splits counts the times that Keys has grown, and Restarts those that the variable cells have.
	Splits, Restarts int
}

func (g *grain) keysOf(cell int) (n int) {
	for _, key := range g.Keys {
		if key.Cell == cell {
			n++
		}
	}
	return n
}

// checkMaps asks for a restart if giving more keys their own slots would pay.
func (s *search) checkMaps() error {
	var again restart
	for slot, values := range s.table.Values() {
		cell := s.fine.CellOf(slot)
		if values < 2*max(1, s.unsplittable[cell]) || !s.fine.MaySplit(cell) || !s.worthSplitting(cell, values) {
			continue
		}
		keys := s.fine.NewKeys(cell, s.table.Encodings(slot), mostKeys-s.keysOf(cell))
		if len(keys) == 0 {
			s.unsplittable[cell] = values
		}
		again.keys = append(again.keys, keys...)
	}
	if len(again.keys) == 0 {
		return nil
	}
	return &again
}

// worthSplitting weighs what a map's values cost against the states that would be lost.
func (s *search) worthSplitting(cell, values int) bool {
	if s.keysOf(cell) == 0 {
		return values > cmp.Or(s.SplitAt, splitAt) && s.states.Len() < values<<10
	}
	// Each value of the rest has every scan of the map learned once more.
	const freeSplits = 8
	return values > 1<<max(0, s.Splits-freeSplits) && s.states.Len() < values<<14
}

// strayValues counts the values that the split maps' own slots have had.
func (s *search) strayValues() (n int) {
	for i, key := range s.Keys {
		if i == 0 || key.Cell != s.Keys[i-1].Cell {
			n += min(len(s.table.Encodings(s.fine.CellSlot(key.Cell))), splitAt)
		}
	}
	return n
}
