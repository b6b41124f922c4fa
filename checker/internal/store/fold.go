package store

import (
	"errors"
	"math"
	"math/bits"
	"slices"

	"github.com/mc/mc/checker/internal/offheap"
)

// halves is a store of the first bits of states, and a store of the rest. Many
// states share each half, so a folded store keeps only a pair of indexes for a
// state. The halves are compact stores too, and fold in their turn.
type halves struct {
	left, right *Store
	// words is the length of a state, and cut the number of bits in its left half.
	words, cut int
}

// part is a range of a state's words, with masks for the bits that it has of the first and the last.
type part struct {
	from, to    int
	first, last uint64
}

func (p part) words() int { return p.to - p.from }

// parts returns the two sides of a cut. Both have the word that it goes through.
func parts(words, cut int) (left, right part) {
	const whole = ^uint64(0)
	return part{0, (cut + 63) / 64, whole, whole >> (-cut & 63)}, part{cut / 64, words, whole << (cut & 63), whole}
}

// mask returns the bits that a part has of its w-th word.
func (p part) mask(w int) uint64 {
	mask := ^uint64(0)
	if w == 0 {
		mask &= p.first
	}
	if w == p.words()-1 {
		mask &= p.last
	}
	return mask
}

// of copies the part of each of some states.
func (p part) of(states []uint64, words int, buffer []uint64) []uint64 {
	n, width := len(states)/words, p.words()
	buffer = resize(buffer, n*width)
	for w := range width {
		mask := p.mask(w)
		for i := range n {
			buffer[i*width+w] = states[i*words+p.from+w] & mask
		}
	}
	return buffer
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

// unfold adds the bits of a pair's halves to a state.
func (h *halves) unfold(pair uint64, state []uint64) {
	h.left.read(int(pair>>32), state)
	h.right.read(int(uint32(pair)), state[h.cut/64:])
}

// read adds the bits of the state at an index to the first words of state.
func (s *Store) read(index int, state []uint64) {
	if s.folded != nil {
		s.folded.unfold(s.states.Items[index], state)
		return
	}
	for w, word := range s.rows(index, index+1) {
		state[w] |= word
	}
}

// insert stores the halves of some states, under a claim, and returns their pairs.
func (h *halves) insert(b *Batch, states []uint64) []uint64 {
	if b.halves == nil {
		b.halves = &[2]Batch{}
	}
	left, right, n := &b.halves[0], &b.halves[1], len(states)/h.words
	leftPart, rightPart := parts(h.words, h.cut)
	left.States, right.States = leftPart.of(states, h.words, left.States), rightPart.of(states, h.words, right.States)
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

// bestCut returns where to cut the states, or 0 if they are best left whole. As the cut moves
// right the left half gains values and the right one loses them, so it looks for where they balance.
func (s *Store) bestCut() (best int) {
	const entryBytes, grain = 5.5, 8
	cost := func(rows float64, words int) float64 { return rows * (8*float64(words) + entryBytes) }
	states := float64(s.Len())
	least := 0.9 * cost(states, s.words)
	for from, to := 0, 64*s.words; to-from > grain; {
		cut := (from + to) / 2 / grain * grain
		left, right := parts(s.words, cut)
		leftBytes, rightBytes := cost(s.distinct(left), left.words()), cost(s.distinct(right), right.words())
		if bytes := cost(states, 1) + leftBytes + rightBytes; bytes < least {
			best, least = cut, bytes
		}
		if leftBytes < rightBytes {
			from = cut
		} else {
			to = cut
		}
	}
	return best
}

// distinct estimates how many values a part has, from the bits that their hashes leave clear.
func (s *Store) distinct(p part) float64 {
	seen := make([]uint64, 1+s.Len()/64)
	size := uint64(64 * len(seen))
	var values []uint64
	for from := 0; from < s.Len(); from += pieceRows {
		values = p.of(s.rows(from, min(from+pieceRows, s.Len())), s.words, values)
		for value := range slices.Chunk(values, p.words()) {
			var h uint64
			for _, word := range value {
				h = mix(h^word, 0)
			}
			bit, _ := bits.Mul64(mix(h, 0), size)
			seen[bit>>6] |= 1 << (bit & 63)
		}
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
	leftPart, rightPart := parts(words, cut)
	left, leftErr := New(config, leftPart.words())
	right, rightErr := New(config, rightPart.words())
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
