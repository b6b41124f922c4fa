package traces

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/mc/mc/traces/internal/text"
)

// mermaidNoteWidth is where notes wrap; Mermaid widens a lane to its longest line.
const mermaidNoteWidth = 40

// mermaid writes a sequence diagram. A participant's id is p and its index, so
// that a process may have any name, such as the keyword "end".
type mermaid struct {
	*Trace
	out     *bytes.Buffer
	shown   []string
	sources sourceLines
	verbose bool
}

func writeMermaid(out *bytes.Buffer, t *Trace, o Options) error {
	graph := t.waitGraph()
	m := mermaid{Trace: t, out: out, sources: t.sourceLines(), verbose: o.Verbose}
	moving := t.movingProcesses()
	for _, name := range t.Processes {
		if slices.Contains(moving, name) || slices.Contains(graph.Nodes, name) {
			m.shown = append(m.shown, name)
		}
	}
	if len(m.shown) == 0 {
		m.shown = []string{t.Model} // a note needs a participant to stand over
	}
	out.WriteString("sequenceDiagram\n")
	for i, name := range m.shown {
		// An alias that begins with "wrap:" would be taken for an option.
		m.statement("participant p%d as %s", i, strings.ReplaceAll(mermaidText(text.Clean(name)), ":", "#58;"))
	}
	opening := []string{t.headline()}
	for _, f := range t.facts() {
		opening = append(opening, strings.TrimPrefix(f.Label+": "+f.Text, ": "))
	}
	m.banner(opening...)
	if key := t.keySteps(); len(key) > 0 {
		lines := []string{keyTitle}
		for _, p := range key {
			lines = append(lines, p.number()+". "+p.Process+": "+m.sources.sentence(p))
		}
		m.banner(lines...)
	}
	for _, p := range t.outline(o.Verbose) {
		if t.opensCycle(p.from) {
			m.statement("loop %s", mermaidLines(mermaidNoteWidth, t.cycleOpening()))
		}
		m.passage(p)
	}
	if t.LoopStart != nil {
		m.statement("end")
	}
	m.closing(graph)
	return nil
}

func (m mermaid) statement(format string, args ...any) {
	fmt.Fprintf(m.out, "    "+format+"\n", args...)
}

func (m mermaid) id(process string) string { return fmt.Sprintf("p%d", slices.Index(m.shown, process)) }

func (m mermaid) note(process string, lines ...string) {
	m.statement("Note over %s: %s", m.id(process), mermaidLines(mermaidNoteWidth, lines...))
}

// banner is a note across all the lanes. Those do not widen for it, so it is kept narrow.
func (m mermaid) banner(lines ...string) {
	if last := len(m.shown) - 1; last > 0 {
		m.statement("Note over p0,p%d: %s", last, mermaidLines(min(20+20*last, 80), lines...))
		return
	}
	m.note(m.shown[0], lines...)
}

func (m mermaid) passage(p passage) {
	step := p.Step
	if p.folded {
		m.note(step.Process, p.number()+". "+fewOf(m.movers(p.from, p.to), 3)+": "+m.foldText(p))
		return
	}
	if step.WokenBy != nil {
		m.statement("%s-)%s: step %d wakes it", m.id(m.Steps[*step.WokenBy].Process), m.id(step.Process), *step.WokenBy+1)
		step.WokenBy = nil // the arrow says it
	}
	if step.Swallows != nil {
		m.statement("%s--x%s: the wakeup of step %d is lost", m.id(m.Steps[*step.Swallows].Process), m.id(step.Process), *step.Swallows+1)
	}
	if step.Key {
		m.statement("rect rgba(255, 200, 0, 0.25)")
		defer m.statement("end")
	}
	lines := []string{p.number() + p.mark() + ". " + strings.TrimSpace(step.markText()+" "+m.sources.caption(step))}
	lines = append(lines, step.inputs(m.verbose)...)
	for _, c := range step.Changes {
		lines = append(lines, c.lines("→", mermaidNoteWidth)...)
	}
	for _, log := range step.Logs {
		lines = append(lines, "log: "+log)
	}
	if where := position(step.File, step.Line); where != "" {
		lines = append(lines, "("+where+")")
	}
	m.note(step.Process, lines...)
}

func (m mermaid) closing(graph waitGraph) {
	if len(m.Final) == 0 {
		return
	}
	m.banner(m.endingTitle())
	for _, e := range m.endings() {
		lines := []string{e.Process + " " + e.Text}
		if e.Where != "" {
			lines = append(lines, "("+e.Where+")")
		}
		if slices.Contains(m.shown, e.Process) {
			m.note(e.Process, lines...)
		} else {
			m.banner(lines...)
		}
	}
	if len(graph.Edges) == 0 {
		return
	}
	m.banner(graphTitle)
	for _, e := range graph.Edges {
		arrow := "-->>"
		if e.Detectable {
			arrow = "->>"
		}
		m.statement("%s%s%s: %s", m.id(e.From), arrow, m.id(e.To), mermaidLines(mermaidNoteWidth, e.sentence()))
	}
	if verdict := graph.verdict(); verdict != "" {
		m.banner(verdict)
	}
}

func mermaidLines(width int, paragraphs ...string) string {
	var lines []string
	for _, p := range paragraphs {
		for _, line := range text.Wrap(text.Clean(p), width) {
			lines = append(lines, mermaidText(line))
		}
	}
	return strings.Join(lines, "<br/>")
}

// mermaidWords hides the words on which Mermaid acts wherever they stand. After
// the first two it drops the semicolon that ends a later entity.
var mermaidWords = strings.NewReplacer("style", "#115;tyle", "classDef", "#99;lassDef", "wrap:", "wrap#58;")

// mermaidText writes as an entity every character that is not known to be harmless.
func mermaidText(clean string) string {
	if strings.TrimSpace(clean) == "" {
		return "#32;"
	}
	var b strings.Builder
	for _, r := range clean {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" .,:_-=/()[]'!?+*→", r) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "#%d;", r)
		}
	}
	return mermaidWords.Replace(b.String())
}
