package traces

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/traces/internal/text"
)

// mailLines is the length of a mail that gets read.
const mailLines = 80

// writeMail writes the whole run if that is short enough, and otherwise the key steps
// and as many of the next most telling as there is room for.
func writeMail(out *bytes.Buffer, t *Trace, o Options) error {
	fits := func() bool { return bytes.Count(out.Bytes(), []byte("\n")) <= mailLines }
	m := mail{story: newStory(terminal{out: out, width: mailWidth}, t, o), moving: t.movingProcesses()}
	m.whole()
	if o.Verbose || !t.isRanked() {
		return nil
	}
	for rank := mailLines; rank >= 0 && !fits(); rank-- {
		out.Reset()
		m.abridged(t.digest(rank))
	}
	return nil
}

// abridged spends no line on lanes: each entry names its process.
func (m mail) abridged(passages []passage) {
	m.head()
	m.line()
	gutter, shown, inCycle := 0, 0, false
	for _, p := range passages {
		gutter = max(gutter, len(p.number())+1)
	}
	function := map[string]string{}
	for _, p := range passages {
		if m.inCycle(p.from) && !inCycle {
			m.rule(m.cycleOpening())
			inCycle = true
		}
		where := p.place(p.Key && p.cFunction() != function[p.Process])
		if p.Key {
			function[p.Process] = p.cFunction()
		}
		head := []span{{plain, text.PadLeft(p.number(), gutter) + text.Pad(p.mark(), 2)}}
		m.hang(head, span{plain, p.Process + ": " + strings.TrimSpace(p.markText()+" "+m.sources.caption(p.Step)+" "+inBrackets(where))})
		for _, line := range m.details(p.Step, mailWidth-gutter-6) {
			m.hang(margin(gutter+6), span{plain, line})
		}
		shown += p.to - p.from
	}
	if inCycle {
		m.rule(m.cycleClosing())
	}
	if left := len(m.Steps) - shown; left > 0 {
		m.hang(margin(gutter+2), span{plain, fmt.Sprintf("(This leaves out %s; --verbose writes them all.)", count(left, "step"))})
	}
	// How the run ends matters for those in the story, if it matters at all.
	standstill := !slices.Contains([]string{"always", "assertion", "assertions"}, m.Property.Kind)
	graph := m.waitGraph()
	endings := keep(m.endings(), func(e ending) bool {
		told := slices.ContainsFunc(passages, func(p passage) bool { return p.Key && p.Process == e.Process })
		return standstill && (e.Status == Blocked || told && e.Status != Finished && e.Where != "")
	})
	for i, e := range endings {
		if slices.ContainsFunc(graph.Edges, func(edge waitEdge) bool { return edge.From == e.Process }) {
			e.WaitsFor, e.Reads = "", nil // the edge says it
			endings[i].Text = e.doing()
		}
		endings[i].Text, endings[i].Where = strings.TrimSpace(endings[i].Text+" "+inBrackets(e.Where)), ""
	}
	m.closing(endings)
}

// details is the lines under a step's caption.
func (m mail) details(step Step, room int) []string {
	lines := step.inputs(m.verbose)
	for _, c := range step.Changes {
		lines = append(lines, c.lines("->", room)...)
	}
	for _, log := range step.Logs {
		lines = append(lines, "log: "+log)
	}
	return lines
}
