package graph

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// numbering numbers the distinct values in a block, in the order in which they are met.
type numbering struct {
	values []uint32
	// table is open-addressed, and holds 1 + the number of a value. used lists its full places.
	table, used []uint32
}

// reset forgets the values, and makes room for that many.
func (n *numbering) reset(most int) {
	for _, at := range n.used {
		n.table[at] = 0
	}
	n.values, n.used = n.values[:0], n.used[:0]
	if len(n.table) < 2*most {
		n.table = make([]uint32, 2<<bits.Len(uint(most)))
	}
}

func (n *numbering) number(value uint32) uint32 {
	mask := uint32(len(n.table) - 1)
	at := uint32(uint64(value)*0x9E3779B97F4A7C15>>32) & mask
	for ; n.table[at] != 0; at = (at + 1) & mask {
		if number := n.table[at] - 1; n.values[number] == value {
			return number
		}
	}
	n.values, n.used = append(n.values, value), append(n.used, at)
	n.table[at] = uint32(len(n.values))
	return n.table[at] - 1
}

// width is the number of bits that a number takes.
func (n *numbering) width() uint8 { return widthOf(uint32(max(1, len(n.values)) - 1)) }

func widthOf(value uint32) uint8 { return uint8(bits.Len32(value)) }

// packer is one thread's buffer for packed blocks.
type packer struct {
	bytes []uint8
	// pending holds the filled bits that are not yet in bytes.
	pending uint64
	filled  uint8
	// headers holds the position of each block's header.
	headers []int
	// The rest is of the current block.
	edges           []numbered
	labels, windows numbering
}

// numbered is an edge, with the numbers of its window and its label.
type numbered struct{ target, window, label, event uint32 }

func (p *packer) put(value uint32, width uint8) {
	p.pending |= uint64(value) << (p.filled & 63)
	p.filled += width
	if p.filled >= 32 {
		p.bytes = binary.LittleEndian.AppendUint32(p.bytes, uint32(p.pending))
		p.pending, p.filled = p.pending>>32, p.filled-32
	}
}

// pack adds a block for the recorded states that have these spans.
func (p *packer) pack(r *recorded, spans []span, counting bool) {
	p.gather(r, spans, counting)
	h := p.plan()
	for _, label := range slices.Backward(p.labels.values) {
		p.bytes = binary.LittleEndian.AppendUint16(p.bytes, uint16(label))
	}
	p.headers = append(p.headers, len(p.bytes))
	p.bytes = h.appendTo(p.bytes)
	if h.windows > 1 {
		for _, window := range p.windows.values {
			p.put(window-h.least>>windowShift, h.startBits)
		}
	}
	for i, position := 0, 0; i <= blockStates; i++ {
		p.put(uint32(position), h.positionBits)
		if i < len(spans) {
			position += spans[i].len()
		}
	}
	for _, e := range p.edges {
		if h.windows > 1 {
			p.put(e.window<<windowShift|e.target%(1<<windowShift), h.windowEnd)
		} else {
			p.put(e.target-h.least, h.windowEnd)
		}
		p.put(e.label, h.labelEnd-h.windowEnd)
		p.put(e.event, h.edgeEnd-h.labelEnd)
	}
	p.put(0, -p.filled&31)
}

// gather makes the edges of some states those of the current block.
func (p *packer) gather(r *recorded, spans []span, counting bool) {
	total := 0
	for _, s := range spans {
		total += s.len()
	}
	p.edges = p.edges[:0]
	p.labels.reset(total)
	p.windows.reset(total)
	for _, s := range spans {
		for i := s.first(); i < s.end(); i++ {
			e := numbered{target: r.targets.Items[i], label: p.labels.number(uint32(r.labels.Items[i]))}
			e.window = p.windows.number(e.target >> windowShift)
			if counting {
				e.event = r.events.Items[i]
			}
			p.edges = append(p.edges, e)
		}
	}
}

// plan returns the header under which the current block is smallest.
func (p *packer) plan() header {
	if len(p.edges) == 0 {
		return header{}
	}
	least, greatest := slices.Min(p.windows.values), slices.Max(p.windows.values)
	h := header{least: least << windowShift, windows: 1, positionBits: widthOf(uint32(len(p.edges)))}
	windows, startBits := len(p.windows.values), widthOf(greatest-least)
	if saved := len(p.edges) * int(startBits-p.windows.width()); saved > windows*int(startBits) && windows < 1<<16 {
		h.windows, h.startBits = uint16(windows), startBits
		h.offsetEnd, h.windowEnd = windowShift, windowShift+p.windows.width()
	} else {
		h.offsetEnd, h.windowEnd = windowShift+startBits, windowShift+startBits
	}
	var events uint32
	for _, e := range p.edges {
		events |= e.event
	}
	h.labelEnd = h.windowEnd + p.labels.width()
	h.edgeEnd = h.labelEnd + widthOf(events)
	return h
}
