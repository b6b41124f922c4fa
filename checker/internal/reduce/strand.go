package reduce

import (
	"slices"

	"github.com/mc/mc/checker/internal/steps"
	"github.com/mc/mc/checker/internal/vocab"
)

const (
	// maxLinks ends a strand, so that the work for one state is bounded.
	maxLinks = 255
	// maxStrands is the most successors of a state whose steps are merged.
	maxStrands = 64
	noLock     = -1
)

// mask is a set of slots, as their bits in a packed state.
type mask []uint64

func (m mask) meets(other mask) bool {
	var both uint64
	for w, bits := range m {
		both |= bits & other[w]
	}
	return both != 0
}

func (m mask) include(other mask) {
	for w, bits := range other {
		m[w] |= bits
	}
}

// footprint is the slots that some steps read or write, and then the bits that they change.
type footprint []uint64

func (f footprint) touched() mask { return mask(f[:len(f)/2]) }
func (f footprint) changed() mask { return mask(f[len(f)/2:]) }

// conflicts reports whether the order of two steps may matter.
func (f footprint) conflicts(other footprint) bool {
	var both uint64
	words := len(f) / 2
	other = other[:len(f)]
	for w := range words {
		both |= f[w]&other[words+w] | f[words+w]&other[w]
	}
	return both != 0
}

// strand is what one process does from a stored state if it runs alone: one branch
// of its next step, and the steps after that. Each step is a link.
type strand struct {
	process, words int
	// open is true while the last link conflicts with nothing, so another may follow.
	open bool
	// links holds each link's own flags, and the edge that ends with it.
	links []link
	// states holds the state before each link, and after the last.
	states     []uint64
	footprints []uint64
	// all covers every link, and perhaps some that have been cut off.
	all footprint

	// lock is the link that takes a lock which another strand takes too, or noLock.
	lock int
	// rivals marks those strands, and held what keeps them waiting.
	rivals uint64
	held   mask
}

type link struct {
	edge  steps.Edge
	flags vocab.Flags
	// sole is true if the step has no other successor, and viewed if it counts as reading what a view does.
	sole, viewed bool
}

func (s *strand) begin(process int, state []uint64) {
	s.process, s.words, s.open, s.lock, s.rivals = process, len(state), true, noLock, 0
	s.links, s.states = s.links[:0], append(s.states[:0], state...)
	s.all, s.held = zeroed(s.all, 2*s.words), zeroed(s.held, s.words)
}

func zeroed(buffer []uint64, n int) []uint64 {
	buffer = slices.Grow(buffer[:0], n)[:n]
	clear(buffer)
	return buffer
}

func (s *strand) last() int                 { return len(s.links) - 1 }
func (s *strand) before(link int) []uint64  { return s.states[link*s.words:][:s.words] }
func (s *strand) end() []uint64             { return s.before(len(s.links)) }
func (s *strand) footprint(i int) footprint { return s.footprints[2*i*s.words:][:2*s.words] }

// add takes a branch of a step that reads some slots, as the next link.
func (s *strand) add(c *steps.Cursor, step steps.Probed, branch int, reads mask, flaw Flaw) {
	n, own := len(s.links), c.Edge(step, branch)
	next := link{edge: own, flags: own.Flags(), sole: step.Successors == 1}
	if n > 0 {
		if flaw.Is(DropPauses) {
			own &^= steps.Edge(vocab.Paused)
		}
		next.edge = s.links[n-1].edge.Extended(own)
	}
	s.states = append(s.states[:(n+1)*s.words], s.end()...)
	s.footprints = append(append(s.footprints[:2*n*s.words], reads...), s.end()...)
	s.links = append(s.links, next)
	f, end := s.footprint(n), s.end()
	c.Take(step, branch, end, f.touched())
	if flaw.Is(IgnoreOverwrites) {
		copy(f.touched(), reads)
	}
	for w, bits := range end {
		f[s.words+w] ^= bits
	}
	mask(s.all).include(mask(f))
}

// cut makes a link the last.
func (s *strand) cut(link int) { s.links, s.open = s.links[:link+1], false }

// cutAtLoop ends a strand that goes round for ever where it enters the loop, so
// that the loop is stored once.
func (s *strand) cutAtLoop() {
	s.open = false
	for i := range s.last() {
		for j := i + 1; j <= s.last(); j++ {
			if slices.Equal(s.before(i+1), s.before(j+1)) {
				s.cut(i)
				return
			}
		}
	}
}
