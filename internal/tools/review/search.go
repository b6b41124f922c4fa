package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/tools/report"
	"github.com/mc/mc/traces"
)

// Result is what became of one scenario.
type Result struct {
	// Number counts the plan's scenarios from 1.
	Number int     `json:"number"`
	Base   Outcome `json:"base"`
	Head   Outcome `json:"head"`
	// Ran holds the indexes of the plan's Lines that it ran.
	Ran     []int   `json:"ran"`
	Seconds float64 `json:"seconds"`
}

// Outcome is one search.
type Outcome struct {
	Properties []Property `json:"properties"`
	// Cut says why a limit or an interrupt ended it early.
	Cut     string              `json:"cut,omitempty"`
	Traps   []checker.Unchecked `json:"traps,omitempty"`
	Vacuous []checker.Vacuity   `json:"vacuous,omitempty"`
	States  int64               `json:"states"`
	Cached  bool                `json:"cached"`
}

// Property is the verdict on one property.
type Property struct {
	Name    string          `json:"name"`
	Kind    string          `json:"kind"`
	Doc     string          `json:"doc,omitempty"`
	Verdict checker.Verdict `json:"verdict"`
	Trace   *traces.Trace   `json:"trace,omitempty"`
}

// property returns one with no verdict if the model has none of this name.
func (o Outcome) property(name string) Property {
	if i := slices.IndexFunc(o.Properties, func(p Property) bool { return p.Name == name }); i >= 0 {
		return o.Properties[i]
	}
	return Property{}
}

// searched is an outcome with what it ran, as the cache keeps it.
type searched struct {
	Outcome  Outcome  `json:"outcome"`
	Coverage coverage `json:"coverage"`
	// crowded is true if it was cut short for want of memory that other searches may have held.
	crowded bool
}

// A broken patch can make a search endless, so unless the user sets a limit, the tree
// gets this many times the states of the base.
const (
	stateFactor = 10
	leastStates = 2_000_000
)

// inShard deals the scenarios like cards, since neighbours tend to cost about the same.
func inShard(index, shard, shards int) bool { return index%shards == shard-1 }

// Search runs one of several shards of the scenarios, counted from 1, and calls done
// after each scenario, never concurrently. Once ctx has ended, the rest are cut short.
func (r *Review) Search(ctx context.Context, shard, shards int, done func(Result)) ([]Result, error) {
	// Each search has all the threads, but it starts and ends on one, so a few run at once.
	const mostAtOnce = 4
	var (
		mu      sync.Mutex
		results []Result
		again   []int
		enough  bool
	)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	search := func(ctx context.Context, index int, alone bool) error {
		result, crowded, err := r.searchBoth(ctx, index)
		mu.Lock()
		defer mu.Unlock()
		switch {
		case err != nil || enough:
		case crowded && !alone:
			again = append(again, index)
		default:
			results = append(results, result)
			done(result)
			enough = r.options.FailFast && r.Case(result).Outcome == report.Failed
		}
		if enough {
			stop()
		}
		return err
	}
	lanes := min(r.options.Search.Workers, mostAtOnce)
	group, shared := errgroup.WithContext(ctx)
	group.SetLimit(lanes)
	for index := range r.Scenarios {
		if inShard(index, shard, shards) {
			group.Go(func() error { return search(shared, index, lanes == 1) })
		}
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for _, index := range again {
		if err := search(ctx, index, true); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(results, func(a, b Result) int { return a.Number - b.Number })
	return results, nil
}

// request is one search: of a scenario, by its index, in one side.
type request struct {
	scenario  int
	protocol  *protocol
	side      side
	maxStates int64
	// traced asks for the runs that violate properties. only, if set, names the properties to judge.
	traced bool
	only   []string
}

func (r *Review) searchBoth(ctx context.Context, index int) (_ Result, crowded bool, err error) {
	began, scenario := time.Now(), r.Scenarios[index]
	p := r.protocols[slices.IndexFunc(r.protocols, func(p *protocol) bool { return p.name == scenario.Protocol })]
	var found [2]searched
	asked := [2]request{{scenario: index, protocol: p, side: base, maxStates: r.options.Search.MaxStates}}
	if found[base], err = r.searchSide(ctx, asked[base]); err != nil {
		return Result{}, false, fmt.Errorf("in the base, %s: %w", scenario.Name(), err)
	}
	found[head], asked[head] = found[base], asked[base]
	if was := found[base].Outcome; p.on[head] != p.on[base] {
		limit := cmp.Or(r.options.Search.MaxStates, max(leastStates, stateFactor*was.States))
		asked[head] = request{scenario: index, protocol: p, side: head, maxStates: limit, traced: !was.hasViolation()}
		found[head], err = r.searchSide(ctx, asked[head])
	}
	if err == nil {
		err = r.addRuns(ctx, asked, &found)
	}
	if err != nil {
		return Result{}, false, fmt.Errorf("%s: %w", scenario.Name(), err)
	}
	result := Result{Number: index + 1, Base: found[base].Outcome, Head: found[head].Outcome, Ran: []int{}, Seconds: time.Since(began).Seconds()}
	for i, line := range r.Lines {
		if slices.ContainsFunc(line.probes, func(p probe) bool { return p.ran(found[p.side].Coverage) }) {
			result.Ran = append(result.Ran, i)
		}
	}
	return result, found[base].crowded || found[head].crowded, nil
}

func (r *Review) searchSide(ctx context.Context, q request) (searched, error) {
	scenario, p := r.Scenarios[q.scenario], q.protocol
	key := fmt.Sprintf("%q %x %q %s %t %q", p.name, p.content[q.side], scenario.Settings, cmp.Or(r.options.Search.Reduce, checker.ReduceAuto), q.traced, q.only)
	if found, ok := r.cache.get(key); ok {
		return found, nil
	}
	if ctx.Err() != nil {
		return searched{Outcome: Outcome{Cut: "it was interrupted before it began"}}, nil //nolint:nilerr // an interrupt is no error
	}
	if r.options.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, r.options.Timeout)
		defer cancel()
	}
	options := r.options.Search
	options.Params, options.MaxStates, options.Properties, options.SkipTraces = scenario.Settings, q.maxStates, q.only, !q.traced
	options.All, options.Cover, options.Strict = true, true, q.only == nil
	options.Progress = func(at checker.Progress) {
		r.options.Progress(fmt.Sprintf("[%d/%d] %s, in the %s: %s, %s", q.scenario+1, len(r.Scenarios), scenario.Name(),
			[]string{"base", "tree"}[q.side], words.Count(at.States, "state", "states"), at.Elapsed.Round(time.Second)))
	}
	result, err := p.on[q.side].Check(ctx, options)
	if err != nil {
		return searched{}, err
	}
	found := searched{Outcome: Outcome{Traps: result.Unchecked, Vacuous: result.Vacuous, States: result.States}, Coverage: newCoverage(result.Coverage)}
	for _, p := range result.Properties {
		found.Outcome.Properties = append(found.Outcome.Properties, Property{p.Name, p.Kind, p.Doc, p.Verdict, p.Trace})
	}
	atStateLimit := q.maxStates > 0 && result.States >= q.maxStates
	switch {
	case !result.Limited && q.traced && slices.ContainsFunc(found.Outcome.Properties, Property.lacksRun):
		// A limit came while the runs were worked out. The verdicts stand, but another review may do better.
	case !result.Limited:
		r.cache.put(key, found)
	case atStateLimit && r.options.Search.MaxStates == 0:
		found.Outcome.Cut = fmt.Sprintf("it has over %d times the states of the base; --max-states allows more", stateFactor)
	default:
		found.Outcome.Cut, found.crowded = result.Stopped, ctx.Err() == nil && !atStateLimit
	}
	return found, nil
}
