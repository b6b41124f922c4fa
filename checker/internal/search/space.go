package search

import (
	"sync/atomic"

	"github.com/mc/mc/checker/internal/graph"
	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/reduce"
	"github.com/mc/mc/checker/internal/steps"
	"github.com/mc/mc/checker/internal/store"
)

// space is what the workers of an attempt share: the states so far, and the means to find more.
type space struct {
	goals     goals
	processes int
	table     *steps.Table
	reducer   *reduce.Reducer
	events    events
	// maxStates is 0 for no limit.
	maxStates int64
	progress  *tally
	// halt ends a round of work early.
	halt atomic.Bool

	// The rest is made anew when the reduction is planned again.
	states *store.Store
	graph  *graph.Graph
	ledger
}

// ledger is what the finished levels have established.
type ledger struct {
	// Levels holds the index of each level's first state, and the end of the last.
	Levels      []int
	Transitions int64
	Graph       graph.Size
	// FoundAt holds, for each checked property, the level at which it was first
	// violated or, for a Sometimes, met.
	FoundAt   []int
	Exercised []bool
	// Merged counts the steps that were merged with the one before.
	Merged int64
	// ReplanAt is the number of states at which a plan that has proved wrong is replaced.
	ReplanAt int
	Traps    interp.Traps
	// GraphForRest is set if the graph is kept for Strict.
	GraphForRest bool
}

const (
	notFound = -1
	// beforeSearch marks what was found by the walks, or before any process's first step.
	beforeSearch = -2
)

func (s *space) overStates() bool { return s.maxStates > 0 && int64(s.states.Len()) > s.maxStates }
