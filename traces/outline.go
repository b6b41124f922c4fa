package traces

import (
	"fmt"
	"strconv"
)

// shortRun is the length up to which a run shows even the steps that only read:
// in a small race the read is half of the story.
const shortRun = 10

// passage is Steps[from:to]: one step that is shown, or several that are folded.
type passage struct {
	from, to int
}

func (p passage) folded() bool { return p.to-p.from > 1 }

// number counts steps from 1, as every format for people does.
func (p passage) number() string {
	if p.folded() {
		return fmt.Sprintf("%d-%d", p.from+1, p.to)
	}
	return strconv.Itoa(p.to)
}

// outline divides the run into passages. No fold crosses the start of the cycle.
func (t *Trace) outline(verbose bool) []passage {
	shown := t.worthShowing()
	var passages []passage
	for from := 0; from < len(t.Steps); {
		to := from + 1
		for !verbose && !shown[from] && to < len(t.Steps) && !shown[to] && !t.opensCycle(to) {
			to++
		}
		passages = append(passages, passage{from, to})
		from = to
	}
	return passages
}

func (t *Trace) opensCycle(step int) bool { return t.LoopStart != nil && *t.LoopStart == step }

func (t *Trace) inCycle(step int) bool { return t.LoopStart != nil && *t.LoopStart <= step }

func (t *Trace) worthShowing() []bool {
	shown := make([]bool, len(t.Steps))
	seenInCycle := map[string]bool{}
	for i, s := range t.Steps {
		shown[i] = !s.Incidental && (s.eventful() || len(t.Steps) <= shortRun)
		if shown[i] && t.inCycle(i) {
			seenInCycle[s.Process] = true
		}
	}
	// Backwards, so that a step which is shown can bring in the one that woke it.
	for i := len(t.Steps) - 1; i >= 0; i-- {
		s := t.Steps[i]
		if i == len(t.Steps)-1 || t.inCycle(i) && !seenInCycle[s.Process] {
			shown[i] = true
		}
		if shown[i] && s.WokenBy != nil {
			shown[*s.WokenBy] = true
		}
	}
	return shown
}

func (s Step) eventful() bool {
	return s.Note != "" || len(s.Changes)+len(s.Logs)+len(s.Choices) > 0 || s.Timer || s.Optional || s.WokenBy != nil
}

// foldText says what a fold hides. It names what changes there, since a later
// step may start from a value that the reader has not seen.
func (t *Trace) foldText(p passage) string {
	var changed []string
	seen := map[string]bool{}
	incidental := true
	for _, s := range t.Steps[p.from:p.to] {
		incidental = incidental && s.Incidental
		for _, c := range s.Changes {
			if !seen[c.Name] {
				seen[c.Name] = true
				changed = append(changed, c.Name)
			}
		}
	}
	steps := count(p.to-p.from, "step")
	switch {
	case len(changed) > 0:
		return steps + " beside the point, changing " + fewOf(changed, 2)
	case incidental:
		return steps + " beside the point"
	}
	return steps + " with no change"
}
