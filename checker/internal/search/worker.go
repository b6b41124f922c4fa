package search

import (
	"slices"
	"strings"
	"sync"

	"github.com/mc/mc/checker/internal/graph"
	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/reduce"
	"github.com/mc/mc/checker/internal/steps"
	"github.com/mc/mc/checker/internal/store"
	"github.com/mc/mc/checker/internal/vocab"
)

// worker is one thread's buffers, and what it has seen in the current level.
type worker struct {
	*space
	cursor *steps.Cursor
	out    steps.Successors
	batch  store.Batch
	// truths holds what each evaluator makes of the current states.
	evaluators []*steps.Truths
	truths     [][]uint64
	// current holds the states that out is the successors of.
	current, unfolded []uint64
	counts            []uint32
	todo              span
	err               error
	// merger lengthens edges without hiding a change to the conditions in watching.
	merger   *reduce.Merger
	watching []int

	transitions, merged int64
	found               []bool
	rested              bool
	rewrite             restart
	looping             error
	traps               interp.Traps
	_                   [64]byte // keeps workers off each other's cache lines
}

func newWorker(s *space) *worker {
	return &worker{space: s, cursor: s.table.NewCursor(), found: make([]bool, len(s.goals.all))}
}

// expandStates finds the successors of some states, which become the current ones.
func (w *worker) expandStates(states []uint64) {
	w.current = states
	w.cursor.Expand(states, &w.out)
}

// expandBatch expands as much of a span as makes a good batch, and returns where that ends.
func (w *worker) expandBatch(todo span) int {
	end := min(todo.to, todo.from+w.cursor.BatchSize())
	w.expandStates(w.states.States(todo.from, end, &w.unfolded))
	if w.reducer != nil {
		w.reduceEdges(todo.from)
	}
	return end
}

// expandLoosely is expandBatch for when only the set of successors matters. It counts the transitions too.
func (w *worker) expandLoosely(todo span) (end, transitions int) {
	end = min(todo.to, todo.from+w.cursor.BatchSize())
	w.current = w.states.States(todo.from, end, &w.unfolded)
	transitions = w.cursor.ExpandLoosely(w.current, &w.out)
	if w.reducer != nil {
		w.merger.Forget(&w.out)
	}
	return end, transitions
}

func (w *worker) state(i int) []uint64 { return w.current[i*w.table.Words():][:w.table.Words()] }

// expand examines the states of a span and stores their successors.
func (w *worker) expand(todo span) (done int, err error) {
	var transitions int
	if w.graph == nil && (w.reducer == nil || !w.reducer.Merging) {
		done, transitions = w.expandLoosely(todo)
	} else {
		done = w.expandBatch(todo)
		transitions = len(w.out.Edges)
	}
	w.examine()
	if w.graph != nil {
		w.recordFacts(todo.from)
	}
	if w.graph != nil && w.graph.Counting && w.cursor.Err == nil {
		w.recordCounts()
		transitions = len(w.out.Edges)
	}
	if err = w.cursor.Err; err == nil {
		err = w.insert(todo.from, transitions)
	}
	if err != nil {
		return todo.from, err
	}
	return done, nil
}

// examine looks for the open goals in the current states.
func (w *worker) examine() {
	w.examineEverywhere()
	for i, summary := range w.out.Summaries {
		if summary&(steps.Ordinary|steps.Notable) == steps.Ordinary || w.cursor.Err != nil {
			continue
		}
		if summary&steps.Ordinary == 0 {
			w.rested = true
			w.look(w.goals.atRest, i)
		}
		if summary&steps.Notable != 0 {
			w.look(w.goals.onSteps, i)
		}
		if summary&steps.Surprises != 0 {
			w.checkAssumptions(i)
		}
	}
}

func (w *worker) look(goals []goal, i int) {
	for _, g := range goals {
		// A goal that has been met is still asked, so that what is read does not depend on the threads.
		if g.metIn(w, i) && w.cursor.Err == nil {
			w.found[g.index] = true
		}
	}
}

func (w *worker) checkAssumptions(i int) {
	for _, outcomes := range w.notable(i, steps.Surprises) {
		for _, outcome := range outcomes {
			if rare := outcome.Rare; rare != nil {
				w.looping = firstError(w.looping, rare.Endless)
				if rare.Trap != nil {
					w.traps.Add(*rare.Trap)
				}
				if len(rare.Written) > 0 {
					w.rewrite.include(restart{cells: rare.Written, at: w.cursor.Unpack(w.state(i))})
				}
			}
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

// recordCounts notes the events on each edge, and drops the timers of states that are not at rest.
func (w *worker) recordCounts() {
	out, words, e := &w.out, w.table.Words(), 0
	w.counts = w.counts[:0]
	for i, end := range out.Ends {
		for ; e < int(end); e++ {
			edge, kept := out.Edges[e], len(w.counts)
			outcomes := w.cursor.Outcomes(edge.Process(), w.state(i))
			if outcomes == nil || edge.Flags()&vocab.Timer != 0 && out.Summaries[i]&steps.Ordinary != 0 {
				continue
			}
			out.Edges[kept] = edge
			copy(out.States[kept*words:], out.States[e*words:][:words])
			w.counts = append(w.counts, w.events.number(outcomes[edge.Branch()].Rare))
		}
		out.Ends[i] = uint32(len(w.counts))
	}
	out.Edges, out.States = out.Edges[:len(w.counts)], out.States[:len(w.counts)*words]
}

// insert stores the successors of the states from index first, which have n transitions.
func (w *worker) insert(first, n int) error {
	g := w.graph
	w.batch.States = w.out.States
	if !w.states.Claim(len(w.batch.States) / w.table.Words()) {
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
	w.states.Insert(&w.batch)
	w.transitions += int64(n)
	for i := 0; w.reducer != nil && i < len(w.out.Edges); i++ {
		w.merged += int64(w.out.Edges[i].Merged())
	}
	if g != nil {
		w.recordEdges(first, edges)
	}
	w.progress.publish(w.states.Len(), n)
	if w.overStates() {
		w.halt.Store(true)
	}
	return nil
}

func (w *worker) recordEdges(first, edges int) {
	labels := w.graph.SetEdges(first, edges, w.out.Ends, w.batch.Indexes, w.counts)
	for i, edge := range w.out.Edges {
		labels[i] = graph.NewLabel(edge.Process(), edge.Flags())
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
