package compare

import (
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/words"
)

// row is a line of the table, for every format to draw.
type row struct {
	Name  string
	Cells []cellView
}

type cellView struct {
	Text string
	// Verdict is empty for a counter, and Page for a cell with no saved trace.
	Verdict checker.Verdict
	Page    string
	// Anchor leads to the counterexample within the HTML page.
	Anchor string
}

// rows links to saved pages as seen from the folder linkBase.
func (t *Table) rows(linkBase string) []row {
	var rows []row
	for r, property := range t.Properties {
		line := row{Name: property}
		for c, variant := range t.Variants {
			cell := variant.Cells[property]
			view := cellView{Text: t.cellText(cell)}
			if cell != nil {
				view.Verdict, view.Page = cell.Verdict, link(linkBase, cell.Page)
			}
			if view.Verdict == checker.Violated {
				view.Anchor = "trace-" + cellID(c, r)
			}
			line.Cells = append(line.Cells, view)
		}
		rows = append(rows, line)
	}
	for _, counter := range t.Counters {
		line := row{Name: counter + " (count)"}
		for _, variant := range t.Variants {
			line.Cells = append(line.Cells, cellView{Text: variant.counterText(counter)})
		}
		rows = append(rows, line)
	}
	return rows
}

func link(base, page string) string {
	if page == "" {
		return ""
	}
	from, errBase := filepath.Abs(base)
	to, errPage := filepath.Abs(page)
	if short, err := filepath.Rel(from, to); errBase == nil && errPage == nil && err == nil {
		page = short
	}
	address := url.URL{Path: filepath.ToSlash(page)}
	return strings.NewReplacer("(", "%28", ")", "%29").Replace(address.String())
}

var verdictColors = map[checker.Verdict]string{checker.Holds: "32", checker.Violated: "1;31", checker.Unknown: "33"}

// WriteText draws the table for a terminal, in several parts if it is wider than width.
func (t *Table) WriteText(w io.Writer, width int, color bool) error {
	heading := row{}
	for _, variant := range t.Variants {
		heading.Cells = append(heading.Cells, cellView{Text: words.OneLine(variant.heading())})
	}
	rows := append([]row{heading}, t.rows(".")...)
	nameWidth, widths := 0, make([]int, len(t.Variants))
	for i := range rows {
		rows[i].Name = words.OneLine(rows[i].Name)
		nameWidth = max(nameWidth, utf8.RuneCountInString(rows[i].Name))
		for c, cell := range rows[i].Cells {
			widths[c] = max(widths[c], utf8.RuneCountInString(cell.Text))
		}
	}

	var text strings.Builder
	text.WriteString(words.OneLine(t.title()) + "\n")
	for from, to := 0, 0; from < len(widths); from = to {
		for used := nameWidth; to < len(widths) && (to == from || used+2+widths[to] <= width); to++ {
			used += 2 + widths[to]
		}
		text.WriteString("\n")
		for _, r := range rows {
			line := fmt.Sprintf("%-*s", nameWidth, r.Name)
			for c := from; c < to; c++ {
				line += "  " + r.Cells[c].padded(widths[c], color)
			}
			text.WriteString(strings.TrimRight(line, " ") + "\n")
		}
	}
	for i, note := range t.notes() {
		if i == 0 {
			text.WriteString("\n")
		}
		text.WriteString(words.OneLine(note) + "\n")
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func (c cellView) padded(width int, color bool) string {
	padding := strings.Repeat(" ", width-utf8.RuneCountInString(c.Text))
	if code := verdictColors[c.Verdict]; color && code != "" {
		return "\x1b[" + code + "m" + c.Text + "\x1b[0m" + padding
	}
	return c.Text + padding
}

// WriteMarkdown writes the table for a document in the folder linkBase.
func (t *Table) WriteMarkdown(w io.Writer, linkBase string) error {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n\n| Property |", words.Markdown(t.title()))
	for _, variant := range t.Variants {
		fmt.Fprintf(&text, " %s |", words.Markdown(variant.heading()))
	}
	fmt.Fprintf(&text, "\n|%s\n", strings.Repeat("---|", len(t.Variants)+1))
	for _, r := range t.rows(linkBase) {
		fmt.Fprintf(&text, "| %s |", words.Markdown(r.Name))
		for _, cell := range r.Cells {
			switch {
			case cell.Page != "":
				fmt.Fprintf(&text, " [**%s**](%s) |", cell.Text, cell.Page)
			case cell.Verdict == checker.Violated:
				fmt.Fprintf(&text, " **%s** |", cell.Text)
			default:
				fmt.Fprintf(&text, " %s |", cell.Text)
			}
		}
		text.WriteString("\n")
	}
	for _, note := range t.notes() {
		fmt.Fprintf(&text, "\n%s\n", words.Markdown(note))
	}
	_, err := io.WriteString(w, text.String())
	return err
}
