package steps

import (
	"github.com/mc/mc/checker/internal/interp"
)

// maxKnownBytes bounds what is learned. Past it the trees are dropped, and learned again.
const maxKnownBytes = 384 << 20

// What known is taken to cost, in bytes.
const nodeBytes, leafBytes, rareBytes = 40, 96, 128

// known holds the trees over codes. Nodes below the number of roots are the roots.
type known struct {
	nodes    []node
	children children
	// Equal leaves are one, so that they share a record, which stays in cache.
	leaves map[string]*leaf
	pauses map[pauseKey]*leaf
	truths [2]leaf
	size   int
}

// node asks for a slot, or is a leaf, or is the top of an empty tree.
type node struct {
	asks bool
	slot int32
	leaf *leaf
}

// pause is where pieces end and others begin. It has a tree for each branch.
type pause struct {
	interp.Pause
	// node is the first tree's top in known, and entry in the flat array of that generation.
	node       int32
	generation uint32
	entry      int
	asking     asking
}

// pauseKey keeps the roots' pauses apart, so that what is read after one is read by that root.
type pauseKey struct {
	root int
	text string
}

// dropTrees forgets all that has been learned.
func (t *Table) dropTrees() {
	t.known = known{
		nodes: make([]node, t.roots()), children: children{edges: make([]edge, 1<<8)},
		leaves: map[string]*leaf{}, pauses: map[pauseKey]*leaf{}, truths: [2]leaf{1: {summary: True}},
	}
	t.flat.reset(t.roots())
}

// find follows a state down a tree, appending what it reads to path.
func (t *Table) find(top int32, state []uint64, path []Value) (*leaf, []Value) {
	for at := top; ; {
		n := &t.known.nodes[at]
		if !n.asks {
			return n.leaf, path
		}
		code := t.layout.get(state, int(n.slot))
		path = append(path, Value{n.slot, code})
		at = t.known.children.find(at, code).child
		if at == 0 {
			return nil, path
		}
	}
}

func (k *known) add(top int32, reads []Value, end *leaf) {
	at := top
	for _, read := range reads {
		k.nodes[at].asks, k.nodes[at].slot = true, read.Slot
		child := k.children.find(at, read.Code).child
		if child == 0 {
			child = int32(len(k.nodes))
			k.children.add(edge{at, read.Code, child})
			k.nodes = append(k.nodes, node{})
			k.size += nodeBytes
		}
		at = child
	}
	k.nodes[at].leaf = end
}

// pausedAt returns the leaf of the pieces that end in a pause.
func (k *known) pausedAt(root int, at interp.Pause) *leaf {
	key := pauseKey{root, at.Text}
	end := k.pauses[key]
	if end == nil {
		end = &leaf{pause: &pause{Pause: at, node: int32(len(k.nodes))}}
		k.pauses[key], k.nodes = end, append(k.nodes, make([]node, max(1, at.Branches))...)
		k.size += 2*leafBytes + len(at.Text) + nodeBytes*max(1, at.Branches)
	}
	return end
}
