// Package store is the set of visited states. States are rows of words, kept in
// order of discovery in one array, which is also the search's queue. An
// open-addressed table finds them, and is rebuilt from the array when it grows.
//
// Insertion is concurrent, in batches whose cache misses overlap. Everything that
// moves memory happens between rounds of insertion.
package store

import (
	"errors"
	"math/bits"
	"sync"
	"sync/atomic"

	"github.com/mc/mc/checker/internal/offheap"
)

// Kind trades speed against memory and certainty.
type Kind uint8

// The kinds of store.
const (
	Fast Kind = iota
	// Compact fills its table further, and folds wide states where that pays.
	Compact
	// Fingerprint tells states apart by a 64-bit hash, and keeps the array on disk.
	Fingerprint
)

// Config describes a store.
type Config struct {
	Kind Kind
	// Indexed promises that Insert can report each state's index.
	Indexed bool
	// Workers is the number of threads that rebuild the table.
	Workers int
	// HashBits, if not 0, cuts the hash short. Tests use it to force collisions.
	HashBits int
	// Affords, if set, is asked before the table takes that many more bytes.
	Affords func(bytes int64) bool
}

// Errors from growing.
var (
	ErrTooMany      = errors.New("the store holds at most 4 billion states")
	ErrUnaffordable = errors.New("the table of states cannot grow")
)

const maxStates = 1<<32 - 1<<24

// Store is a set of states. Its first state is all zeros.
type Store struct {
	Config
	// words is the length of a row of the array: a state, or if folded one word.
	words  int
	states offheap.Array[uint64]
	folded *halves
	// foldAt is the size at which folding is next considered.
	foldAt int
	// A table entry is 0 if empty. In keys it is a whole one-word state or a
	// fingerprint; in refs it is 1 + an index, under as many hash bits as fit.
	keys      offheap.Array[uint64]
	refs      offheap.Array[uint32]
	slots     uint64
	indexMask uint32
	hashMask  uint64
	capacity  int64

	_     [64]byte // the counters are written by every thread, the rest only read
	count atomic.Int64
	// claimed is count plus what running insertions might add.
	claimed atomic.Int64
	// appending guards the array's end while refs is in use.
	appending sync.Mutex
}

// New returns an empty store for states of that many words.
func New(config Config, words int) (*Store, error) {
	s := &Store{Config: config, words: words, hashMask: ^uint64(0), foldAt: firstFold}
	if config.HashBits > 0 {
		s.hashMask <<= 64 - config.HashBits
	}
	var err error
	if s.states, err = s.newArray(); err == nil {
		err = s.Grow(1)
	}
	return s, err
}

func (s *Store) newArray() (offheap.Array[uint64], error) {
	if s.Kind == Fingerprint {
		return offheap.OnDisk[uint64]()
	}
	return offheap.Array[uint64]{}, nil
}

// keyed reports whether the table holds keys rather than indexes.
func (s *Store) keyed() bool {
	return s.Kind == Fingerprint || s.Kind == Fast && s.words == 1 && !s.Indexed
}

// Len is the number of states.
func (s *Store) Len() int { return int(s.count.Load()) }

// Words is the length of a state.
func (s *Store) Words() int {
	if s.folded != nil {
		return s.folded.words
	}
	return s.words
}

func (s *Store) rows(from, to int) []uint64 { return s.states.Items[from*s.words : to*s.words] }

// States returns the states from index from up to to, end to end. They are for
// reading only, and may lie in the buffer.
func (s *Store) States(from, to int, buffer *[]uint64) []uint64 {
	if s.folded == nil {
		return s.rows(from, to)
	}
	words := s.Words()
	*buffer = resize(*buffer, (to-from)*words)
	for i, pair := range s.rows(from, to) {
		s.folded.unfold(pair, (*buffer)[i*words:][:words])
	}
	return *buffer
}

// Evict lets states that are on disk leave memory. It is safe at any time but during Grow.
func (s *Store) Evict() { s.states.Evict() }

// Claim makes sure that a batch of n can be inserted. If not, Grow must come first.
func (s *Store) Claim(n int) bool {
	if !s.claimAll(int64(n)) {
		s.Unclaim(n)
		return false
	}
	return true
}

// claimAll adds to the claims on a store and on its halves, and reports whether all have room.
func (s *Store) claimAll(n int64) bool {
	ok := s.claimed.Add(n) <= s.capacity
	if h := s.folded; h != nil {
		left, right := h.left.claimAll(n), h.right.claimAll(n)
		return ok && left && right
	}
	return ok
}

// Unclaim gives back a claim that will not be used.
func (s *Store) Unclaim(n int) { s.claimAll(int64(-n)) }

// sizing returns the greatest load of the table, and the factor by which it grows.
func (s *Store) sizing() (load, growth float64) {
	switch small := s.slots < 1<<21; {
	case s.Kind == Fingerprint && !small:
		return 0.88, 1.2
	case s.Kind == Compact && !small:
		return 0.85, 1.35
	case s.Kind != Fast:
		return 0.5, 2
	case s.slots < 1<<24:
		return 0.5, 4
	}
	return 0.6, 2
}

// Grow makes room for n more states.
func (s *Store) Grow(n int) error {
	if err := s.folded.grow(n); err != nil {
		return err
	}
	need := int64(s.Len() + n)
	if need <= s.capacity {
		return nil
	}
	if need > maxStates {
		return ErrTooMany
	}
	slots := max(s.slots, 256)
	load, growth := s.sizing()
	for slots == s.slots || float64(slots)*load < float64(need) {
		slots = uint64(float64(slots) * growth)
	}
	if !s.affords(slots) {
		// Near the limit, a fuller and slower table is better than stopping.
		const fullest = 0.92
		load, slots = fullest, max(s.slots, uint64(float64(need)*1.15/fullest))
		if !s.affords(slots) {
			return ErrUnaffordable
		}
	}
	if err := s.considerFolding(n); err != nil {
		return err
	}
	capacity := min(int64(float64(slots)*load), maxStates)
	if err := s.states.Grow(int(capacity) * s.words); err != nil {
		return err
	}
	s.slots, s.capacity = slots, capacity
	return s.rebuild()
}

func (s *Store) affords(slots uint64) bool {
	width := int64(4)
	if s.keyed() {
		width = 8
	}
	return s.Affords == nil || slots < 1<<16 || s.Affords(int64(slots-s.slots)*width)
}

// DropTable frees the table, after which the states can only be read.
func (s *Store) DropTable() {
	if s.dropOwnTable(); s.folded != nil {
		s.folded.left.DropTable()
		s.folded.right.DropTable()
	}
}

func (s *Store) dropOwnTable() {
	s.keys.Free()
	s.refs.Free()
}

// Free releases the store's memory.
func (s *Store) Free() {
	s.dropOwnTable()
	s.states.Free()
	s.folded.free()
}

const evictEvery = 1 << 20

// parallel shares the states out among the workers.
func (s *Store) parallel(work func(from, to int)) {
	const piece = 1 << 15
	var next atomic.Int64
	loop := func() {
		for from := int(next.Add(piece) - piece); from < s.Len(); from = int(next.Add(piece) - piece) {
			if work(from, min(from+piece, s.Len())); from%evictEvery == 0 {
				s.Evict()
			}
		}
	}
	var others sync.WaitGroup
	for range min(s.Workers-1, s.Len()/piece) {
		others.Go(loop)
	}
	loop()
	others.Wait()
}

func (s *Store) rebuild() error {
	s.dropOwnTable()
	if s.keyed() {
		if err := s.keys.Grow(int(s.slots)); err != nil {
			return err
		}
	} else if err := s.refs.Grow(int(s.slots)); err != nil {
		return err
	}
	s.indexMask = 1<<bits.Len64(uint64(s.capacity)) - 1
	s.parallel(func(from, to int) {
		var b Batch
		for ; from < to; from += 1024 {
			b.States = s.rows(from, min(from+1024, to))
			s.reinsert(&b, from)
		}
	})
	return nil
}
