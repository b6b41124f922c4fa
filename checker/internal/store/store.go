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
	// Fingerprint tells states apart by a 64-bit hash, and keeps the states in a file.
	Fingerprint
	// Disk keeps the states in a file, and is exact.
	Disk
)

// InFile reports whether the states are kept in a file. Such a store cannot be Indexed.
func (k Kind) InFile() bool { return k == Fingerprint || k == Disk }

// Config describes a store.
type Config struct {
	Kind Kind
	// Indexed promises that Insert can report each state's index.
	Indexed bool
	// Workers is the number of threads that rebuild the table.
	Workers int
	// HashBits, if not 0, cuts the hash short. Tests use it to force collisions.
	HashBits int
	// CompactAt, if not 0, is the number of states at which a Fast store turns Compact, if it is Indexed or its states have wideWords.
	CompactAt int
	// Memory is the program's limit in bytes, which a Disk store shares out.
	Memory int64
	// Affords, if set, is asked before the table takes that many more bytes.
	Affords func(bytes int64) bool
}

// wideWords is the length of a state whose halves are worth sharing even at some cost in time.
const wideWords = 4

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
	// file takes the array's place, if the Kind says so.
	file   *stateFile
	recent *recent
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
	// batches are the buffers of the threads that share starts.
	batches []Batch

	_     [64]byte // the counters are written by every thread, the rest only read
	count atomic.Int64
	// claimed is count plus what running insertions might add.
	claimed atomic.Int64
	// appending guards the array's end while refs is in use.
	appending sync.Mutex
}

// New returns an empty store for states of that many words. It must be freed, even after an error.
func New(config Config, words int) (s *Store, err error) {
	s = empty(config, words)
	if s.Kind.InFile() {
		if s.file, err = newStateFile(); err != nil {
			return s, err
		}
	}
	if s.Kind == Disk {
		return s, errors.Join(s.newRecent(), s.growBlockTable(1))
	}
	return s, s.Grow(1)
}

func empty(config Config, words int) *Store {
	s := &Store{Config: config, words: words, hashMask: ^uint64(0), foldAt: firstFold}
	if config.HashBits > 0 {
		s.hashMask <<= 64 - config.HashBits
	}
	return s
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

// load is rows for a store that may have them in a file.
func (s *Store) load(from, to int, buffer *[]uint64) []uint64 {
	if s.file == nil {
		return s.rows(from, to)
	}
	*buffer = resize(*buffer, (to-from)*s.words)
	s.file.read(from, s.words, *buffer)
	return *buffer
}

// States returns the states from index from up to to, end to end. They are for
// reading only, and may lie in the buffer.
func (s *Store) States(from, to int, buffer *[]uint64) []uint64 {
	if s.folded == nil {
		return s.load(from, to, buffer)
	}
	words := s.Words()
	*buffer = resize(*buffer, (to-from)*words)
	clear(*buffer)
	for i, pair := range s.rows(from, to) {
		s.folded.unfold(pair, (*buffer)[i*words:][:words])
	}
	return *buffer
}

// Bytes is about how much memory the store takes.
func (s *Store) Bytes() int64 {
	bytes := int64(8*len(s.keys.Items) + 4*len(s.refs.Items))
	if s.file == nil {
		bytes += int64(8 * s.words * s.Len())
	}
	if s.folded != nil {
		bytes += s.folded.left.Bytes() + s.folded.right.Bytes()
	}
	return bytes
}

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
	if s.recent != nil {
		return s.recent.claimAll(n)
	}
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
	if s.recent != nil {
		return s.growRecent(n)
	}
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
	if s.CompactAt > 0 && need >= int64(s.CompactAt) && (s.Indexed || s.words >= wideWords) {
		s.Kind = Compact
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
	return s.resizeTable(slots, min(int64(float64(slots)*load), maxStates))
}

func (s *Store) resizeTable(slots uint64, capacity int64) error {
	if s.file == nil {
		if err := s.states.Grow(int(capacity) * s.words); err != nil {
			return err
		}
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
	s.dropOwnTable()
	if s.recent != nil {
		s.recent.Free()
		s.recent = nil
	}
	if s.folded != nil {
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
	s.DropTable()
	s.states.Free()
	s.file.close()
	s.folded.free()
}

// pieceRows is how many rows a thread takes at a time.
const pieceRows = 2048

// share gives out the numbers below n to the workers, a piece at a time.
func (s *Store) share(n, piece int, work func(b *Batch, from, to int)) {
	const piecesPerThread = 4
	if s.batches == nil {
		s.batches = make([]Batch, max(1, s.Workers))
	}
	var next atomic.Int64
	loop := func(b *Batch) {
		for {
			from := int(next.Add(int64(piece))) - piece
			if from >= n {
				return
			}
			work(b, from, min(from+piece, n))
		}
	}
	var others sync.WaitGroup
	for i := range min(s.Workers-1, n/piece/piecesPerThread) {
		others.Go(func() { loop(&s.batches[1+i]) })
	}
	loop(&s.batches[0])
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
	s.share(s.Len(), pieceRows, func(b *Batch, from, to int) {
		b.States = s.load(from, to, &b.buffer)
		s.reinsert(b, from)
	})
	return s.Err()
}
