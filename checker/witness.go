package checker

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mc/mc/checker/internal/fault"
	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/search"
	"github.com/mc/mc/checker/internal/story"
	"github.com/mc/mc/checker/internal/vocab"
	"github.com/mc/mc/checker/internal/walk"
	"github.com/mc/mc/traces"
)

// Witness is the outcome of Model.Witness.
type Witness struct {
	// Result describes the search, and has no Properties. Its Verdict is Holds if there
	// is a run, Violated if there is none, and Unknown if the search was cut short.
	*Result
	// Trace is a short run that gets there.
	Trace *traces.Trace
	// If there is none, HowFar says how far runs get, and Nearest, unless nil, is a run that gets that far.
	HowFar  []Obstacle
	Nearest *traces.Trace
}

// Obstacle is a place that no run gets past, and a sentence about it.
type Obstacle struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

// Witness searches for a run that meets the Sometimes property named what, or that
// executes the line FILE:LINE. No property is checked on the way, but a run ends where
// it fails an Assert. Of the options it uses the Config, the workers, the reduction,
// the store and the limits.
func (m *Model) Witness(ctx context.Context, what string, options Options) (_ *Witness, err error) {
	q := &question{Model: m, build: m.build, what: what, began: time.Now()}
	defer func() { q.build.finish(&err) }()
	defer fault.CatchBug(&err)
	grace, stop := withGrace(ctx, q.began)
	defer stop()
	q.grace, q.options = grace, Options{
		Config: options.Config, Workers: options.Workers, Reduce: options.Reduce, Store: options.Store,
		MaxStates: options.MaxStates, MaxMemory: options.MaxMemory, Progress: options.Progress,
	}
	if err := q.configure(); err != nil {
		return nil, err
	}
	sys := q.config.Sys
	if i := slices.IndexFunc(sys.Properties, func(p interp.Property) bool { return p.Name == what }); i >= 0 {
		return q.meet(ctx, sys.Properties[i])
	}
	if colon := strings.LastIndexByte(what, ':'); colon > 0 {
		if line, err := strconv.Atoi(what[colon+1:]); err == nil {
			return q.reach(ctx, what[:colon], line)
		}
	}
	return nil, q.unknown()
}

// question is one call of Model.Witness.
type question struct {
	*Model
	build   *build
	what    string
	options Options
	config  search.Config
	began   time.Time
	grace   context.Context
}

func (q *question) configure() (err error) {
	q.config, err = q.build.searchConfig(q.options, q.began)
	q.config.Grace = q.grace
	return err
}

func (q *question) unknown() error {
	var names []string
	for _, p := range q.config.Sys.Properties {
		if p.Kind == vocab.Sometimes {
			names = append(names, p.Name)
		}
	}
	return fault.New("%s; or give a line as FILE:LINE", fault.Unknown("Sometimes property", q.what, names).Message)
}

// refute searches for a counterexample to a system's last property.
func (q *question) refute(ctx context.Context, sys *interp.System) (*search.Result, *walk.Counterexample, error) {
	config := q.config
	config.Sys, config.Properties = sys, []int{len(sys.Properties) - 1}
	found, err := search.Run(ctx, config)
	if err != nil || found.Findings[0].Run == nil {
		return found, nil, err
	}
	return found, new(polish(q.grace, sys, found.Variable, *found.Findings[0].Run, found.Reduced)), nil
}

// answer sums up a search, and the run that it has found, if any.
func (q *question) answer(found *search.Result, trace *traces.Trace) *Witness {
	r := q.build.summarise(q.config, found)
	r.addUnchecked(found.Traps, trace == nil)
	switch {
	case trace != nil:
		r.Verdict, r.Stopped, r.Limited = Holds, "", false
	case found.Findings[0].Verdict == search.Holds:
		r.Verdict = Violated
	case found.Findings[0].Verdict == search.Violated:
		r.Verdict, r.Stopped, r.Limited = Unknown, "there is such a run, but the limits left no room to work it out", true
	case r.Stopped == "":
		r.Verdict, r.Stopped = Unknown, "a process fails before its first step"
	default:
		r.Verdict = Unknown
	}
	r.Elapsed = time.Since(q.began)
	return &Witness{Result: r, Trace: trace}
}

// tell returns no trace, and no error, if the limits are reached first.
func (q *question) tell(sys *interp.System, variable []bool, c walk.Counterexample, more []interp.Move) (*traces.Trace, error) {
	ctx, reserve, stop := search.WithinMemory(q.grace, q.config.MaxMemory)
	defer stop()
	reserve(len(c.Moves) * bytesPerStep)
	trace, err := story.TellWitness(ctx, sys, variable, c, more)
	if err != nil && ctx.Err() != nil {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	q.label(withoutLogs(trace), q.config.Sys)
	return trace, nil
}

// meet answers for a Sometimes property.
func (q *question) meet(ctx context.Context, p interp.Property) (*Witness, error) {
	if p.Kind != vocab.Sometimes {
		return nil, fault.New("%s is of the kind %s, and only a Sometimes has a witness; --property %[1]s looks for a run that violates it", p.Name, p.Kind)
	}
	sys := q.config.Sys.Denying(p)
	found, c, err := q.refute(ctx, sys)
	var trace *traces.Trace
	if c != nil {
		trace, err = q.tell(sys, found.Variable, *c, nil)
	}
	if err != nil {
		return nil, err
	}
	if trace != nil {
		when := "After the last step"
		if len(trace.Steps) == 0 {
			when = "In the first state"
		}
		trace.Witness, trace.Summary = p.Name, fmt.Sprintf("%s, the condition at %s:%d is true.", when, p.Position.Filename, p.Position.Line)
	}
	w := q.answer(found, trace)
	if w.Verdict == Violated {
		err = q.explainUnmet(ctx, w, p, found)
	}
	return w, err
}

// reach answers for a line.
func (q *question) reach(ctx context.Context, file string, line int) (*Witness, error) {
	name, err := q.findFile(file)
	if err != nil {
		return nil, err
	}
	statements, err := q.statementsAt(name, line)
	if err != nil {
		return nil, err
	}
	found, trace, err := q.runTo(ctx, statements)
	if err != nil {
		return nil, err
	}
	w := q.answer(found, trace)
	if w.Verdict == Violated {
		err = q.explainUnreached(ctx, w, statements, found.Covered)
	}
	return w, err
}

// runTo finds a run that executes one of some statements, which are on one line.
func (q *question) runTo(ctx context.Context, statements []int) (*search.Result, *traces.Trace, error) {
	sys, at := q.config.Sys.Forbidding(statements), q.positionOf(statements[0])
	place := fmt.Sprintf("%s:%d", at.File, at.Line)
	found, c, err := q.refute(ctx, sys)
	if err != nil {
		return nil, nil, err
	}
	var trace *traces.Trace
	switch {
	case c != nil:
		process := c.Moves[len(c.Moves)-1].Process
		more := carryOut(walk.Begin(sys, sys.NewMachine(found.Variable, false)), c, at)
		if trace, err = q.tell(sys, found.Variable, *c, more); trace != nil {
			trace.Summary = arrival(trace.Final[process], len(more) > 0, at)
		}
	case slices.ContainsFunc(statements, func(s int) bool { return sys.Covered[s] }):
		if trace, err = q.Model.tell(q.grace, q.config.Sys, found.Variable, walk.Counterexample{Property: story.NoProperty}); trace != nil {
			trace.Summary = "Set-up runs " + place + ", before the first step."
		}
	}
	if trace != nil {
		trace.Witness, trace.Sources[at.File] = place, q.sources()[at.File]
	}
	return found, trace, err
}

// carryOut returns the steps in which a process that has just come to a line does what
// the line says. Coming to it before its first step is then no step of the run.
func carryOut(r *walk.Run, c *walk.Counterexample, line Position) (more []interp.Move) {
	const mostSteps = 4
	process, failed := c.Moves[len(c.Moves)-1].Process, false
	for _, move := range c.Moves {
		outcome := r.Take(move)
		failed = outcome == nil || outcome.Status == vocab.Failed
	}
	for !failed && len(more) < mostSteps && standsAt(r, process, line) {
		outcomes := r.Outcomes(process)
		branch := slices.IndexFunc(outcomes, func(o interp.Outcome) bool { return o.Ordinary() })
		if branch < 0 && len(more) == 0 {
			branch = slices.IndexFunc(outcomes, func(o interp.Outcome) bool { return o.Possible() })
		}
		if branch < 0 {
			break
		}
		more = append(more, interp.Move{Process: process, Branch: branch})
		outcome := r.Take(more[len(more)-1])
		// Coming to the line again would be another execution of it.
		failed = outcome.Status == vocab.Failed || slices.Contains(outcome.Violates, c.Property)
	}
	if c.Moves[0].Branch == interp.AtStart && r.Starts[process].Status != vocab.Failed {
		c.Moves = nil
	}
	return more
}

// standsAt reports whether a process's next step is on a line, or in a library that the line calls.
func standsAt(r *walk.Run, process int, line Position) bool {
	stack, _ := r.Machine.Stack(r.State, process) // a fault comes out when the run is told
	for _, frame := range slices.Backward(stack) {
		if frame.Position.Filename == line.File && frame.Position.Line == line.Line {
			return true
		} else if !frame.Library {
			break
		}
	}
	return false
}

func arrival(who traces.Standing, carriedOut bool, at Position) string {
	place := fmt.Sprintf("%s:%d", at.File, at.Line)
	if !carriedOut && who.File == at.File && who.Line == at.Line && who.Status != traces.Failed && who.Status != traces.Runnable {
		return fmt.Sprintf("At the end, %s has come to %s, and waits there.", who.Process, place)
	}
	return fmt.Sprintf("At the end, %s has executed %s.", who.Process, place)
}
