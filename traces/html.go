package traces

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"strings"
	"sync"

	"github.com/mc/mc/traces/internal/text"
)

var (
	//go:embed page/page.html
	pageMarkup string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/page.js
	pageScript string

	pageTemplate = sync.OnceValue(func() *template.Template {
		return template.Must(template.New("page").Funcs(template.FuncMap{"clean": text.Clean}).Parse(pageMarkup))
	})
)

// page is what page.html shows. The steps are in the markup, so they can be read
// where scripts are blocked; the script adds the arrows, the source and the variables.
type page struct {
	Headline string
	Violated bool
	Facts    []pageFact
	Colophon string
	// Story is the key steps, under StoryTitle.
	Story      []pageKeyStep
	StoryTitle string
	Lanes      []pageLane
	Passages   []pagePassage
	// CycleClosing is empty if the run has no cycle.
	CycleClosing string
	EndingTitle  string
	Endings      []pageEnding
	Graph        *pageGraph
	Data         pageData

	Style      template.CSS
	Script     template.JS
	ScriptHash string
}

type pageFact struct {
	Label string
	Text  []phrase
}

type pageKeyStep struct {
	Step                       int
	Number, Process, Hue, Text string
}

type pageLane struct {
	Name, Hue string
	Index     int
}

type pagePassage struct {
	// CycleOpening is set on the first passage of the cycle, and Fold on one that is folded.
	CycleOpening, Fold string
	Number             string
	InCycle            bool
	Steps              []pageStep
}

type pageStep struct {
	Number           int
	Lane             pageLane
	Marks            [][]phrase
	Caption, Where   string
	Code, Minor, Key bool
	Inputs           []string
	Changes          []Change
	Logs             []string
}

type pageEnding struct {
	ending
	Hue string
}

type pageGraph struct {
	Title, Verdict string
	Drawing        template.HTML
	Edges          []pageEdge
}

type pageEdge struct{ Class, Sentence string }

// pageData is what the script needs. Its text is clean, and its steps count from 1.
type pageData struct {
	Variables []Variable          `json:"variables"`
	Steps     []pageMove          `json:"steps"`
	Cycle     int                 `json:"cycle"`
	Sources   map[string][]string `json:"sources"`
	Verbose   bool                `json:"verbose"`
}

type pageMove struct {
	Lane     int      `json:"lane"`
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Mirrors  string   `json:"mirrors,omitempty"`
	WokenBy  int      `json:"wokenBy,omitempty"`
	Swallows int      `json:"swallows,omitempty"`
	Changes  []Change `json:"changes,omitempty"`
}

func writeHTML(out *bytes.Buffer, t *Trace, o Options) error {
	// A browser hashes the script with its line ends as LF, however it was checked out.
	script := strings.ReplaceAll(pageScript, "\r\n", "\n")
	hash := sha256.Sum256([]byte(script))
	p := page{
		Headline: t.headline(), Violated: t.Property.Name != "", Colophon: t.colophon(),
		StoryTitle: keyTitle, EndingTitle: t.endingTitle(), Graph: t.pageGraph(), Data: t.pageData(o),
		Style: template.CSS(pageStyle), Script: template.JS(script), ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
	}
	for _, f := range t.facts() {
		p.Facts = append(p.Facts, pageFact{f.Label, t.phrases(f.Text)})
	}
	for i, name := range t.Processes {
		p.Lanes = append(p.Lanes, pageLane{name, hue(i), i})
	}
	p.Passages = t.pagePassages(p.Lanes, o.Verbose)
	if t.LoopStart != nil {
		p.CycleClosing = t.cycleClosing()
	}
	lanes := t.lanes()
	sources := t.sourceLines()
	for _, part := range t.keySteps() {
		p.Story = append(p.Story, pageKeyStep{part.from + 1, part.number(), part.Process, hue(lanes[part.Process]), sources.sentence(part)})
	}
	for _, e := range t.endings() {
		p.Endings = append(p.Endings, pageEnding{e, hue(lanes[e.Process])})
	}
	return pageTemplate().Execute(out, p)
}

func (t *Trace) pagePassages(lanes []pageLane, verbose bool) []pagePassage {
	var passages []pagePassage
	sources, laneOf := t.sourceLines(), t.lanes()
	for _, part := range t.outline(false) {
		p := pagePassage{Number: part.number(), InCycle: t.inCycle(part.from)}
		if t.opensCycle(part.from) {
			p.CycleOpening = t.cycleOpening()
		}
		if part.folded {
			p.Fold = fewOf(t.movers(part.from, part.to), 3) + ": " + t.foldText(part)
		} else if part.to-part.from > 1 && !part.Key {
			p.Fold = part.Process + ": " + sources.sentence(part)
		}
		for i := part.from; i < part.to; i++ {
			s := t.Steps[i]
			if !verbose {
				s = plainly(s)
			}
			step := pageStep{
				Number: i + 1, Lane: lanes[laneOf[s.Process]],
				Caption: sources.caption(s), Where: s.place(true),
				Code: s.Note == "", Minor: s.Incidental || !s.eventful(), Key: s.Key,
				Inputs: s.inputs(verbose), Changes: shownChanges(s), Logs: s.Logs,
			}
			for _, mark := range s.marks() {
				step.Marks = append(step.Marks, t.phrases(mark))
			}
			p.Steps = append(p.Steps, step)
		}
		passages = append(passages, p)
	}
	return passages
}

func shownChanges(s Step) []Change {
	var changes []Change
	for _, c := range s.Changes {
		changes = append(changes, Change{text.Clean(c.Name), text.Clean(shownValue(c.From)), text.Clean(shownValue(c.To))})
	}
	return changes
}

func (t *Trace) pageGraph() *pageGraph {
	g := t.waitGraph()
	if len(g.Edges) == 0 {
		return nil
	}
	var c canvas
	size := g.draw(&c, point{}, t.lanes())
	// The canvas has escaped all of its text.
	drawing := fmt.Sprintf(`<svg width="%s" viewBox="0 0 %v" aria-hidden="true">%s</svg>`, pixels(size.x), size, c.String())
	graph := &pageGraph{Title: graphTitle, Verdict: g.verdict(), Drawing: template.HTML(drawing)}
	for _, e := range g.Edges {
		graph.Edges = append(graph.Edges, pageEdge{e.class(), e.sentence()})
	}
	return graph
}

func (t *Trace) pageData(o Options) pageData {
	data := pageData{Variables: t.allVariables(), Steps: []pageMove{}, Sources: map[string][]string{}, Verbose: o.Verbose}
	for i, v := range data.Variables {
		data.Variables[i] = Variable{Name: text.Clean(v.Name), Value: text.Clean(shownValue(v.Value))}
	}
	lanes := t.lanes()
	for _, s := range t.Steps {
		move := pageMove{lanes[s.Process], text.Clean(s.File), s.Line, text.Clean(cFunction(s.Mirrors)), 0, 0, shownChanges(s)}
		if s.WokenBy != nil {
			move.WokenBy = *s.WokenBy + 1
		}
		if s.Swallows != nil {
			move.Swallows = *s.Swallows + 1
		}
		data.Steps = append(data.Steps, move)
	}
	if t.LoopStart != nil {
		data.Cycle = *t.LoopStart + 1
	}
	for name, lines := range t.sourceLines() {
		for i, line := range lines {
			lines[i] = text.Clean(strings.ReplaceAll(line, "\t", "    "))
		}
		data.Sources[text.Clean(name)] = lines
	}
	return data
}
