package store

import (
	"math/bits"
	"sync/atomic"
	"unsafe"
)

// A Disk store inserts into a store of recent states, in memory, which weeds out most
// duplicates. Whether those states are really new is settled later, for many at once.
//
// For that the file is cut into blocks, and the table has an entry for each state in it: a
// tag from its hash, and its block. A state that meets no entry with its tag is new. For the
// others, each block that is named is read, once and in order, and its states are looked up
// among the recent ones. So a hash only ever says where to look, and states are compared whole.

const (
	blockBits = 18
	blockMask = 1<<blockBits - 1

	// The recent states get one part in recentShare of the memory. One in spareShare is left
	// for the rest of the program to grow into.
	recentShare, spareShare = 12, 20
	// The table doubles at usualLoad. Once memory forbids that, it is filled to fullLoad.
	usualLoad, fullLoad = 0.7, 0.9
)

// recent is the part of a Disk store that is in memory.
type recent struct {
	*Store
	// settled counts the first of its states, which are known to be in the file.
	settled int
	// blocks marks those to be read, and known the unsettled states that were found in them.
	blocks, known marks
}

// marks is a set of small numbers, to which several threads may add.
type marks []uint64

func (m *marks) reset(n int) {
	*m = resize(*m, (n+63)/64)
	clear(*m)
}

func (m marks) has(i int) bool { return atomic.LoadUint64(&m[i>>6])>>(i&63)&1 != 0 }

func (m marks) add(i int) {
	if !m.has(i) {
		atomic.OrUint64(&m[i>>6], 1<<(i&63))
	}
}

func (m marks) members() (list []int) {
	for i, word := range m {
		for ; word != 0; word &= word - 1 {
			list = append(list, 64*i+bits.TrailingZeros64(word))
		}
	}
	return list
}

func (m marks) count() (n int) {
	for _, word := range m {
		n += bits.OnesCount64(word)
	}
	return n
}

func (s *Store) newRecent() error {
	if s.recent != nil {
		s.recent.Free()
	}
	s.recent = &recent{Store: empty(Config{Indexed: true, Workers: s.Workers, HashBits: s.HashBits}, s.words)}
	return s.recent.resizeTable(2, 1)
}

// recentBytes is what a recent state takes: its row, and two entries.
func (s *Store) recentBytes() int64 { return 8*int64(s.words) + 8 }

// growRecent makes room for n more recent states, if need be by settling and forgetting the others.
func (s *Store) growRecent(n int) error {
	r, most := s.recent, min(s.Memory/recentShare/s.recentBytes(), 1<<28)
	if int64(r.Len()+n) <= r.capacity {
		return nil
	}
	if int64(r.Len()+n) > most {
		if err := s.Settle(); err != nil {
			return err
		}
		r.count.Store(0)
		r.claimed.Store(0)
		r.settled = 0
		clear(r.refs.Items)
	}
	need := int64(r.Len() + n)
	if need <= r.capacity {
		return nil
	}
	capacity := max(need, min(4*need, most))
	return r.resizeTable(uint64(2*capacity), capacity)
}

// Settle finds out which of the states inserted into a Disk store are new. Until then they are
// not counted and cannot be read. For any store, it returns what Err does.
func (s *Store) Settle() error {
	r := s.recent
	if err := s.Err(); err != nil || r == nil || r.settled == r.Len() {
		return err
	}
	first, n := r.settled, r.Len()-r.settled
	r.settled = r.Len()
	r.blocks.reset(s.Len()/s.blockStates() + 1)
	r.known.reset(n)
	s.share(n, pieceRows, func(b *Batch, from, to int) {
		b.States = r.rows(first+from, first+to)
		s.markBlocks(b)
	})
	s.readBlocks(first)
	if err := s.Err(); err != nil {
		return err
	}
	if err := s.growBlockTable(s.Len() + n - r.known.count()); err != nil {
		return err
	}
	s.share(n, pieceRows, func(b *Batch, from, to int) {
		b.buffer = b.buffer[:0]
		for i := from; i < to; i++ {
			start := i
			for i < to && !r.known.has(i) {
				i++
			}
			b.buffer = append(b.buffer, r.rows(first+start, first+i)...)
		}
		b.States = b.buffer
		s.enterBlocks(b, s.appendToFile(b.States))
	})
	return s.Err()
}

// blockStates is the number of states in a block: at least 512 bytes' worth, and enough
// for the blocks of a full table to be numbered.
func (s *Store) blockStates() int { return max(64/s.words, int(s.slots/blockMask)+1) }

func blockTag(hash uint64) uint32 { return uint32(hash>>4) &^ blockMask }

// markBlocks marks every block that may hold a state of the batch.
func (s *Store) markBlocks(b *Batch) {
	s.hash(b, 2)
	table := s.refs.Items[:s.slots]
	b.ahead(unsafe.Pointer(&table[0]), 0)
	for i, hash := range b.hashes {
		if i%group == 0 {
			b.ahead(unsafe.Pointer(&table[0]), i+group)
		}
		for tag, at := blockTag(hash), b.offsets[i]>>2; table[at] != 0; at = following(at, table) {
			if table[at]&^blockMask == tag {
				s.recent.blocks.add(int(table[at]&blockMask) - 1)
			}
		}
	}
}

// readBlocks marks the recent states, from index first on, that are in the marked blocks.
func (s *Store) readBlocks(first int) {
	r, size := s.recent, s.blockStates()
	blocks := r.blocks.members()
	s.share(len(blocks), 1+pieceRows/size, func(b *Batch, from, to int) {
		for i := from; i < to; i++ {
			start := blocks[i]
			for i+1 < to && blocks[i+1] == blocks[i]+1 {
				i++
			}
			b.States = s.load(start*size, min((blocks[i]+1)*size, s.Len()), &b.buffer)
			r.Find(b)
			for _, index := range b.Indexes {
				if index != Absent && int(index) >= first {
					r.known.add(int(index) - first)
				}
			}
		}
	})
}

// enterBlocks enters states of the file, whose indexes begin at first, in the table.
func (s *Store) enterBlocks(b *Batch, first int) {
	s.hash(b, 2)
	table, size := s.refs.Items[:s.slots], s.blockStates()
	block, left := first/size, size-first%size
	b.ahead(unsafe.Pointer(&table[0]), 0)
	for i, hash := range b.hashes {
		if i%group == 0 {
			b.ahead(unsafe.Pointer(&table[0]), i+group)
		}
		if left == 0 {
			block, left = block+1, size
		}
		left--
		enter(table, b.offsets[i]>>2, blockTag(hash)|uint32(block+1))
	}
}

// growBlockTable makes the table large enough for that many states. Each new table costs a
// pass over the file, so the last takes all the memory that it can.
func (s *Store) growBlockTable(states int) error {
	need := int64(states)
	if need <= s.capacity {
		return nil
	}
	if need > maxStates {
		return ErrTooMany
	}
	slots, load := max(2*s.slots, uint64(float64(need)/usualLoad)+2), usualLoad
	spare := s.Memory/spareShare + max(0, s.Memory/recentShare-s.recent.capacity*s.recentBytes())
	for s.Affords != nil && slots > max(s.slots, 1<<16) && !s.Affords(4*int64(slots-s.slots)+spare) {
		slots, load = max(s.slots, slots-slots/64), fullLoad
	}
	capacity := min(int64(float64(slots)*load), maxStates)
	switch {
	case capacity < need:
		return ErrUnaffordable
	case slots == s.slots:
		s.capacity = capacity
		return nil
	}
	return s.resizeTable(slots, capacity)
}
