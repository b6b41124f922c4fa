package subject

import (
	"context"
	"fmt"
	"slices"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/traces"
)

// Retell is for a saved run that parts from a built-in model which mc itself has changed
// since. That says nothing of the fault, so the model is searched for today's run of it.
// Any other replay is returned as it is.
func Retell(ctx context.Context, model *checker.Model, config checker.Config, saved *traces.Trace, replayed *checker.Replay) (*checker.Replay, error) {
	if replayed.Violated || replayed.Parted < 0 || saved.Witness != "" || !slices.Contains(checker.Builtins(), saved.Ref) || !rewritten(model, saved) {
		return replayed, nil
	}
	result, err := model.Check(ctx, checker.Options{Config: config, Properties: []string{saved.Property.Name}})
	if err != nil {
		return nil, err
	}
	for _, p := range result.Properties {
		if p.Name == saved.Property.Name && p.Verdict == checker.Violated {
			reason := "the built-in model has changed since the trace was saved, so this is its present run, found by a search"
			return &checker.Replay{Trace: p.Trace, Parted: replayed.Parted, Violated: true, Reason: reason}, nil
		}
	}
	if !result.Complete {
		return nil, fmt.Errorf("the built-in model has changed since the trace was saved, and the search for its present run stopped: %s", result.Stopped)
	}
	return replayed, nil
}

// rewritten reports whether the model is built in, and has other source than the trace was saved with.
func rewritten(model *checker.Model, saved *traces.Trace) bool {
	files := model.Files()
	for name, text := range saved.Sources {
		if !slices.ContainsFunc(files, func(f checker.File) bool { return f.Name == name && string(f.Text) == text }) {
			return files[0].Path == ""
		}
	}
	return false
}
