package search

import (
	"context"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/reduce"
	"github.com/mc/mc/checker/internal/store"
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
	// GraphPiece replaces the number of states that a thread takes at a time in the search for cycles.
	GraphPiece int
}
