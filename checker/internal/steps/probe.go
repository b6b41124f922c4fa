package steps

import (
	"sync/atomic"

	"github.com/mc/mc/checker/internal/vocab"
)

// Probed is what a process does in one state.
type Probed struct {
	Summary Summary
	// Successors is the number of branches that lead to a state.
	Successors int
	// record is where those branches are described, and last the last node on the way there.
	record, last uint64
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
	p = Probed{Summary: Summary(e), record: e >> 32, last: way.last}
	if p.record != 0 {
		p.Successors = int(uint32(*at(entries, p.record)))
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

func (c *Cursor) branch(p Probed, i, words int) *uint64 {
	return at(&c.table.flat.entries[0], p.record+1+uint64(i*(1+2*words)))
}

// Edge returns the edge to the i-th successor.
func (c *Cursor) Edge(p Probed, i int) Edge { return Edge(*c.branch(p, i, c.table.Words())) }

// Take turns a state into its i-th successor, and adds the bits of the slots that
// this writes to writes.
func (c *Cursor) Take(p Probed, i int, state, writes []uint64) {
	branch := c.branch(p, i, len(state))
	for w := range state {
		keep := *at(branch, uint64(1+2*w))
		state[w] = state[w]&keep | *at(branch, uint64(2+2*w))
		writes[w] |= ^keep
	}
}

// MarkLastRead adds to a mask the bits of the slot that a step read last. The reads
// given to Probe must have been empty.
func (c *Cursor) MarkLastRead(mask []uint64, p Probed) {
	t := c.table
	if p.last != 0 {
		t.Mark(mask, t.layout.slotAt(int(p.last>>6&(maxWords-1)), uint8(p.last&63)))
	}
}

// Epoch changes whenever the layout does.
func (t *Table) Epoch() uint64 { return t.epoch.Load() }

// Mark adds the bits of a slot to a mask.
func (t *Table) Mark(mask []uint64, slot int32) { t.layout.set(mask, int(slot), ^uint32(0)) }

func (l *Layout) slotAt(word int, bit uint8) int32 {
	for slot, fragments := range l.Slots {
		for _, f := range fragments {
			if int(f.Word) == word && bit-f.Shift < f.Width {
				return int32(slot)
			}
		}
	}
	panic("steps: a node tests bits that belong to no slot")
}

// Extended returns the edge with a further step of its process merged in.
func (e Edge) Extended(by Edge) Edge {
	return e + 1<<mergedShift | by&Edge(vocab.Waited|vocab.Paused)
}
