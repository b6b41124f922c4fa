package checker

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mc/mc/checker/internal/fault"
	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/story"
	"github.com/mc/mc/checker/internal/vocab"
	"github.com/mc/mc/checker/internal/walk"
	"github.com/mc/mc/traces"
)

// Walk is a run that the caller steers. It never changes: each method returns another.
type Walk struct {
	// Trace is the run so far. It is a counterexample if its end violates a property.
	Trace *traces.Trace
	// Next holds the steps that can be taken, up to 500 of them.
	Next []traces.Step
	// Properties has every property, as the last state finds it.
	Properties []PropertyState
	// Remark is a sentence on how the walk came about, if there is anything to say.
	Remark string

	model       *Model
	config      Config
	sys         *interp.System
	variable    []bool
	moves, next []interp.Move
}

// PropertyState is a property in one state.
type PropertyState struct {
	Property
	// Violated is true if the run ends in a violation of it.
	Violated bool
	// Condition is the value of its condition, or nil if its kind has none.
	Condition *bool
}

// Walk begins in the first state or, if from is not nil, at the end of a saved trace,
// as far as the model follows that.
func (m *Model) Walk(ctx context.Context, config Config, from *traces.Trace) (_ *Walk, err error) {
	defer m.build.finish(&err)
	sys, err := m.build.setUp(config)
	if err != nil {
		return nil, err
	}
	w := &Walk{model: m, config: config, sys: sys, variable: make([]bool, sys.Cells())}
	if from != nil {
		return w.follow(ctx, from)
	}
	walk.Discover(ctx, sys, w.variable)
	return w.after(ctx, nil)
}

// follow returns the walk that takes a trace's steps.
func (w *Walk) follow(ctx context.Context, trace *traces.Trace) (*Walk, error) {
	r, err := story.Replay(ctx, w.sys, trace, w.model.sources(), w.variable)
	if err != nil {
		return nil, err
	}
	base := *w
	base.variable = r.Variable
	next, err := base.after(ctx, r.Moves)
	if err != nil {
		return nil, err
	}
	if r.Violated && len(next.moves) == len(r.Moves) { // only the replay knows of a cycle
		w.model.label(withoutLogs(r.Trace), w.sys)
		next.Trace = r.Trace
		for i := range next.Properties {
			next.Properties[i].Violated = next.Properties[i].Violated || next.Properties[i].Name == r.Trace.Property.Name
		}
	} else if r.Parted >= 0 {
		next.Remark = fmt.Sprintf("The model follows the saved run only up to its step %d: %s.", r.Parted, r.Reason)
	}
	return next, nil
}

// end plays some moves, and returns the run and its last step.
func (w *Walk) end(sys *interp.System, variable []bool, moves []interp.Move) (run *walk.Run, last *interp.Outcome) {
	run = walk.Begin(sys, sys.NewMachine(variable, false))
	for _, move := range moves {
		last = run.Take(move)
	}
	return run, last
}

// after returns the walk that takes these moves.
func (w *Walk) after(ctx context.Context, moves []interp.Move) (*Walk, error) {
	const mostNext = 500
	marked := slices.Clone(w.variable)
	run, last := w.end(w.sys, marked, moves)
	failed := last != nil && last.Status == vocab.Failed
	if !failed && run.MarkWritten(marked) {
		return w.withMarks(ctx, moves, marked)
	}
	next := &Walk{model: w.model, config: w.config, sys: w.sys, variable: w.variable, moves: moves}
	c := walk.Counterexample{Property: story.NoProperty, Moves: moves}
	for i, p := range w.model.build.describe(w.sys).Properties {
		state := PropertyState{Property: p, Violated: run.Broken([]int{i}, last) >= 0}
		if condition := w.sys.Properties[i].Condition; condition.Exists() {
			holds, _ := run.Holds(condition)
			state.Condition = &holds
		}
		if state.Violated && c.Property == story.NoProperty {
			c.Property = i
		}
		next.Properties = append(next.Properties, state)
	}
	if !failed {
		next.next = run.Moves(nil)
		next.next = next.next[:min(mostNext, len(next.next))]
	}
	err := run.Err
	if err == nil {
		next.Trace, err = w.model.tell(ctx, w.sys, w.variable, c)
	}
	if err == nil {
		next.Next, err = story.TellNext(w.sys, w.variable, moves, next.next)
	}
	return next, err
}

// withMarks takes a run again once more cells are known to be written. Reading those is
// now a step, so the moves have to be matched as those of a saved trace are.
func (w *Walk) withMarks(ctx context.Context, moves []interp.Move, marked []bool) (*Walk, error) {
	trace, err := w.model.tell(ctx, w.sys, w.variable, walk.Counterexample{Property: story.NoProperty, Moves: moves})
	if err != nil {
		return nil, err
	}
	base := *w
	base.variable = marked
	return base.follow(ctx, trace)
}

// Take goes on by one of the Next steps.
func (w *Walk) Take(ctx context.Context, next int) (_ *Walk, err error) {
	defer w.model.build.finish(&err)
	if next < 0 || next >= len(w.next) {
		return nil, fault.New("there is no next step number %d", next)
	}
	return w.after(ctx, append(slices.Clip(w.moves), w.next[next]))
}

// Rewind keeps only the first steps.
func (w *Walk) Rewind(ctx context.Context, steps int) (_ *Walk, err error) {
	defer w.model.build.finish(&err)
	if steps < 0 || steps > len(w.moves) {
		return nil, fault.New("the run has no step %d", steps)
	}
	return w.after(ctx, w.moves[:steps])
}

// Seek goes on to a violation or, unless what is empty, to what Model.Witness takes. If it
// finds no way before the context ends, it returns the same run with a Remark.
//
// From the first state this is the whole checker. From any other it is a plain search and then
// random runs, which see no liveness property and no line of a library.
func (w *Walk) Seek(ctx context.Context, what string) (_ *Walk, err error) {
	defer w.model.build.finish(&err)
	if len(w.moves) == 0 {
		return w.seekFromStart(ctx, what)
	}
	if w.Trace.Final[w.moves[len(w.moves)-1].Process].Status == traces.Failed {
		return w.remarking("The run has ended. Go back a step first."), nil
	}
	sys, properties, line, err := w.claim(what)
	if err != nil {
		return nil, err
	}
	marked := slices.Clone(w.variable)
	from, _ := w.end(sys, marked, w.moves)
	sought, err := walk.Seek(ctx, from, marked, properties)
	rest := context.WithoutCancel(ctx)
	switch {
	case err != nil:
		return nil, err
	case sought.Grew:
		again, err := w.withMarks(rest, w.moves, marked)
		if err != nil {
			return nil, err
		}
		return again.Seek(ctx, what)
	case sought.Found.Property >= 0:
		c := walk.Counterexample{Property: sought.Found.Property, Moves: slices.Concat(w.moves, sought.Found.Moves)}
		if line.Line > 0 {
			c.Moves = append(c.Moves, carryOut(walk.Begin(sys, from.Machine), &c, line)...)
		}
		return w.after(rest, c.Moves)
	case sought.Exhausted && what == "":
		return w.remarking("No run from here violates a safety property. Liveness is checked only from the first state."), nil
	case sought.Exhausted:
		return w.remarking("No run from here reaches " + what + "."), nil
	}
	return w.remarking("Nothing was found in the time allowed, which proves nothing."), nil
}

func (w *Walk) remarking(remark string) *Walk {
	same := *w
	same.Remark = remark
	return &same
}

// claim returns a system, and those of its properties whose violation is what is sought.
func (w *Walk) claim(what string) (sys *interp.System, properties []int, line Position, err error) {
	last := []int{len(w.sys.Properties)}
	for i, p := range w.sys.Properties {
		if p.Name == what && p.Kind == vocab.Sometimes {
			return w.sys.Denying(p), last, line, nil
		}
		properties = append(properties, i)
	}
	if what == "" {
		return w.sys, properties, line, nil
	}
	q := &question{Model: w.model, build: w.model.build, what: what, options: Options{Config: w.config}}
	q.config.Sys = w.sys
	colon := strings.LastIndexByte(what, ':')
	if line.Line, err = strconv.Atoi(what[colon+1:]); err != nil || colon <= 0 {
		return nil, nil, line, q.unknown()
	}
	if line.File, err = q.findFile(what[:colon]); err != nil {
		return nil, nil, line, err
	} else if q.build != w.model.build {
		return nil, nil, line, fault.New("%s is a library's, whose lines can be sought only from the first state", line.File)
	}
	statements, err := q.statementsAt(line.File, line.Line)
	return w.sys.Forbidding(statements), last, line, err
}

func (w *Walk) seekFromStart(ctx context.Context, what string) (*Walk, error) {
	var trace *traces.Trace
	var result *Result
	remark := "No run violates a property."
	if what == "" {
		found, err := w.model.Check(ctx, Options{Config: w.config})
		if err != nil {
			return nil, err
		}
		result = found
		for _, p := range slices.Backward(found.Properties) {
			if p.Trace != nil {
				trace = p.Trace
			} else if p.Verdict == Violated {
				remark = p.Name + " is violated, but there is no run to show."
			}
		}
	} else {
		found, err := w.model.Witness(ctx, what, Options{Config: w.config})
		if err != nil {
			return nil, err
		}
		result, trace, remark = found.Result, found.Trace, "No run reaches "+what+"."
		for _, obstacle := range found.HowFar {
			remark += " " + obstacle.Message
		}
	}
	switch {
	case trace != nil:
		return w.follow(context.WithoutCancel(ctx), trace)
	case result.Verdict == Unknown:
		return w.remarking("Nothing was found, but the search was cut short: " + result.Stopped + "."), nil
	}
	return w.remarking(remark), nil
}
