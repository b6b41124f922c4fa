package search

import (
	"errors"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/vocab"
)

// cut is why a search ends early without a fault.
type cut string

func (c cut) Error() string { return string(c) }

var errReplan = errors.New("the reduction has proved wrong")

// endlessPatience is how many states are searched for a write that would turn a
// loop without steps into a busy wait.
const endlessPatience = 1 << 20

// explore searches level by level, until it is complete, decided or cut short.
func (s *search) explore() error {
	for _, start := range s.starts {
		s.endless = firstError(s.endless, start.Endless)
		if start.Trap != nil {
			s.Traps.Add(*start.Trap)
		}
	}
	if slices.ContainsFunc(s.starts, func(start interp.Outcome) bool { return start.Status == vocab.Failed }) {
		return nil
	}
	for !s.exhausted() && (s.All || !s.violated()) {
		s.goals.open(func(g goal) bool { return s.FoundAt[g.index] == notFound })
		level := span{s.Levels[len(s.Levels)-2], s.Levels[len(s.Levels)-1]}
		s.depth.Store(int64(len(s.Levels) - 2))
		err := s.reserveFacts(level.to)
		if err == nil {
			err = s.sweep(level, (*worker).expand, s.pause)
		}
		if _, isCut := errors.AsType[cut](err); isCut {
			return errors.Join(s.abandonLevel(), err)
		}
		if err == nil {
			err = s.finishLevel()
		}
		if err != nil {
			return err
		}
	}
	if !s.exhausted() {
		return nil
	}
	if s.endless != nil || s.graph == nil {
		return s.endless
	}
	return s.outOfRoom(s.graph.Complete(s.Levels))
}

func (s *search) reserveFacts(states int) error {
	if s.graph == nil {
		return nil
	}
	return s.outOfRoom(s.graph.Reserve(states, 0))
}

func (s *search) exhausted() bool { return s.Levels[len(s.Levels)-2] == s.Levels[len(s.Levels)-1] }

func (s *search) violated() bool {
	return slices.ContainsFunc(s.goals.all, func(g goal) bool { return g.kind != vocab.Sometimes && s.FoundAt[g.index] != notFound })
}

// pause looks at the limits and the clock, while the workers are stopped.
func (s *search) pause() error {
	if s.overStates() {
		return cut("it reached the limit of " + humanize.Comma(s.MaxStates) + " states")
	}
	if err := s.interruption(); err != nil {
		return err
	}
	if s.unbounded() {
		return cut("it reached the limit on the values of one variable")
	}
	if s.Checkpoint.Path != "" && time.Now().After(s.nextSave) {
		return s.save()
	}
	return nil
}

// finishLevel gathers what the workers saw, and checks the search's assumptions.
func (s *search) finishLevel() error {
	if s.reducer != nil && s.reducer.Missed() {
		return errReplan
	}
	var again restart
	for _, w := range s.workers {
		again.include(w.rewrite)
		s.endless = firstError(s.endless, w.looping)
		s.Transitions, s.Merged = s.Transitions+w.transitions, s.Merged+w.merged
	}
	if len(again.cells) > 0 {
		return &again
	}
	if err := s.checkMaps(); err != nil {
		return err
	}
	s.gatherFindings()
	if s.graph != nil {
		if err := s.graph.EndLevel(); err != nil {
			return s.outOfRoom(err)
		}
		s.Graph = s.graph.Size()
	}
	s.Levels = append(s.Levels, s.states.Len())
	if s.endless != nil && s.states.Len() > endlessPatience {
		return s.endless
	}
	if err := s.checkPlan(); err != nil || s.exhausted() || !s.All && s.violated() {
		return err
	}
	return s.lookAhead()
}

func (s *search) gatherFindings() {
	for _, w := range s.workers {
		s.Traps.Add(w.traps...)
		for _, g := range s.goals.all {
			if w.found[g.index] && s.FoundAt[g.index] == notFound {
				s.FoundAt[g.index] = len(s.Levels) - 2
			}
			s.Exercised[g.index] = s.Exercised[g.index] || g.kind == vocab.AtRest && w.rested
		}
	}
	s.resetWorkers()
}

func (s *search) resetWorkers() {
	for _, w := range s.workers {
		clear(w.found)
		w.traps = nil
		w.transitions, w.rested, w.merged, w.rewrite, w.looping = 0, false, 0, restart{}, nil
	}
}

// abandonLevel saves the search, and keeps what a cut level found unless the cut
// is one that must give the same result every time.
func (s *search) abandonLevel() error {
	err := s.saveAfterCut()
	if s.overStates() || s.garbled || s.fileFailed {
		return err
	}
	for _, w := range s.workers {
		s.Transitions += w.transitions
	}
	s.gatherFindings()
	return err
}
