package search

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/mc/mc/checker/internal/fault"
	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/steps"
	"github.com/mc/mc/checker/internal/store"
	"github.com/mc/mc/checker/internal/walk"
)

// The search keeps no parent links. A counterexample is found by sweeping back
// through the levels for every state on a shortest way to a violation, and then
// walking forwards through those by the way with the fewest switches of process.
// Ties go to the lowest process, so the result does not depend on the threads.

// waypoint is a state on a shortest way to a violation.
type waypoint struct {
	index int
	// switches is the fewest changes of process from here, and first the processes
	// (modulo 64) with which that can be had.
	switches int
	first    uint64
}

// cost is the number of switches left on arriving by a step of process.
func (p waypoint) cost(process int) int { return p.switches + int(^p.first>>(process&63)&1) }

type waypoints struct {
	states *store.Store
	list   []waypoint
	// level collects those of the level being swept.
	mu    sync.Mutex
	level []waypoint
}

var errOutOfGrace = errors.New("there is no time left for counterexamples")

func (s *search) outOfGrace() error {
	if s.Grace != nil && s.Grace.Err() != nil {
		return errOutOfGrace
	}
	return nil
}

// trace returns nil if the Grace ends first.
func (s *search) trace(g goal) (*walk.Counterexample, error) {
	if s.Grace != nil {
		defer context.AfterFunc(s.Grace, s.raise)()
	}
	c, err := s.shortestRun(g)
	if errors.Is(err, errOutOfGrace) {
		return nil, nil
	}
	if _, isCut := errors.AsType[cut](err); isCut {
		return nil, fault.New("%s is violated, but its counterexample is lost: %v", s.Sys.Properties[g.property].Name, err)
	}
	return c, err
}

func (s *search) shortestRun(g goal) (*walk.Counterexample, error) {
	c := &walk.Counterexample{Property: g.property}
	depth := s.FoundAt[g.index]
	if depth == beforeSearch {
		c.Moves = []interp.Move{{Process: s.brokenAtStart(g.property), Branch: interp.AtStart}}
		return c, nil
	}
	way := &waypoints{}
	defer func() {
		if way.states != nil {
			way.states.Free()
		}
	}()
	for level := depth; level >= 0; level-- {
		if err := s.outOfGrace(); err != nil {
			return nil, err
		}
		task := func(w *worker, todo span) (int, error) { return w.findWaypoints(todo, way) }
		if level == depth {
			task = func(w *worker, todo span) (int, error) { return w.findViolations(todo, g, way) }
		}
		if err := s.sweep(span{s.Levels[level], s.Levels[level+1]}, task, s.outOfGrace); err != nil {
			return nil, err
		}
		if err := way.absorb(s.states); err != nil {
			return nil, err
		}
	}
	return c, s.follow(c, g, way, depth)
}

func (w *worker) findViolations(todo span, g goal, way *waypoints) (int, error) {
	var found []waypoint
	todo.to = w.expandBatch(todo)
	for i := range todo.to - todo.from {
		if w.cursor.Err == nil && g.metIn(w, i) {
			point := waypoint{index: todo.from + i, first: ^uint64(0)}
			if move, ok := g.failingMove(w, i); ok {
				point.first = 1 << (move.Process & 63)
			}
			found = append(found, point)
		}
	}
	return way.add(found, todo, w.cursor.Err)
}

func (w *worker) findWaypoints(todo span, way *waypoints) (int, error) {
	todo.to = w.expandBatch(todo)
	w.batch.States = w.out.States
	way.states.Find(&w.batch)
	var found []waypoint
	from := uint32(0)
	for i, end := range w.out.Ends {
		best := waypoint{index: todo.from + i}
		for ; from < end; from++ {
			if next := w.batch.Indexes[from]; next != store.Absent {
				process := w.out.Edges[from].Process()
				if cost := way.list[next].cost(process); best.first == 0 || cost < best.switches {
					best.switches, best.first = cost, 1<<(process&63)
				} else if cost == best.switches {
					best.first |= 1 << (process & 63)
				}
			}
		}
		if best.first != 0 {
			found = append(found, best)
		}
	}
	return way.add(found, todo, w.cursor.Err)
}

func (way *waypoints) add(found []waypoint, todo span, err error) (done int, _ error) {
	if err != nil {
		return todo.from, err
	}
	way.mu.Lock()
	defer way.mu.Unlock()
	way.level = append(way.level, found...)
	return todo.to, nil
}

// absorb makes the level's waypoints findable by their states.
func (way *waypoints) absorb(all *store.Store) (err error) {
	if way.states == nil {
		if way.states, err = store.New(store.Config{Indexed: true, Workers: all.Workers}, all.Words()); err != nil {
			return err
		}
	}
	var batch store.Batch
	var unfolded []uint64
	way.list = slices.Grow(way.list, len(way.level))[:len(way.list)+len(way.level)]
	for points := range slices.Chunk(way.level, chunkStates) {
		batch.States = batch.States[:0]
		for _, point := range points {
			batch.States = append(batch.States, all.States(point.index, point.index+1, &unfolded)...)
		}
		if err := way.states.Grow(len(points)); err != nil {
			return err
		}
		way.states.Claim(len(points))
		way.states.Insert(&batch)
		for i, point := range points {
			way.list[batch.Indexes[i]] = point
		}
	}
	way.level = way.level[:0]
	return all.Err()
}

func (s *search) follow(c *walk.Counterexample, g goal, way *waypoints, depth int) error {
	w, at, last := s.workers[0], 0, -1
	for level := 0; ; level++ {
		out, err := s.successors(at)
		if err != nil {
			return err
		}
		if level == depth {
			break
		}
		w.batch.States = out.States
		way.states.Find(&w.batch)
		best, least := -1, 0
		for i, next := range w.batch.Indexes {
			// An edge may also lead back to a waypoint of this level or an earlier one.
			if next == store.Absent || way.list[next].index < s.Levels[level+1] {
				continue
			}
			cost := 2 * way.list[next].cost(out.Edges[i].Process())
			if out.Edges[i].Process() != last {
				cost += 3 // a switch, and a little more: among equals, stay
			}
			if best < 0 || cost < least {
				best, least = i, cost
			}
		}
		c.Moves, last, at = out.Edges[best].Moves(c.Moves), out.Edges[best].Process(), way.list[w.batch.Indexes[best]].index
	}
	if move, ok := g.failingMove(w, 0); ok {
		c.Moves = append(c.Moves, move)
	}
	return nil
}

// successors expands one stored state.
func (s *search) successors(index int) (*steps.Successors, error) {
	for w := s.workers[0]; ; {
		w.cursor.Err = nil
		w.expandBatch(span{index, index + 1})
		if err := s.outOfRoom(s.states.Err()); err != nil {
			return nil, err
		}
		if !errors.Is(w.cursor.Err, steps.ErrNeedsRoom) {
			return &w.out, w.cursor.Err
		}
		if err := s.widen(); err != nil {
			return nil, err
		}
	}
}
