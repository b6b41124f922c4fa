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
	open  bool
	links []link
	// start is the stored state. rows holds, for each link, its footprint and the state after it.
	start, rows []uint64
	// all covers every link, and perhaps some that have been cut off.
	all footprint

	// lock is the link that takes a lock which another strand takes too, or noLock.
	lock int
	// rivals marks those strands, and held what keeps them waiting.
	rivals uint64
	held   mask
}

// link is a step of a strand, with the edge that ends at it and its own flags.
type link struct {
	edge  steps.Edge
	flags vocab.Flags
	// sole is true if the step has no other successor, and viewed if it counts as reading what a view does.
	sole, viewed bool
}

func (s *strand) begin(process int, state []uint64) {
	s.process, s.open, s.lock, s.rivals = process, true, noLock, 0
	s.links, s.start = s.links[:0], state
	if s.words != len(state) {
		s.words, s.rows = len(state), nil
		s.all, s.held = make(footprint, 2*s.words), make(mask, s.words)
	}
}

func zeroed(buffer []uint64, n int) []uint64 {
	buffer = slices.Grow(buffer[:0], n)[:n]
	clear(buffer)
	return buffer
}

func (s *strand) last() int                 { return len(s.links) - 1 }
func (s *strand) footprint(i int) footprint { return s.rows[3*i*s.words:][:2*s.words] }
func (s *strand) after(link int) []uint64   { return s.rows[(3*link+2)*s.words:][:s.words] }
func (s *strand) end() []uint64             { return s.before(len(s.links)) }

func (s *strand) before(link int) []uint64 {
	if link == 0 {
		return s.start
	}
	return s.after(link - 1)
}

// releases reports whether a link lets the strand's rivals in.
func (s *strand) releases(link int) bool {
	return s.lock != noLock && link > s.lock && s.footprint(link).changed().meets(s.held)
}

// add takes a branch of a step that reads some slots, as the next link.
func (s *strand) add(step *steps.Probed, branch int, reads mask, flaw Flaw) {
	n, words := len(s.links), s.words
	own, effect := step.Successor(branch, words)
	next := link{edge: own, flags: own.Flags(), sole: step.Successors == 1}
	if flaw.Is(DropPauses) {
		own &^= steps.Edge(vocab.Paused)
	}
	earlier := uint64(0)
	if n > 0 {
		next.edge, earlier = s.links[n-1].edge.Extended(own), ^uint64(0)
	}
	if len(s.rows) < 3*(n+1)*words {
		s.rows = append(s.rows, make([]uint64, 3*words)...)
	}
	row, all := s.rows[3*n*words:][:3*words], s.all
	for w, from := range s.before(n) {
		to, written := effect.Apply(w, from)
		touched := reads[w] | written
		if flaw.Is(IgnoreOverwrites) {
			touched = reads[w]
		}
		row[w], row[words+w], row[2*words+w] = touched, from^to, to
		all[w], all[words+w] = all[w]&earlier|touched, all[words+w]&earlier|(from^to)
	}
	s.links = append(s.links, next)
}

// cut makes a link the last.
func (s *strand) cut(link int) { s.links, s.open = s.links[:link+1], false }

// cutAtLoop ends a strand that goes round for ever where it enters the loop, so
// that the loop is stored once.
func (s *strand) cutAtLoop() {
	s.open = false
	for i := range s.last() {
		for j := i + 1; j <= s.last(); j++ {
			if slices.Equal(s.after(i), s.after(j)) {
				s.cut(i)
				return
			}
		}
	}
}
