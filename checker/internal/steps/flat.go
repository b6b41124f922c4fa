package steps

import (
	"sync/atomic"
	"unsafe"

	"github.com/mc/mc/checker/internal/fault"
	"github.com/mc/mc/checker/internal/offheap"
)

// flat holds the trees over bits, in one array that begins with the roots. An
// entry is, from its low end:
//
//	node:  shift (6 bits), word (10), mask (16), index of the first child (32)
//	leaf:  summary (16 bits), zeros (16), index of its record or 0 (32)
//
// and 0 is a path not yet filled in. A record is a header (the number of
// successors), then for each successor its Edge
// and, word by word, the bits to keep and the bits to set.
//
// Entries are stored atomically, children first, so cursors read without a lock.
type flat struct {
	// entries is all of memory, which grows in place.
	entries []uint64
	memory  offheap.Array[uint64]
	used    int
	// records finds equal records, so that leaves share them and stay in cache.
	records map[string]uint32
	wanted  int
}

const (
	maskBits = 0xFFFF << 16
	// A process's own code is tested in one node, other codes a few bits at a time.
	rootWidth, innerWidth = 16, 5
	// maxEntries keeps indexes within 32 bits, and the array within reason.
	maxEntries = 1 << 26
)

// Summary says what a leaf means, without looking at its record.
type Summary uint16

// The bits of a summary.
const (
	filled    Summary = 1 << iota
	Ordinary          // a step that is neither optional nor a timer is possible
	Awaits            // the process is blocked in Await
	Fails             // an outcome has failed
	Surprises         // an outcome loops, or writes a constant cell
	True              // the condition holds

	// Notable is all that makes the search look at a leaf's outcomes.
	Notable = Fails | Surprises | 0xFF00
)

// MayViolate is the bit of a leaf with an outcome that violates an Assertion. Some properties share one.
func MayViolate(property int) Summary { return 0x100 << (property % 8) }

func (f *flat) reset(roots int) {
	clear(f.entries[:f.used])
	f.used, f.records = roots, map[string]uint32{}
}

func (f *flat) makeRoom() (err error) {
	if f.wanted > len(f.entries) {
		err = f.memory.Grow(max(2*len(f.entries), f.wanted))
		f.entries = f.memory.Items
	}
	if err != nil {
		return &fault.Error{Message: err.Error(), Outgrown: true}
	}
	return nil
}

func (f *flat) allocate(n int) (at int, ok bool) {
	if f.used+n > len(f.entries) {
		f.wanted = f.used + n
		return 0, false
	}
	f.used += n
	return f.used - n, true
}

// publish fills in a state's path to a leaf. It returns the leaf's entry, or 0 if
// room must be made first.
func (t *Table) publish(root int, state []uint64, reads []Value, leaf *Leaf) uint64 {
	entry := t.leafEntry(root, leaf)
	if entry == 0 {
		return 0
	}
	f, at := &t.flat, root
	for i, read := range reads {
		width := uint8(innerWidth)
		if i == 0 && root < len(t.sys.Processes) {
			width = rootWidth
		}
		for _, fragment := range t.layout.Slots[read.Slot] {
			for done := uint8(0); done < fragment.Width; done += width {
				shift, mask := fragment.Shift+done, uint64(1)<<min(width, fragment.Width-done)-1
				if f.entries[at] == 0 {
					children, ok := f.allocate(int(mask) + 1)
					if !ok {
						return 0
					}
					atomic.StoreUint64(&f.entries[at], uint64(children)<<32|mask<<16|uint64(fragment.Word)<<6|uint64(shift))
				}
				at = int(f.entries[at]>>32 + state[fragment.Word]>>shift&mask)
			}
		}
	}
	atomic.StoreUint64(&f.entries[at], entry)
	return entry
}

func (t *Table) leafEntry(root int, leaf *Leaf) uint64 {
	summary, words := leaf.summary|filled, t.Words()
	record := make([]uint64, 1, 2+2*words)
	for branch := range leaf.Outcomes {
		outcome := &leaf.Outcomes[branch]
		if !outcome.Leads() {
			continue
		}
		edge := Edge(outcome.Flags) | Edge(root)<<processShift | Edge(branch)<<branchShift
		masks := make([]uint64, 2*words)
		for _, w := range outcome.Writes {
			if bitsFor(int(w.Code)+1) > t.layout.width(int(w.Slot)) {
				return 0
			}
			t.layout.set(masks[:words], int(w.Slot), ^uint32(0))
			t.layout.set(masks[words:], int(w.Slot), w.Code)
		}
		record[0]++
		record = append(record, uint64(edge))
		for word := range words {
			record = append(record, ^masks[word], masks[words+word])
		}
	}
	if record[0] == 0 {
		return uint64(summary)
	}
	t.mostBranches.Store(max(t.mostBranches.Load(), uint32(record[0])))
	key := unsafe.String((*byte)(unsafe.Pointer(&record[0])), 8*len(record))
	at, ok := t.flat.records[key]
	if !ok {
		start, ok := t.flat.allocate(len(record))
		if !ok {
			return 0
		}
		copy(t.flat.entries[start:], record)
		at, t.flat.records[key] = uint32(start), uint32(start)
	}
	return uint64(at)<<32 | uint64(summary)
}
