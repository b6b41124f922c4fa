package traces

import (
	"bytes"
	"slices"
	"strings"

	"github.com/mc/mc/traces/internal/text"
)

const (
	// mailWidth leaves room, within a mail's 78 columns, for three levels of quoting.
	mailWidth = 72
	// mailText is the room that the last lane has for its text, and mailReach the most that any has.
	mailText  = 36
	mailReach = 50
)

// mail sets the steps in a column for each process that moves. Since one row
// holds one step, a column's text may run on over those to its right.
type mail struct {
	story
	moving []string
	// gutter is the width of the step numbers, and stride that of a column.
	gutter, stride int
}

func writeMail(out *bytes.Buffer, t *Trace, o Options) error {
	m := mail{story: newStory(terminal{out: out, width: mailWidth}, t), moving: t.movingProcesses()}
	passages := t.outline(o.Verbose)
	for _, p := range passages {
		m.gutter = max(m.gutter, len(p.number())+4)
	}
	m.stride = (mailWidth - m.gutter - mailText) / max(len(m.moving)-1, 1)

	// With a prefix, no name can begin a line with "From ", ">" or "-- ", on which mail programs act.
	m.hang([]span{{plain, "mc: "}}, span{plain, t.headline()})
	m.facts()
	m.heading()
	var previous Step
	for _, p := range passages {
		if t.opensCycle(p.from) {
			m.line()
			m.rule(t.cycleOpening())
			previous = Step{}
		}
		previous = m.passage(p, previous)
	}
	if t.LoopStart != nil {
		m.line()
		m.rule(t.cycleClosing())
	}
	m.closing()
	return nil
}

// heading names the columns, if the names fit. Each turn is named in any case.
func (m mail) heading() {
	if len(m.moving) == 0 {
		return
	}
	names, rules := text.Spaces(m.gutter), text.Spaces(m.gutter)
	for _, name := range m.moving {
		if columns(name) >= min(m.stride, mailText) {
			return
		}
		names += text.Pad(text.Clean(name), m.stride)
		rules += text.Pad(strings.Repeat("-", columns(name)), m.stride)
	}
	m.line()
	m.line(span{plain, names})
	m.line(span{plain, rules})
}

// passage writes p, and returns the step that the reader last saw named.
func (m mail) passage(p passage, previous Step) Step {
	step := m.Steps[p.from]
	lane := slices.Index(m.moving, step.Process)
	if p.folded() {
		who := m.movers(p.from, p.to)
		if len(who) == 1 && who[0] == previous.Process {
			m.entry(p.number(), lane, "  ", "... "+m.foldText(p))
			return previous
		}
		m.line()
		m.entry(p.number(), lane, "", fewOf(who, 3)+": "+m.foldText(p))
		return Step{}
	}
	if step.Process != previous.Process {
		m.line()
	}
	if step.Process != previous.Process || step.Mirrors != previous.Mirrors {
		title := step.Process
		if step.Mirrors != "" {
			title += ", " + cFunction(step.Mirrors)
		}
		m.entry("", lane, "", title+":")
	}
	caption := strings.TrimSpace(step.markText() + " " + m.sources.caption(step))
	if where := position(step.File, step.Line); where != "" {
		caption += " (" + where + ")"
	}
	m.entry(p.number(), lane, "* ", caption)
	for _, c := range step.Changes {
		for _, line := range c.lines("->", m.room(lane)-4) {
			m.entry("", lane, "    ", line)
		}
	}
	for _, log := range step.Logs {
		m.entry("", lane, "    ", "log: "+log)
	}
	return step
}

// room is the width of a lane's text.
func (m mail) room(lane int) int {
	toMargin := mailWidth - m.gutter - lane*m.stride
	if len(m.moving) == 1 {
		return toMargin
	}
	return min(toMargin, mailReach)
}

func (m mail) entry(number string, lane int, bullet, body string) {
	head := text.Pad(text.PadLeft(number, m.gutter-2), m.gutter+lane*m.stride) + bullet
	for _, line := range text.Wrap(text.Clean(body), m.room(lane)-len(bullet)) {
		m.line(span{plain, head + line})
		head = text.Spaces(len(head))
	}
}
