package traces

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/mc/mc/traces/internal/text"
)

const (
	nodeHeight  = 28.0
	nodeColumns = 24
)

// graphNode is a box on the ellipse on which the waiting processes stand.
type graphNode struct {
	centre point
	width  float64
	label  string
}

func (n graphNode) covers(p point) bool {
	return math.Abs(p.x-n.centre.x) < n.width/2+3 && math.Abs(p.y-n.centre.y) < nodeHeight/2+3
}

// draw draws the graph from origin, and returns its size. Edges carry their
// number in g.Edges, counted from 1, for a legend to explain.
func (g waitGraph) draw(c *canvas, origin point, lanes map[string]int) (size point) {
	nodes := make(map[string]graphNode, len(g.Nodes))
	widest := 0.0
	for _, name := range g.Nodes {
		label := shortName(name)
		nodes[name] = graphNode{label: label, width: float64(text.Width(label))*charWidth + 20}
		widest = max(widest, nodes[name].width)
	}
	n := float64(len(g.Nodes))
	radius := point{(widest + 90) * max(n, 5) / 6.5, 30 + 18*n}
	if n <= 2 {
		radius.y = 0
	}
	const rim = 56 // room for an edge from a process to itself
	size = point{2*radius.x + widest + 8, 2 * (radius.y + rim)}
	for i, name := range g.Nodes {
		node := nodes[name]
		angle := 2 * math.Pi * float64(i) / n
		node.centre = point{origin.x + size.x/2 - radius.x*math.Cos(angle), origin.y + size.y/2 - radius.y*math.Sin(angle)}
		nodes[name] = node
	}
	var badges canvas // above every edge
	for i, e := range g.Edges {
		mutual := slices.ContainsFunc(g.Edges, func(back waitEdge) bool { return back.From == e.To && back.To == e.From })
		at := e.draw(c, nodes[e.From], nodes[e.To], mutual)
		badges.rect("badge "+e.class(), point{at.x - 10, at.y - 9}, 20, 18)
		badges.text("middle "+e.class(), point{at.x, at.y - 8}, strconv.Itoa(i+1))
	}
	c.WriteString(badges.String())
	for _, name := range g.Nodes {
		node := nodes[name]
		corner := point{node.centre.x - node.width/2, node.centre.y - nodeHeight/2}
		c.rect("box "+hue(lanes[name]), corner, node.width, nodeHeight)
		c.text("name middle "+hue(lanes[name]), point{node.centre.x, corner.y + 6}, node.label)
	}
	return size
}

func (e waitEdge) class() string {
	if e.Detectable {
		return "seen"
	}
	return "unseen"
}

// draw returns the place for the edge's number.
func (e waitEdge) draw(c *canvas, from, to graphNode, mutual bool) point {
	start, end := from.centre, to.centre
	dx, dy := end.x-start.x, end.y-start.y
	bend := point{start.x + dx/2, start.y + dy/2}
	if e.From == e.To {
		start.x, end.x, bend.y = start.x-26, end.x+26, bend.y-88
	} else if mutual {
		// Each of the two bends to its own left.
		lean := 40 / math.Hypot(dx, dy)
		bend = point{bend.x + dy*lean, bend.y - dx*lean}
	}
	// blossom(t, t) is a point of the curve, and blossom(s, t) the control point of its part from s to t.
	blossom := func(s, t float64) point {
		a, b, d := (1-s)*(1-t), s*(1-t)+t*(1-s), s*t
		return point{a*start.x + b*bend.x + d*end.x, a*start.y + b*bend.y + d*end.y}
	}
	const grain = 1.0 / 256
	first, last := 0.0, 1.0
	for first < 0.45 && from.covers(blossom(first, first)) {
		first += grain
	}
	for last > 0.55 && to.covers(blossom(last, last)) {
		last -= grain
	}
	control, tip := blossom(first, last), blossom(last, last)
	c.path("edge "+e.class(), fmt.Sprintf("M%v Q%v %v", blossom(first, first), control, tip))
	c.arrowhead("tip "+e.class(), control, tip)
	// Not quite the middle, where the edges across the ellipse would all meet.
	at := first + 0.42*(last-first)
	return blossom(at, at)
}
