package explain

import (
	"context"
	"errors"
	"io"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/postgres/pglog"
	"github.com/mc/mc/internal/target"
)

type searcher struct {
	opts   Options
	models map[string]*checker.Model
	// own is the name of Options.Model, which is a built-in's if it is a copy of one.
	own      string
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
	s := &searcher{opts: opts, models: map[string]*checker.Model{}, attempts: map[attemptKey]*attempt{}}
	if opts.Model == "" {
		if opts.Config.Variant != "" || len(opts.Config.Params) > 0 {
			return nil, errors.New("--variant and -D need --model")
		}
		return s, nil
	}
	m, err := target.Load(opts.Model)
	if err != nil {
		return nil, err
	}
	description, err := m.Describe(opts.Config)
	if err != nil {
		return nil, err
	}
	s.own = description.Name
	for _, builtin := range checker.Builtins() {
		if strings.ReplaceAll(builtin, "-", "") == s.own {
			s.own = builtin
		}
	}
	s.models[s.own] = m
	return s, nil
}

func (s *searcher) read(input io.Reader) (*pglog.Log, []episode, error) {
	if s.own != "" && !slices.Contains(sizedModels, s.own) {
		return s.readForOwnModel(input)
	}
	log, err := pglog.Read(input, pglog.Options{Prefix: s.opts.Prefix, Keywords: keywords, Keep: isWanted, Failures: true})
	if err != nil || !slices.ContainsFunc(log.Records, func(r pglog.Record) bool { return r.PID != 0 }) {
		return log, nil, err
	}
	episodes := builtinEpisodes(log, s.opts.Settle)
	return log, slices.DeleteFunc(episodes, func(e episode) bool { return s.own != "" && e.model != s.own }), nil
}

// judge tries the variants in their order until one finds the episode healthy, or all of them.
func (s *searcher) judge(ctx context.Context, e *Episode, all bool) error {
	e.Params = map[string]string{}
	maps.Copy(e.Params, e.source.params)
	maps.Copy(e.Params, s.opts.Config.Params)
	if e.source.tooLarge != "" {
		e.Verdict, e.Reason, e.Variants = Undecided, e.source.tooLarge, []Fit{}
		return nil
	}
	variants, err := s.variants(e)
	if err != nil {
		return err
	}
	attempts, err := s.try(ctx, e, variants[:1])
	if err == nil && (all || attempts[0].Verdict != Healthy) {
		attempts, err = s.try(ctx, e, variants)
	}
	if err == nil {
		e.conclude(attempts)
	}
	return err
}

func (s *searcher) variants(e *Episode) (names []string, err error) {
	if s.models[e.Model] == nil {
		if s.models[e.Model], err = checker.Load(e.Model); err != nil {
			return nil, err
		}
	}
	description, err := s.models[e.Model].Describe(checker.Config{Variant: s.opts.Config.Variant, Params: e.Params})
	if err != nil {
		return nil, err
	}
	if s.opts.Config.Variant != "" || len(description.Variants) == 0 {
		return []string{description.Variant}, nil
	}
	for _, v := range description.Variants {
		names = append(names, v.Name)
	}
	return names, nil
}

// try searches the variants side by side, each at most once.
func (s *searcher) try(ctx context.Context, e *Episode, variants []string) ([]*attempt, error) {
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
			errs[i] = a.run(ctx, s.models[e.Model], e.Params, s.opts.MaxStates)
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

func (a *attempt) run(ctx context.Context, m *checker.Model, params map[string]string, maxStates int) (err error) {
	a.found, err = m.Follow(ctx, checker.FollowOptions{
		Config: checker.Config{Variant: a.Variant, Params: params}, Watcher: a.watcher, Ignore: designQuestions, MaxStates: maxStates,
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
	// A design that never shipped does not convict a log that the first has not been heard on.
	if best.Verdict == Violated && attempts[0].Verdict == Undecided {
		best = attempts[0]
	}
	e.Verdict, e.Violates, e.Variants, e.Reason = best.Verdict, best.Violates, nil, best.found.Stopped
	furthest := 0
	for _, a := range attempts {
		e.Variants, furthest = append(e.Variants, a.Fit), max(furthest, a.watcher.furthest)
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
