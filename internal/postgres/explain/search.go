package explain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/postgres/health"
	"github.com/mc/mc/internal/postgres/history"
	"github.com/mc/mc/internal/target"
)

type searcher struct {
	opts Options
	// given is Options.Model, or nil.
	given *checker.Model
	// own is the name under which Options.Model is given episodes: a protocol's, if it has its sizes.
	own string
	// ownLines is set if it has no protocol's.
	ownLines *ownLines
	// ignored has, by model, the properties that even a healthy server's plainest log violates.
	ignored  map[string][]string
	attempts map[attemptKey]*attempt
}

type attemptKey struct {
	episode *Episode
	variant string
}

// An attempt is one search of one variant.
type attempt struct {
	Fit
	watcher *watcher
	found   *checker.Followed
}

func newSearcher(opts Options) (*searcher, error) {
	s := &searcher{opts: opts, ignored: map[string][]string{}, attempts: map[attemptKey]*attempt{}}
	if opts.Model == "" {
		if opts.Config.Variant != "" || len(opts.Config.Params) > 0 {
			return nil, errors.New("--variant and -D need --model")
		}
		return s, nil
	}
	load, isBuiltin := builtins[opts.Model]
	if !isBuiltin {
		load = func() (*checker.Model, error) { return target.Load(opts.Model) }
	}
	m, err := load()
	if err != nil {
		return nil, err
	}
	description, err := m.Describe(opts.Config)
	if err != nil {
		return nil, err
	}
	lacks := func(size string) bool { return !hasParam(description, size) }
	if i := slices.IndexFunc(protocols, func(p protocol) bool { return !slices.ContainsFunc(p.sizes, lacks) }); i >= 0 {
		s.own = protocols[i].model
	} else {
		s.own, s.ownLines = description.Name, &ownLines{vocabulary: vocabulary(m)}
		if len(s.ownLines.vocabulary) == 0 {
			return nil, fmt.Errorf("model %s has no model.Log call with a literal format, so it says nothing of logs", s.own)
		}
	}
	s.given = m
	return s, nil
}

// builtins compiles each protocol's model once, when it is first needed.
var builtins = func() map[string]func() (*checker.Model, error) {
	loaders := map[string]func() (*checker.Model, error){}
	for _, p := range protocols {
		loaders[p.model] = sync.OnceValues(func() (*checker.Model, error) { return checker.Load(p.model) })
	}
	return loaders
}()

func (s *searcher) model(name string) (*checker.Model, error) {
	if s.given != nil {
		return s.given, nil
	}
	return builtins[name]()
}

func hasParam(d *checker.Description, name string) bool {
	return slices.ContainsFunc(d.Params, func(p checker.Param) bool { return p.Name == name })
}

// episodes cuts a log for the models in use.
func (s *searcher) episodes(log *history.Log, waits []*health.Wait) []episode {
	if s.ownLines != nil {
		return s.ownLines.episodes(s.own, log.Last, s.opts.Settle)
	}
	return slices.DeleteFunc(builtinEpisodes(log, waits, s.opts.Settle), func(e episode) bool { return s.own != "" && e.model != s.own })
}

// judge gives an episode the verdict of the variants that the server may have. With
// all, it tries the others too, which changes no verdict.
func (s *searcher) judge(ctx context.Context, e *Episode, all bool) error {
	e.Params, e.Variants = map[string]string{}, []Fit{}
	maps.Copy(e.Params, e.source.params)
	maps.Copy(e.Params, s.opts.Config.Params)
	if e.source.tooLarge != "" {
		e.Verdict, e.Reason = Undecided, e.source.tooLarge
		return nil
	}
	deciding, others, err := s.variants(e)
	if err != nil {
		return err
	}
	if err := s.learnIgnored(ctx, e.Model); err != nil {
		return err
	}
	attempts, err := s.try(ctx, e, deciding[:1])
	if err == nil && (all || attempts[0].Verdict != Healthy) {
		attempts, err = s.try(ctx, e, deciding)
	}
	if err != nil {
		return err
	}
	e.conclude(attempts)
	if all {
		more, err := s.try(ctx, e, others)
		if err != nil {
			return err
		}
		attempts = append(attempts, more...)
	}
	for _, a := range attempts {
		e.Variants = append(e.Variants, a.Fit)
	}
	return nil
}

// variants parts those that the server may have from the rest. Which of a user's model it has is not known.
func (s *searcher) variants(e *Episode) (deciding, others []string, err error) {
	m, err := s.model(e.Model)
	if err != nil {
		return nil, nil, err
	}
	description, err := m.Describe(s.opts.Config)
	if err != nil {
		return nil, nil, err
	}
	// A user's copy of a model may have lost a parameter that the episode only pins.
	maps.DeleteFunc(e.Params, func(name, _ string) bool { return s.own != "" && !hasParam(description, name) })
	if s.opts.Config.Variant != "" || len(description.Variants) == 0 {
		return []string{description.Variant}, nil, nil
	}
	_, builtin := builtins[cmp.Or(s.opts.Model, e.Model)]
	for _, v := range description.Variants {
		if !builtin || v.Name == cmp.Or(e.source.variant, description.Variant) {
			deciding = append(deciding, v.Name)
		} else {
			others = append(others, v.Name)
		}
	}
	return deciding, others, nil
}

// learnIgnored finds the properties that the shipped code violates in every run that
// gives a protocol's plainest log. They are questions of design, and say nothing of one server.
func (s *searcher) learnIgnored(ctx context.Context, model string) error {
	i := slices.IndexFunc(protocols, func(p protocol) bool { return p.model == model && p.plainest != nil })
	if _, known := s.ignored[model]; known || i < 0 || s.ownLines != nil {
		return nil
	}
	shipped, err := builtins[model]()
	if err != nil {
		return err
	}
	plainest := protocols[i].plainest()
	a := &attempt{watcher: newWatcher(plainest.events)}
	err = a.run(ctx, shipped, plainest.params, nil, DefaultMaxStates)
	s.ignored[model] = a.Violates
	return err
}

// try searches the variants side by side, each at most once.
func (s *searcher) try(ctx context.Context, e *Episode, variants []string) ([]*attempt, error) {
	m, err := s.model(e.Model)
	if err != nil {
		return nil, err
	}
	attempts, errs := make([]*attempt, len(variants)), make([]error, len(variants))
	var group sync.WaitGroup
	cores := make(chan struct{}, min(runtime.GOMAXPROCS(0), mostSearches))
	for i, variant := range variants {
		if attempts[i] = s.attempts[attemptKey{e, variant}]; attempts[i] != nil {
			continue
		}
		a := &attempt{Fit: Fit{Variant: variant}, watcher: newWatcher(e.source.events)}
		attempts[i], s.attempts[attemptKey{e, variant}] = a, a
		group.Go(func() {
			cores <- struct{}{}
			defer func() { <-cores }()
			errs[i] = a.run(ctx, m, e.Params, s.ignored[e.Model], s.opts.MaxStates)
		})
	}
	group.Wait()
	if i := slices.IndexFunc(errs, func(err error) bool { return err != nil }); i >= 0 {
		return nil, errs[i]
	}
	return attempts, nil
}

// mostSearches bounds the memory of searches that run at once.
const mostSearches = 4

func (a *attempt) run(ctx context.Context, m *checker.Model, params map[string]string, ignored []string, maxStates int) (err error) {
	a.found, err = m.Follow(ctx, checker.FollowOptions{
		Config: checker.Config{Variant: a.Variant, Params: params}, Watcher: a.watcher, Ignore: ignored, MaxStates: maxStates,
	})
	switch {
	case err != nil:
	case a.found.Stopped != "":
		a.Verdict = Undecided
	case a.found.Trace == nil:
		a.Verdict = Unexplained
	case len(a.found.Violated) > 0:
		a.Verdict, a.Violates = Violated, a.found.Violated
	default:
		a.Verdict = Healthy
	}
	return err
}

func (e *Episode) conclude(attempts []*attempt) {
	kindest := []Verdict{Healthy, Violated, Undecided, Unexplained}
	best := slices.MinFunc(attempts, func(a, b *attempt) int {
		return slices.Index(kindest, a.Verdict) - slices.Index(kindest, b.Verdict)
	})
	// Another variant does not convict a log that the first has not been heard on.
	if best.Verdict == Violated && attempts[0].Verdict == Undecided {
		best = attempts[0]
	}
	e.Verdict, e.Violates, e.Reason = best.Verdict, best.Violates, best.found.Stopped
	furthest := 0
	for _, a := range attempts {
		furthest = max(furthest, a.watcher.furthest)
	}
	if e.Verdict == Unexplained {
		e.Reason = e.source.events[firstLogged(e.source.events, furthest)].String()
	}
	if best.found.Trace != nil && e.Trace != best.found.Trace {
		e.attach(best)
	}
}

// firstLogged skips implied events, which are there for a later line's sake.
func firstLogged(events []event, i int) int {
	for i = min(i, len(events)-1); i < len(events)-1 && events[i].record == nil; {
		i++
	}
	return i
}
