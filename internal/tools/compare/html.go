package compare

import (
	_ "embed" // for the page's template
	"html/template"
	"io"
	"strings"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/traces"
)

//go:embed page.html
var pageSource string

type page struct {
	Model      string
	Settings   string
	Variants   []string
	Rows       []row
	Notes      []string
	Violations []violation
}

type violation struct {
	cellView
	Variant, Property, Command, Story string
}

// WriteHTML writes a page for the folder linkBase. It holds each counterexample
// as text, and links to those that SaveTraces has saved.
func (t *Table) WriteHTML(w io.Writer, linkBase string) error {
	p := page{Model: t.Model, Settings: t.settings(), Rows: t.rows(linkBase), Notes: t.notes()}
	for c, variant := range t.Variants {
		p.Variants = append(p.Variants, variant.heading())
		for r, property := range t.Properties {
			cell := variant.Cells[property]
			if cell == nil || cell.Verdict != checker.Violated {
				continue
			}
			story, err := storyOf(cell)
			if err != nil {
				return err
			}
			p.Violations = append(p.Violations, violation{p.Rows[r].Cells[c], variant.Name, property, cell.Command, story})
		}
	}
	layout, err := template.New("page").Parse(pageSource)
	if err != nil {
		return err
	}
	return layout.Execute(w, p)
}

func storyOf(cell *Cell) (string, error) {
	if cell.Trace == nil {
		return "No reachable state has the condition, so there is no run to show.", nil
	}
	const width = 120
	var story strings.Builder
	err := traces.Write(&story, cell.Trace, traces.Story, traces.Options{Width: width})
	return story.String(), err
}
