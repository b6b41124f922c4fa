package traces

import (
	"bytes"

	"github.com/mc/mc/traces/internal/text"
)

// story tells a trace in a terminal. Mail borrows its opening and its ending.
type story struct {
	terminal
	*Trace
	lane    map[string]int
	sources sourceLines
	verbose bool
}

func newStory(w terminal, t *Trace, o Options) story {
	return story{w, t, t.lanes(), t.sourceLines(), o.Verbose}
}

func writeStory(out *bytes.Buffer, t *Trace, o Options) error {
	s := newStory(terminal{out, o.Color, max(o.Width, 0)}, t, o)
	passages := t.outline(o.Verbose)
	s.opening()
	if key := t.keySteps(); len(key) > 0 {
		s.title(keyTitle)
		c := s.measure(key)
		for i, p := range key {
			s.step(c, p, i == 0 || key[i-1].cFunction() != p.cFunction())
		}
		s.title(runTitle)
	} else if len(passages) > 0 {
		s.line()
	}
	s.steps(passages)
	s.closing(t.endings())
	if len(passages) < len(t.Steps) {
		s.line()
		s.hang(nil, span{faint, "--verbose shows the folded steps."})
	}
	return nil
}

func (s story) title(text string) {
	s.line()
	s.hang(nil, span{bold, text})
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
		step := p.Step
		c.number = max(c.number, len(p.number()))
		c.process = max(c.process, columns(step.Process))
		if !p.folded {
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

func (c storyColumns) head(number span, mark string, process, where span) []span {
	number.text = text.PadLeft(number.text, c.number+2) + text.Pad(mark, 2)
	return []span{number, cell(process.style, process.text, c.process), cell(where.style, where.text, c.position)}
}

func (s story) steps(passages []passage) {
	c := s.measure(passages)
	var previous *passage // the last one shown in this paragraph
	turn := ""
	for i, p := range passages {
		who := fewOf(s.movers(p.from, p.to), 3)
		if s.opensCycle(p.from) {
			if i > 0 {
				s.line()
			}
			s.rule(s.cycleOpening())
		}
		if i > 0 && who != turn || s.opensCycle(p.from) {
			s.line()
			previous = nil
		}
		turn = who
		if p.folded {
			s.fold(c, p, who)
			continue
		}
		s.step(c, p, previous == nil || previous.cFunction() != p.cFunction())
		previous = &p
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
	head := c.head(span{faint, p.number()}, "", span{faint, who}, span{})
	s.hang(head[:2], span{faint, "... " + s.foldText(p)})
}

func (s story) step(c storyColumns, p passage, newFunction bool) {
	step, number := p.Step, span{plain, p.number()}
	if step.Key {
		number.style = bold
	}
	head := c.head(number, p.mark(), span{s.processStyle(step.Process), step.Process}, span{faint, position(step.File, step.Line)})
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
		s.hang(head[:2], span{faint, position(step.File, step.Line) + "  " + step.cFunction()})
		head = margin(c.captionStart())
	} else if newFunction && step.cFunction() != "" {
		body = append(body, span{faint, "  (" + step.cFunction() + ")"})
	}
	s.hang(head, body...)
	under := margin(c.captionStart() + 2)
	for _, line := range step.inputs(s.verbose) {
		s.hang(under, span{faint, line})
	}
	for _, change := range step.Changes {
		s.hang(under, span{plain, change.Name + ": "}, span{faint, shownValue(change.From) + " -> "}, span{bold, shownValue(change.To)})
	}
	for _, log := range step.Logs {
		s.hang(under, span{faint, "log: "}, span{plain, log})
	}
}

func (s story) closing(endings []ending) {
	width := 0
	if len(endings) == 0 {
		return
	}
	for _, e := range endings {
		width = max(width, columns(e.Process))
	}
	s.title(s.endingTitle())
	for _, e := range endings {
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
	s.title(graphTitle)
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
