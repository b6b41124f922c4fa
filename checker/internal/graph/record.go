package graph

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/mc/mc/checker/internal/offheap"
	"github.com/mc/mc/checker/internal/vocab"
)

// The search records states a batch at a time, on several threads. Batches share no
// state and no edge, so recording takes no lock.

// span is a state's first recorded edge and, in the low bits, their number.
type span uint64

const countBits = 24

func newSpan(first, n int) span { return span(first)<<countBits | span(n) }
func (s span) first() int       { return int(s >> countBits) }
func (s span) len() int         { return int(s & (1<<countBits - 1)) }
func (s span) end() int         { return s.first() + s.len() }

// recorded is the edges that are not packed yet.
type recorded struct {
	spans   offheap.Array[span]
	targets offheap.Array[uint32]
	labels  offheap.Array[Label]
	events  offheap.Array[uint32]
	used    atomic.Int64
	room    int64
}

func (r *recorded) reserve(states, edges int, counting bool) error {
	err := errors.Join(r.spans.Reserve(states), r.targets.Reserve(edges), r.labels.Reserve(edges))
	r.room = int64(min(len(r.targets.Items), len(r.labels.Items)))
	if counting && err == nil {
		err = r.events.Grow(int(r.room))
	}
	return err
}

func (r *recorded) free() {
	r.spans.Free()
	r.targets.Free()
	r.labels.Free()
	r.events.Free()
}

// keepOnly drops all but a few states, which become the first. It keeps room for that many
// edges, and gives up the rest if that is most: memory is tightest at the end, where levels narrow.
func (r *recorded) keepOnly(from, to int, counting bool, room int64) error {
	var spans []span
	var targets, events []uint32
	var labels []Label
	for _, s := range r.spans.Items[from:to] {
		spans = append(spans, newSpan(len(targets), s.len()))
		targets, labels = append(targets, r.targets.Items[s.first():s.end()]...), append(labels, r.labels.Items[s.first():s.end()]...)
		if counting {
			events = append(events, r.events.Items[s.first():s.end()]...)
		}
	}
	if room < r.room/3 {
		r.free()
	}
	if err := r.reserve(len(spans), max(len(targets), int(room)), counting); err != nil {
		return err
	}
	copy(r.spans.Items, spans)
	copy(r.targets.Items, targets)
	copy(r.labels.Items, labels)
	copy(r.events.Items, events)
	r.used.Store(int64(len(targets)))
	return nil
}

// Size is how much of a graph the finished levels have filled.
type Size struct {
	States, Blocks, PackedBytes, RecordedEdges int
}

// firstRecorded is the first state that is not packed.
func (g *Graph) firstRecorded() int { return g.size.Blocks * blockStates }

// Reserve makes room for that many states, and that many more edges.
func (g *Graph) Reserve(states, edges int) error {
	g.States = states
	edges += int(g.recorded.used.Load())
	return errors.Join(g.facts.Reserve(states*g.Stride()), g.recorded.reserve(states-g.firstRecorded(), edges, g.Counting))
}

// Claim returns the first of n edges for the caller to fill, if there is room.
func (g *Graph) Claim(n int) (first int, ok bool) {
	for r := &g.recorded; ; {
		used := r.used.Load()
		if used+int64(n) > r.room {
			return 0, false
		}
		if r.used.CompareAndSwap(used, used+int64(n)) {
			return int(used), true
		}
	}
}

// EndLevel packs the whole blocks of a graph in which every state has been recorded.
func (g *Graph) EndLevel() error {
	blocks := g.States/blockStates - g.size.Blocks
	if blocks > 0 {
		bytes, err := g.pack(blocks)
		if err == nil {
			err = g.recorded.keepOnly(blocks*blockStates, g.States-g.firstRecorded(), g.Counting, g.recorded.used.Load())
		}
		if err != nil {
			return err
		}
		g.size.Blocks, g.size.PackedBytes = g.size.Blocks+blocks, bytes
	}
	g.size.States, g.size.RecordedEdges = g.States, int(g.recorded.used.Load())
	return nil
}

// Complete readies the graph for questions, after the last EndLevel. It does not change the Size.
func (g *Graph) Complete(levels []int) error {
	g.levels = levels
	_, err := g.pack(1)
	g.packers = nil
	return errors.Join(err, g.recorded.keepOnly(0, g.States-g.firstRecorded(), g.Counting, 0))
}

// pack packs that many blocks of the recorded states, and returns where the packed bytes then end.
func (g *Graph) pack(blocks int) (end int, err error) {
	const piece = 64
	if err := g.blocks.Reserve(g.size.Blocks + blocks); err != nil {
		return 0, err
	}
	if g.packers == nil {
		g.packers = make([]packer, max(1, g.Workers))
	}
	spans := g.recorded.spans.Items[:g.States-g.firstRecorded()]
	var appending sync.Mutex
	end = g.size.PackedBytes
	g.share(0, blocks, piece, func(thread, from, to int) {
		p := &g.packers[thread]
		p.bytes, p.headers = p.bytes[:0], p.headers[:0]
		for block := from; block < to; block++ {
			p.pack(&g.recorded, spans[block*blockStates:min((block+1)*blockStates, len(spans))], g.Counting)
		}
		appending.Lock()
		defer appending.Unlock()
		if err == nil {
			err = g.packed.Reserve(end + len(p.bytes) + overread)
		}
		if err != nil {
			return
		}
		for i, header := range p.headers {
			g.blocks.Items[g.size.Blocks+from+i] = uint64(end + header)
		}
		end += copy(g.packed.Items[end:], p.bytes)
	})
	return end, err
}

// Size says how much Sections holds.
func (g *Graph) Size() Size { return g.size }

// Sections returns the memory of the finished levels, without their events.
func (g *Graph) Sections() [][]byte {
	size, r := g.size, &g.recorded
	return [][]byte{
		g.facts.Bytes(size.States * g.Stride()), g.blocks.Bytes(size.Blocks), g.packed.Bytes(size.PackedBytes),
		r.spans.Bytes(size.States - g.firstRecorded()), r.targets.Bytes(size.RecordedEdges), r.labels.Bytes(size.RecordedEdges),
	}
}

// Resize gives an empty graph a Size, for the caller to fill its Sections.
func (g *Graph) Resize(size Size) error {
	g.size = size
	g.recorded.used.Store(int64(size.RecordedEdges))
	return errors.Join(g.blocks.Reserve(size.Blocks), g.packed.Reserve(size.PackedBytes+overread), g.Reserve(size.States, 0))
}

// NewLabel returns the label of a process's step.
func NewLabel(process int, flags vocab.Flags) Label { return Label(process)<<8 | Label(flags) }

// SetEdges records the edges that leave the states from first on, in room that Claim
// gave at firstEdge. ends says where each state's edges end among targets, and events
// is parallel to targets if the graph is Counting. The caller fills in the labels.
func (g *Graph) SetEdges(first, firstEdge int, ends, targets, events []uint32) []Label {
	r, from := &g.recorded, 0
	for i, end := range ends {
		r.spans.Items[first-g.firstRecorded()+i] = newSpan(firstEdge+from, int(end)-from)
		from = int(end)
	}
	copy(r.targets.Items[firstEdge:], targets[:from])
	if g.Counting {
		copy(r.events.Items[firstEdge:], events)
	}
	return r.labels.Items[firstEdge:][:from]
}

// ClearFacts makes every fact false for n states from first on.
func (g *Graph) ClearFacts(first, n int) { clear(g.facts.Items[first*g.Stride():][:n*g.Stride()]) }

// Column is one fact, of the states from some first one on.
type Column struct {
	bytes       []uint8
	stride, bit int
}

// BlockedColumn says in which states a process is blocked.
func (g *Graph) BlockedColumn(first, process int) Column { return g.column(first, process) }

// ConditionColumn says in which states a condition holds.
func (g *Graph) ConditionColumn(first, condition int) Column {
	return g.column(first, g.Processes+condition)
}

func (g *Graph) column(first, fact int) Column {
	return Column{g.facts.Items[first*g.Stride()+fact>>3:], g.Stride(), fact & 7}
}

// Set gives the i-th state's fact, which must be false so far, the value 0 or 1.
func (c Column) Set(i int, value uint8) { c.bytes[i*c.stride] |= value << (c.bit & 7) }
