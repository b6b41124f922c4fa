package checker

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/search"
	"github.com/mc/mc/checker/internal/story"
	"github.com/mc/mc/checker/internal/walk"
	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/traces"
)

// polish makes a counterexample easier to read. A roundabout one, which did not
// come from a search of every state, is shortened too.
func polish(ctx context.Context, sys *interp.System, variable []bool, c walk.Counterexample, roundabout bool) walk.Counterexample {
	first := walk.Begin(sys, sys.NewMachine(variable, false)).Until(ctx)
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

// addTraces gives the violated properties their traces, as far as the limits allow.
func (m *Model) addTraces(r *Result, config search.Config, found *search.Result) (err error) {
	ctx, reserve, stop := search.WithinMemory(config.Grace, config.MaxMemory)
	defer stop()
	untold := 0
	for i, f := range found.Findings {
		p := &r.Properties[i]
		if f.Run != nil {
			reserve(len(f.Run.Moves) * bytesPerStep)
		}
		if f.Run != nil && ctx.Err() == nil {
			p.Trace, err = m.tell(ctx, config.Sys, found.Variable, polish(ctx, config.Sys, found.Variable, *f.Run, found.Reduced))
		}
		if err != nil && ctx.Err() == nil {
			return err
		}
		if p.Trace == nil && (f.Run != nil || f.Untraced) {
			untold++
		}
	}
	if untold > 0 {
		r.Remarks = append(r.Remarks, fmt.Sprintf("%s not worked out, because %v",
			words.Count(untold, "counterexample was", "counterexamples were"), search.Interruption(ctx)))
	}
	return nil
}

// tell checks a run on the plain interpreter, and returns it as a trace.
func (m *Model) tell(ctx context.Context, sys *interp.System, variable []bool, c walk.Counterexample) (*traces.Trace, error) {
	trace, err := story.Tell(ctx, sys, variable, c)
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
	sources := m.sources()
	include := func(file string) {
		if text, known := sources[file]; known {
			trace.Sources[file] = text
		}
	}
	includeAll := func(stack []traces.Frame) {
		for _, frame := range stack {
			include(frame.File)
		}
	}
	for _, step := range trace.Steps {
		include(step.File)
		includeAll(step.Stack)
		if step.Begins != nil {
			include(step.Begins.File)
		}
	}
	for _, standing := range trace.Final {
		include(standing.File)
		includeAll(standing.Stack)
	}
	if i := slices.IndexFunc(sys.Properties, func(p interp.Property) bool { return p.Name == trace.Property.Name }); i >= 0 {
		include(sys.Properties[i].Position.Filename)
	}
	if trace.Condition != nil {
		for i, line := range trace.Condition.Lines {
			include(line.File)
			trace.Condition.Lines[i].Text = quote(sources[line.File], line.Line)
		}
	}
}

func quote(source string, line int) string { return words.Statement(strings.Split(source, "\n"), line) }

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
	r, err := story.Replay(ctx, sys, saved, m.sources(), nil)
	if err != nil {
		return nil, err
	}
	m.label(withoutLogs(r.Trace), sys)
	return &Replay{Trace: r.Trace, Parted: r.Parted, Violated: r.Violated, Reason: r.Reason}, nil
}
