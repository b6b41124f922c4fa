package search

import (
	"github.com/mc/mc/checker/internal/steps"
	"github.com/mc/mc/checker/internal/vocab"
)

// evaluate finds the watched conditions in the current states.
func (w *worker) evaluate() {
	w.truths = w.truths[:0]
	for from := 0; from < len(w.goals.watched); from += steps.MaxTruths {
		if len(w.truths) == len(w.evaluators) {
			w.evaluators = append(w.evaluators, w.cursor.NewTruths())
		}
		some := w.goals.watched[from:min(from+steps.MaxTruths, len(w.goals.watched))]
		w.truths = append(w.truths, w.evaluators[len(w.truths)].Of(some, w.current))
	}
}

// column returns the words that have the i-th watched condition, and its bit in them.
func (w *worker) column(i int) (truths []uint64, bit int) {
	return w.truths[i/steps.MaxTruths], i % steps.MaxTruths
}

// examineEverywhere looks for the open Always and Sometimes goals in the current states.
func (w *worker) examineEverywhere() {
	w.evaluate()
	if w.cursor.Err != nil {
		return
	}
	var some, all uint64
	for i, g := range w.goals.everywhere {
		truths, bit := w.column(len(w.goals.facts) + i)
		if i == 0 || bit == 0 {
			some, all = 0, ^uint64(0)
			for _, truth := range truths {
				some, all = some|truth, all&truth
			}
		}
		if g.kind == vocab.Always && all>>bit&1 == 0 || g.kind == vocab.Sometimes && some>>bit&1 != 0 {
			w.found[g.index] = true
		}
	}
}

// recordFacts notes what liveness needs to know of the current states, whose
// indexes begin at first.
func (w *worker) recordFacts(first int) {
	w.graph.ClearFacts(first, len(w.out.Ends))
	for process := range w.graph.Processes {
		leaves, column := w.cursor.Steps(process), w.graph.BlockedColumn(first, process)
		for i := range leaves {
			column.Set(i, leaves.Has(i, steps.Awaits))
		}
	}
	for condition := range w.goals.facts {
		truths, bit := w.column(condition)
		column := w.graph.ConditionColumn(first, condition)
		for i, truth := range truths {
			column.Set(i, uint8(truth>>(bit&63))&1)
		}
	}
}
