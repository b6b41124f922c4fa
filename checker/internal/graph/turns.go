package graph

import "github.com/mc/mc/checker/internal/vocab"

// processes is a set of processes.
type processes [4]uint64

func (s *processes) add(p int)     { s[p>>6&3] |= 1 << (p & 63) }
func (s processes) has(p int) bool { return s[p>>6&3]>>(p&63)&1 != 0 }
func (s processes) empty() bool    { return s[0]|s[1]|s[2]|s[3] == 0 }

func (s processes) and(t processes) processes {
	return processes{s[0] & t[0], s[1] & t[1], s[2] & t[2], s[3] & t[3]}
}

func (s processes) or(t processes) processes {
	return processes{s[0] | t[0], s[1] | t[1], s[2] | t[2], s[3] | t[3]}
}

func (s processes) without(t processes) processes {
	return processes{s[0] &^ t[0], s[1] &^ t[1], s[2] &^ t[2], s[3] &^ t[3]}
}

// able returns the processes that can take a step other than a Maybe step, and
// those that are owed a Fairly step. Where a Choose offers another step, it may avoid
// a fair wait for ever, but not a fair branch.
func (g *Graph) able(state uint32) (weakly, strongly processes) {
	var otherwise processes
	var out fan
	out.load(g, state)
	for e := range out.len {
		label := out.label(e)
		if label.has(vocab.Optional) {
			continue
		}
		weakly.add(label.Process())
		if !label.has(vocab.Fair) {
			otherwise.add(label.Process())
		}
		if label.has(vocab.FairBranch) {
			strongly.add(label.Process())
		}
	}
	return weakly, strongly.or(weakly.without(otherwise))
}

// turns is what fairness asks of a set of states and edges that a run repeats for ever.
type turns struct {
	// always and sometimes are the processes owed a step, and a Fairly step.
	always, sometimes  processes
	moved, movedFairly processes
}

func newTurns() turns {
	return turns{always: processes{^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0)}}
}

func (t *turns) visit(g *Graph, state uint32) {
	weakly, strongly := g.able(state)
	t.always, t.sometimes = t.always.and(weakly), t.sometimes.or(strongly)
}

func (t *turns) take(label Label) {
	t.moved.add(label.Process())
	if label.has(vocab.Fair) {
		t.movedFairly.add(label.Process())
	}
}

func (t *turns) owed() (weakly, strongly processes) {
	return t.always.without(t.moved), t.sometimes.without(t.movedFairly)
}
