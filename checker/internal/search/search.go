// Package search explores a model's states breadth first, a level at a time, on
// all cores.
//
// Threads race within a level, so nothing is decided until it ends: what has been
// found by then is the same whatever their number. Assumptions (that a cell is
// never written, that steps commute) are checked at the same points, and the
// search starts again without one that has proved wrong.
package search

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"github.com/mc/mc/checker/internal/fault"
	"github.com/mc/mc/checker/internal/graph"
	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/profile"
	"github.com/mc/mc/checker/internal/reduce"
	"github.com/mc/mc/checker/internal/steps"
	"github.com/mc/mc/checker/internal/store"
	"github.com/mc/mc/checker/internal/walk"
)

// Config describes a search.
type Config struct {
	Sys *interp.System
	// Properties lists those to check.
	Properties []int
	All        bool
	Workers    int
	Reduce     bool
	Store      store.Kind
	MaxStates  int64
	MaxMemory  int64
	SkipTraces bool
	Profiling  Profiling
	// Grace, if set, ends the search for the ways to the violations that were found.
	Grace context.Context
	// Strict keeps the graph for Result.Restless, even if no property needs it.
	Strict bool
	// Counting asks for the ranges of counters, with timers firing only at rest.
	Counting bool

	Checkpoint Checkpoint
	Progress   func(Progress)

	// Tests use these to force collisions, to cut the random walks to a few steps
	// (or none, if negative), to split maps early and to break the reduction.
	HashBits int
	Walks    int
	// ColdAfter is the number of misses after which a step may no longer be recorded.
	ColdAfter int
	SplitAt   int
	Flaw      reduce.Flaw
	// SurveyAt replaces the number of states at which dead cells are looked for.
	SurveyAt int
	// StoreMemory replaces the memory that the store plans with.
	StoreMemory int64
}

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

// search is one attempt under one set of variable cells.
type search struct {
	Config
	*monitor
	variable []bool
	grain
	// fine is Sys, cut into slots by the grain.
	fine *interp.System
	// unsplittable holds the number of values at which a map's cell was found to have no keys to give.
	unsplittable map[int]int
	goals        goals
	table        *steps.Table
	starts       []interp.Outcome
	reducer      *reduce.Reducer
	workers      []*worker
	events       events
	remarks      []string
	source       *rand.PCG
	random       *rand.Rand
	nextSave     time.Time

	// The rest is made anew when the reduction is planned again.
	states *store.Store
	graph  *graph.Graph
	ledger
	// halt ends a round of work early.
	halt atomic.Bool
	// endless is set while some process loops over cells that nothing has written.
	endless error
	// garbled is set if room ran out while the states were being rewritten or restored.
	garbled bool
	// fileFailed is set if the store's file could not be written or read.
	fileFailed bool
	// outgrown is set if a value has passed its limit, which the cut then names.
	outgrown bool
	// unbegun is set if the random walks were interrupted.
	unbegun bool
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

// Run searches. Limits and the context give a result; only a bad model, or a
// checkpoint that cannot be read or written, gives an error.
func Run(ctx context.Context, config Config) (*Result, error) {
	m := startMonitor(ctx, config)
	defer m.stop()
	saved, remarks, err := config.Checkpoint.open()
	if err != nil {
		return nil, err
	}
	defer saved.close()
	if config.Checkpoint.older, err = config.Checkpoint.findOlder(saved); err != nil {
		return nil, err
	}
	variable := make([]bool, config.Sys.Cells())
	var cutBy grain
	if saved != nil {
		variable, cutBy = saved.Variable, saved.Grain
	} else if config.Walks >= 0 {
		walk.Discover(m.ctx, config.Sys, variable, nil)
	}
	for {
		s := &search{Config: config, monitor: m, variable: variable, grain: cutBy, remarks: remarks}
		result, err := s.attempt(saved)
		again, ok := errors.AsType[*restart](err)
		if !ok {
			if result != nil {
				result.Remarks = append(result.Remarks, config.Checkpoint.older.remarks()...)
			}
			return result, err
		}
		m.clock.lap(StartingAgain)
		saved, variable = nil, s.variableAfter(again)
		if len(again.keys) > 0 {
			cutBy.Keys, cutBy.Splits = slices.Concat(cutBy.Keys, again.keys), cutBy.Splits+1
		} else {
			cutBy.Restarts++
		}
	}
}

func (s *search) attempt(saved *checkpointFile) (_ *Result, err error) {
	defer fault.CatchBug(&err)
	defer s.free()
	defer func() { s.table.Free() }()
	s.goals = newGoals(s.Sys, s.Properties, !s.Store.InFile())
	s.fine, s.unsplittable = s.Sys.Refine(s.Keys), map[int]int{}
	if s.table, s.starts, err = steps.New(s.fine, s.fine.Variable(s.variable), s.goals.conditions); err != nil {
		return nil, err
	}
	if s.ColdAfter > 0 {
		s.table.SetTrial(s.ColdAfter)
	}
	for range s.Workers {
		s.workers = append(s.workers, newWorker(s))
	}
	s.watch(&s.halt)
	if saved != nil {
		err = s.resume(saved)
		if err == nil && s.graph == nil && s.wantsGraphForRest() {
			err = fault.New("checkpoint %s is from a search without --strict, and lacks the edges that it needs", s.Checkpoint.Resume)
		}
	} else {
		err = s.prepare()
	}
	s.clock.lap(WarmingUp)
	for err == nil {
		if err = s.explore(); errors.Is(err, errReplan) {
			err = s.replan()
			s.clock.lap(StartingAgain)
		} else {
			break
		}
	}
	err = s.unfilled(err)
	if bad, ok := errors.AsType[*fault.Error](err); ok && bad.Outgrown {
		err, s.outgrown = cut(bad.Error()), true
	} else if ok {
		return nil, bad
	}
	stopped, isCut := errors.AsType[cut](err)
	if err != nil && !isCut {
		return nil, err
	}
	return s.conclude(string(stopped))
}

// begin empties the store, keeping only what was found before the search.
func (s *search) begin() (err error) {
	s.free()
	found := s.FoundAt
	s.ledger = ledger{Levels: []int{0, 1}, FoundAt: make([]int, len(s.Properties)), Exercised: make([]bool, len(s.Properties))}
	s.GraphForRest = s.wantsGraphForRest()
	for i, property := range s.Properties {
		s.FoundAt[i] = notFound
		if found != nil && found[i] == beforeSearch || s.brokenAtStart(property) >= 0 {
			s.FoundAt[i] = beforeSearch
		}
	}
	if err := s.newStores(); err != nil {
		return err
	}
	return s.states.AddFirst()
}

func (s *search) wantsGraphForRest() bool {
	return s.Strict && !s.Store.InFile() && s.goals.include(interp.AtRest)
}

// compactAt is the size at which a search that keeps edges too begins to save memory on its states.
const compactAt = 1 << 20

func (s *search) newStores() (err error) {
	if s.Counting || s.goals.needGraph || s.GraphForRest {
		s.graph = &graph.Graph{Processes: len(s.Sys.Processes), Conditions: len(s.goals.facts), Counting: s.Counting, Workers: s.Workers}
	}
	config := store.Config{Kind: s.Store, Indexed: s.graph != nil, Workers: s.Workers, HashBits: s.HashBits, Affords: s.affords}
	config.Memory = cmp.Or(s.StoreMemory, s.limit)
	if s.graph != nil && s.Store == store.Fast {
		config.CompactAt = compactAt
	}
	s.states, err = store.New(config, s.table.Words())
	s.nextSave = time.Now().Add(s.Checkpoint.Every)
	return err
}

func (s *search) free() {
	if s.states != nil {
		s.states.Free()
	}
	if s.graph != nil {
		s.graph.Free()
	}
	s.states, s.graph = nil, nil
}

// brokenAtStart returns a process that violates a property before its first step, or -1.
func (s *search) brokenAtStart(property int) int {
	run := walk.Run{Sys: s.Sys}
	return slices.IndexFunc(s.starts, func(start interp.Outcome) bool { return run.StepBreaks(property, &start) })
}
