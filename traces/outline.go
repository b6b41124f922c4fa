package traces

import (
	"fmt"
	"slices"
	"strconv"
)

const (
	// shortRun is the length up to which a run shows even the steps that only read:
	// in a small race the read is half of the story.
	shortRun = 10
	// A run with more than longRun steps worth showing shows only those up to rank longRunRank.
	longRun, longRunRank = 60, 40
)

// passage is Steps[from:to]: one step, the steps of one primitive or locked section,
// or several that are folded.
type passage struct {
	from, to int
	folded   bool
	// Step is the passage as one step, with only what is to be shown of it.
	Step
}

// number counts steps from 1, as every format for people does.
func (p passage) number() string {
	if p.to-p.from > 1 {
		return fmt.Sprintf("%d-%d", p.from+1, p.to)
	}
	return strconv.Itoa(p.to)
}

// keyMark stands beside the number of a key step, in the formats that have only text.
const keyMark = "*"

func (p passage) mark() string {
	if p.Key {
		return keyMark
	}
	return ""
}

// outline divides the whole run into passages. None crosses the start of the cycle.
func (t *Trace) outline(verbose bool) (passages []passage) {
	if verbose {
		for i, s := range t.Steps {
			passages = append(passages, passage{from: i, to: i + 1, Step: s})
		}
		return passages
	}
	shown, lines := t.worthShowing(), 0
	for i, s := range t.Steps {
		if shown[i] && !s.Joined {
			lines++
		}
	}
	if lines > longRun && t.isRanked() {
		shown = t.upToRank(longRunRank)
	}
	return t.fold(shown)
}

func (t *Trace) isRanked() bool {
	return slices.ContainsFunc(t.Steps, func(s Step) bool { return s.Key })
}

// sectionEnd returns the index after the last step that is joined to the one at from.
func (t *Trace) sectionEnd(from int) int {
	to := from + 1
	for to < len(t.Steps) && t.Steps[to].Joined && t.Steps[to].Process == t.Steps[from].Process && !t.opensCycle(to) && !t.opensRepeat(to) {
		to++
	}
	return to
}

func (t *Trace) fold(shown []bool) (passages []passage) {
	hidden := false // whether the last passage is
	var to int
	for from := 0; from < len(t.Steps); from = to {
		to = t.sectionEnd(from)
		follows := hidden && !t.opensCycle(from) && !t.opensRepeat(from)
		hidden = !slices.Contains(shown[from:to], true)
		if last := len(passages) - 1; hidden && follows {
			passages[last].to, passages[last].folded = to, true
		} else {
			passages = append(passages, passage{from: from, to: to, Step: plainly(merged(t.Steps[from:to], 0))})
		}
	}
	return passages
}

// digest has only the key steps and those up to a rank, each with no more than it is there for.
func (t *Trace) digest(rank int) (passages []passage) {
	shown := t.upToRank(rank)
	var to int
	for from := 0; from < len(t.Steps); from = to {
		to = t.sectionEnd(from)
		p, lead := passage{from: -1}, 0
		var steps []Step
		for i := from; i < to; i++ {
			if !shown[i] {
				continue
			}
			if p.from < 0 {
				p.from = i
			} else if t.Steps[i].Rank < steps[lead].Rank {
				lead = len(steps)
			}
			p.to, steps = i+1, append(steps, t.Steps[i])
		}
		if len(steps) > 0 {
			p.Step = briefly(merged(steps, lead))
			passages = append(passages, p)
		}
	}
	return passages
}

// keySteps is the story that a trace opens with. A short run is its own story.
func (t *Trace) keySteps() []passage {
	if len(t.Steps) <= shortRun || !t.isRanked() {
		return nil
	}
	return slices.DeleteFunc(t.digest(0), func(p passage) bool { return !p.Key })
}

func (t *Trace) upToRank(rank int) []bool {
	shown := make([]bool, len(t.Steps))
	for i, s := range t.Steps {
		shown[i] = s.Key || s.Rank > 0 && s.Rank <= rank || len(s.Logs) > 0
	}
	return shown
}

func (t *Trace) opensCycle(step int) bool { return t.LoopStart != nil && *t.LoopStart == step }

func (t *Trace) opensRepeat(step int) bool { return t.Repeats != nil && *t.Repeats == step }

func (t *Trace) inCycle(step int) bool { return t.LoopStart != nil && *t.LoopStart <= step }

func (t *Trace) inRepeat(step int) bool { return t.Repeats != nil && *t.Repeats <= step }

func (t *Trace) worthShowing() []bool {
	shown := make([]bool, len(t.Steps))
	seenInCycle := map[string]bool{}
	for i, s := range t.Steps {
		shown[i] = s.Key || !s.Incidental && !t.inRepeat(i) && (s.eventful() || len(t.Steps) <= shortRun)
		if shown[i] && t.inCycle(i) {
			seenInCycle[s.Process] = true
		}
	}
	// Backwards, so that a step which is shown can bring in the one that woke it.
	for i, s := range slices.Backward(t.Steps) {
		if !t.inRepeat(i) && (i == len(t.Steps)-1 || t.inCycle(i) && !seenInCycle[s.Process]) {
			shown[i] = true
		}
		if shown[i] && s.WokenBy != nil {
			shown[*s.WokenBy] = true
		}
	}
	return shown
}

func (s Step) eventful() bool {
	return s.Key || s.Note != "" || len(s.Changes)+len(s.Logs)+len(s.Choices) > 0 || s.Timer || s.Optional || s.WokenBy != nil ||
		slices.ContainsFunc(s.Locals, func(l Local) bool { return l.Stale != nil })
}

// foldText says what a fold hides. It names what changes there, since a later
// step may start from a value that the reader has not seen.
func (t *Trace) foldText(p passage) string {
	var changed []string
	seen := map[string]bool{}
	incidental, changes := true, false
	for _, s := range t.Steps[p.from:p.to] {
		incidental, changes = incidental && s.Incidental, changes || len(s.Changes) > 0
		for _, c := range s.Changes {
			if !seen[c.Name] && !slices.Contains(s.Inner, c.Name) {
				seen[c.Name] = true
				changed = append(changed, c.Name)
			}
		}
	}
	text := count(p.to-p.from, "step")
	switch {
	case t.inRepeat(p.from):
		return text + " that go through the same lines again"
	case incidental:
		text += " beside the point"
	case !changes:
		text += " with no change"
	}
	if len(changed) > 0 {
		text += ", changing " + fewOf(changed, 2)
	}
	return text
}
