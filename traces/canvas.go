package traces

import (
	"fmt"
	"html"
	"math"
	"strings"

	"github.com/mc/mc/traces/internal/text"
)

// Pictures are set in a monospaced font of 12 pixels, because the width of such
// text is known without the font at hand.
const (
	charWidth  = 7.3
	lineHeight = 16.0
	// hues is the number of colours that the style sheets have for processes.
	hues = 8
)

// canvas gathers SVG elements. All text passes through its method text.
type canvas struct{ strings.Builder }

type point struct{ x, y float64 }

func (p point) String() string { return pixels(p.x) + " " + pixels(p.y) }

// pixels rounds, so that the output does not depend on a processor's last bit.
func pixels(v float64) string { return fmt.Sprint(int(math.Floor(v + 0.501))) }

func hue(lane int) string { return fmt.Sprintf("p%d", lane%hues) }

func (c *canvas) rect(class string, at point, width, height float64) {
	fmt.Fprintf(&c.Builder, `<rect class="%s" x="%s" y="%s" width="%s" height="%s" rx="6"/>`+"\n",
		class, pixels(at.x), pixels(at.y), pixels(width), pixels(height))
}

func (c *canvas) path(class, data string) {
	fmt.Fprintf(&c.Builder, `<path class="%s" d="%s"/>`+"\n", class, data)
}

// arrowhead is a shape of its own, as markers need ids that may clash within a page.
func (c *canvas) arrowhead(class string, from, tip point) {
	length := max(math.Hypot(tip.x-from.x, tip.y-from.y), 0.01)
	dx, dy := (tip.x-from.x)/length, (tip.y-from.y)/length
	c.path(class, fmt.Sprintf("M%v L%v L%v Z", tip,
		point{tip.x - 10*dx + 5*dy, tip.y - 10*dy - 5*dx}, point{tip.x - 10*dx - 5*dy, tip.y - 10*dy + 5*dx}))
}

// text writes one line, whose top is at.y.
func (c *canvas) text(class string, at point, s string) {
	fmt.Fprintf(&c.Builder, `<text class="%s" x="%s" y="%s">%s</text>`+"\n",
		class, pixels(at.x), pixels(at.y+12), html.EscapeString(text.Clean(s)))
}

// slanted writes one line that rises to the right from at.
func (c *canvas) slanted(class string, at point, s string) {
	fmt.Fprintf(&c.Builder, `<text class="%s" transform="translate(%v) rotate(-35)">%s</text>`+"\n",
		class, at, html.EscapeString(text.Clean(s)))
}

// paragraph wraps s into width pixels, and returns the y below it.
func (c *canvas) paragraph(class string, at point, width float64, s string) float64 {
	for _, line := range text.Wrap(text.Clean(s), int(width/charWidth)) {
		c.text(class, at, line)
		at.y += lineHeight
	}
	return at.y
}
