package graph

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/mc/mc/checker/internal/offheap"
)

// A state's mark is 0 until a component search meets it, then the lowest number
// that it is known to reach, and closed once its component is complete.
const closed = ^uint32(0)

// errGaveWay ends a search that has met a state of another's, or has run out of numbers.
var errGaveWay = errors.New("graph: a search for components gave way")

// searcher is one thread's depth-first search for strongly connected components.
//
// This is Pearce's variant of Tarjan's algorithm, with one number per state
// ("A space-efficient algorithm for finding strongly connected components", 2016).
type searcher struct {
	*Graph
	ctx   context.Context
	marks []uint32
	// It marks states with the numbers from first to last, which no other running search uses.
	first, last uint32
	// frames holds, for each state on the way from the root, that state and its next edge.
	// pending holds the states that it has left, and whose component is not complete.
	frames, pending stack
	// met counts the states that it has marked, and wasted those that it has given back.
	met, wasted int
	_           [64]byte // keeps searchers off each other's cache lines
}

type stack struct {
	offheap.Array[uint32]
	len int
}

func (s *stack) push(word uint32) { s.Items[s.len], s.len = word, s.len+1 }
func (s *stack) pop() uint32      { s.len--; return s.Items[s.len] }

func (s *searcher) free() {
	s.frames.Free()
	s.pending.Free()
}

// search finds the components that can be reached from root, over the states that are not
// closed and some of the edges. It visits each after all that it leads to, and then closes it.
// During a visit, the members are the only targets of those edges of theirs that are not closed.
//
// If it fails, the components that it has visited stay closed, and its other states are open again.
func (s *searcher) search(root uint32, along edges, visit func(members []uint32)) error {
	marks := s.marks
	if !atomic.CompareAndSwapUint32(&marks[root], 0, s.first) {
		return nil
	}
	s.met++
	// progress is the next edge, with the low bit set once the state is no root of a component.
	const lowered = 1
	state, progress, number := root, uint32(0), s.first
	var out fan
search:
	for {
		out.load(s.Graph, state)
		for e := int(progress >> 1); e < out.len; e++ {
			next := out.target(e)
			switch mark := atomic.LoadUint32(&marks[next]); {
			case mark == closed || !along.include(state, out.label(e)):
			case mark < s.first || mark > s.last:
				if err := s.claim(next, number); err != nil {
					return s.giveBack(state, err)
				}
				s.frames.push(state)
				s.frames.push(uint32(e)<<1 | progress&lowered)
				state, progress, number = next, 0, number+1
				continue search
			case mark < atomic.LoadUint32(&marks[state]):
				atomic.StoreUint32(&marks[state], mark)
				progress |= lowered
			}
		}
		if err := s.pending.Reserve(s.pending.len + 1); err != nil {
			return s.giveBack(state, err)
		}
		s.pending.push(state)
		if progress&lowered == 0 {
			number -= s.closeComponent(state, visit)
		}
		if s.frames.len == 0 {
			return nil
		}
		progress = s.frames.pop()
		state = s.frames.pop()
	}
}

// claim gives an open state the number after the latest, and makes room for a frame.
func (s *searcher) claim(state, latest uint32) error {
	if s.met++; s.met&0xFFFF == 0 && s.ctx.Err() != nil {
		return context.Cause(s.ctx)
	}
	if err := s.frames.Reserve(s.frames.len + 2); err != nil {
		return err
	}
	if latest == s.last || !atomic.CompareAndSwapUint32(&s.marks[state], 0, latest+1) {
		return errGaveWay
	}
	return nil
}

// closeComponent visits and closes the component of the last pending state, and returns its size.
func (s *searcher) closeComponent(root uint32, visit func(members []uint32)) uint32 {
	pending, least := s.pending.Items[:s.pending.len], atomic.LoadUint32(&s.marks[root])
	from := len(pending) - 1
	for from > 0 && atomic.LoadUint32(&s.marks[pending[from-1]]) >= least {
		from--
	}
	members := s.inOrder(pending[from:])
	visit(members)
	for _, member := range members {
		atomic.StoreUint32(&s.marks[member], closed)
	}
	s.pending.len = from
	return uint32(len(members))
}

// giveBack opens the current state, and those on the stacks. It returns the reason.
func (s *searcher) giveBack(current uint32, reason error) error {
	s.wasted += 1 + s.frames.len/2 + s.pending.len
	atomic.StoreUint32(&s.marks[current], 0)
	for s.frames.len > 0 {
		s.frames.pop()
		atomic.StoreUint32(&s.marks[s.frames.pop()], 0)
	}
	for s.pending.len > 0 {
		atomic.StoreUint32(&s.marks[s.pending.pop()], 0)
	}
	return reason
}

// inOrder returns a large component's members by index, which is much faster to go through.
func (g *Graph) inOrder(members []uint32) []uint32 {
	if len(members) < 1<<10+g.States/256 {
		return members
	}
	set := newBitset(g.States)
	for _, state := range members {
		set.add(state)
	}
	return slices.AppendSeq(members[:0], set.all)
}
