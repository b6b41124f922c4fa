package search

import (
	"slices"
	"time"

	"github.com/mc/mc/checker/internal/profile"
)

// Profiling says when a search looks at where its states come from.
type Profiling uint8

// The kinds of profiling.
const (
	NoProfile Profiling = iota
	// ProfileIfCut takes a quick look, if a limit cuts the search short.
	ProfileIfCut
	FullProfile
)

// Phase is a part of a search's time.
type Phase uint8

// The phases.
const (
	WarmingUp Phase = iota
	StartingAgain
	Searching
	Analysing
	phases
)

// stopwatch shares out the time between the phases.
type stopwatch struct {
	since time.Time
	spent [phases]time.Duration
}

// lap gives a phase the time since the last lap.
func (w *stopwatch) lap(phase Phase) {
	now := time.Now()
	w.spent[phase], w.since = w.spent[phase]+now.Sub(w.since), now
}

// profile looks at the first states, up to the end of a level so that they are the
// same whatever the threads.
func (s *search) profile(cut bool) *profile.Profile {
	most, precision := 1<<23, 1<<13
	if s.Profiling == ProfileIfCut {
		most, precision = 1<<17, 1<<10
	}
	if s.Profiling == NoProfile || s.Profiling == ProfileIfCut && !cut || s.garbled {
		return nil
	}
	var slots []profile.Slot
	for slot := range s.table.Values() {
		slots = append(slots, profile.Slot{Number: slot, Encodings: s.table.Encodings(slot)})
	}
	level, _ := slices.BinarySearch(s.Levels, most+1)
	end := s.Levels[level-1]
	census := profile.NewCensus(s.fine, s.fine.Variable(s.variable), slots, precision)
	var unfolded []uint64
	for from := 0; from < end && s.outOfGrace() == nil; from += chunkStates {
		for state := range slices.Chunk(s.states.States(from, min(from+chunkStates, end), &unfolded), s.table.Words()) {
			census.Add(s.table.Codes(state))
		}
	}
	return census.Profile()
}
