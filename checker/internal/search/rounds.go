package search

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/mc/mc/checker/internal/fault"
	"github.com/mc/mc/checker/internal/steps"
)

// span is a range of state indexes.
type span struct{ from, to int }

const chunkStates = 256

// errFull stops a worker until the store and the graph have room for its batch.
var errFull = errors.New("the store needs room")

// task does some of a span, and returns where it has got to. An error other than
// errFull and steps.ErrNeedsRoom ends the sweep.
type task func(w *worker, todo span) (done int, err error)

// sweep runs a task over a span on all the workers, in rounds. Between rounds,
// with every worker stopped, it makes the room that they asked for and calls pause.
func (s *search) sweep(all span, do task, pause func() error) error {
	next := atomic.Int64{}
	next.Store(int64(all.from))
	work := func(w *worker) {
		w.cursor.Halt = &s.halt
		defer func() {
			w.cursor.Halt = nil
			if w.err != nil {
				s.halt.Store(true)
			}
		}()
		defer fault.CatchBug(&w.err)
		for !s.halt.Load() {
			if w.todo.from == w.todo.to {
				from := int(next.Add(chunkStates)) - chunkStates
				if from >= all.to {
					return
				}
				w.todo = span{from, min(from+chunkStates, all.to)}
			}
			w.cursor.Err = nil
			if w.todo.from, w.err = do(w, w.todo); w.err != nil {
				return
			}
		}
	}
	workers := s.workers[:min(len(s.workers), 1+(all.to-all.from)/(2*chunkStates))]
	for _, w := range workers {
		w.todo = span{}
	}
	for {
		var others sync.WaitGroup
		for _, w := range workers[1:] {
			others.Go(func() { work(w) })
		}
		work(workers[0])
		others.Wait()
		if !s.halt.Swap(false) {
			return s.settle(pause)
		}
		if err := s.outOfRoom(s.states.Err()); err != nil {
			return err
		}
		if err := s.makeRoom(workers); err != nil {
			return err
		}
		if err := pause(); err != nil {
			return err
		}
	}
}

func (s *search) makeRoom(workers []*worker) error {
	var failure error
	wanted := 0
	for _, w := range workers {
		switch err := w.err; {
		case errors.Is(err, errFull):
			wanted = max(wanted, len(w.out.States)/s.table.Words()*len(s.workers))
		case err == nil, errors.Is(err, steps.ErrNeedsRoom):
		case failure == nil || err.Error() < failure.Error():
			failure = err
		}
		w.err = nil
	}
	if failure != nil {
		return failure
	}
	if err := s.widen(); err != nil || wanted == 0 {
		return err
	}
	if err := s.states.Grow(wanted); err != nil {
		return s.outOfRoom(err)
	}
	if s.graph != nil {
		return s.outOfRoom(s.graph.Reserve(s.graph.States, wanted))
	}
	return nil
}

// widen lets the step table make room, and rewrites the states if that moves bits.
func (s *search) widen() error {
	if !s.table.NeedsRoom() {
		return nil
	}
	recode, err := s.table.MakeRoom(s.states.Len())
	if err != nil || recode == nil {
		return err
	}
	if err := s.states.Recode(s.table.Words(), recode); err != nil {
		s.garbled = true
		return s.outOfRoom(err)
	}
	return nil
}
