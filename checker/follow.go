package checker

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/mc/mc/checker/internal/follow"
	"github.com/mc/mc/checker/internal/story"
	"github.com/mc/mc/checker/internal/walk"
	"github.com/mc/mc/traces"
)

// Watcher is an automaton that reads a run's model.Log lines. It numbers its own
// positions, and begins at 0. Each method must give the same answer every time.
type Watcher interface {
	// Wrote returns the positions to which a step's lines may lead, best first.
	// None means that the step does not fit.
	Wrote(at, process int, lines []string) []int
	// Holds reports whether a process may not step.
	Holds(at, process int) bool
	// Rested returns the position to which the system's being at rest may lead, or at.
	Rested(at int) int
	// Progress guides the search: more is better. A run fits once it is done.
	Progress(at int) (n int, done bool)
}

// FollowOptions controls Model.Follow.
type FollowOptions struct {
	Config
	Watcher Watcher
	// Ignore names properties that do not count. The model need not have them.
	Ignore []string
	// MaxStates cuts the search short; 0 means no limit. So does the context.
	MaxStates int
}

// Followed is the outcome of Model.Follow.
type Followed struct {
	// Trace is a run that fits. If it is nil then none does, unless Stopped says
	// why the search was cut short.
	Trace   *traces.Trace
	Stopped string
	// Marks has the watcher's positions round each of the trace's steps.
	Marks []Mark
	// Violated lists the properties that the run violates. If there are any, every
	// run that fits violates some property. Liveness is not judged.
	Violated []string
}

// Mark is a watcher's position before and after a step.
type Mark struct{ Before, After int }

// Follow searches for a run that the watcher accepts, and if possible for one that
// violates no property.
func (m *Model) Follow(ctx context.Context, options FollowOptions) (_ *Followed, err error) {
	defer m.build.finish(&err)
	if options.Watcher == nil {
		return nil, &Error{Message: "Follow needs a Watcher"}
	}
	sys, err := m.build.setUp(options.Config)
	if err != nil {
		return nil, err
	}
	config := follow.Config{Sys: sys, Watcher: options.Watcher, MaxStates: options.MaxStates}
	for i, p := range sys.Properties {
		if !slices.Contains(options.Ignore, p.Name) {
			config.Properties = append(config.Properties, i)
		}
	}
	found, err := follow.Run(ctx, config)
	if err != nil {
		return nil, err
	}
	f := &Followed{Stopped: found.Stopped}
	if !found.Fits {
		return f, nil
	}
	run := walk.Counterexample{Property: story.NoProperty}
	for _, step := range found.Steps {
		run.Moves, f.Marks = append(run.Moves, step.Move), append(f.Marks, Mark{step.Before, step.After})
	}
	ctx, stop := withGrace(ctx, time.Now())
	defer stop()
	tell := func(c walk.Counterexample) (*traces.Trace, error) {
		trace, err := story.Tell(ctx, sys, found.Variable, c)
		if err == nil {
			m.label(trace, sys)
		}
		return trace, err
	}
	if f.Trace, err = tell(run); err != nil || len(found.Violations) == 0 {
		return f, err
	}
	for _, v := range found.Violations {
		f.Violated = append(f.Violated, sys.Properties[v.Property].Name)
	}
	// Telling the run up to its first violation checks that on the plain interpreter.
	first := found.Violations[0]
	upTo, err := tell(walk.Counterexample{Property: first.Property, Moves: run.Moves[:first.Steps]})
	if err != nil {
		return nil, err
	}
	if first.Steps == len(run.Moves) {
		f.Trace = upTo
	} else {
		// What matters is what led to the violation.
		for i := range f.Trace.Steps {
			f.Trace.Steps[i].Key, f.Trace.Steps[i].Rank = false, 0
		}
		copy(f.Trace.Steps, upTo.Steps)
		f.Trace.Property, f.Trace.Points = upTo.Property, upTo.Points
		f.Trace.Summary = fmt.Sprintf("The property is violated after step %d; the run then goes on.", first.Steps)
	}
	return f, nil
}
