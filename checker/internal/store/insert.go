package store

import (
	"math/bits"
	"runtime"
	"slices"
	"sync/atomic"
	"unsafe"
)

// Batch is one thread's states to insert, and its buffers.
type Batch struct {
	// States holds the states end to end. Insert may reorder them.
	States []uint64
	// Indexes is where each state is, after Insert into an Indexed store or Find.
	Indexes []uint32

	hashes, offsets []uint64
	matches, absent []uint32
	rows            []uint64
	// buffer holds rows on their way to or from a file.
	buffer []uint64
	// halves and pairs are for a folded store.
	halves *[2]Batch
	pairs  []uint64
}

// Absent is the index of a state that Find did not find.
const Absent = ^uint32(0)

// group is how many table entries are prefetched ahead.
const group = 32

func mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0x9E3779B97F4A7C15, b^0xD6E8FEB86659FD93)
	return high ^ low
}

func resize[T uint32 | uint64](buffer []T, n int) []T { return slices.Grow(buffer[:0], n)[:n] }

// hash finds each state's hash, and the byte offset of its place in the table.
func (s *Store) hash(b *Batch, entryShift uint) {
	words, slots, mask := s.words, s.slots, s.hashMask
	n := len(b.States) / words
	b.hashes, b.offsets = resize(b.hashes, n), resize(b.offsets, n)
	hashes, offsets := b.hashes, b.offsets[:len(b.hashes)]
	if words == 1 {
		// This is a bijection, so one-word states have distinct fingerprints.
		for i, h := range b.States[:len(hashes)] {
			h *= 0x9E3779B97F4A7C15
			h = (h ^ h>>32) * 0xD6E8FEB86659FD93 & mask
			at, _ := bits.Mul64(h, slots)
			hashes[i], offsets[i] = h, at<<(entryShift&63)
		}
		return
	}
	// Column by column, the multiplications of different states overlap.
	clear(hashes)
	for w := 0; w < words && n > 0; w += 2 {
		if w+1 < words {
			mixColumns(hashes, b.States[w:], words)
		} else {
			mixColumn(hashes, b.States[w:], words)
		}
	}
	for i, h := range hashes {
		h = mix(h, 0) & mask
		at, _ := bits.Mul64(h, slots)
		hashes[i], offsets[i] = h, at<<(entryShift&63)
	}
}

func mixColumns(hashes, words []uint64, stride int) {
	for i, h := range hashes {
		hashes[i] = mix(h^words[i*stride], words[i*stride+1])
	}
}

func mixColumn(hashes, words []uint64, stride int) {
	for i, h := range hashes {
		hashes[i] = mix(h^words[i*stride], 0)
	}
}

// following returns the next place in a table, which wraps round.
func following[T uint32 | uint64](at uint64, table []T) uint64 {
	if at+1 == uint64(len(table)) {
		return 0
	}
	return at + 1
}

// ahead prefetches for the group that starts at i.
func (b *Batch) ahead(table unsafe.Pointer, i int) {
	if i < len(b.offsets) {
		prefetch(table, b.offsets[i:min(i+group, len(b.offsets))])
	}
}

// Insert adds a batch for which Claim has succeeded.
func (s *Store) Insert(b *Batch) {
	if s.recent != nil {
		s.recent.Insert(b)
		return
	}
	if s.folded != nil {
		defer func(whole []uint64) { b.States = whole }(b.States)
		b.States = s.folded.insert(b, b.States)
	}
	n := len(b.States) / s.words
	var added int
	if s.keyed() {
		added = s.insertKeys(b)
	} else {
		s.Find(b)
		added = s.insertRefs(b)
	}
	s.claimed.Add(int64(added - n))
}

func (s *Store) keysOf(b *Batch) []uint64 {
	s.hash(b, 3)
	if s.Kind == Fingerprint {
		return b.hashes
	}
	return b.States
}

// claimKeys puts keys in the table, and lists the positions of the new ones in
// b.absent. The key 0 looks present, as the first state's indeed is.
func (s *Store) claimKeys(b *Batch) {
	keys, table := s.keysOf(b), s.keys.Items[:s.slots]
	offsets, fresh := b.offsets[:len(keys)], b.absent[:0]
	base := unsafe.Pointer(&table[0])
	b.ahead(base, 0)
	for i, key := range keys {
		if i%group == 0 {
			b.ahead(base, i+group)
		}
		for at := offsets[i] >> 3; ; {
			entry := atomic.LoadUint64(&table[at])
			if entry == key {
				break
			}
			if entry == 0 {
				if atomic.CompareAndSwapUint64(&table[at], 0, key) {
					fresh = append(fresh, uint32(i))
					break
				}
			} else {
				at = following(at, table)
			}
		}
	}
	b.absent = fresh
}

func (s *Store) insertKeys(b *Batch) int {
	s.claimKeys(b)
	if s.file != nil {
		b.buffer = resize(b.buffer, len(b.absent)*s.words)
		b.copyAbsent(b.buffer, s.words)
		s.appendToFile(b.buffer)
	} else {
		end := int(s.count.Add(int64(len(b.absent))))
		b.copyAbsent(s.rows(end-len(b.absent), end), s.words)
	}
	return len(b.absent)
}

func (b *Batch) copyAbsent(to []uint64, words int) {
	for i, position := range b.absent {
		if words == 1 {
			to[i] = b.States[position]
		} else {
			copy(to[i*words:], b.States[int(position)*words:][:words])
		}
	}
}

// tag is the part of a hash that an entry keeps above its index. The table's
// position comes from the other end of the hash.
func (s *Store) tag(hash uint64) uint32 { return uint32(hash>>4) &^ s.indexMask }

func equal(a, b []uint64) bool {
	var difference uint64
	for i, word := range a {
		difference |= word ^ b[i]
	}
	return difference == 0
}

// Find sets b.Indexes. It is for a store that is neither keyed nor folded.
func (s *Store) Find(b *Batch) {
	s.hash(b, 2)
	table, words, mask := s.refs.Items[:s.slots], s.words, s.indexMask
	b.Indexes = resize(b.Indexes, len(b.hashes))
	indexes, offsets := b.Indexes[:len(b.hashes)], b.offsets[:len(b.hashes)]
	matches, absent, rows := b.matches[:0], b.absent[:0], b.rows[:0]
	base := unsafe.Pointer(&table[0])
	b.ahead(base, 0)
	for i, hash := range b.hashes {
		if i%group == 0 {
			b.ahead(base, i+group)
		}
		tag, at := s.tag(hash), offsets[i]>>2
		entry := atomic.LoadUint32(&table[at])
		for entry != 0 && entry&^mask != tag {
			at = following(at, table)
			entry = atomic.LoadUint32(&table[at])
		}
		offsets[i], indexes[i] = at<<2, entry&mask-1
		if entry == 0 {
			absent = append(absent, uint32(i))
		} else {
			matches, rows = append(matches, uint32(i)), append(rows, uint64(entry&mask-1)*uint64(8*words))
		}
	}
	states := s.states.Items
	prefetch(unsafe.Pointer(&states[0]), rows[:min(group, len(rows))])
	for k, i := range matches {
		if k%group == 0 && k+group < len(rows) {
			prefetch(unsafe.Pointer(&states[0]), rows[k+group:min(k+2*group, len(rows))])
		}
		if !equal(b.States[int(i)*words:][:words], states[rows[k]>>3:]) {
			if indexes[i] = s.probe(b, int(i)); indexes[i] == Absent {
				absent = append(absent, i)
			}
		}
	}
	b.matches, b.absent, b.rows = matches, absent, rows
}

// probe goes on from where the state's search stopped, to it or to an empty entry.
func (s *Store) probe(b *Batch, i int) uint32 {
	table, tag, state := s.refs.Items[:s.slots], s.tag(b.hashes[i]), b.States[i*s.words:][:s.words]
	for at := b.offsets[i] >> 2; ; {
		entry := atomic.LoadUint32(&table[at])
		index := entry&s.indexMask - 1
		if entry == 0 || entry&^s.indexMask == tag && equal(state, s.states.Items[int(index)*s.words:]) {
			b.offsets[i] = at << 2
			return index
		}
		at = following(at, table)
	}
}

// insertRefs adds what Find did not find. Those entries are in the cache by now,
// so the lock is held briefly, and it keeps the array free of gaps.
func (s *Store) insertRefs(b *Batch) int {
	if len(b.absent) == 0 {
		return 0
	}
	for tries := 1; !s.appending.TryLock(); tries++ {
		if tries%1024 == 0 {
			runtime.Gosched()
		}
	}
	defer s.appending.Unlock()
	first := s.Len()
	next, words := first, s.words
	for _, i := range b.absent {
		if b.Indexes[i] = s.probe(b, int(i)); b.Indexes[i] != Absent {
			continue
		}
		row := s.states.Items[next*words:][:words]
		for w := range row {
			row[w] = b.States[int(i)*words+w]
		}
		b.Indexes[i] = uint32(next)
		next++
		publish(&s.refs.Items[b.offsets[i]>>2], s.tag(b.hashes[i])|uint32(next))
	}
	s.count.Store(int64(next))
	return next - first
}

// reinsert enters distinct states, whose indexes begin at first, in a new table.
func (s *Store) reinsert(b *Batch, first int) {
	if s.Kind == Disk {
		s.enterBlocks(b, first)
		return
	}
	if s.keyed() {
		s.claimKeys(b)
		return
	}
	s.hash(b, 2)
	table := s.refs.Items[:s.slots]
	b.ahead(unsafe.Pointer(&table[0]), 0)
	for i, hash := range b.hashes {
		if i%group == 0 {
			b.ahead(unsafe.Pointer(&table[0]), i+group)
		}
		enter(table, b.offsets[i]>>2, s.tag(hash)|uint32(first+i+1))
	}
}

// enter puts an entry in the first empty place from at on.
func enter(table []uint32, at uint64, entry uint32) {
	for atomic.LoadUint32(&table[at]) != 0 || !atomic.CompareAndSwapUint32(&table[at], 0, entry) {
		at = following(at, table)
	}
}
