package mutate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mc/mc/checker"
)

// Case is one variant and size on which mutants are judged.
type Case struct {
	// Name is how reports refer to the case.
	Name string
	checker.Config
	// Properties limits the verdicts that count; empty means all.
	Properties []string
	// Strict also catches a mutant whose pass is vacuous where the original's is not.
	Strict bool
}

// vacuous stands for the verdict of a mutant that only Strict catches.
const vacuous checker.Verdict = "vacuous"

// Baseline is what the unchanged model does in a case.
type Baseline struct {
	Case
	States   int64
	Verdicts map[string]checker.Verdict
	// MaxStates and Timeout bound each search of a mutant.
	MaxStates int64
	Timeout   time.Duration

	vacuities []checker.Vacuity
	// ran holds the starts of the statements that ran, by file.
	ran map[string][]checker.Position
	// searches decide, between them, whether a verdict differs.
	searches []checker.Options
}

// The budget of a mutant's search, unless the user sets one, grows with the original's.
const (
	stateFactor = 10
	leastStates = 100_000
	timeFactor  = 30
	leastTime   = 30 * time.Second
)

// CutError says that a search of the unchanged model did not finish.
type CutError struct{ Case, Reason string }

func (e *CutError) Error() string {
	return fmt.Sprintf("the search of the unchanged model (%s) was cut short, so there are no verdicts to compare with: %s", e.Case, e.Reason)
}

func newBaseline(ctx context.Context, m *checker.Model, c Case, o Options) (*Baseline, error) {
	if o.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, o.Timeout)
		defer cancel()
	}
	search := checker.Options{
		Config: c.Config, Properties: c.Properties, All: true, Strict: c.Strict, Cover: true, SkipTraces: true,
		Workers: o.Workers, MaxStates: o.MaxStates, MaxMemory: o.MaxMemory,
	}
	if o.BaselineProgress != nil {
		search.Progress = func(at checker.Progress) { o.BaselineProgress(c.Name, at) }
	}
	result, err := m.Check(ctx, search)
	if err != nil {
		return nil, err
	}
	if result.Stopped != "" {
		return nil, &CutError{c.Name, result.Stopped}
	}

	b := &Baseline{
		Case: c, States: result.States, Verdicts: map[string]checker.Verdict{},
		MaxStates: o.MaxStates, Timeout: o.Timeout, ran: map[string][]checker.Position{}, vacuities: result.Vacuous,
	}
	if b.MaxStates == 0 {
		b.MaxStates = max(leastStates, stateFactor*result.States)
	}
	if b.Timeout == 0 {
		b.Timeout = max(leastTime, timeFactor*result.Elapsed*time.Duration(o.Workers))
	}
	for _, p := range result.Properties {
		b.Verdicts[p.Name] = p.Verdict
	}
	for _, s := range result.Coverage {
		if s.Ran {
			b.ran[s.Start.File] = append(b.ran[s.Start.File], s.Start)
		}
	}
	b.plan(result.Properties, o.MaxMemory)
	return b, nil
}

// plan picks searches that stop as soon as their outcome is known: one for the
// properties that hold, which ends at a violation, then one for each violated
// property, which ends when it is violated again.
func (b *Baseline) plan(properties []checker.PropertyResult, maxMemory int64) {
	search := func(all bool, names []string) {
		b.searches = append(b.searches, checker.Options{
			Config: b.Config, Properties: names, All: all, Strict: b.Strict, SkipTraces: true,
			Workers: 1, MaxStates: b.MaxStates, MaxMemory: maxMemory,
		})
	}
	if b.Verdicts["assertions"] != checker.Holds {
		search(true, b.Properties) // any other search would stop at the assertion
		return
	}
	var holding, violated []string
	for _, p := range properties {
		if p.Verdict == checker.Holds {
			holding = append(holding, p.Name)
		} else {
			violated = append(violated, p.Name)
		}
	}
	search(false, holding)
	for _, name := range violated {
		search(false, []string{name})
	}
}

func (b *Baseline) admits(m *Mutant) bool { return !slices.ContainsFunc(m.absent, b.runs) }

// runs reports whether the site is reached.
func (b *Baseline) runs(s site) bool {
	return b.runsWithin(s.statement) && (s.enabled == nil || slices.ContainsFunc(s.enabled, b.runsWithin))
}

func (b *Baseline) runsWithin(s span) bool {
	before := func(a, b checker.Position) bool { return a.Line < b.Line || a.Line == b.Line && a.Column < b.Column }
	return slices.ContainsFunc(b.ran[s.start.File], func(p checker.Position) bool {
		return !before(p, s.start) && before(p, s.end)
	})
}

// Status is what became of a mutant.
type Status string

// The statuses. The first three count towards the score.
const (
	Caught    Status = "caught"    // a verdict differs
	Survived  Status = "survived"  // every verdict is the same
	Undecided Status = "undecided" // none is known to differ, and a search was cut short
	Invalid   Status = "invalid"   // it does not compile, or the checker refuses it
	Unreached Status = "unreached" // no case runs the code
)

// Outcome is the judgement on one mutant.
type Outcome struct {
	*Mutant
	Status Status
	// Case is where it was caught, cut short or refused.
	Case string
	// Property is the first whose verdict differs, and Verdict the mutant's.
	Property string
	Verdict  checker.Verdict
	// Reason says why it is undecided or invalid.
	Reason string
}

// judge tries a mutant on the baselines that run its code, until one catches it.
func judge(ctx context.Context, o Options, mutant *Mutant, baselines []*Baseline) (Outcome, error) {
	select {
	case <-ctx.Done():
		return Outcome{Mutant: mutant, Status: Undecided, Reason: "interrupted"}, nil
	default:
	}
	edited, err := o.Edit(mutant.Position.File, mutant.Text())
	switch {
	case ctx.Err() != nil:
		return Outcome{Mutant: mutant, Status: Undecided, Reason: "interrupted"}, nil //nolint:nilerr // an interrupt leaves the mutant undecided
	case err != nil:
		return refusal(mutant, "", err)
	case edited == nil:
		return Outcome{Mutant: mutant, Status: Unreached}, nil
	}
	outcome := Outcome{Mutant: mutant, Status: Survived}
	for _, b := range baselines {
		if !b.admits(mutant) || !slices.ContainsFunc(mutant.sites, b.runs) {
			continue
		}
		for _, search := range b.searches {
			found, err := b.try(ctx, edited, mutant, search)
			if err != nil || found.Status == Caught {
				return found, err
			}
			if found.Status != Survived && outcome.Status != Undecided {
				outcome = found
			}
		}
	}
	return outcome, nil
}

func (b *Baseline) try(ctx context.Context, edited *checker.Model, mutant *Mutant, search checker.Options) (Outcome, error) {
	ctx, cancel := context.WithTimeout(ctx, b.Timeout)
	defer cancel()
	result, err := edited.Check(ctx, search)
	if err != nil {
		return refusal(mutant, b.Name, err)
	}
	for _, p := range result.Properties {
		if was := b.Verdicts[p.Name]; p.Verdict != was && p.Verdict != checker.Unknown && was != checker.Unknown {
			return Outcome{Mutant: mutant, Status: Caught, Case: b.Name, Property: p.Name, Verdict: p.Verdict}, nil
		}
	}
	for _, v := range result.Vacuous {
		if b.Strict && !slices.Contains(b.vacuities, v) {
			return Outcome{Mutant: mutant, Status: Caught, Case: b.Name, Property: v.Name, Verdict: vacuous}, nil
		}
	}
	if len(result.Unchecked) > 0 && !result.Limited {
		// It does not pass, but no property has noticed it either.
		return Outcome{Mutant: mutant, Status: Invalid, Case: b.Name, Reason: result.Stopped}, nil
	}
	if result.Stopped != "" {
		return Outcome{Mutant: mutant, Status: Undecided, Case: b.Name, Reason: result.Stopped}, nil
	}
	return Outcome{Mutant: mutant, Status: Survived}, nil
}

// refusal turns the checker's objection to a mutant into an outcome.
func refusal(mutant *Mutant, inCase string, err error) (Outcome, error) {
	if bad, ok := errors.AsType[*checker.Error](err); ok {
		return Outcome{Mutant: mutant, Status: Invalid, Case: inCase, Reason: bad.Message}, nil
	}
	return Outcome{}, fmt.Errorf("%s:%d: %s: %w", mutant.Path, mutant.Position.Line, mutant.Description, err)
}
