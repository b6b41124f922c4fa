package checker

import "time"

// Config picks one design and one size of a model.
type Config struct {
	// Variant is the design to check. Empty means the model's first.
	Variant string
	// Params holds parameter values as -D takes them. The others keep their defaults.
	Params map[string]string
}

// Reduction says whether the search may skip orders of steps that commute.
type Reduction string

// The reductions. The zero value means ReduceAuto.
const (
	ReduceAuto Reduction = "auto"
	ReduceNone Reduction = "none"
)

// Store says how visited states are kept.
type Store string

// The stores. The zero value means StoreFast.
const (
	StoreFast    Store = "fast"
	StoreCompact Store = "compact"
	// StoreDisk keeps most states in a temporary file. It is exact, but cannot judge liveness.
	StoreDisk Store = "disk"
	// StoreFingerprint keeps only hashes in memory, so it may miss a state.
	StoreFingerprint Store = "fingerprint"
)

// Options controls a search. The zero value checks every property of the
// model's first variant, on all cores, up to the first violation.
type Options struct {
	Config
	// Properties limits the check to these, and to "assertions".
	Properties []string
	// All goes on after a violation, to decide every property.
	All bool
	// Strict looks for every kind of Vacuity, even where that takes the memory of a
	// liveness property.
	Strict bool
	// Workers is the number of threads; 0 means one per core.
	Workers int
	Reduce  Reduction
	Store   Store

	// MaxStates cuts the search short; 0 means no limit. So does the context.
	MaxStates int64
	// MaxMemory bounds the whole program's resident bytes; 0 means most of what
	// the machine or its cgroup has free.
	MaxMemory int64

	// Cover fills Result.Coverage.
	Cover bool
	// Profile fills Result.Profile even if no limit is reached, and from more of the states.
	Profile bool
	// SkipTraces leaves out the counterexamples, for callers that want only verdicts.
	SkipTraces bool

	// Checkpoint is a file to which the search is saved every CheckpointEvery
	// (0 means five minutes) and when it is cut short.
	Checkpoint      string
	CheckpointEvery time.Duration
	// Resume is a checkpoint from which to go on.
	Resume string

	// Progress, if set, is called a few times a second, never concurrently.
	Progress func(Progress)
	// Warn, if set, is told before the search begins what it will not be able to do.
	Warn func(message string)
}

// Progress is how far a running search has got.
type Progress struct {
	States, Transitions int64
	Depth               int
	// Runs counts the random runs of a simulation.
	Runs int64
	// Memory is the program's resident size in bytes.
	Memory  int64
	Elapsed time.Duration
}

// SimulateOptions controls random runs.
type SimulateOptions struct {
	Config
	Properties []string
	Workers    int
	// Seed fixes every run: run number n is the same on any machine.
	Seed uint64
	// Runs is the number of runs over all shards; 0 means until the context ends.
	Runs int64
	// MaxSteps cuts each run; 0 means 10,000.
	MaxSteps int
	// Shard, counted from 1, takes every Shards-th run. Zeros mean all runs.
	Shard, Shards int
	// Show fills Result.Run.
	Show     bool
	Progress func(Progress)
}
