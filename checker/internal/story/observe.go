package story

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/vocab"
	"github.com/mc/mc/checker/internal/walk"
	"github.com/mc/mc/traces"
)

// mostObserved is how many of a run's last steps are looked into.
const mostObserved = 10_000

// observer is a teller that looks into each step.
type observer struct {
	*Teller
	tracker  *interp.Tracker
	variable []bool
	// variables maps a slot to its place among the trace's variables.
	variables map[int]int
	// moves and seen are parallel to the trace's steps.
	moves []interp.Move
	seen  []*interp.Sighting
	// copied holds the text of each read that a local may be a copy of.
	copied map[interp.Copy]string
	// waits holds, once the run has ended, what each process that waits is held by.
	waits []*interp.Sighting
	// skip is the number of steps at the start that are not looked into.
	skip int
}

var unseen = &interp.Sighting{}

func newObserver(sys *interp.System, variable []bool, steps int) *observer {
	o := &observer{
		Teller: NewTeller(sys, variable), tracker: sys.NewTracker(variable), variable: variable, skip: steps - mostObserved,
		variables: map[int]int{}, copied: map[interp.Copy]string{},
	}
	o.trace.Steps = make([]traces.Step, 0, steps)
	for i, cell := range o.cells {
		o.variables[sys.CellSlot(cell)] = i
	}
	return o
}

// observe tells a whole run. It plays it beside a plain one, which must do the same.
func observe(ctx context.Context, plain *walk.Run, variable []bool, moves []interp.Move) (*observer, error) {
	sys := plain.Sys
	o, beside := newObserver(sys, variable, len(moves)), plain.Clone()
	for _, move := range moves {
		want, step := beside.Take(move), o.take(move)
		if err := cmp.Or(o.run.Err, ctx.Err()); err != nil {
			return nil, err
		} else if step == nil || !sameEffect(sys, want, o.last) {
			return nil, fmt.Errorf("the counterexample does not replay with its notes: does a note of %s have a side effect?", sys.Processes[move.Process].Name)
		}
	}
	return o, o.finish()
}

// name is what a trace calls a slot, or "" if it shows none.
func (o *observer) name(slot int) string {
	if i, shown := o.variables[slot]; shown {
		return o.trace.Variables[i].Name
	}
	if cell := o.run.Sys.CellOf(slot); cell >= 0 && o.run.Sys.IsMapEntries(cell) {
		return o.run.Sys.CellName(cell)
	}
	return ""
}

// value is a slot as it is now.
func (o *observer) value(slot int) (traces.Value, bool) {
	i, shown := o.variables[slot]
	if name := o.name(slot); !shown && name != "" {
		i = slices.IndexFunc(o.trace.Variables, func(v traces.Variable) bool { return v.Name == name })
		shown = i >= 0
	}
	if !shown {
		return traces.Value{}, false
	}
	return traces.Value{Name: o.trace.Variables[i].Name, Value: o.values[i]}, true
}

// take is Take, with what the tracker sees added to the step.
func (o *observer) take(move interp.Move) *traces.Step {
	index, seen, outcome := len(o.seen), unseen, o.run.Outcome(move)
	if outcome == nil {
		return nil
	}
	if index >= o.skip && move.Branch != interp.AtStart {
		seen, o.run.Err = o.tracker.Step(index, o.run.State, move.Process, outcome.Choices)
	}
	if o.run.Err != nil {
		return nil
	}
	reads := o.readings(seen.Reads)
	for _, read := range seen.Reads {
		now, _ := o.value(read.Slot)
		o.copied[interp.Copy{Slot: read.Slot, Step: index}] = now.Value
	}
	acts := acting(seen)
	locals := o.locals(seen, acts)
	step := o.Take(move)
	if step == nil {
		return nil
	}
	o.moves, o.seen = append(o.moves, move), append(o.seen, seen)
	step.Reads, step.Locals, step.Inner, step.Stack = reads, locals, o.inner(seen), frames(seen.Stack)
	for _, w := range seen.Writes {
		if now, shown := o.value(w.Slot); shown && !w.Changes && (!w.Inner || len(seen.Writes) == 1) && o.last.Status == vocab.Moved {
			step.Rewrites = append(step.Rewrites, now)
		}
	}
	if acts != nil {
		moveTo(step, acts.Place)
	}
	if noted := o.last.Story.Noted; isLaterCall(noted, step) && onlyInner(seen) {
		moveTo(step, noted)
	}
	return step
}

// isLaterCall reports whether a note is a library's, for another function than the one
// that the step stands in. Private work can take a process far after a silent primitive.
func isLaterCall(noted interp.Place, step *traces.Step) bool {
	return noted.Call != "" && step.Call != "" && noted.Call != step.Call && !strings.HasPrefix(noted.Function, step.Function)
}

func onlyInner(seen *interp.Sighting) bool {
	return !slices.ContainsFunc(slices.Concat(seen.Reads, seen.Writes), func(a interp.Access) bool { return !a.Inner })
}

func (o *observer) readings(reads []interp.Access) (values []traces.Value) {
	for _, read := range reads {
		if value, shown := o.value(read.Slot); shown && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

// withConstants is readings, and then the plain values that no process has been seen to write.
func (o *observer) withConstants(reads []interp.Access) ([]traces.Value, error) {
	var cells []int
	for _, read := range reads {
		if cell := o.run.Sys.CellOf(read.Slot); cell >= 0 && !o.variable[cell] && !read.Inner && !o.run.Sys.MayRefer(cell) {
			cells = append(cells, cell)
		}
	}
	values := o.readings(reads)
	shown, err := o.run.Machine.Show(o.run.State, cells)
	for i, s := range shown {
		values = append(values, traces.Value{Name: o.run.Sys.CellName(cells[i]), Value: s.Value})
	}
	return values, err
}

func (o *observer) inner(seen *interp.Sighting) (names []string) {
	accesses, skip := slices.Concat(seen.Reads, seen.Writes), map[string]bool{"": true}
	for _, a := range accesses {
		if !a.Inner {
			skip[o.name(a.Slot)] = true
		}
	}
	for _, a := range accesses {
		if name := o.name(a.Slot); !skip[name] {
			names, skip[name] = append(names, name), true
		}
	}
	return names
}

// acting is the line that a step is about: where it first changes something of the
// model's own, or else anything, or else waits, writes or reads.
func acting(seen *interp.Sighting) *interp.Moment {
	first := func(accesses []interp.Access, fits func(interp.Access) bool) *interp.Moment {
		if i := slices.IndexFunc(accesses, fits); i >= 0 {
			return &accesses[i].Moment
		}
		return nil
	}
	for _, moment := range []*interp.Moment{
		first(seen.Writes, func(a interp.Access) bool { return a.Changes && !a.Inner }),
		first(seen.Writes, func(a interp.Access) bool { return a.Changes }),
		first(seen.Writes, func(a interp.Access) bool { return !a.Inner }),
		first(seen.Reads, func(a interp.Access) bool { return !a.Inner && !a.Waits }),
		seen.Wait,
		first(seen.Writes, func(interp.Access) bool { return true }),
		first(seen.Reads, func(interp.Access) bool { return true }),
	} {
		if moment != nil {
			return moment
		}
	}
	return nil
}

// moveTo shows a step at the line in it that acts.
func moveTo(step *traces.Step, place interp.Place) {
	begins, to := beginning(step), traces.Site{File: place.Position.Filename, Line: place.Position.Line, Call: place.Call}
	step.Begins, step.File, step.Line, step.Call = &begins, to.File, to.Line, to.Call
	if begins == to {
		step.Begins = nil
	}
	if !strings.HasPrefix(place.Function, step.Function+".") { // a literal goes by the function that it is in
		step.Function = place.Function
	}
	if place.Mirrors != "" {
		step.Mirrors = place.Mirrors
	}
}

// locals lists those that the acting line uses, and the copies from earlier steps that any test does.
func (o *observer) locals(seen *interp.Sighting, acts *interp.Moment) (locals []traces.Local) {
	index := len(o.seen)
	add := func(local interp.Local) {
		stale := o.stale(local)
		if local.Name == "" && stale == nil {
			return
		} else if local.Name == "" {
			local.Name, local.Value = stale.Variable, o.copied[*local.Copy]
		}
		justRead := local.Copy != nil && local.Copy.Step == index
		if !justRead && !slices.ContainsFunc(locals, func(l traces.Local) bool { return l.Name == local.Name }) {
			locals = append(locals, traces.Local{Name: local.Name, Value: local.Value, Stale: stale})
		}
	}
	if acts != nil {
		for _, local := range acts.Locals {
			add(local)
		}
	}
	for _, test := range seen.Tests {
		for _, local := range test.Locals {
			if local.Copy != nil {
				add(local)
			}
		}
	}
	return locals
}

func (o *observer) stale(local interp.Local) *traces.Stale {
	if local.Copy == nil {
		return nil
	}
	then, known := o.copied[*local.Copy]
	now, shown := o.value(local.Copy.Slot)
	if !known || !shown || now.Value == then {
		return nil
	}
	// A process that has changed the variable itself is not misled.
	if by := o.lastChange(local.Copy.Slot, len(o.seen)); by < local.Copy.Step || o.moves[by].Process == o.moves[local.Copy.Step].Process {
		return nil
	}
	return &traces.Stale{Step: local.Copy.Step, Variable: now.Name, Now: now.Value}
}

// lastChange is the last step before end that changes a slot, or -1.
func (o *observer) lastChange(slot, end int) int {
	for i := end - 1; i >= max(o.skip, 0); i-- {
		if w := find(o.seen[i].Writes, slot); w != nil && w.Changes {
			return i
		}
	}
	return -1
}

func find(accesses []interp.Access, slot int) *interp.Access {
	for i := range accesses {
		if accesses[i].Slot == slot {
			return &accesses[i]
		}
	}
	return nil
}

// frames keeps the calls of the model's own code.
func frames(stack []interp.Frame) (own []traces.Frame) {
	for _, f := range stack {
		if f.Library {
			continue
		}
		frame := traces.Frame{File: f.Position.Filename, Line: f.Position.Line, Function: f.Function}
		for _, local := range f.Locals {
			frame.Locals = append(frame.Locals, traces.Local{Name: local.Name, Value: local.Value})
		}
		own = append(own, frame)
	}
	return own
}

// finish is Finish, with each process's stack, and what holds those that wait.
func (o *observer) finish() error {
	trace, err := o.Finish()
	o.tracker.Constants = true // a wait or a condition may turn on what nothing writes
	o.waits = slices.Repeat([]*interp.Sighting{unseen}, len(trace.Final))
	for p := 0; p < len(trace.Final) && err == nil; p++ {
		err = o.look(p, &trace.Final[p])
	}
	joinSteps(trace, o.seen)
	return err
}

func (o *observer) look(p int, s *traces.Standing) error {
	stack, err := o.run.Machine.Stack(o.run.State, p)
	if err != nil {
		return err
	}
	statics, err := o.run.Machine.Statics(o.run.State, p)
	if err != nil {
		return err
	}
	s.Stack = frames(stack)
	for _, static := range statics {
		s.Statics = append(s.Statics, traces.Value{Name: static.Name, Value: static.Value})
	}
	if !waits(s.Status) {
		return nil
	}
	_, outcome := status(o.run.Outcomes(p))
	seen, err := o.tracker.Attempt(o.run.State, p, outcome.Choices)
	if err != nil {
		return err
	}
	held := &interp.Sighting{End: seen.End, Stack: stack, Reads: slices.DeleteFunc(seen.Reads, func(a interp.Access) bool { return !a.Waits })}
	o.waits[p] = held
	s.Reads, err = o.withConstants(held.Reads)
	return err
}

func waits(s traces.Status) bool {
	return s == traces.Blocked || s == traces.Sleeping || s == traces.Napping
}
