package confirm

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/mitchellh/go-wordwrap"

	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/traces"
)

// A row is a step of the model, one of the servers, or the two side by side.
type row struct{ model, servers string }

// Title names the scenario and the build.
func (r *Result) Title() string {
	return fmt.Sprintf("%s on PostgreSQL %s", r.Scenario, r.Build.Version)
}

// Story sets the model's steps beside the servers', in lines of at most width
// columns, and goes on to the control and the variants.
func (r *Result) Story(width int) string {
	var out strings.Builder
	if len(r.Run.Steps) > 0 {
		rows := []row{{"The model's counterexample", "The servers"}, {}}
		writeColumns(&out, append(rows, sideBySide(r.Model.Trace, r.Run.Steps)...), width)
		out.WriteByte('\n')
	}
	say := func(format string, args ...any) {
		out.WriteString(wordwrap.WrapString(words.OneLine(fmt.Sprintf(format, args...)), uint(width)) + "\n")
	}
	if r.Control.Verdict != "" {
		say("Control (%s): %s.", r.scenario.control, r.Control.Finding)
	}
	if r.Trials > 1 {
		say("The recipe was run %d times; this is the last.", r.Trials)
	}
	if m := r.Model; len(m.Like) > 0 {
		unlike := ""
		if len(m.Unlike) > 0 {
			unlike = ", and unlike " + strings.Join(m.Unlike, ", ")
		}
		say("On %s, this build behaves like the %s model's %s%s.", m.Property, m.Name, strings.Join(m.Like, ", "), unlike)
	} else if len(m.Unlike) > 0 {
		say("On %s, this build behaves like none of the %s model's %s.", m.Property, m.Name, strings.Join(m.Unlike, ", "))
	}
	if r.Model.Command != "" {
		fmt.Fprintf(&out, "The counterexample in full: %s\n", r.Model.Command)
	}
	if r.Folder != "" {
		fmt.Fprintf(&out, "The clusters and their logs are in %s\n", words.OneLine(r.Folder))
	}
	return out.String()
}

// sideBySide keeps the order of both runs. A server's step stands beside the
// next step of the model that its cue finds.
func sideBySide(trace *traces.Trace, steps []Step) (rows []row) {
	told := notesOf(trace)
	skip := func(n int) {
		for _, text := range told[:n] {
			rows = append(rows, row{model: text})
		}
		told = told[n:]
	}
	for _, step := range steps {
		next := row{servers: fmt.Sprintf("%.2f s  %s", step.Seconds, step.Text)}
		if at := step.cue.find(told); at >= 0 {
			skip(at)
			next.model, told = told[0], told[1:]
		}
		rows = append(rows, next)
	}
	skip(len(told))
	return rows
}

func notesOf(trace *traces.Trace) (told []string) {
	if trace == nil {
		return nil
	}
	for _, step := range trace.Steps {
		if step.Note != "" {
			told = append(told, step.Process+": "+step.Note)
		}
	}
	return told
}

func (c cue) find(told []string) int {
	switch c {
	case noCue:
		return -1
	case cueEnd:
		return len(told) - 1
	}
	pattern := regexp.MustCompile(string(c))
	for i, text := range told {
		if pattern.MatchString(text) {
			return i
		}
	}
	return -1
}

func writeColumns(out *strings.Builder, rows []row, width int) {
	const gutter, hang, narrowest = " | ", "  ", 24
	column := max((width-len(gutter))/2, narrowest)
	lines := func(text string) []string {
		wrapped := wordwrap.WrapString(words.OneLine(text), uint(column-len(hang)))
		return strings.Split(strings.ReplaceAll(wrapped, "\n", "\n"+hang), "\n")
	}
	for _, r := range rows {
		left, right := lines(r.model), lines(r.servers)
		for i := range max(len(left), len(right)) {
			left, right = append(left, ""), append(right, "")
			out.WriteString(strings.TrimRight(fmt.Sprintf("%-*s%s%s", column, left[i], gutter, right[i]), " ") + "\n")
		}
	}
}
