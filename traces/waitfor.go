package traces

import "slices"

// waitEdge says that one process waits for something that another could give.
type waitEdge struct {
	From, To, For string
	// Detectable is true if the lock manager sees the edge.
	Detectable bool
	// At is the variable that To writes, for an edge that the model does not give itself.
	At string
}

// waitGraph is the wait-for graph of a run's last state.
type waitGraph struct {
	// Nodes lists the processes that have an edge, in order of declaration.
	Nodes []string
	Edges []waitEdge
}

// waitGraph has no edges unless some process is blocked on another: idle
// processes waiting for each other are not stuck. Once one is, the sleepers'
// edges count too, since they may be why nobody comes to help.
func (t *Trace) waitGraph() waitGraph {
	var g waitGraph
	blocked := false
	linked := map[string]bool{}
	for _, s := range t.Final {
		seen := map[string]bool{}
		for _, other := range s.WaitsOn {
			if seen[other] || s.Status != Blocked && s.Status != Sleeping && s.Status != Napping {
				continue
			}
			seen[other], linked[other], linked[s.Process] = true, true, true
			blocked = blocked || s.Status == Blocked
			g.Edges = append(g.Edges, waitEdge{s.Process, other, s.WaitsFor, s.Detectable, s.WaitsAt})
		}
	}
	if !blocked {
		return waitGraph{}
	}
	for _, name := range t.Processes {
		if linked[name] {
			g.Nodes = append(g.Nodes, name)
		}
	}
	return g
}

// hasCycle reports whether the edges that count close a cycle.
func (g waitGraph) hasCycle(counts func(waitEdge) bool) bool {
	next := map[string][]string{}
	incoming := map[string]int{}
	for _, e := range g.Edges {
		if counts(e) {
			next[e.From] = append(next[e.From], e.To)
			incoming[e.To]++
		}
	}
	// Peel off the nodes that nothing points at; only a cycle leaves some behind.
	var free []string
	for _, name := range g.Nodes {
		if incoming[name] == 0 {
			free = append(free, name)
		}
	}
	for i := 0; i < len(free); i++ {
		for _, name := range next[free[i]] {
			if incoming[name]--; incoming[name] == 0 {
				free = append(free, name)
			}
		}
	}
	return len(free) < len(g.Nodes)
}

// verdict says what a deadlock detector makes of the graph. It is empty if there is no cycle.
func (g waitGraph) verdict() string {
	switch {
	case g.hasCycle(func(e waitEdge) bool { return e.Detectable }):
		return "The waits form a cycle, and the lock manager sees every edge of it."
	case !g.hasCycle(func(waitEdge) bool { return true }):
		return ""
	case slices.ContainsFunc(g.Edges, func(e waitEdge) bool { return e.At == "" }):
		return "The waits form a cycle, but the lock manager cannot see all of it, so its deadlock detector stays silent."
	}
	return "The waits form a cycle."
}

const (
	graphTitle = "Wait-for graph"
	seenEdge   = "seen by the lock manager"
	unseenEdge = "invisible to the lock manager"
)

func (e waitEdge) arrow() string {
	if e.Detectable {
		return "---->"
	}
	return "- - >"
}

func (e waitEdge) visibility() string {
	if e.Detectable {
		return seenEdge
	}
	if e.At != "" {
		return "which writes " + e.At
	}
	return unseenEdge
}

func (e waitEdge) sentence() string {
	sentence := e.From + " waits on " + e.To
	if e.For != "" {
		sentence += " for " + e.For
	}
	return sentence + " [" + e.visibility() + "]"
}
