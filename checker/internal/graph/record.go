package graph

import "github.com/mc/mc/checker/internal/vocab"

// The search records states a batch at a time, on several threads. Batches share no
// state and no edge, so nothing here takes a lock.

// NewLabel returns the label of a process's step.
func NewLabel(process int, flags vocab.Flags) Label { return Label(process)<<8 | Label(flags) }

// SetEdges records the edges that leave the states from first on, in room that Claim
// gave at firstEdge. ends says where each state's edges end among targets, and events
// is parallel to targets if the graph is Counting. The caller fills in the labels.
func (g *Graph) SetEdges(first, firstEdge int, ends, targets, events []uint32) []Label {
	from := 0
	for i, end := range ends {
		g.Spans.Items[first+i] = uint64(firstEdge+from)<<countBits | uint64(int(end)-from)
		from = int(end)
	}
	copy(g.Targets.Items[firstEdge:], targets[:from])
	if g.Counting {
		copy(g.Events.Items[firstEdge:], events)
	}
	return g.Labels.Items[firstEdge:][:from]
}

// ClearFacts makes every fact false for n states from first on.
func (g *Graph) ClearFacts(first, n int) { clear(g.Facts.Items[first*g.Stride():][:n*g.Stride()]) }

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
	return Column{g.Facts.Items[first*g.Stride()+fact>>3:], g.Stride(), fact & 7}
}

// Set gives the i-th state's fact, which must be false so far, the value 0 or 1.
func (c Column) Set(i int, value uint8) { c.bytes[i*c.stride] |= value << (c.bit & 7) }
