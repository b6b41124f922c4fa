package explore

import (
	"bytes"
	"cmp"
	_ "embed" // for the forms
	"fmt"
	"html/template"
	"slices"
	"strings"
	"sync"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/traces"
)

//go:embed forms.html
var formsSource string

var forms = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("forms").Funcs(template.FuncMap{"clean": words.OneLine}).Parse(formsSource))
})

var savedNames = []string{"run.json", "run.html", "run.txt", "run.svg"}

// view is what forms.html shows.
type view struct {
	Address, Remark string
	Steps, Undo     int
	Choices         []choice
	Properties      []propertyView
	Saved           []string
}

type choice struct {
	Number                  int
	Process, Caption, Where string
	Hue                     int
	Marks, Changes          []string
}

type propertyView struct {
	checker.PropertyState
	State string
}

// page is the trace's own page, with a form put before each of two of its elements. A
// model's text cannot be taken for those, since the page has escaped it.
func (s *Server) page(at run) ([]byte, error) {
	var out bytes.Buffer
	if err := traces.Write(&out, at.Trace, traces.HTML, traces.Options{}); err != nil {
		return nil, err
	}
	page, v := out.Bytes(), s.view(at)
	for form, element := range map[string]string{"branch": `<button id="theme"`, "drive": `<div id="ending"`} {
		var markup bytes.Buffer
		if err := forms().ExecuteTemplate(&markup, form, v); err != nil {
			return nil, err
		}
		page = bytes.Replace(page, []byte(element), append(markup.Bytes(), element...), 1)
	}
	return page, nil
}

func (s *Server) view(at run) view {
	steps := len(at.Trace.Steps)
	v := view{Address: fmt.Sprintf("/run/%d", at.number), Remark: at.Remark, Steps: steps, Undo: steps - 1, Saved: savedNames}
	for i, step := range at.Next {
		v.Choices = append(v.Choices, s.choice(i, step, slices.Index(at.Trace.Processes, step.Process)))
	}
	for _, p := range at.Properties {
		state := "not violated here"
		if p.Violated {
			state = "violated"
		} else if p.Condition != nil {
			state = fmt.Sprintf("its condition is %t", *p.Condition)
		}
		v.Properties = append(v.Properties, propertyView{p, state})
	}
	return v
}

func (s *Server) choice(number int, step traces.Step, lane int) choice {
	const hues, mostChanges = 8, 4
	c := choice{
		Number: number, Process: step.Process, Hue: lane % hues, Where: fmt.Sprintf("%s:%d", step.File, step.Line),
		Caption: cmp.Or(step.Note, words.Statement(s.sources[step.File], step.Line), step.Function),
	}
	if step.Timer {
		c.Marks = append(c.Marks, "timer fires")
	} else if step.Optional {
		c.Marks = append(c.Marks, "optional")
	}
	if len(step.Choices) > 0 {
		c.Marks = append(c.Marks, "chooses "+strings.Trim(fmt.Sprint(step.Choices), "[]"))
	}
	for _, change := range step.Changes[:min(mostChanges, len(step.Changes))] {
		c.Changes = append(c.Changes, change.Name+": "+change.From+" → "+change.To)
	}
	if more := len(step.Changes) - mostChanges; more > 0 {
		c.Changes = append(c.Changes, fmt.Sprintf("and %d more", more))
	}
	return c
}
