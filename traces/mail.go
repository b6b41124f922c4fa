package traces

import (
	"cmp"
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

func (m mail) head() {
	// With a prefix, no name can begin a line with "From ", ">" or "-- ", on which mail programs act.
	m.hang([]span{{plain, "mc: "}}, span{plain, m.headline()})
	m.facts()
}

func (m mail) whole() {
	t, passages := m.Trace, m.outline(m.verbose)
	for _, p := range passages {
		m.gutter = max(m.gutter, len(p.number())+4)
	}
	m.stride = (mailWidth - m.gutter - mailText) / max(len(m.moving)-1, 1)

	m.head()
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
	m.closing(t.endings())
}

// heading names the columns, on as many rows as it takes to keep the names apart.
func (m mail) heading() {
	m.line()
	var rows []string
	for lane, name := range m.moving {
		start := m.gutter + lane*m.stride
		row := slices.IndexFunc(rows, func(row string) bool { return text.Width(row) < start })
		if row < 0 {
			row, rows = len(rows), append(rows, "")
		}
		rows[row] = text.Pad(rows[row], start) + text.Shorten(text.Clean(name), mailText)
	}
	for _, row := range rows {
		m.line(span{plain, row})
	}
}

// lifelines is the start of a row: a number, and a stroke for each of the first lanes.
func (m mail) lifelines(number string, lanes int) string {
	stroke := text.Spaces(m.stride)
	if m.stride > 1 {
		stroke = text.Pad("|", m.stride)
	}
	return text.Pad(text.PadLeft(number, m.gutter-2), m.gutter) + strings.Repeat(stroke, lanes)
}

func (m mail) gap() { m.line(span{plain, m.lifelines("", len(m.moving))}) }

// passage writes p, and returns the step that the reader last saw named.
func (m mail) passage(p passage, previous Step) Step {
	step := p.Step
	lane := slices.Index(m.moving, step.Process)
	if p.folded {
		who := m.movers(p.from, p.to)
		if len(who) == 1 && who[0] == previous.Process {
			m.entry(p.number(), lane, "  ", "... "+m.foldText(p))
			return previous
		}
		m.gap()
		m.entry(p.number(), lane, "", fewOf(who, 3)+": "+m.foldText(p))
		return Step{}
	}
	if step.Process != previous.Process {
		m.gap()
		m.entry("", lane, "", step.Process+":")
	}
	caption := strings.TrimSpace(step.markText() + " " + m.sources.caption(step))
	if where := step.place(step.Process != previous.Process || step.cFunction() != previous.cFunction()); where != "" {
		caption += " (" + where + ")"
	}
	m.entry(p.number(), lane, cmp.Or(p.mark(), "-")+" ", caption)
	for _, line := range m.details(step, m.room(lane)-4) {
		m.entry("", lane, "    ", line)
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
	head := m.lifelines(number, lane) + bullet
	for _, line := range text.Wrap(text.Clean(body), m.room(lane)-len(bullet)) {
		m.line(span{plain, head + line})
		head = m.lifelines("", lane) + text.Spaces(len(bullet))
	}
}
