package steps

import (
	"slices"
	"sync/atomic"

	"github.com/mc/mc/checker/internal/fault"
	"github.com/mc/mc/checker/internal/offheap"
)

// flat holds the trees over bits, in one array that begins with the roots. An
// entry is, from its low end:
//
//	node:  shift (6 bits), word (10), mask (16), index of the first child (32)
//	leaf:  summary (16 bits), zeros (16), index of its record or 0 (32)
//	fork:  as a leaf, but the record is a number of trees and then their tops
//
// and 0 is a path not yet filled in. A record is a header (the number of
// successors, and from bit 48 the leaf's outcomes less one),
// then for each successor its Edge and, word by word, the bits to keep and the bits
// to set. A pause that is no fork leaves no trace: the way goes straight on to the
// top of its tree, which many ways share.
//
// Entries are stored atomically, children first, so cursors read without a lock.
type flat struct {
	// entries is all of memory, which grows in place.
	entries []uint64
	memory  offheap.Array[uint64]
	used    int
	wanted  int
	// generation advances when the array is emptied.
	generation uint32
}

const (
	maskBits      = 0xFFFF << 16
	outcomesShift = 48
	// A process's own code is tested in one node, other codes a few bits at a time: fewer
	// after the first node, since by then few values are left.
	rootWidth, innerWidth, sparseWidth = 16, 5, 3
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
	forks             // the entry is a fork, which no caller sees
	several           // the leaf has more than one outcome

	// Notable is all that makes the search look at a leaf's outcomes.
	Notable = Fails | Surprises | 0xFF00
)

// MayViolate is the bit of a leaf with an outcome that violates an Assertion. Some properties share one.
func MayViolate(property int) Summary { return 0x100 << (property % 8) }

func (f *flat) reset(roots int) {
	clear(f.entries[:f.used])
	f.used = roots
	f.generation++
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

// place gives a pause's trees their tops, after their number. It reports false if room must be made first.
func (f *flat) place(p *pause) bool {
	if p.generation == f.generation {
		return true
	}
	at, ok := f.allocate(1 + max(1, p.Branches))
	if ok {
		f.entries[at] = uint64(p.Branches)
		p.entry, p.generation, p.asking = at+1, f.generation, undecided
	}
	return ok
}

// publish fills in a state's path from the top of a tree to an entry. It reports
// false if room must be made first.
func (t *Table) publish(top int, state []uint64, reads []Value, entry uint64, byWindow bool) bool {
	at, ok := top, true
	for i, read := range reads {
		if window := t.windows[read.Slot]; byWindow && window == t.windows[reads[0].Slot] {
			if i == 0 {
				at, ok = t.flat.ask(at, window, state)
			}
		} else if i == 0 && top < len(t.sys.Processes) {
			at, ok = t.askForSlot(at, read.Slot, state, rootWidth, rootWidth)
		} else {
			at, ok = t.askForSlot(at, read.Slot, state, innerWidth, sparseWidth)
		}
		if !ok {
			return false
		}
	}
	atomic.StoreUint64(&t.flat.entries[at], entry)
	return true
}

// askForSlot passes the nodes that ask for a slot: for its first bits, and then the rest, so many at a time.
func (t *Table) askForSlot(at int, slot int32, state []uint64, first, rest uint8) (_ int, ok bool) {
	width := first
	for _, left := range t.layout.Slots[slot] {
		for left.Width > 0 {
			part := Fragment{left.Word, left.Shift, min(width, left.Width)}
			if at, ok = t.flat.ask(at, part, state); !ok {
				return 0, false
			}
			left.Shift, left.Width, width = left.Shift+part.Width, left.Width-part.Width, rest
		}
	}
	return at, true
}

// ask makes an entry a node for some bits, if it is not one yet, and returns the state's child.
func (f *flat) ask(at int, bits Fragment, state []uint64) (child int, ok bool) {
	mask := uint64(1)<<bits.Width - 1
	node := mask<<16 | uint64(bits.Word)<<6 | uint64(bits.Shift)
	if f.entries[at] == 0 {
		children, ok := f.allocate(int(mask) + 1)
		if !ok {
			return 0, false
		}
		atomic.StoreUint64(&f.entries[at], uint64(children)<<32|node)
	}
	if uint32(f.entries[at]) != uint32(node) {
		panic("steps: two ways through a tree disagree on what is read")
	}
	return int(f.entries[at]>>32 + state[bits.Word]>>bits.Shift&mask), true
}

// leafEntry returns a leaf's entry, or 0 if room must be made first.
func (t *Table) leafEntry(root int, l *leaf, d *draft) uint64 {
	if l.generation != t.flat.generation || l.entry == 0 {
		d.empty()
		l.spell(d)
		l.entry, l.generation = t.writeRecord(root, d, l.summary, t.flat.allocate), t.flat.generation
	}
	return l.entry
}

// writeRecord returns the entry for some outcomes, or 0 if room must be made first.
func (t *Table) writeRecord(root int, d *draft, summary Summary, allocate func(int) (int, bool)) uint64 {
	successors, size := 0, 1+2*t.Words()
	for _, outcome := range d.outcomes {
		if !outcome.Leads() {
			continue
		}
		successors++
		if slices.ContainsFunc(outcome.Writes, t.layout.overflows) {
			return 0
		}
	}
	summary |= filled
	if len(d.outcomes) > 1 {
		summary |= several
	} else if successors == 0 {
		return uint64(summary)
	}
	start, ok := allocate(1 + successors*size)
	if !ok {
		return 0
	}
	t.noteBranches(uint32(successors))
	t.flat.entries[start] = uint64(len(d.outcomes)-1)<<outcomesShift | uint64(successors)
	record := t.flat.entries[start+1:]
	for branch, outcome := range d.outcomes {
		if outcome.Leads() {
			record[0] = uint64(Edge(outcome.Flags) | Edge(root)<<processShift | Edge(branch)<<branchShift)
			t.layout.writeMasks(record[1:size], outcome.Writes)
			record = record[size:]
		}
	}
	return uint64(start)<<32 | uint64(summary)
}
