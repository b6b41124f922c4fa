package traces

import (
	"bytes"
	"slices"

	"github.com/mc/mc/traces/internal/text"
)

// story tells a trace in a terminal. Mail borrows its opening and its ending.
type story struct {
	terminal
	*Trace
	lane    map[string]int
	sources sourceLines
}

func newStory(w terminal, t *Trace) story { return story{w, t, t.lanes(), t.sourceLines()} }

func writeStory(out *bytes.Buffer, t *Trace, o Options) error {
	s := newStory(terminal{out, o.Color, max(o.Width, 0)}, t)
	passages := t.outline(o.Verbose)
	s.opening()
	s.steps(passages)
	s.closing()
	if slices.ContainsFunc(passages, passage.folded) {
		s.line()
		s.hang(nil, span{faint, "--verbose shows the folded steps."})
	}
	return nil
}

func (s story) processStyle(name string) style {
	return processStyles[s.lane[name]%len(processStyles)]
}

func (s story) opening() {
	st := alarm
	if s.Property.Name == "" {
		st = bold
	}
	s.hang(nil, span{st, s.headline()})
	s.facts()
}

func (s story) facts() {
	for _, f := range s.Trace.facts() {
		s.hang([]span{{plain, "  "}, cell(faint, f.Label, len("Expected"))}, span{plain, f.Text})
	}
}

// storyColumns is the widths of the columns before a step's caption.
type storyColumns struct {
	number, process, position int
	// stacked puts captions on a line of their own, for want of room.
	stacked bool
}

// narrowestCaption is the least room in which captions stand beside their step.
const narrowestCaption = 50

func (s story) measure(passages []passage) storyColumns {
	var c storyColumns
	longest := 0
	for _, p := range passages {
		step := s.Steps[p.from]
		c.number = max(c.number, len(p.number()))
		c.process = max(c.process, columns(step.Process))
		if !p.folded() {
			c.position = max(c.position, columns(position(step.File, step.Line)))
			longest = max(longest, columns(s.sources.caption(step)))
		}
	}
	c.stacked = s.width > 0 && s.width-c.captionStart() < min(longest, narrowestCaption)
	return c
}

func (c storyColumns) captionStart() int {
	if c.stacked {
		return c.number + 6
	}
	return c.number + c.process + c.position + 8
}

func (c storyColumns) head(number, process, where span) []span {
	number.text = text.PadLeft(number.text, c.number+2) + "  "
	return []span{number, cell(process.style, process.text, c.process), cell(where.style, where.text, c.position)}
}

func (s story) steps(passages []passage) {
	c := s.measure(passages)
	var previous *Step // the last step shown in this paragraph
	turn := ""
	for i, p := range passages {
		step := &s.Steps[p.from]
		who := fewOf(s.movers(p.from, p.to), 3)
		if s.opensCycle(p.from) {
			s.line()
			s.rule(s.cycleOpening())
		}
		if i == 0 || who != turn || s.opensCycle(p.from) {
			s.line()
			previous, turn = nil, who
		}
		if p.folded() {
			s.fold(c, p, who)
			continue
		}
		s.step(c, p, previous == nil || previous.Mirrors != step.Mirrors)
		previous = step
	}
	if s.LoopStart != nil {
		s.line()
		s.rule(s.cycleClosing())
	}
}

func (s story) rule(title string) {
	s.hang([]span{{caution, "  === "}}, span{caution, title + " ==="})
}

func (s story) fold(c storyColumns, p passage, who string) {
	head := c.head(span{faint, p.number()}, span{faint, who}, span{})
	s.hang(head[:2], span{faint, "... " + s.foldText(p)})
}

func (s story) step(c storyColumns, p passage, newFunction bool) {
	step := s.Steps[p.from]
	head := c.head(span{plain, p.number()}, span{s.processStyle(step.Process), step.Process}, span{faint, position(step.File, step.Line)})
	var body []span
	if marks := step.markText(); marks != "" {
		body = append(body, span{caution, marks + " "})
	}
	caption := span{plain, s.sources.caption(step)}
	if step.Incidental || !step.eventful() {
		caption.style = faint
	}
	body = append(body, caption)
	if c.stacked {
		s.hang(head[:2], span{faint, position(step.File, step.Line) + "  " + step.Mirrors})
		head = margin(c.captionStart())
	} else if newFunction && step.Mirrors != "" {
		body = append(body, span{faint, "  (" + step.Mirrors + ")"})
	}
	s.hang(head, body...)
	under := margin(c.captionStart() + 2)
	for _, change := range step.Changes {
		s.hang(under, span{plain, change.Name + ": "}, span{faint, shownValue(change.From) + " -> "}, span{bold, shownValue(change.To)})
	}
	for _, log := range step.Logs {
		s.hang(under, span{faint, "log: "}, span{plain, log})
	}
}

func (s story) closing() {
	if len(s.Final) == 0 {
		return
	}
	width := 0
	for _, f := range s.Final {
		width = max(width, columns(f.Process))
	}
	s.line()
	s.hang(nil, span{bold, s.endingTitle()})
	for _, e := range s.endings() {
		st := plain
		if e.Alarming {
			st = alarm
		}
		s.hang([]span{{plain, "  "}, cell(s.processStyle(e.Process), e.Process, width)}, span{st, e.Text})
		if e.Where != "" {
			s.hang(margin(width+6), span{faint, e.Where})
		}
	}
	s.graph(s.waitGraph())
}

func (s story) graph(g waitGraph) {
	if len(g.Edges) == 0 {
		return
	}
	from, to := 0, 0
	for _, e := range g.Edges {
		from, to = max(from, columns(e.From)), max(to, columns(e.To))
	}
	s.line()
	s.hang(nil, span{bold, graphTitle})
	for _, e := range g.Edges {
		st := alarm
		if e.Detectable {
			st = faint
		}
		head := []span{{plain, "  "}, cell(s.processStyle(e.From), e.From, from), cell(st, e.arrow(), 0), cell(s.processStyle(e.To), e.To, to)}
		awaited := ""
		if e.For != "" {
			awaited = "for " + e.For + " "
		}
		s.hang(head, span{plain, awaited}, span{st, "[" + e.visibility() + "]"})
	}
	if verdict := g.verdict(); verdict != "" {
		s.hang(margin(2), span{plain, verdict})
	}
}
