package graph

import "encoding/binary"

// The edges of blockStates states are packed together, each field in as few bits as that block
// needs. Neighbours in the search have few distinct labels, and successors that are neighbours
// too: they lie in a few windows, which are aligned runs of 32 states. A block is, in order:
//
//	its labels, last first, in two bytes each
//	its header
//	where each window starts, counted in windows from the least
//	the position of each state's first edge, and of the end
//	the edges: the target's offset in its window, the window's number, the label's number, the event
//
// Where targets are scattered a block has one window, whose offsets are as wide as need be.
// Graph.blocks says where each header is.
const (
	blockStates = 64
	windowShift = 5
	// overread is how far a load may go past the last field.
	overread = 8
)

// header says how a block is packed.
type header struct {
	// least is the first state of the lowest window.
	least   uint32
	windows uint16
	// These are the widths of the fields. An edge's are given by where each ends.
	startBits, positionBits                 uint8
	offsetEnd, windowEnd, labelEnd, edgeEnd uint8
}

const headerBytes = 12

func (h *header) appendTo(bytes []uint8) []uint8 {
	bytes = binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint32(bytes, h.least), h.windows)
	return append(bytes, h.startBits, h.positionBits, h.offsetEnd, h.windowEnd, h.labelEnd, h.edgeEnd)
}

func (h *header) read(b *[headerBytes]uint8) {
	h.least, h.windows = binary.LittleEndian.Uint32(b[:]), binary.LittleEndian.Uint16(b[4:])
	h.startBits, h.positionBits, h.offsetEnd, h.windowEnd, h.labelEnd, h.edgeEnd = b[6], b[7], b[8], b[9], b[10], b[11]
}

// edge is a step from a state.
type edge struct {
	target uint32
	label  Label
}

// fan is the edges that leave one state.
type fan struct {
	header
	bytes []uint8
	// labels is the position in bytes at which they end. starts and first are positions in bits.
	labels, starts, first, len int
}

// bitsAt returns at least 57 bits, from a position on.
func bitsAt(bytes []uint8, at int) uint64 {
	return binary.LittleEndian.Uint64(bytes[at>>3:]) >> (at & 7)
}

func low(word uint64, n uint8) uint64 { return word & (1<<(n&63) - 1) }

// load makes f the edges of a state.
func (f *fan) load(g *Graph, state uint32) {
	f.bytes, f.labels = g.packed.Items, int(g.blocks.Items[state/blockStates])
	f.read((*[headerBytes]uint8)(f.bytes[f.labels:]))
	f.starts = 8 * (f.labels + headerBytes)
	width, positions := f.positionBits, f.starts+int(f.windows)*int(f.startBits)
	at := positions + int(state%blockStates)*int(width)
	from, to := int(low(bitsAt(f.bytes, at), width)), int(low(bitsAt(f.bytes, at+int(width)), width))
	f.first, f.len = positions+(blockStates+1)*int(width)+from*int(f.edgeEnd), to-from
}

// fields returns an edge's fields, of which all but the event take at most 48 bits.
func (f *fan) fields(i int) uint64 { return bitsAt(f.bytes, f.first+i*int(f.edgeEnd)) }

func (f *fan) target(i int) uint32 {
	fields := f.fields(i)
	window := int(low(fields, f.windowEnd) >> (f.offsetEnd & 63))
	start := low(bitsAt(f.bytes, f.starts+window*int(f.startBits)), f.startBits)
	return f.least + uint32(start<<windowShift+low(fields, f.offsetEnd))
}

func (f *fan) label(i int) Label {
	number := int(low(f.fields(i), f.labelEnd) >> (f.windowEnd & 63))
	return Label(binary.LittleEndian.Uint16(f.bytes[f.labels-2-2*number:]))
}

func (f *fan) event(i int) uint32 {
	return uint32(low(bitsAt(f.bytes, f.first+i*int(f.edgeEnd)+int(f.labelEnd)), f.edgeEnd-f.labelEnd))
}

func (f *fan) edge(i int) edge { return edge{f.target(i), f.label(i)} }
