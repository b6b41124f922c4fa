package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/postgres/explain"
	"github.com/mc/mc/internal/postgres/health"
	"github.com/mc/mc/internal/target"
)

const (
	// screenLines is the height that an explanation keeps to without --verbose.
	screenLines = 24
	// fewStatuses is how many are listed even if there is nothing to tell of them.
	fewStatuses = 6
)

// A page gathers wrapped lines, so that their number is known before they are printed.
type page struct {
	con     *console
	verbose bool
	lines   []string
}

func (p *page) blank() *page { return &page{con: p.con, verbose: p.verbose} }

func (p *page) say(indent int, text string) {
	if !p.verbose {
		text = clipped(text, 4*(p.con.width-indent-10))
	}
	p.lines = append(p.lines, strings.Split(strings.Repeat(" ", indent)+wrap(text, indent+2, p.con.width), "\n")...)
}

func clipped(text string, longest int) string {
	if runes := []rune(text); len(runes) > max(longest, 80) {
		return string(runes[:max(longest, 80)]) + "..."
	}
	return text
}

func (p *page) print() {
	if len(p.lines) > 0 {
		p.con.printf("%s\n\n", strings.Join(p.lines, "\n"))
	}
}

func printExplanation(con *console, result *explain.Result, output *traceOutput) error {
	states := &page{con: con, verbose: output.verbose}
	models, advice := states.blank(), states.blank()
	models.episodes(result)
	for _, text := range result.Advice {
		advice.say(0, text)
	}
	const spacingAndVerdict = 4
	states.statuses(result, screenLines-spacingAndVerdict-len(models.lines)-len(advice.lines))

	states.print()
	if shown := result.Shown; output.verbose && shown != nil && shown.Trace != nil {
		if err := output.tell(con, shown.Trace); err != nil {
			return err
		}
		con.printf("\n")
	}
	models.print()
	advice.print()
	styles := map[explain.Verdict]style{
		explain.Healthy: green, explain.Failing: red, explain.Violated: red, explain.Unexplained: yellow, explain.Undecided: yellow,
	}
	con.printf("%s: %s\n", con.paint(styles[result.Verdict], string(result.Verdict)), words.OneLine(result.Conclusion))
	return nil
}

// statuses tells of the worst in full, as far as there is room, and counts the rest.
func (p *page) statuses(result *explain.Result, room int) {
	rest := result.Statuses
	for len(rest) > 0 {
		next := p.blank()
		next.status(rest[0])
		if !p.verbose {
			after := p.blank()
			after.census(rest[1:])
			oneOfMany := rest[0].Note == "" && len(result.Statuses) > fewStatuses
			if oneOfMany || len(p.lines) > 0 && len(p.lines)+len(next.lines)+len(after.lines) > room {
				break
			}
		}
		p.lines, rest = append(p.lines, next.lines...), rest[1:]
	}
	p.census(rest)
}

func (p *page) status(s health.Status) {
	since := fmt.Sprint("line ", s.Line)
	if layout := time.DateTime + " MST"; !s.Since.IsZero() {
		if zone, _ := s.Since.Zone(); zone == "" {
			layout = time.DateTime
		}
		if s.Since.Year() < 1970 { // syslog's times have no year
			layout = time.Stamp
		}
		since = s.Since.Format(layout) + " (" + since + ")"
	}
	p.say(0, fmt.Sprintf("%s: %s since %s", s.Subject, s.State, since))
	if s.Note != "" {
		p.say(2, s.Note)
	}
	for _, m := range []*health.Message{s.First, s.Message} {
		if m == nil {
			continue
		}
		p.say(2, fmt.Sprintf("line %d: %s: %s", m.Line, m.Severity, strings.Join(strings.Fields(m.Text), " ")))
		for _, field := range [][2]string{{"DETAIL", m.Detail}, {"HINT", m.Hint}, {"CONTEXT", m.Context}} {
			// Of a fault that is over, the message is enough.
			if field[1] != "" && (p.verbose || s.Concern != health.Fine && m == s.Message) {
				p.say(2, field[0]+": "+strings.Join(strings.Fields(field[1]), " "))
			}
		}
	}
	if s.Cure != "" {
		p.say(2, "Usual cure: "+s.Cure)
	}
}

// census counts statuses by their kind and state.
func (p *page) census(statuses []health.Status) {
	type group struct {
		table, named bool
		state        health.State
	}
	var order []group
	members := map[group][]health.Status{}
	for _, s := range statuses {
		g := group{s.Table != "", s.Subscription != "", s.State}
		if members[g] == nil {
			order = append(order, g)
		}
		members[g] = append(members[g], s)
	}
	var parts []string
	for _, g := range order {
		switch list := members[g]; {
		case len(list) == 1:
			parts = append(parts, fmt.Sprint(list[0].Subject, ": ", list[0].State))
		case g.table:
			parts = append(parts, fmt.Sprint(words.Count(len(list), "table", "tables"), ": ", list[0].State))
		case g.named:
			parts = append(parts, fmt.Sprint(words.Count(len(list), "subscription", "subscriptions"), ": ", list[0].State))
		default:
			parts = append(parts, fmt.Sprint(words.Count(len(list), "other", "others"), ": ", list[0].State))
		}
	}
	if len(parts) > 0 {
		p.say(0, strings.Join(parts, "; ")+" (--verbose tells of each)")
	}
}

// episodes tells what the models add to the log's own story.
func (p *page) episodes(result *explain.Result) {
	shown := result.Shown
	if shown == nil {
		return
	}
	compared := len(shown.Variants) > 1
	for _, e := range result.Episodes {
		if p.verbose || e == shown && (e.Verdict != explain.Healthy || compared || len(e.Deadlock) > 0 && result.Verdict == explain.Healthy) {
			p.episode(e)
		}
	}
	if compared {
		p.fits(shown)
	}
}

func (p *page) episode(e *explain.Episode) {
	repeats := ""
	if e.Repeats > 0 {
		repeats = fmt.Sprintf(", and %d more like it", e.Repeats)
	}
	verdict := string(e.Verdict)
	if e.Verdict == explain.Violated {
		verdict = e.Violates[0] + " is violated"
		if len(e.Violates) > 1 {
			verdict = strings.Join(e.Violates, " and ") + " are violated"
		}
	}
	p.say(0, fmt.Sprintf("Lines %d to %d, %s%s: %s", e.FirstLine, e.LastLine, e.Subject, repeats, verdict))
	if e.Reason != "" {
		p.say(2, e.Reason)
	}
	for _, edge := range e.Deadlock {
		p.say(2, edge)
	}
	if p.verbose {
		for _, failure := range e.Failures {
			p.say(2, "takes as given "+failure)
		}
	}
	if e.Verdict != explain.Violated {
		return
	}
	if !p.verbose {
		p.keySteps(e)
	}
	if len(e.Assumptions) > 0 {
		p.say(2, "This assumes that "+strings.Join(e.Assumptions, "; that ")+".")
	}
}

func (p *page) keySteps(e *explain.Episode) {
	const mostSteps = 4
	var steps []string
	for i, step := range e.Trace.Steps {
		if step.Key && step.Note != "" {
			steps = append(steps, fmt.Sprintf("step %d: %s %s", i+1, step.Process, step.Note))
		}
	}
	p.say(2, strings.TrimSpace("--verbose shows the whole run. "+e.Legend))
	for _, step := range steps[max(len(steps)-mostSteps, 0):] {
		p.say(2, step)
	}
}

func (p *page) fits(e *explain.Episode) {
	var labels []string
	variants := map[string][]string{}
	for _, fit := range e.Variants {
		label := map[explain.Verdict]string{
			explain.Healthy: "can explain them", explain.Unexplained: "cannot explain them", explain.Undecided: "not decided",
			explain.Violated: "can explain them only by violating " + strings.Join(fit.Violates, " and "),
		}[fit.Verdict]
		if !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
		variants[label] = append(variants[label], fit.Variant)
	}
	heading := fmt.Sprintf("Variants of %s on lines %d to %d", e.Model, e.FirstLine, e.LastLine)
	if p.verbose {
		heading += " (" + strings.Join(target.Settings(e.Params), " ") + ")"
	}
	p.say(0, heading+":")
	for _, label := range labels {
		p.say(2, label+": "+strings.Join(variants[label], ", "))
	}
}
