// Package cause records what each value of a run was computed from, and works out
// how much each one bears on the run's end.
//
// A plain backward slice of a concurrent run keeps nearly all of it, since every
// step depends on the locks and the launches before it. So each link here has a
// strength of at most 1, and a node weighs as much as its strongest chain of links
// from the violation. The numbers only order the steps of a trace: no verdict rests
// on them.
package cause

// Node is a value, a decision or an access. The zero Node is "nothing".
type Node int32

// Link is a node that another depends on, and how strongly.
type Link struct {
	To       Node
	Strength float32
}

// Graph holds nodes in the order of their making, so links only lead backwards.
type Graph struct {
	links []Link
	// ends holds where each node's links end.
	ends []int32
}

// Add returns a new node.
func (g *Graph) Add(links ...Link) Node {
	for _, link := range links {
		if link.To != 0 {
			g.links = append(g.links, link)
		}
	}
	g.ends = append(g.ends, int32(len(g.links)))
	return Node(len(g.ends))
}

// Join returns a node that depends fully on a, and on b as its link says. It is a
// new one only if need be.
func (g *Graph) Join(a Node, b Link) Node {
	switch {
	case b.To == 0 || b.To == a:
		return a
	case a == 0 && b.Strength == 1:
		return b.To
	}
	return g.Add(Link{a, 1}, b)
}

// Len is the number of nodes.
func (g *Graph) Len() int { return len(g.ends) }

// Weigh returns the weight of every node, indexed by Node.
func (g *Graph) Weigh(seeds ...Link) []float32 {
	weights := make([]float32, len(g.ends)+1)
	for _, seed := range seeds {
		weights[seed.To] = max(weights[seed.To], seed.Strength)
	}
	for node := len(g.ends); node > 0; node-- {
		from := int32(0)
		if node > 1 {
			from = g.ends[node-2]
		}
		for _, link := range g.links[from:g.ends[node-1]] {
			weights[link.To] = max(weights[link.To], weights[node]*link.Strength)
		}
	}
	weights[0] = 0
	return weights
}
