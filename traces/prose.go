package traces

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// The sentences that all the formats for people share. None is safe to print
// before text.Clean.

func (t *Trace) headline() string {
	switch {
	case t.Witness != "":
		return "A run that reaches " + t.Witness
	case t.Property.Name == "":
		return "A run of " + t.Model
	case t.Property.Kind == "deadlock":
		return "Deadlock"
	case t.Property.Kind == "assertions":
		return "An assertion fails"
	}
	return t.Property.Name + " is violated"
}

// setting names the model, its variant and its parameters.
func (t *Trace) setting() string {
	parts := []string{t.Model}
	if t.Variant != "" {
		parts = append(parts, "variant "+t.Variant)
	}
	var params []string
	for _, p := range t.Params {
		value := p.Value
		if value == "" || strings.Contains(value, " ") {
			value = strconv.Quote(value)
		}
		params = append(params, p.Name+"="+value)
	}
	if len(params) > 0 {
		parts = append(parts, strings.Join(params, " "))
	}
	return strings.Join(parts, ", ")
}

func (t *Trace) length() string {
	if t.LoopStart == nil {
		return count(len(t.Steps), "step")
	}
	cycle := "a cycle of " + count(len(t.Steps)-*t.LoopStart, "step")
	if *t.LoopStart == 0 {
		return cycle
	}
	return count(*t.LoopStart, "step") + ", then " + cycle
}

// circling lists the processes that take a step in the cycle.
func (t *Trace) circling() []string {
	if t.LoopStart == nil {
		return nil
	}
	return t.movers(*t.LoopStart, len(t.Steps))
}

// movers lists the processes of Steps[from:to], in the order in which they first move.
func (t *Trace) movers(from, to int) []string {
	var names []string
	seen := map[string]bool{}
	for _, s := range t.Steps[from:to] {
		if !seen[s.Process] {
			seen[s.Process] = true
			names = append(names, s.Process)
		}
	}
	return names
}

// movingProcesses lists the processes that take a step, in order of declaration.
func (t *Trace) movingProcesses() []string {
	moving := t.movers(0, len(t.Steps))
	return slices.DeleteFunc(slices.Clone(t.Processes), func(name string) bool { return !slices.Contains(moving, name) })
}

func (t *Trace) cycleOpening() string {
	names := t.circling()
	verb := " go"
	if len(names) == 1 {
		verb = " goes"
	}
	return "The cycle: " + list(names, "and") + verb + " round for ever"
}

func (t *Trace) cycleClosing() string {
	return fmt.Sprintf("Back to step %d, in the same state", *t.LoopStart+1)
}

func (t *Trace) endingTitle() string {
	if t.LoopStart != nil {
		return "Who goes round, and why the others do not move"
	}
	return "Where each process stands at the end"
}

// ending is the last word on one process.
type ending struct {
	Standing
	// Text completes a sentence that begins with the process, and Where is the place.
	Text, Where string
	// Alarming is true for the process that the violation is about.
	Alarming bool
}

func (t *Trace) endings() []ending {
	circling := map[string]bool{}
	for _, name := range t.circling() {
		circling[name] = true
	}
	var all []ending
	for _, s := range t.Final {
		e := ending{Standing: s, Text: s.doing(), Where: s.where(), Alarming: s.Stuck || s.Status == Failed}
		switch {
		case t.Witness != "" && s.Status != Blocked && s.WaitsFor == "" && len(s.Reads) > 0:
			e.Text += ", while " + valueList(s.Reads, 4)
		case circling[s.Process]:
			e.Text, e.Where = "goes round the cycle", ""
		case t.LoopStart == nil || s.Status != Runnable && s.Status != Napping:
		case t.Property.Kind == "no-spin":
			// A spin is a fault whatever the others do, so its cycle need not be fair.
			e.Text = "could move, but the spin does not wait for it"
		default:
			e.Text = "could move here, but not all the way round the cycle, so it may never get its turn"
		}
		all = append(all, e)
	}
	return all
}

func (s Standing) doing() string {
	awaited := ""
	if s.WaitsFor != "" {
		awaited = ", waiting for " + s.WaitsFor
	}
	switch s.Status {
	case Blocked:
		if awaited == "" && len(s.Reads) > 0 {
			awaited = " while " + valueList(s.Reads, 4)
		}
		if s.Stuck {
			return "is stuck" + awaited
		}
		return "is blocked" + awaited
	case Sleeping:
		return "sleeps" + awaited
	case Napping:
		if awaited == "" {
			return "naps until its timer fires"
		}
		return "naps" + awaited
	case Optional:
		return "has an optional step, which it need never take"
	case Finished:
		return "has finished"
	case Failed:
		return "has failed"
	}
	return "can take another step"
}

func (s Standing) where() string {
	where := position(s.File, s.Line)
	if where == "" {
		return ""
	}
	where = "at " + where
	// The name of a function literal, such as Model.func1, tells the reader nothing.
	if s.Function != "" && !strings.Contains(s.Function, ".func") {
		where += " in " + s.Function
	}
	if s.Call != "" {
		where += ", calling " + s.Call
	}
	return where
}

func position(file string, line int) string {
	if file == "" || line == 0 {
		return file
	}
	return file + ":" + strconv.Itoa(line)
}

// cFunction words a Mirrors field for a C programmer.
func cFunction(mirrors string) string {
	if file, name, ok := strings.Cut(mirrors, ":"); ok {
		return name + "() in " + file
	}
	return mirrors
}

// lines words a change in one line if that fits width, and else keeps the two values together.
func (c Change) lines(arrow string, width int) []string {
	values := shownValue(c.From) + " " + arrow + " " + shownValue(c.To)
	if whole := c.Name + ": " + values; columns(whole) <= width {
		return []string{whole}
	}
	return []string{c.Name + ":", "  " + values}
}

// shownValue gives a word to the empty value of a cell that does not exist.
func shownValue(value string) string {
	if value == "" {
		return "(none)"
	}
	return value
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

func list(items []string, conjunction string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
	}
	return strings.Join(items, "")
}

// fewOf lists the first items, and counts the rest.
func fewOf(items []string, most int) string {
	if len(items) > most {
		return strings.Join(items[:most], ", ") + fmt.Sprintf(" and %d more", len(items)-most)
	}
	return list(items, "and")
}
