package steps

import (
	"sync/atomic"
	"unsafe"

	"github.com/mc/mc/checker/internal/vocab"
)

// Probed is what a process does in one state.
type Probed struct {
	Summary Summary
	// Successors is the number of branches that lead to a state.
	Successors int
	// record describes those branches, and last is the last node on the way there.
	record *uint64
	last   uint64
}

// SetProbed says whether Probe will be called. If not, the table is free to take short cuts.
func (t *Table) SetProbed(probed bool) {
	t.probed = probed
	t.setLayout(t.layout)
}

// Probe looks up one process's step in one state, and adds the bits of the slots
// that it reads to reads.
func (c *Cursor) Probe(process int, state, reads []uint64) (p Probed) {
	if !c.table.probed {
		panic("steps: Probe without SetProbed")
	}
	entries, way := &c.table.flat.entries[0], trail{reads: &reads[0]}
	e := way.follow(entries, &state[0], atomic.LoadUint64(at(entries, uint64(process))))
	if e == 0 && c.miss(process, state) != 0 {
		e = way.follow(entries, &state[0], atomic.LoadUint64(at(entries, uint64(process))))
	}
	if Summary(e)&forks != 0 {
		e = c.join(process, state, e, &way)
	}
	p = Probed{Summary: Summary(e), record: at(entries, e>>32), last: way.last}
	if e>>32 != 0 {
		p.Successors = int(uint32(*p.record))
	}
	return p
}

// trail collects the bits that nodes ask for.
type trail struct {
	reads *uint64
	// last is the last node that asked for new ones. A later piece may ask for some again.
	last uint64
}

func (t *trail) follow(entries, state *uint64, e uint64) uint64 {
	for ; e&maskBits != 0; e = child(entries, state, e) {
		word, asked := at(t.reads, e>>6&(maxWords-1)), uint64(uint16(e>>16))<<(e&63)
		if *word&asked == 0 {
			t.last = e
		}
		*word |= asked
	}
	return e
}

// ProbeCondition adds the bits of the slots that a condition reads in a state to
// reads, and returns its value.
func (c *Cursor) ProbeCondition(condition int, state, reads []uint64) bool {
	return c.Probe(c.processes+condition, state, reads).Summary&True != 0
}

// Effect is what a branch does to a state: for each word, the bits to keep and the bits to set.
type Effect []uint64

// Apply returns a word of the successor, and the bits of the slots that are written there.
func (e Effect) Apply(word int, from uint64) (to, written uint64) {
	return from&e[2*word] | e[2*word+1], ^e[2*word]
}

// Successor returns the i-th branch that leads to a state of that many words.
func (p *Probed) Successor(i, words int) (Edge, Effect) {
	branch := at(p.record, uint64(1+i*(1+2*words)))
	return Edge(*branch), unsafe.Slice(at(branch, 1), 2*words)
}

// Edge returns the edge to the first successor.
func (p *Probed) Edge() Edge { return Edge(*at(p.record, 1)) }

// LastRead returns the slot that a step read last. The reads given to Probe must have been empty.
func (t *Table) LastRead(p *Probed) int32 {
	return t.SlotAt(int(p.last>>6&(maxWords-1)), int(p.last&63))
}

// SlotAt returns the slot that has a bit of a packed state.
func (t *Table) SlotAt(word, bit int) int32 { return t.bitOwners[64*word+bit] }

// Epoch changes whenever the layout does.
func (t *Table) Epoch() uint64 { return t.epoch.Load() }

// Mark adds the bits of a slot to a mask.
func (t *Table) Mark(mask []uint64, slot int32) { t.layout.set(mask, int(slot), ^uint32(0)) }

// bitOwners returns the slot of each bit that is in use.
func (l *Layout) bitOwners() []int32 {
	owners := make([]int32, 64*l.Words())
	for slot := range l.Slots {
		for _, place := range l.bitsOf(slot) {
			owners[place] = int32(slot)
		}
	}
	return owners
}

// Extended returns the edge with a further step of its process merged in.
func (e Edge) Extended(by Edge) Edge {
	return e + 1<<mergedShift | by&Edge(vocab.Waited|vocab.Paused)
}
