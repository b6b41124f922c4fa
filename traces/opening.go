package traces

import (
	"slices"
	"strings"
)

// fact is a labelled line under the headline.
type fact struct{ Label, Text string }

// facts says what went wrong and why, and then in which model and run.
func (t *Trace) facts() []fact {
	facts := []fact{{"Expected", t.Property.Doc}, {"Found", t.Summary}}
	if c := t.Condition; c != nil {
		label := "Test"
		for _, line := range c.Lines {
			facts, label = append(facts, fact{label, strings.TrimSpace(line.Text + "  (" + position(line.File, line.Line) + ")")}), ""
		}
		facts = append(facts, fact{"Values", valueList(c.Values, len(c.Values))})
	}
	for _, p := range t.Points {
		facts = append(facts, fact{"Why", p.Text})
	}
	length := t.length()
	if t.isRanked() {
		length += "; " + keyMark + " marks those that matter most"
	}
	facts = append(facts, fact{"Who", t.roles()}, fact{"Model", t.setting()}, fact{"Run", length})
	return slices.DeleteFunc(facts, func(f fact) bool { return f.Text == "" })
}

const (
	keyTitle = "The steps that matter"
	runTitle = "The run"
)

// sentence is a key step on one line, for the formats that list them above a drawing.
func (files sourceLines) sentence(p passage) string {
	parts := []string{strings.TrimSuffix(strings.TrimSpace(p.markText()+" "+files.caption(p.Step)), ";")}
	parts = append(parts, p.inputs(false)...)
	for _, c := range p.Changes {
		parts = append(parts, c.Name+": "+shownValue(c.From)+" → "+shownValue(c.To))
	}
	return strings.TrimSpace(strings.Join(parts, "; ") + " " + inBrackets(position(p.File, p.Line)))
}

func inBrackets(text string) string {
	if text == "" {
		return ""
	}
	return "(" + text + ")"
}
