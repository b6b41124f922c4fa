package traces

import (
	"bytes"
	_ "embed"
	"fmt"
	"html"

	"github.com/mc/mc/traces/internal/text"
)

//go:embed page/picture.css
var pictureStyle string

const (
	// pictureWidth is what a README shows without shrinking the text much.
	pictureWidth  = 920.0
	pictureMargin = 20.0
)

// picture lays a trace out from top to bottom.
type picture struct {
	*Trace
	// back lies beneath front.
	back, front canvas
	lane        map[string]int
	sources     sourceLines
	verbose     bool
	width, y    float64
}

func writeSVG(out *bytes.Buffer, t *Trace, o Options) error {
	p := &picture{Trace: t, lane: t.lanes(), sources: t.sourceLines(), verbose: o.Verbose, width: pictureWidth}
	p.opening()
	p.story(t.keySteps())
	drawSteps(p, t.outline(o.Verbose))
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

func (p *picture) story(key []passage) {
	if len(key) == 0 {
		return
	}
	p.section(keyTitle)
	numbers, names := 0, 0
	for _, part := range key {
		numbers, names = max(numbers, len(part.number())), max(names, columns(shortName(part.Process)))
	}
	x := pictureMargin + float64(numbers)*charWidth
	for _, part := range key {
		p.front.text("faint end", point{x, p.y}, part.number())
		p.front.text("name "+hue(p.lane[part.Process]), point{x + 2*charWidth, p.y}, shortName(part.Process))
		p.prose("ink", x+float64(names+4)*charWidth, p.sources.sentence(part))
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
		p.front.text("name "+hue(p.lane[e.Process]), point{pictureMargin, p.y}, shortName(e.Process))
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
