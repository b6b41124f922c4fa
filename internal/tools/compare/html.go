package compare

import (
	"bytes"
	"cmp"
	_ "embed" // for the page's template
	"encoding/base64"
	"html/template"
	"io"
	"path/filepath"
	"strings"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/traces"
)

//go:embed page.html
var pageSource string

type page struct {
	*Table
	Settings   string
	Rows       []row
	Notes      []string
	Violations []violation
}

type violation struct {
	cellView
	Variant, Property, Command, Story string
	// Stepper is the page that steps through the run, as a data address, and Name a name to save it by.
	Stepper template.URL
	Name    string
}

// kindDocs explains a property that the model does not.
var kindDocs = map[string]string{
	"always": "Its condition is true in every state.", "sometimes": "Some run reaches its condition.",
	"at-rest": "Its condition is true whenever only timers and optional steps are left.", "assertion": "No process finds it false.",
	"eventually": "Every fair run reaches its condition.", "leads-to": "In every fair run, its first condition is followed by its second.",
	"settles": "In every fair run, its condition is in the end true for good.", "recoverable": "Its condition can always still be reached.",
	"never-stuck": "Every wait can end.", "no-spin": "No process loops without waiting.",
	"assertions": "No assertion fails, and no panic escapes.", "deadlock": "The system never comes to rest with a process blocked.",
}

func propertyDoc(p checker.Property) string { return cmp.Or(p.Doc, kindDocs[p.Kind]) }

// WriteHTML writes a page that stands alone. It holds each counterexample as text and,
// if SaveTraces has saved it, as a page to step through too.
func (t *Table) WriteHTML(w io.Writer) error {
	p := page{Table: t, Settings: t.settings(), Rows: t.rows(""), Notes: t.notes()}
	for c, variant := range t.Variants {
		for r, property := range t.Properties {
			cell := variant.Cells[property]
			if cell == nil || cell.Verdict != checker.Violated {
				continue
			}
			story, err := storyOf(cell)
			if err != nil {
				return err
			}
			stepper, err := stepperOf(cell)
			if err != nil {
				return err
			}
			p.Violations = append(p.Violations, violation{p.Rows[r].Cells[c], variant.Name, property, cell.Command, story, stepper, filepath.Base(cell.Page)})
		}
	}
	layout, err := template.New("page").Parse(pageSource)
	if err != nil {
		return err
	}
	return layout.Execute(w, p)
}

func stepperOf(cell *Cell) (template.URL, error) {
	if cell.Page == "" {
		return "", nil
	}
	var page bytes.Buffer
	err := traces.Write(&page, cell.Trace, traces.HTML, traces.Options{})
	return template.URL("data:text/html;base64," + base64.StdEncoding.EncodeToString(page.Bytes())), err
}

func storyOf(cell *Cell) (string, error) {
	if cell.Trace == nil {
		return "No reachable state has the condition, so there is no run to show.", nil
	}
	const width = 100
	var story strings.Builder
	err := traces.Write(&story, cell.Trace, traces.Story, traces.Options{Width: width})
	return story.String(), err
}
