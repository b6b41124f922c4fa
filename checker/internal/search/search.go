package search

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/mc/mc/checker/internal/fault"
	"github.com/mc/mc/checker/internal/graph"
	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/steps"
	"github.com/mc/mc/checker/internal/store"
	"github.com/mc/mc/checker/internal/vocab"
	"github.com/mc/mc/checker/internal/walk"
)

// search is one attempt, under one choice of slots.
type search struct {
	Config
	*monitor
	slots
	space
	dice
	mishaps
	starts   []interp.Outcome
	workers  []*worker
	remarks  []string
	nextSave time.Time
}

// slots says what a state is made of.
type slots struct {
	variable []bool
	grain
	// fine is Sys, cut into slots by the grain.
	fine *interp.System
	// unsplittable holds the number of values at which a map's cell was found to have no keys to give.
	unsplittable map[int]int
}

// dice steers the random runs. A checkpoint keeps its source.
type dice struct {
	source *rand.PCG
	random *rand.Rand
}

// mishaps is what has gone wrong, for the conclusion to allow for.
type mishaps struct {
	// endless is set while some process loops over cells that nothing has written.
	endless error
	// garbled is set if room ran out while the states were being rewritten or restored.
	garbled bool
	// fileFailed is set if the store's file could not be written or read.
	fileFailed bool
	// outgrown is set if a value has passed its limit, which the cut then names.
	outgrown bool
	// walksCut is set if the random walks were interrupted.
	walksCut bool
}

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
		walk.Discover(m.ctx, config.Sys, variable)
	}
	for {
		s := &search{Config: config, monitor: m, slots: slots{variable: variable, grain: cutBy}, remarks: remarks}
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
	s.processes, s.maxStates, s.progress = len(s.Sys.Processes), s.MaxStates, &s.tally
	s.fine, s.unsplittable = s.Sys.Refine(s.Keys), map[int]int{}
	if s.table, s.starts, err = steps.New(s.fine, s.fine.Variable(s.variable), s.goals.conditions); err != nil {
		return nil, err
	}
	if s.ColdAfter > 0 {
		s.table.SetTrial(s.ColdAfter)
	}
	for range s.Workers {
		s.workers = append(s.workers, newWorker(&s.space))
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
	return s.Strict && !s.Store.InFile() && s.goals.include(vocab.AtRest)
}

// compactAt is the size at which a search that keeps edges too, or has wide states, begins to save memory on them.
const compactAt = 1 << 20

func (s *search) newStores() (err error) {
	if s.Counting || s.goals.needGraph || s.GraphForRest {
		s.graph = &graph.Graph{Processes: len(s.Sys.Processes), Conditions: len(s.goals.facts), Counting: s.Counting, Workers: s.Workers, Piece: s.GraphPiece}
	}
	config := store.Config{Kind: s.Store, Indexed: s.graph != nil, Workers: s.Workers, HashBits: s.HashBits, Affords: s.affords}
	config.Memory = cmp.Or(s.StoreMemory, s.limit)
	if s.Store == store.Fast {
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
