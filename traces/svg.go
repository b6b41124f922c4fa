package traces

import (
	"bytes"
	_ "embed"
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/mc/mc/traces/internal/text"
)

//go:embed page/picture.css
var pictureStyle string

const (
	pictureMargin = 20.0
	numberGutter  = 56.0
	laneGap       = 16.0
	cardPadding   = 7.0
	// lanesWidth is shared among the lanes, as long as each gets narrowestLane.
	lanesWidth    = 840.0
	narrowestLane = 250.0
)

// picture lays a trace out from top to bottom, with a card for each step.
type picture struct {
	*Trace
	// back lies beneath front.
	back, front canvas
	lane        map[string]int
	moving      []string
	sources     sourceLines
	laneWidth   float64
	width, y    float64
	// cardTop is the y of each step that has a card.
	cardTop map[int]float64
}

func writeSVG(out *bytes.Buffer, t *Trace, o Options) error {
	p := &picture{Trace: t, lane: t.lanes(), moving: t.movingProcesses(), sources: t.sourceLines(), cardTop: map[int]float64{}}
	lanes := float64(max(len(p.moving), 1))
	p.laneWidth = max(lanesWidth/lanes, narrowestLane)
	p.width = 2*pictureMargin + numberGutter + lanes*p.laneWidth - laneGap
	p.opening()
	p.steps(t.outline(o.Verbose))
	p.closing()
	p.graph(t.waitGraph())

	size := point{p.width, p.y + pictureMargin}
	var sheet canvas
	sheet.rect("sheet", point{1, 1}, size.x-2, size.y-2)
	fmt.Fprintf(out, `<svg xmlns="http://www.w3.org/2000/svg" width="%s" height="%s" viewBox="0 0 %v" role="img">`+"\n",
		pixels(size.x), pixels(size.y), size)
	fmt.Fprintf(out, "<title>%s</title>\n<style>\n%s</style>\n", html.EscapeString(text.Clean(t.headline())), pictureStyle)
	out.WriteString(sheet.String() + p.back.String() + p.front.String() + "</svg>\n")
	return nil
}

// prose writes a paragraph from x to the right margin.
func (p *picture) prose(class string, x float64, s string) {
	p.y = p.front.paragraph(class, point{x, p.y}, p.width-pictureMargin-x, s)
}

func (p *picture) opening() {
	class := "title alarm"
	if p.Property.Name == "" {
		class = "title"
	}
	const titleScale = 16.0 / 12
	p.y = p.front.paragraph(class, point{pictureMargin, pictureMargin}, (p.width-2*pictureMargin)/titleScale, p.headline()) + 10
	for _, f := range p.facts() {
		p.front.text("faint", point{pictureMargin, p.y}, f.Label)
		p.prose("ink", pictureMargin+10*charWidth, f.Text)
	}
}

func (p *picture) cardWidth() float64 { return p.laneWidth - laneGap }

func (p *picture) left(process string) float64 {
	return pictureMargin + numberGutter + float64(slices.Index(p.moving, process))*p.laneWidth
}

func (p *picture) centre(process string) float64 { return p.left(process) + p.cardWidth()/2 }

func (p *picture) steps(passages []passage) {
	if len(passages) == 0 {
		return
	}
	p.y += 16
	for _, name := range p.moving {
		p.front.rect("box head "+hue(p.lane[name]), point{p.left(name), p.y}, p.cardWidth(), 26)
		p.front.text("name middle "+hue(p.lane[name]), point{p.centre(name), p.y + 5},
			text.Shorten(text.Clean(name), int(p.cardWidth()/charWidth)-2))
	}
	top := p.y + 26
	p.y += 38
	var cycleTop float64
	mirrors := map[string]string{}
	for _, part := range passages {
		if p.opensCycle(part.from) {
			cycleTop = p.y
			p.cycleLabel(p.cycleOpening())
		}
		step := p.Steps[part.from]
		if step.WokenBy != nil && !part.folded() {
			p.y += 14 // for the arrow's head
		}
		p.front.text("faint end", point{pictureMargin + numberGutter - 8, p.y + cardPadding}, part.number())
		if part.folded() {
			p.fold(part)
			continue
		}
		p.card(part.from, step.Mirrors != mirrors[step.Process])
		mirrors[step.Process] = step.Mirrors
	}
	if p.LoopStart != nil {
		p.cycleLabel(p.cycleClosing())
		p.back.rect("cycle", point{pictureMargin / 2, cycleTop}, p.width-pictureMargin, p.y-cycleTop)
	}
	for _, name := range p.moving {
		p.back.path("lifeline", fmt.Sprintf("M%v V%s", point{p.centre(name), top}, pixels(p.y)))
	}
	p.wakeups()
}

func (p *picture) cycleLabel(label string) {
	p.y += 8
	p.prose("name caution halo", pictureMargin, label)
	p.y += 8
}

func (p *picture) fold(part passage) {
	who := p.movers(part.from, part.to)
	label := p.foldText(part)
	if len(who) > 1 {
		label = fewOf(who, 3) + ": " + label
	}
	var lines canvas
	x := p.left(who[0])
	bottom := lines.paragraph("faint", point{x + cardPadding, p.y + cardPadding}, p.cardWidth()-2*cardPadding, label) + cardPadding
	p.front.rect("fold", point{x, p.y}, p.cardWidth(), bottom-p.y)
	p.front.WriteString(lines.String())
	p.y = bottom + 6
}

func (p *picture) card(index int, nameFunction bool) {
	step := p.Steps[index]
	var lines canvas
	x, y := p.left(step.Process), p.y+cardPadding
	add := func(class, s string) {
		if s != "" {
			y = lines.paragraph(class, point{x + cardPadding, y}, p.cardWidth()-2*cardPadding, s)
		}
	}
	step.WokenBy = nil // the arrow says it
	add("caution", step.markText())
	add("ink", p.sources.caption(step))
	for _, c := range step.Changes {
		for _, line := range c.lines("→", int((p.cardWidth()-2*cardPadding)/charWidth)) {
			add("change "+hue(p.lane[step.Process]), line)
		}
	}
	for _, log := range step.Logs {
		add("faint", "log: "+log)
	}
	where := position(step.File, step.Line)
	if nameFunction && step.Mirrors != "" {
		where = strings.TrimSpace(where + " " + cName(step.Mirrors))
	}
	add("faint", where)
	p.front.rect("box "+hue(p.lane[step.Process]), point{x, p.y}, p.cardWidth(), y+cardPadding-p.y)
	p.front.WriteString(lines.String())
	p.cardTop[index] = p.y
	p.y = y + cardPadding + 6
}

// wakeups draws each arrow across to the sleeper's lane and down it, where no card is in the way.
func (p *picture) wakeups() {
	for i, step := range p.Steps {
		top, shown := p.cardTop[i]
		if !shown || step.WokenBy == nil {
			continue
		}
		wakerTop, shown := p.cardTop[*step.WokenBy]
		if !shown {
			continue
		}
		class := hue(p.lane[p.Steps[*step.WokenBy].Process])
		start, tip := point{p.centre(p.Steps[*step.WokenBy].Process), wakerTop + 15}, point{p.centre(step.Process), top - 1}
		p.back.path("wake "+class, fmt.Sprintf("M%v H%s V%s", start, pixels(tip.x), pixels(tip.y-8)))
		p.back.arrowhead("tip "+class, point{tip.x, start.y}, tip)
		p.front.text("halo "+class, point{tip.x + 10, top - 19}, "woken")
	}
}

func (p *picture) section(title string) {
	p.y += 18
	p.prose("name ink", pictureMargin, title)
	p.y += 4
}

func (p *picture) closing() {
	if len(p.Final) == 0 {
		return
	}
	p.section(p.endingTitle())
	width := 0
	for _, f := range p.Final {
		width = max(width, min(columns(f.Process), nodeColumns))
	}
	x := pictureMargin + float64(width+2)*charWidth
	for _, e := range p.endings() {
		p.front.text("name "+hue(p.lane[e.Process]), point{pictureMargin, p.y}, text.Shorten(text.Clean(e.Process), nodeColumns))
		class := "ink"
		if e.Alarming {
			class = "alarm"
		}
		p.prose(class, x, e.Text)
		if e.Where != "" {
			p.prose("faint", x, e.Where)
		}
	}
}

func (p *picture) graph(g waitGraph) {
	if len(g.Edges) == 0 {
		return
	}
	p.section(graphTitle)
	size := g.draw(&p.front, point{pictureMargin, p.y}, p.lane)
	p.width = max(p.width, size.x+2*pictureMargin)
	p.y += size.y
	for i, e := range g.Edges {
		p.prose(e.class(), pictureMargin, fmt.Sprintf("%d. %s", i+1, e.sentence()))
	}
	if verdict := g.verdict(); verdict != "" {
		p.y += 6
		p.prose("ink", pictureMargin, verdict)
	}
}
