package traces

import (
	"bytes"
	"strings"

	"github.com/mc/mc/traces/internal/text"
)

// style is the parameters of an ANSI escape. Only the basic colours are used,
// since a terminal's theme keeps those readable on its background.
type style string

const (
	plain   style = ""
	bold    style = "1"
	faint   style = "2"
	alarm   style = "1;31"
	caution style = "33"
)

var processStyles = []style{"1;36", "1;35", "1;32", "1;34", "36", "35", "32", "34"}

// span is text in one style.
type span struct {
	style style
	text  string
}

// terminal writes lines of text. All of them pass through it, so that nothing
// a model says can reach the screen uncleaned.
type terminal struct {
	out   *bytes.Buffer
	color bool
	// width is where lines wrap, or 0.
	width int
}

// narrowestBody is the least room that is worth wrapping text into.
const narrowestBody = 24

// line writes spans as they are, without trailing spaces.
func (w terminal) line(spans ...span) {
	var b strings.Builder
	for _, s := range spans {
		clean := text.Clean(s.text)
		if ink := strings.TrimRight(clean, " "); w.color && s.style != plain && ink != "" {
			clean = "\x1b[" + string(s.style) + "m" + ink + "\x1b[0m" + clean[len(ink):]
		}
		b.WriteString(clean)
	}
	w.out.WriteString(strings.TrimRight(b.String(), " ") + "\n")
}

// hang writes body after head, and wraps it to stay to the right of head. If
// head leaves too little room, body goes below it.
func (w terminal) hang(head []span, body ...span) {
	indent := 0
	for _, s := range head {
		indent += columns(s.text)
	}
	if w.width > 0 && w.width-indent < narrowestBody {
		if strings.TrimSpace(joined(head)) != "" {
			for _, line := range wrapSpans(head, w.width) {
				w.line(line...)
			}
		}
		indent = min(8, w.width/4)
		head = margin(indent)
	}
	for _, line := range wrapSpans(body, w.width-indent) {
		w.line(append(head[:len(head):len(head)], line...)...)
		head = margin(indent)
	}
}

// wrapSpans wraps the text of spans as a whole, and gives each piece its style back.
func wrapSpans(spans []span, width int) [][]span {
	var whole strings.Builder
	var styles []style // of each byte
	for _, s := range spans {
		clean := text.Clean(s.text)
		whole.WriteString(clean)
		for range len(clean) {
			styles = append(styles, s.style)
		}
	}
	var lines [][]span
	all, at := whole.String(), 0
	for _, line := range text.Wrap(all, width) {
		at += strings.Index(all[at:], line)
		var pieces []span
		for end := at + len(line); at < end; {
			from := at
			for at < end && styles[at] == styles[from] {
				at++
			}
			pieces = append(pieces, span{styles[from], all[from:at]})
		}
		lines = append(lines, pieces)
	}
	return lines
}

func joined(spans []span) string {
	var b strings.Builder
	for _, s := range spans {
		b.WriteString(s.text)
	}
	return b.String()
}

func margin(width int) []span { return []span{{plain, text.Spaces(width)}} }

// columns is the width of s once it is cleaned.
func columns(s string) int { return text.Width(text.Clean(s)) }

// cell is s in a column of the given width, with the gap that follows it.
func cell(st style, s string, width int) span {
	return span{st, text.Pad(text.Clean(s), width) + "  "}
}
