package graph

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// The edges of blockStates states are packed together, each field in as few bits as that block
// needs. Neighbours in the search have successors that are neighbours too, and few distinct labels.
// A block is, in order:
//
//	its labels, last first, in two bytes each
//	a header: the least target, and the bits of a target, a label's number, an event and a position
//	the position of each state's first edge, and of the end
//	the edges: the target less the least, the label's number, and the event
//
// Graph.blocks says where each header is.
const (
	blockStates = 64
	headerBytes = 8
	// overread is how far a load may go past the last field.
	overread = 8
)

// edge is a step from a state.
type edge struct {
	target uint32
	label  Label
}

// fan is the edges that leave one state.
type fan struct {
	bytes []uint8
	// header is a position in bytes, and first one in bits.
	header, first, len int
	least              uint32
	targetBits         uint8
	labelBits          uint8
	edgeBits           uint8
}

func bitsAt(bytes []uint8, at int) uint64 {
	return binary.LittleEndian.Uint64(bytes[at>>3:]) >> (at & 7)
}
func low(word uint64, n uint8) uint64 { return word & (1<<(n&63) - 1) }

// load makes f the edges of a state.
func (f *fan) load(g *Graph, state uint32) {
	f.bytes, f.header = g.packed.Items, int(g.blocks.Items[state/blockStates])
	header := binary.LittleEndian.Uint64(f.bytes[f.header:])
	f.least, f.targetBits, f.labelBits = uint32(header), uint8(header>>32), uint8(header>>40)
	f.edgeBits = f.targetBits + f.labelBits + uint8(header>>48)
	width, positions := uint8(header>>56), 8*(f.header+headerBytes)
	at := positions + int(state%blockStates)*int(width)
	from, to := int(low(bitsAt(f.bytes, at), width)), int(low(bitsAt(f.bytes, at+int(width)), width))
	f.first, f.len = positions+(blockStates+1)*int(width)+from*int(f.edgeBits), to-from
}

func (f *fan) target(i int) uint32 {
	return f.least + uint32(low(bitsAt(f.bytes, f.first+i*int(f.edgeBits)), f.targetBits))
}

func (f *fan) label(i int) Label {
	number := low(bitsAt(f.bytes, f.first+i*int(f.edgeBits)+int(f.targetBits)), f.labelBits)
	return Label(binary.LittleEndian.Uint16(f.bytes[f.header-2-2*int(number):]))
}

func (f *fan) event(i int) uint32 {
	before := f.targetBits + f.labelBits
	return uint32(low(bitsAt(f.bytes, f.first+i*int(f.edgeBits)+int(before)), f.edgeBits-before))
}

func (f *fan) edge(i int) edge { return edge{f.target(i), f.label(i)} }

// packer is one thread's buffer for packed blocks.
type packer struct {
	bytes []uint8
	// pending holds the filled bits that are not yet in bytes.
	pending uint64
	filled  int
	// headers holds the position of each block's header.
	headers []int
	// labels lists those of the current block, and numbers holds 1 + the place of each.
	labels  []Label
	numbers []uint16
}

func (p *packer) put(value uint32, width int) {
	p.pending |= uint64(value) << p.filled
	p.filled += width
	if p.filled >= 32 {
		p.bytes = binary.LittleEndian.AppendUint32(p.bytes, uint32(p.pending))
		p.pending, p.filled = p.pending>>32, p.filled-32
	}
}

// pack adds a block for the recorded states that have these spans.
func (p *packer) pack(r *recorded, spans []span, counting bool) {
	if p.numbers == nil {
		p.numbers = make([]uint16, 1<<16)
	}
	least, greatest, events, total := ^uint32(0), uint32(0), uint32(0), 0
	for _, s := range spans {
		total += s.len()
		for e := s.first(); e < s.end(); e++ {
			least, greatest = min(least, r.targets.Items[e]), max(greatest, r.targets.Items[e])
			if label := r.labels.Items[e]; p.numbers[label] == 0 {
				p.labels = append(p.labels, label)
				p.numbers[label] = uint16(len(p.labels))
			}
			if counting {
				events |= r.events.Items[e]
			}
		}
	}
	targetBits, labelBits := bits.Len32(greatest-least), bits.Len(uint(max(1, len(p.labels))-1))
	eventBits, positionBits := bits.Len32(events), bits.Len(uint(total))
	for _, label := range slices.Backward(p.labels) {
		p.bytes = binary.LittleEndian.AppendUint16(p.bytes, uint16(label))
	}
	p.headers = append(p.headers, len(p.bytes))
	p.bytes = append(binary.LittleEndian.AppendUint32(p.bytes, least), uint8(targetBits), uint8(labelBits), uint8(eventBits), uint8(positionBits))
	for i, position := 0, 0; i <= blockStates; i++ {
		p.put(uint32(position), positionBits)
		if i < len(spans) {
			position += spans[i].len()
		}
	}
	for _, s := range spans {
		for e := s.first(); e < s.end(); e++ {
			p.put(r.targets.Items[e]-least, targetBits)
			p.put(uint32(p.numbers[r.labels.Items[e]]-1), labelBits)
			if counting {
				p.put(r.events.Items[e], eventBits)
			}
		}
	}
	p.put(0, -p.filled&31)
	for _, label := range p.labels {
		p.numbers[label] = 0
	}
	p.labels = p.labels[:0]
}
