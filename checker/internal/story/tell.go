package story

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/vocab"
	"github.com/mc/mc/checker/internal/walk"
	"github.com/mc/mc/traces"
)

// NoProperty is the Property of a run that is not a counterexample.
const NoProperty = -1

// Teller follows a run with narration, and writes it down.
type Teller struct {
	run   *walk.Run
	trace *traces.Trace
	// cells are those shown, parallel to the trace's variables, and values their text.
	cells  []int
	values []string
	// wokenBy holds, for each process, the step that ended its wait.
	wokenBy []*int
	// prologue marks the processes whose notes from before their first step are untold.
	prologue []bool
	panicked []*interp.Place
	last     *interp.Outcome
}

// NewTeller starts in the first state, with reads of these cells as steps.
func NewTeller(sys *interp.System, variable []bool) *Teller {
	machine := sys.NewMachine(variable, true)
	machine.Explain = true
	n := len(sys.Processes)
	t := &Teller{
		run: walk.Begin(sys, machine), trace: &traces.Trace{Steps: []traces.Step{}, Variables: []traces.Variable{}},
		wokenBy: make([]*int, n), prologue: slices.Repeat([]bool{true}, n), panicked: make([]*interp.Place, n),
	}
	for _, p := range sys.Processes {
		t.trace.Processes = append(t.trace.Processes, p.Name)
	}
	if t.run.Err == nil {
		t.findVariables(variable)
	}
	return t
}

// findVariables lists the written cells. A map's entries are left out if the
// variable that holds the map is there, since it shows them.
func (t *Teller) findVariables(variable []bool) {
	sys, taken := t.run.Sys, map[string]bool{}
	for _, entries := range []bool{false, true} {
		for cell, written := range variable {
			if written && sys.IsMapEntries(cell) == entries && (!entries || !taken[sys.CellName(cell)]) {
				t.cells, taken[sys.CellName(cell)] = append(t.cells, cell), true
			}
		}
	}
	slices.Sort(t.cells)
	clear(taken)
	for i, shown := range t.show() {
		name := sys.CellName(t.cells[i])
		if taken[name] {
			name = fmt.Sprintf("%s@%d", name, t.cells[i])
		}
		taken[name], t.values = true, append(t.values, shown.Value)
		t.trace.Variables = append(t.trace.Variables, traces.Variable{Name: name, Type: shown.Type, Value: shown.Value})
	}
}

func (t *Teller) show() (shown []interp.Shown) {
	if t.run.Err == nil {
		shown, t.run.Err = t.run.Machine.Show(t.run.State, t.cells)
	}
	return shown
}

func (t *Teller) clone() *Teller {
	c, trace := *t, *t.trace
	trace.Steps = slices.Clip(trace.Steps)
	c.run, c.trace, c.values = t.run.Clone(), &trace, slices.Clone(t.values)
	c.wokenBy, c.prologue, c.panicked = slices.Clone(t.wokenBy), slices.Clone(t.prologue), slices.Clone(t.panicked)
	return &c
}

// Take adds a move to the story, and returns its step, or nil if it is not possible.
func (t *Teller) Take(move interp.Move) *traces.Step {
	waiting := t.waiting()
	outcome := t.run.Take(move)
	if outcome == nil {
		return nil
	}
	told, p, index := outcome.Story, move.Process, len(t.trace.Steps)
	place := told.Start
	if move.Branch == interp.AtStart {
		place = t.startPlace(outcome)
	}
	step := traces.Step{
		Process: t.trace.Processes[p], File: place.Position.Filename, Line: place.Position.Line,
		Function: place.Function, Call: place.Call, Mirrors: place.Mirrors,
		Choices: outcome.Choices, Optional: outcome.Flags&vocab.Optional != 0, Timer: outcome.Flags&vocab.Timer != 0,
		WokenBy: t.wokenBy[p], Logs: told.Logs, Changes: t.changes(),
	}
	notes := told.Notes
	if t.prologue[p] && move.Branch != interp.AtStart {
		before := t.run.Starts[p].Story
		notes, step.Logs = slices.Concat(before.Notes, notes), slices.Concat(before.Logs, step.Logs)
	}
	if told.Failure != "" {
		notes = append(slices.Clip(notes), told.Failure)
	}
	step.Note = strings.Join(notes, "; ")
	if told.Panicked != nil {
		t.panicked[p] = told.Panicked
	}
	t.wokenBy[p], t.prologue[p], t.last = nil, false, outcome
	for other, still := range t.waiting() {
		if still {
			t.wokenBy[other] = nil
		} else if waiting[other] && other != p {
			t.wokenBy[other] = &index
		}
	}
	t.trace.Steps = append(t.trace.Steps, step)
	return &t.trace.Steps[index]
}

// startPlace is where a process goes wrong before its first step.
func (t *Teller) startPlace(outcome *interp.Outcome) interp.Place {
	told := outcome.Story
	switch {
	case told.End.Position.IsValid():
		return told.End
	case told.Panicked != nil && outcome.Status == vocab.Failed:
		return *told.Panicked
	case len(outcome.Violates) > 0:
		return told.Violations[outcome.Violates[0]]
	}
	return told.Start
}

func (t *Teller) changes() []traces.Change {
	changes := []traces.Change{}
	for i, shown := range t.show() {
		if shown.Value != t.values[i] {
			changes = append(changes, traces.Change{Name: t.trace.Variables[i].Name, From: t.values[i], To: shown.Value})
			t.values[i] = shown.Value
		}
	}
	return changes
}

func (t *Teller) waiting() []bool {
	waiting := make([]bool, len(t.wokenBy))
	for p := range waiting {
		status, _ := status(t.run.Outcomes(p))
		waiting[p] = waits(status)
	}
	return waiting
}

// status sums up a process's outcomes, and returns the one that explains it.
func status(outcomes []interp.Outcome) (traces.Status, *interp.Outcome) {
	order := []traces.Status{traces.Runnable, traces.Blocked, traces.Napping, traces.Optional, traces.Sleeping, traces.Finished}
	best, which := traces.Finished, (*interp.Outcome)(nil)
	for i, o := range outcomes {
		own := traces.Sleeping
		switch {
		case o.Ordinary():
			own = traces.Runnable
		case o.Status == vocab.Blocked:
			own = traces.Blocked
		case o.Flags&vocab.Optional != 0:
			own = traces.Optional
		case o.Possible():
			own = traces.Napping
		}
		if slices.Index(order, own) < slices.Index(order, best) {
			best, which = own, &outcomes[i]
		}
	}
	return best, which
}

func (t *Teller) standing(p int) traces.Standing {
	s := traces.Standing{Process: t.trace.Processes[p]}
	var outcome *interp.Outcome
	s.Status, outcome = status(t.run.Outcomes(p))
	if outcome == nil {
		return s
	}
	place := outcome.Story.Start
	if waits(s.Status) {
		wait := outcome.Story.Wait
		place, s.WaitsFor, s.Detectable = outcome.Story.End, wait.For, wait.Detectable
		for _, other := range wait.On {
			s.WaitsOn = append(s.WaitsOn, t.trace.Processes[other])
		}
	}
	s.File, s.Line, s.Function, s.Call = place.Position.Filename, place.Position.Line, place.Function, place.Call
	return s
}

// Finish returns the trace so far, with where each process stands.
func (t *Teller) Finish() (*traces.Trace, error) {
	for p := range t.trace.Processes {
		s := t.standing(p)
		if steps := t.trace.Steps; t.last != nil && t.last.Status == vocab.Failed && steps[len(steps)-1].Process == s.Process {
			end := t.last.Story.End
			s = traces.Standing{Process: s.Process, Status: traces.Failed, File: end.Position.Filename, Line: end.Position.Line, Function: end.Function, Call: end.Call}
		}
		t.trace.Final = append(t.trace.Final, s)
	}
	return t.trace, t.run.Err
}

// sameEffect reports whether a step, told or not, ends alike and writes the same cells.
func sameEffect(sys *interp.System, plain, told *interp.Outcome) bool {
	cells := func(o *interp.Outcome) (slots []int) {
		for _, w := range o.Writes {
			if sys.CellOf(w.Slot) >= 0 {
				slots = append(slots, w.Slot)
			}
		}
		return slots
	}
	return plain != nil && plain.Status == told.Status && plain.Flags == told.Flags && slices.Equal(cells(plain), cells(told))
}

// Tell checks a run and returns its trace. What names the model, and its sources,
// are left for the caller to fill in. The end of the context is an error, unless it
// only cuts the experiments short.
func Tell(ctx context.Context, sys *interp.System, variable []bool, c walk.Counterexample) (*traces.Trace, error) {
	plain := walk.Begin(sys, sys.NewMachine(variable, false))
	var verdict walk.Verdict
	if c.Property != NoProperty {
		end := plain.Clone().Until(ctx)
		verdict = walk.Judge(end, c)
		if end.Err != nil {
			return nil, end.Err
		} else if !verdict.Violates {
			return nil, fmt.Errorf("internal error in mc, please report it: the counterexample to %s does not replay: %s", sys.Properties[c.Property].Name, verdict.Why)
		}
	}
	o, err := observe(ctx, plain, variable, c.Moves)
	if err != nil {
		return nil, err
	}
	trace := o.trace
	if c.Property == NoProperty {
		return trace, nil
	}
	p := sys.Properties[c.Property]
	trace.Property = traces.Property{Name: p.Name, Kind: string(p.Kind), Doc: sys.Docs[p.Name]}
	if c.Loop > 0 {
		trace.LoopStart = new(len(c.Moves) - c.Loop)
	}
	for _, process := range verdict.Stuck {
		trace.Final[process].Stuck = true
	}
	trace.Summary = o.summary(c, verdict)
	if len(c.Moves) <= mostObserved {
		markIncidental(trace, plain.Clone(), c)
	}
	return trace, newAnalysis(ctx, o, plain, c).explain(c, verdict)
}
