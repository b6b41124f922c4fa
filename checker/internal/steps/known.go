package steps

import (
	"encoding/binary"

	"github.com/mc/mc/checker/internal/interp"
)

// maxKnownBytes bounds what is learned. A step that reads most of the state can
// have a leaf for nearly every state; then the trees are dropped and relearned.
const maxKnownBytes = 384 << 20

// Value is a slot, numbered as in the table, and a code.
type Value struct {
	Slot int32
	Code uint32
}

// Leaf is what a step or a condition does, given the values it reads.
type Leaf struct {
	Outcomes []Outcome
	summary  Summary
	// pause is set if the leaf only ends a piece.
	pause *pause
	// entry is the leaf's in the flat array of that generation.
	entry, generation uint64
}

// pause is where pieces end and others begin. It has a tree for each branch.
type pause struct {
	interp.Pause
	// node is the first tree's top in known, and entry in the flat array of that generation.
	node       int32
	entry      int
	generation uint64
}

// pauseKey keeps the roots' pauses apart, so that what is read after one is read by that root.
type pauseKey struct {
	root int
	text string
}

// Outcome is a branch of a step.
type Outcome struct {
	Status interp.Status
	Flags  interp.Flags
	Writes []Value
	// Rare is nil for nearly every step.
	Rare *Rare
}

// Rare is what the search has to look at, rather than just follow.
type Rare struct {
	Violates []int
	Counts   []string
	// Written lists the cells that were taken for constant. There is no successor.
	Written []int
	Endless error
	Trap    *interp.Trap
}

// known holds the trees over codes. Nodes below the number of roots are the roots.
type known struct {
	nodes []node
	// children maps node<<32|code to a node.
	children map[uint64]int32
	// Equal leaves are one, so that they share a record, which stays in cache.
	leaves map[string]*Leaf
	pauses map[pauseKey]*Leaf
	truths [2]Leaf
	size   int
}

// What known is taken to cost, in bytes.
const nodeBytes, leafBytes, outcomeBytes = 48, 128, 96

// node asks for a slot, or is a leaf, or is an empty root.
type node struct {
	asks bool
	slot int32
	leaf *Leaf
}

func (t *Table) forget() {
	t.known = known{
		nodes: make([]node, t.roots()), children: map[uint64]int32{},
		leaves: map[string]*Leaf{}, pauses: map[pauseKey]*Leaf{}, truths: [2]Leaf{1: {summary: True}},
	}
	t.flat.reset(t.roots())
}

// find follows a state down a tree, appending what it reads to path.
func (t *Table) find(top int32, state []uint64, path []Value) (*Leaf, []Value) {
	for at := top; ; {
		n := &t.known.nodes[at]
		if !n.asks {
			return n.leaf, path
		}
		code := t.layout.get(state, int(n.slot))
		path = append(path, Value{n.slot, code})
		var ok bool
		if at, ok = t.known.children[uint64(at)<<32|uint64(code)]; !ok {
			return nil, path
		}
	}
}

func (k *known) add(top int32, reads []Value, leaf *Leaf) {
	at := top
	for _, read := range reads {
		k.nodes[at].asks, k.nodes[at].slot = true, read.Slot
		key := uint64(at)<<32 | uint64(read.Code)
		var ok bool
		if at, ok = k.children[key]; !ok {
			at = int32(len(k.nodes))
			k.children[key], k.nodes = at, append(k.nodes, node{})
			k.size += nodeBytes
		}
	}
	k.nodes[at].leaf = leaf
}

// pausedAt returns the leaf of the pieces that end in a pause.
func (k *known) pausedAt(root int, at interp.Pause) *Leaf {
	key := pauseKey{root, at.Text}
	leaf := k.pauses[key]
	if leaf == nil {
		leaf = &Leaf{pause: &pause{Pause: at, node: int32(len(k.nodes))}}
		k.pauses[key], k.nodes = leaf, append(k.nodes, make([]node, max(1, at.Branches))...)
		k.size += leafBytes + len(at.Text) + nodeBytes*max(1, at.Branches)
	}
	return leaf
}

// share returns the one leaf that is equal to a new one.
func (k *known) share(process int, leaf *Leaf) *Leaf {
	var room [128]byte
	key, rare := append(room[:0], byte(process)), false
	for _, o := range leaf.Outcomes {
		rare = rare || o.Rare != nil
		key = binary.AppendUvarint(append(key, byte(o.Status), byte(o.Flags)), uint64(len(o.Writes)))
		for _, w := range o.Writes {
			key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(w.Slot)), uint64(w.Code))
		}
	}
	if !rare {
		if same := k.leaves[string(key)]; same != nil {
			return same
		}
		k.leaves[string(key)] = leaf
	}
	k.size += leafBytes + outcomeBytes*len(leaf.Outcomes)
	return leaf
}

// newLeaf turns the interpreter's outcomes into codes.
func (t *Table) newLeaf(process int, outcomes []interp.Outcome) *Leaf {
	leaf := &Leaf{Outcomes: make([]Outcome, len(outcomes))}
	if interp.Awaits(outcomes) {
		leaf.summary |= Awaits
	}
	for i := range outcomes {
		from, to := &outcomes[i], &leaf.Outcomes[i]
		*to = Outcome{Status: from.Status, Flags: from.Flags, Writes: make([]Value, 0, len(from.Writes))}
		written := from.Unmarked
		for _, w := range from.Writes {
			if slot := t.dense[w.Slot]; slot != absent {
				to.Writes = append(to.Writes, Value{slot, t.intern(slot, w)})
			} else if cell := t.sys.CellOf(w.Slot); cell >= 0 {
				written = append(written, cell)
			}
		}
		if notable := notableBits(from, written); notable != 0 || len(from.Counts) > 0 {
			to.Rare = &Rare{Violates: from.Violates, Counts: from.Counts, Written: written, Endless: from.Endless, Trap: from.Trap}
			leaf.summary |= notable
		}
		if from.Ordinary() {
			leaf.summary |= Ordinary
		}
		t.Moved[process] = t.Moved[process] || from.Possible()
	}
	return t.known.share(process, leaf)
}

func notableBits(o *interp.Outcome, written []int) (bits Summary) {
	if o.Status == interp.Failed {
		bits |= Fails
	}
	if len(written) > 0 || o.Endless != nil || o.Trap != nil {
		bits |= Surprises
	}
	for _, property := range o.Violates {
		bits |= MayViolate(property)
	}
	return bits
}

// Leads reports whether the outcome has a successor.
func (o *Outcome) Leads() bool {
	return o.Status == interp.Moved && (o.Rare == nil || len(o.Rare.Written) == 0)
}

// Fails reports whether the outcome violates "assertions".
func (o *Outcome) Fails() bool { return o.Status == interp.Failed && o.Rare.Trap == nil }

// OnlyCounts reports whether the search can follow the step without looking at it.
func (r *Rare) OnlyCounts() bool {
	return len(r.Violates)+len(r.Written) == 0 && r.Endless == nil && r.Trap == nil
}
