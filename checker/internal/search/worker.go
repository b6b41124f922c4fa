package search

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/mc/mc/checker/internal/graph"
	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/steps"
	"github.com/mc/mc/checker/internal/store"
)

// worker is one thread's buffers, and what it has seen in the current level.
type worker struct {
	*search
	cursor *steps.Cursor
	out    steps.Successors
	batch  store.Batch
	// ends holds, for each state of the chunk, where its successors end in out.
	ends   []int
	counts []uint32
	todo   span
	err    error

	transitions    int64
	found          []bool
	rested, merged bool
	rewrite        restart
	looping        error
	_              [64]byte // keeps workers off each other's cache lines
}

func newWorker(s *search) *worker {
	return &worker{search: s, cursor: s.table.NewCursor(), found: make([]bool, len(s.Properties))}
}

// expand examines the states of a span and stores their successors.
func (w *worker) expand(todo span) (done int, err error) {
	c, out, words := w.cursor, &w.out, w.states.Words()
	out.Reset()
	w.ends, w.counts = w.ends[:0], w.counts[:0]
	watching := len(w.goals.everywhere) > 0
	states := w.states.States(todo.from, todo.to)
	for done = todo.from; len(states) > 0 && len(out.Edges) < batchStates; done, states = done+1, states[words:] {
		state := states[:words]
		summary := c.Expand(state, out)
		if watching || summary&(steps.Ordinary|steps.Notable) != steps.Ordinary {
			w.examine(state, summary)
		}
		if w.graph != nil {
			w.recordFacts(done, state, summary)
		}
		if c.Err != nil {
			return todo.from, c.Err
		}
	}
	if err := w.insert(todo.from); err != nil {
		return todo.from, err
	}
	return done, nil
}

func (w *worker) examine(state []uint64, summary steps.Summary) {
	w.look(w.goals.everywhere, state, summary)
	if summary&steps.Ordinary == 0 && w.cursor.Err == nil {
		w.rested = true
		w.look(w.goals.atRest, state, summary)
	}
	if summary&steps.Notable == 0 {
		return
	}
	w.look(w.goals.onSteps, state, summary)
	for _, outcomes := range notable(w.cursor, state) {
		for _, outcome := range outcomes {
			if rare := outcome.Rare; rare != nil {
				w.looping = firstError(w.looping, rare.Endless)
				if len(rare.Written) > 0 {
					w.rewrite.include(restart{rare.Written, w.cursor.Unpack(state)})
				}
			}
		}
	}
}

func (w *worker) look(goals []goal, state []uint64, summary steps.Summary) {
	for _, g := range goals {
		if !w.found[g.index] && g.metIn(w.cursor, state, summary) && w.cursor.Err == nil {
			w.found[g.index] = true
		}
	}
}

// firstError picks between errors by their text, not by which was met first.
func firstError(a, b error) error {
	if a == nil || b != nil && b.Error() < a.Error() {
		return b
	}
	return a
}

// include joins two restarts. The state kept is the least by its encodings, which
// do not depend on the threads.
func (r *restart) include(other restart) {
	for _, cell := range other.cells {
		if !slices.Contains(r.cells, cell) {
			r.cells = append(r.cells, cell)
		}
	}
	byValue := func(a, b interp.Write) int { return cmp.Compare(a.Value, b.Value) }
	if other.at != nil && (r.at == nil || slices.CompareFunc(other.at, r.at, byValue) < 0) {
		r.at = other.at
	}
}

func (w *worker) recordFacts(index int, state []uint64, summary steps.Summary) {
	stride := w.graph.Stride()
	facts := w.graph.Facts.Items[index*stride:][:stride]
	for i := range facts {
		facts[i] = 0
	}
	if summary&steps.Awaits != 0 {
		for process, own := range w.cursor.Summaries {
			if own&steps.Awaits != 0 {
				facts[process>>3] |= 1 << (process & 7)
			}
		}
	}
	for i, condition := range w.goals.facts {
		if fact := w.graph.Processes + i; w.cursor.Holds(condition, state) {
			facts[fact>>3] |= 1 << (fact & 7)
		}
	}
	if w.Counting {
		w.recordCounts(state, summary)
	}
	w.ends = append(w.ends, len(w.out.Edges))
}

// recordCounts notes the events on a state's edges, and drops timers unless it is at rest.
func (w *worker) recordCounts(state []uint64, summary steps.Summary) {
	out, words, kept := &w.out, len(state), len(w.counts)
	for i := kept; i < len(out.Edges); i++ {
		edge := out.Edges[i]
		leaf := w.cursor.Leaf(edge.Process(), state)
		if leaf == nil || edge.Flags()&interp.Timer != 0 && summary&steps.Ordinary != 0 {
			continue
		}
		out.Edges[kept] = edge
		copy(out.States[kept*words:], out.States[i*words:][:words])
		w.counts = append(w.counts, w.events.number(leaf.Outcomes[edge.Branch()].Rare))
		kept++
	}
	out.Edges, out.States = out.Edges[:kept], out.States[:kept*words]
}

// insert stores the successors of the states from index first.
func (w *worker) insert(first int) error {
	n, g := len(w.out.Edges), w.graph
	if !w.states.Claim(n) {
		return errFull
	}
	var edges int
	if g != nil {
		var ok bool
		if edges, ok = g.Claim(n); !ok {
			w.states.Unclaim(n)
			return errFull
		}
	}
	w.batch.States = w.out.States
	w.states.Insert(&w.batch)
	w.transitions += int64(n)
	if w.reducer != nil && !w.merged {
		w.merged = slices.ContainsFunc(w.out.Edges, func(e steps.Edge) bool { return e.Merged() > 0 })
	}
	if g != nil {
		w.recordEdges(first, edges)
	}
	if w.publish(w.states.Len(), n); w.MaxStates > 0 && int64(w.states.Len()) > w.MaxStates {
		w.halt.Store(true)
	}
	return nil
}

func (w *worker) recordEdges(first, edges int) {
	g, from := w.graph, 0
	for i, end := range w.ends {
		g.SetSpan(first+i, edges+from, end-from)
		from = end
	}
	copy(g.Targets.Items[edges:], w.batch.Indexes[:from])
	labels := g.Labels.Items[edges:][:len(w.out.Edges)]
	for i, edge := range w.out.Edges {
		labels[i] = graph.Label(edge.Process())<<8 | graph.Label(edge.Flags())
	}
	if w.Counting {
		copy(g.Events.Items[edges:], w.counts)
	}
}

// events numbers the lists of counters that steps add to, from 1.
type events struct {
	mu      sync.Mutex
	numbers map[string]uint32
	lists   [][]string
}

func (e *events) number(rare *steps.Rare) uint32 {
	if rare == nil || len(rare.Counts) == 0 {
		return 0
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	key := strings.Join(rare.Counts, "\x00")
	if e.numbers == nil {
		e.numbers = map[string]uint32{}
	}
	if e.numbers[key] == 0 {
		e.lists = append(e.lists, rare.Counts)
		e.numbers[key] = uint32(len(e.lists))
	}
	return e.numbers[key]
}

// weights returns the counters' names, and what each event adds to each.
func (e *events) weights() (names []string, weights [][]int64) {
	names = slices.Compact(slices.Sorted(slices.Values(slices.Concat(e.lists...))))
	for _, name := range names {
		weight := make([]int64, 1+len(e.lists))
		for i, list := range e.lists {
			for _, counted := range list {
				if counted == name {
					weight[1+i]++
				}
			}
		}
		weights = append(weights, weight)
	}
	return names, weights
}
