package traces

import (
	"fmt"
	"strconv"
	"strings"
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

// marks lists what is special about the way a step came about.
func (s Step) marks() []string {
	var marks []string
	if s.Timer {
		marks = append(marks, "timer fires")
	} else if s.Optional {
		marks = append(marks, "optional")
	}
	if s.WokenBy != nil {
		marks = append(marks, fmt.Sprintf("woken by step %d", *s.WokenBy+1))
	}
	if len(s.Choices) > 0 && s.Note == "" {
		marks = append(marks, "chose "+strings.Trim(fmt.Sprint(s.Choices), "[]"))
	}
	return marks
}

// markText is the marks as they stand before a caption, or empty.
func (s Step) markText() string {
	if marks := s.marks(); len(marks) > 0 {
		return "[" + strings.Join(marks, ", ") + "]"
	}
	return ""
}

// sourceLines holds each source file, split into lines.
type sourceLines map[string][]string

func (t *Trace) sourceLines() sourceLines {
	files := make(sourceLines, len(t.Sources))
	for name, source := range t.Sources {
		source = strings.ReplaceAll(strings.TrimPrefix(source, "\ufeff"), "\r\n", "\n")
		files[name] = strings.Split(strings.TrimSuffix(source, "\n"), "\n")
	}
	return files
}

// caption is a step's note or, for lack of one, its code.
func (files sourceLines) caption(s Step) string {
	if s.Note != "" {
		return s.Note
	}
	if lines := files[s.File]; s.Line >= 1 && s.Line <= len(lines) {
		code := strings.TrimSpace(strings.ReplaceAll(lines[s.Line-1], "\t", " "))
		// A deferred call runs at a closing brace, which alone says nothing.
		if strings.Trim(code, "})( ") != "" {
			return code
		}
	}
	if s.Call != "" {
		return s.Call + "()"
	}
	if s.Function != "" {
		return "in " + s.Function
	}
	return "takes a step"
}
