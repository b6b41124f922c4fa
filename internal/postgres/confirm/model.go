package confirm

import (
	"context"
	"fmt"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/target"
	"github.com/mc/mc/traces"
)

// Model is the model's side of a scenario.
type Model struct {
	Name string `json:"name"`
	// Command prints Trace, the counterexample that the recipe follows.
	Command string        `json:"command"`
	Trace   *traces.Trace `json:"trace"`
	// Like lists the variants whose verdict on Property agrees with what the
	// servers did, and Unlike the others. Both are empty after CouldNotTell.
	Property string   `json:"property"`
	Like     []string `json:"behaves_like"`
	Unlike   []string `json:"behaves_unlike"`
}

// consult checks the model: nothing that is said of it is stored here.
func consult(ctx context.Context, s *Scenario, verdict Verdict, found finding) (Model, error) {
	command := target.Target{Ref: s.model, Config: checker.Config{Variant: s.variant, Params: s.params}}.Command([]string{s.story})
	out := Model{Name: s.model, Command: command, Property: s.property, Like: []string{}, Unlike: []string{}}
	m, err := checker.Load(s.model)
	if err != nil {
		return out, err
	}
	check := func(variant, property string, skipTraces bool) (checker.PropertyResult, error) {
		result, err := m.Check(ctx, checker.Options{
			Config: checker.Config{Variant: variant, Params: s.params}, Properties: []string{property}, SkipTraces: skipTraces,
		})
		if err != nil {
			return checker.PropertyResult{}, err
		}
		for _, p := range result.Properties {
			if p.Name == property {
				return p, nil
			}
		}
		return checker.PropertyResult{}, fmt.Errorf("model %s has no property %s", s.model, property)
	}
	story, err := check(s.variant, s.story, false)
	out.Trace = story.Trace
	// A deadlock that never formed says nothing about whether it would be detected.
	if err != nil || verdict == CouldNotTell || verdict == NotReproduced && s.story != s.property {
		return out, err
	}
	for _, variant := range s.rivals {
		switch p, err := check(variant, s.property, true); {
		case err != nil:
			return out, err
		case p.Verdict == checker.Unknown:
		case (p.Verdict == checker.Violated) == found.violated:
			out.Like = append(out.Like, variant)
		default:
			out.Unlike = append(out.Unlike, variant)
		}
	}
	return out, nil
}
