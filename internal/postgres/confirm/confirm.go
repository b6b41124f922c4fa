// Package confirm runs fixed recipes on throwaway PostgreSQL servers, to show whether
// a given build has a fault that a built-in model finds.
package confirm

import (
	"context"
	"fmt"
)

// Verdict says whether the servers showed the fault.
type Verdict string

// The verdicts.
const (
	Reproduced    Verdict = "reproduced"
	NotReproduced Verdict = "not reproduced"
	CouldNotTell  Verdict = "could not tell"
)

// Options says how the servers are run.
type Options struct {
	// User is the account that runs them. Root must name one.
	User string
	// Keep leaves the folder with the clusters and their logs.
	Keep bool
	// Progress, if set, is told of each trial as it begins.
	Progress func(string)
}

// Step is something that the servers did, or that was done to them.
type Step struct {
	Seconds float64 `json:"seconds"`
	Text    string  `json:"text"`
	cue     cue
}

// Trial is one run of a recipe.
type Trial struct {
	Verdict Verdict `json:"verdict"`
	Finding string  `json:"finding"`
	Steps   []Step  `json:"steps"`
	// Log is the subscriber's log, if it was kept.
	Log string `json:"log,omitempty"`
}

// Result is the outcome of one scenario on one build.
type Result struct {
	Scenario string  `json:"scenario"`
	Build    Build   `json:"build"`
	Verdict  Verdict `json:"verdict"`
	Reason   string  `json:"reason"`
	// Run is the last of Trials trials.
	Run     Trial `json:"run"`
	Trials  int   `json:"trials"`
	Control Trial `json:"control"`
	Model   Model `json:"model"`
	// Folder holds the clusters and their logs, if they were kept.
	Folder string `json:"folder,omitempty"`

	scenario *Scenario
}

// maxTrials bounds the repeats of a recipe that went astray or may have missed a race.
const maxTrials = 3

// Run runs a scenario and its control. An error means that no server could be
// made; what goes wrong later, a cancelled context included, is CouldNotTell.
func Run(ctx context.Context, s *Scenario, build Build, opts Options) (result *Result, err error) {
	result = &Result{Scenario: s.Name, Build: build, Verdict: CouldNotTell, Reason: "interrupted", scenario: s}
	l, err := openLab(ctx, build, opts.User)
	if err != nil {
		if ctx.Err() != nil {
			return result, nil
		}
		return nil, err
	}
	if opts.Keep {
		result.Folder = l.dir
	} else {
		defer func() {
			result.Run.Log, result.Control.Log = "", ""
			removeErr := l.remove()
			if err == nil {
				err = removeErr
			}
		}()
	}

	repeat := func(kind string, control bool, again func(Verdict) bool) (trial Trial, found finding, n int) {
		for n = 1; ; n++ {
			if opts.Progress != nil {
				opts.Progress(fmt.Sprintf("%s on PostgreSQL %s: %s %d", s.Name, build.Version, kind, n))
			}
			trial, found = l.try(ctx, s, fmt.Sprint(kind, n), control)
			if n == maxTrials || ctx.Err() != nil || !again(trial.Verdict) {
				return trial, found, n
			}
		}
	}
	var found finding
	result.Run, found, result.Trials = repeat("trial", false, func(v Verdict) bool {
		return v == CouldNotTell || v == NotReproduced && s.racy
	})
	if result.Run.Verdict != CouldNotTell {
		result.Control, _, _ = repeat("control", true, func(v Verdict) bool { return v == CouldNotTell })
	}
	result.Verdict, result.Reason = judge(result.Run, result.Control)
	if ctx.Err() == nil {
		result.Model, err = consult(ctx, s, result.Verdict, found)
	}
	return result, err
}

// judge trusts a trial only if its control came out clean.
func judge(run, control Trial) (Verdict, string) {
	switch {
	case run.Verdict == CouldNotTell:
		return CouldNotTell, run.Finding
	case control.Verdict == CouldNotTell:
		return CouldNotTell, "the control did not finish: " + control.Finding
	case control.Verdict == Reproduced:
		return CouldNotTell, "the control shows the fault too: " + control.Finding
	}
	return run.Verdict, run.Finding
}
