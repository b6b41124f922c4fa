package steps

import "math/bits"

// children is the edges of the trees over codes, in one open-addressed table. It takes
// half the memory of a Go map, and one cache miss to search.
type children struct {
	edges []edge
	used  int
}

// edge leads from a node, by a code, to a child. No child is node 0, which is a root.
type edge struct {
	parent int32
	code   uint32
	child  int32
}

// find returns the edge from a parent by a code, or the empty place where it belongs.
func (c *children) find(parent int32, code uint32) *edge {
	hash := (uint64(parent)<<32 | uint64(code)) * 0x9E3779B97F4A7C15
	at, _ := bits.Mul64((hash^hash>>32)*0xD6E8FEB86659FD93, uint64(len(c.edges)))
	for {
		if e := &c.edges[at]; e.child == 0 || e.parent == parent && e.code == code {
			return e
		}
		at++
		if at == uint64(len(c.edges)) {
			at = 0
		}
	}
}

// add enters an edge that is not there.
func (c *children) add(e edge) {
	c.used++
	if 4*c.used > 3*len(c.edges) {
		old := c.edges
		c.edges = make([]edge, 2*len(old))
		for _, e := range old {
			if e.child != 0 {
				*c.find(e.parent, e.code) = e
			}
		}
	}
	*c.find(e.parent, e.code) = e
}
