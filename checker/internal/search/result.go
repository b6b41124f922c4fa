package search

import (
	"time"

	"github.com/mc/mc/checker/internal/graph"
	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/profile"
	"github.com/mc/mc/checker/internal/walk"
)

// Progress is how far a search has got.
type Progress struct {
	States, Transitions int64
	Depth               int
}

// Verdict is what is known of a property.
type Verdict uint8

// The verdicts.
const (
	Unknown Verdict = iota
	Holds
	Violated
)

// Finding is the result for one property.
type Finding struct {
	Property int
	Verdict  Verdict
	// Run is nil for a Sometimes, and if traces were not asked for.
	Run *walk.Counterexample
	// Untraced is true if Run is missing because the Grace ended.
	Untraced bool
	// Exercised is true if a LeadsTo was triggered, or an AtRest was ever at rest.
	Exercised bool
}

// Result is the outcome of a search.
type Result struct {
	Progress
	Findings []Finding
	Complete bool
	// Stopped says what cut the search short.
	Stopped string
	Reduced bool
	Remarks []string
	// Variable marks the cells whose reads were steps.
	Variable []bool
	// Moved marks the processes that took a step, and Covered the statements run.
	Moved, Covered []bool
	// Restless lists processes that, after some runs, keep the system from ever
	// coming to rest again. It is looked for if there is a graph and an AtRest holds.
	Restless []int
	// Traps lists those that were reached.
	Traps interp.Traps
	// Profile is nil unless Profiling asks for one. Spent is indexed by Phase.
	Profile    *profile.Profile
	Spent      [phases]time.Duration
	StateBytes int
	// Counters is nil if no run comes to an end.
	Counters map[string]graph.Range
}
