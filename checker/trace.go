package checker

import (
	"context"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/story"
	"github.com/mc/mc/checker/internal/walk"
	"github.com/mc/mc/traces"
)

// polish makes a counterexample easier to read. A roundabout one, which did not
// come from a search of every state, is shortened too.
func polish(sys *interp.System, variable []bool, c walk.Counterexample, roundabout bool) walk.Counterexample {
	first := walk.Begin(sys, sys.NewMachine(variable, false))
	switch {
	case sys.Properties[c.Property].Kind.IsLiveness():
		// Reordering the stem could pass through the goal, or miss the trigger.
		stem := len(c.Moves) - c.Loop
		tidy := c
		tidy.Moves = append(walk.Untangle(first, c.Moves[:stem:stem]), c.Moves[stem:]...)
		if walk.Judge(first, tidy).Violates {
			return tidy
		}
	default:
		if roundabout && len(c.Moves) > 1 {
			if short := walk.Shorten(first, c); len(short.Moves) < len(c.Moves) {
				short.Moves = walk.Untangle(first, short.Moves)
				return short
			}
		}
	}
	return c
}

// tell checks a run on the plain interpreter, and returns it as a trace.
func (m *Model) tell(sys *interp.System, variable []bool, c walk.Counterexample) (*traces.Trace, error) {
	trace, err := story.Tell(sys, variable, c)
	if err != nil {
		return nil, err
	}
	m.label(withoutLogs(trace), sys)
	return trace, nil
}

// withoutLogs drops the patterns that model.Log gives, which mean something only beside a real log.
func withoutLogs(trace *traces.Trace) *traces.Trace {
	for i := range trace.Steps {
		trace.Steps[i].Logs = nil
	}
	return trace
}

// label adds what a trace needs to stand alone: the model's name, settings and text.
func (m *Model) label(trace *traces.Trace, sys *interp.System) {
	trace.Model, trace.Ref, trace.Variant = m.build.loaded.Name, m.ref, sys.Variant
	trace.Params, trace.Sources = []traces.Param{}, map[string]string{}
	for _, p := range sys.Params {
		trace.Params = append(trace.Params, traces.Param{Name: p.Name, Value: p.Value})
	}
	named := map[string]bool{}
	for _, step := range trace.Steps {
		named[step.File] = true
	}
	for _, standing := range trace.Final {
		named[standing.File] = true
	}
	for name, text := range m.sources() {
		if named[name] {
			trace.Sources[name] = text
		}
	}
}

func (m *Model) sources() map[string]string {
	sources := map[string]string{}
	for _, file := range m.build.loaded.Files {
		sources[file.Name] = string(file.Text)
	}
	return sources
}

// Replay runs a saved trace again under config, which need not be the one that
// it was found with, and on a model that may have been edited since.
func (m *Model) Replay(ctx context.Context, saved *traces.Trace, config Config) (_ *Replay, err error) {
	defer m.build.finish(&err)
	sys, err := m.build.setUp(config)
	if err != nil {
		return nil, err
	}
	r, err := story.Replay(ctx, sys, saved, m.sources())
	if err != nil {
		return nil, err
	}
	m.label(withoutLogs(r.Trace), sys)
	return &Replay{Trace: r.Trace, Parted: r.Parted, Violated: r.Violated, Reason: r.Reason}, nil
}
