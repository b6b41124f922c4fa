package store

import (
	"errors"
	"math"
	"math/bits"

	"github.com/mc/mc/checker/internal/offheap"
)

// halves is a store of the first words of states, and a store of the rest. Many
// states share each half, so a folded store keeps only a pair of indexes for a
// state. The halves are compact stores too, and fold in their turn.
type halves struct {
	left, right *Store
	// words is the length of a state, and cut that of its left half.
	words, cut int
}

// firstFold is the size below which states share too little to judge by.
const firstFold = 1 << 17

func (h *halves) grow(n int) error {
	if h == nil {
		return nil
	}
	return errors.Join(h.left.Grow(n), h.right.Grow(n))
}

func (h *halves) free() {
	if h != nil {
		h.left.Free()
		h.right.Free()
	}
}

func (h *halves) unfold(pair uint64, state []uint64) {
	h.left.read(int(pair>>32), state[:h.cut])
	h.right.read(int(uint32(pair)), state[h.cut:])
}

func (s *Store) read(index int, state []uint64) {
	if s.folded != nil {
		s.folded.unfold(s.states.Items[index], state)
		return
	}
	for w, word := range s.rows(index, index+1) {
		state[w] = word
	}
}

// insert stores the halves of some states, under a claim, and returns their pairs.
func (h *halves) insert(b *Batch, states []uint64) []uint64 {
	if b.halves == nil {
		b.halves = &[2]Batch{}
	}
	left, right, n := &b.halves[0], &b.halves[1], len(states)/h.words
	left.States = columns(left.States, states, h.words, 0, h.cut)
	right.States = columns(right.States, states, h.words, h.cut, h.words)
	h.left.Insert(left)
	h.right.Insert(right)
	b.pairs = resize(b.pairs, n)
	for i := range b.pairs {
		b.pairs[i] = uint64(left.Indexes[i])<<32 | uint64(right.Indexes[i])
	}
	return b.pairs
}

// add is insert for a single thread, which makes its own room.
func (h *halves) add(b *Batch, states []uint64) ([]uint64, error) {
	n := len(states) / h.words
	if err := h.grow(n); err != nil {
		return nil, err
	}
	h.left.claimAll(int64(n))
	h.right.claimAll(int64(n))
	return h.insert(b, states), nil
}

// columns copies a range of each state's words.
func columns(buffer, states []uint64, words, from, to int) []uint64 {
	n, width := len(states)/words, to-from
	buffer = resize(buffer, n*width)
	for w := range width {
		for i := range n {
			buffer[i*width+w] = states[i*words+from+w]
		}
	}
	return buffer
}

// considerFolding folds a compact store, with room for n more states, if that would
// have saved memory so far. The table must then be rebuilt.
func (s *Store) considerFolding(n int) error {
	if s.Kind != Compact || s.folded != nil || s.words < 2 || s.Len() < s.foldAt {
		return nil
	}
	s.foldAt = 4 * s.Len()
	if cut := s.bestCut(); cut > 0 {
		_ = s.fold(s.words, cut, func(to, from []uint64) { copy(to, from) }) // without room to fold, the states stay whole
	}
	return s.folded.grow(n)
}

// bestCut returns where to cut the states, or 0 if they are best left whole.
func (s *Store) bestCut() (best int) {
	const entryBytes, mostTries = 5.5, 8
	cost := func(rows float64, words int) float64 { return rows * (8*float64(words) + entryBytes) }
	states := float64(s.Len())
	least := 0.9 * cost(states, s.words)
	for cut := 1; cut < s.words; cut += 1 + s.words/mostTries {
		if bytes := cost(states, 1) + cost(s.distinct(0, cut), cut) + cost(s.distinct(cut, s.words), s.words-cut); bytes < least {
			best, least = cut, bytes
		}
	}
	return best
}

// distinct estimates how many values a range of words has, from the bits that their hashes leave clear.
func (s *Store) distinct(from, to int) float64 {
	seen := make([]uint64, 1+s.Len()/64)
	size := uint64(64 * len(seen))
	for i := range s.Len() {
		var h uint64
		for _, word := range s.rows(i, i+1)[from:to] {
			h = mix(h^word, 0)
		}
		bit, _ := bits.Mul64(mix(h, 0), size)
		seen[bit>>6] |= 1 << (bit & 63)
	}
	unset := 1
	for _, word := range seen {
		unset += bits.OnesCount64(^word)
	}
	return float64(size) * math.Log(float64(size+1)/float64(unset))
}

// fold recodes the states to that many words, and keeps them as pairs of new
// halves. If it fails, the store is as it was.
func (s *Store) fold(words, cut int, recode func(to, from []uint64)) error {
	config := s.Config
	config.Indexed = true
	left, leftErr := New(config, cut)
	right, rightErr := New(config, words-cut)
	h := &halves{left: left, right: right, words: words, cut: cut}
	var pairs offheap.Array[uint64]
	err := errors.Join(leftErr, rightErr, pairs.Grow(int(s.capacity)))
	if err == nil && s.Affords != nil && !s.Affords(int64(8*s.Len())) {
		err = ErrUnaffordable
	}
	var batch Batch
	var buffer, fresh, added []uint64
	for from, old := 0, s.Words(); from < s.Len() && err == nil; from += s.pieceStates() {
		states := s.States(from, min(from+s.pieceStates(), s.Len()), &buffer)
		fresh = resize(fresh, len(states)/old*words)
		for i := range len(states) / old {
			recode(fresh[i*words:][:words], states[i*old:][:old])
		}
		added, err = h.add(&batch, fresh)
		copy(pairs.Items[from:], added)
	}
	if err == nil {
		s.states, pairs = pairs, s.states
		s.folded, h = h, s.folded
		s.words = 1
	}
	pairs.Free()
	h.free()
	return err
}
