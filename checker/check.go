package checker

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/mc/mc/checker/internal/fault"
	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/offheap"
	"github.com/mc/mc/checker/internal/search"
	"github.com/mc/mc/checker/internal/store"
	"github.com/mc/mc/checker/internal/vocab"
	"github.com/mc/mc/checker/internal/walk"
)

const maxWorkers = 1024

// Check searches every state of the model. A limit or the end of the context
// gives a Result with Stopped set; errors are for bad models and options.
func (m *Model) Check(ctx context.Context, options Options) (_ *Result, err error) {
	began, b := time.Now(), m.build
	defer b.finish(&err)
	if options.Cover {
		if b, err = m.marked(); err != nil {
			return nil, err
		}
	}
	config, err := b.searchConfig(options, began)
	if err != nil {
		return nil, err
	}
	warnOfStore(config, options)
	grace, stop := withGrace(ctx, began)
	defer stop()
	config.Grace, config.Profiling = grace, profiling(options)
	found, err := search.Run(ctx, config)
	if err != nil {
		return nil, err
	}
	r := b.summarise(config, found)
	r.addVerdicts(found)
	if err := m.addTraces(r, config, found); err != nil {
		return nil, err
	}
	r.addUnchecked(found.Traps, r.Verdict != Violated || options.All)
	if r.Verdict == Holds && !options.SkipTraces {
		if err := walk.Rehearse(config.Sys, found.Variable); err != nil {
			return nil, err
		}
	}
	if r.Complete {
		r.Vacuous = vacuities(config.Sys, found)
	}
	if options.Cover {
		r.Coverage = b.coverage(found.Covered)
	}
	r.Lines, r.UnreachedLines = b.countLines(found.Covered)
	r.Elapsed = time.Since(began)
	r.Profile = newProfile(config, found, r.Elapsed)
	return r, nil
}

// summarise begins a Result with the size of a search.
func (b *build) summarise(config search.Config, found *search.Result) *Result {
	r := &Result{
		Model: b.describe(config.Sys), Complete: found.Complete, Stopped: found.Stopped,
		States: found.States, Transitions: found.Transitions, Depth: found.Depth,
		Reduced: found.Reduced, Remarks: found.Remarks, Exact: config.Store != store.Fingerprint,
	}
	if !r.Exact {
		// Any two states share a 64-bit hash with probability 2^-64.
		r.MissChance = min(1, float64(r.States)*float64(r.States)/(1<<65))
	}
	return r
}

func (b *build) searchConfig(options Options, began time.Time) (config search.Config, err error) {
	options.Store, options.Reduce = cmp.Or(options.Store, StoreFast), cmp.Or(options.Reduce, ReduceAuto)
	kind, ok := storeKinds[options.Store]
	switch {
	case !ok:
		return config, fault.Unknown("store", string(options.Store), []string{"fast", "compact", "disk", "fingerprint"})
	case options.Reduce != ReduceAuto && options.Reduce != ReduceNone:
		return config, fault.Unknown("reduction", string(options.Reduce), []string{"auto", "none"})
	case options.MaxStates < 0 || options.MaxMemory < 0:
		return config, fault.New("a limit cannot be negative")
	}
	config = search.Config{
		All: options.All, Strict: options.Strict, Reduce: options.Reduce == ReduceAuto, Store: kind,
		MaxStates: options.MaxStates, MaxMemory: options.MaxMemory, SkipTraces: options.SkipTraces,
	}
	if config.Workers, err = workers(options.Workers); err != nil {
		return config, err
	}
	if config.Sys, err = b.setUp(options.Config); err != nil {
		return config, err
	}
	if config.Properties, err = selected(config.Sys, options.Properties); err != nil {
		return config, err
	}
	if options.Checkpoint != "" || options.Resume != "" {
		config.Checkpoint = b.checkpoint(config, options)
	}
	if report := options.Progress; report != nil {
		config.Progress = func(p search.Progress) {
			report(Progress{States: p.States, Transitions: p.Transitions, Depth: p.Depth, Memory: offheap.Resident(), Elapsed: time.Since(began)})
		}
	}
	return config, nil
}

func workers(asked int) (int, error) {
	if asked < 0 || asked > maxWorkers {
		return 0, fault.New("the number of workers must be from 1 to %d", maxWorkers)
	}
	return cmp.Or(asked, runtime.GOMAXPROCS(0)), nil
}

// selected returns the named properties and "assertions", or all if none is named.
func selected(sys *interp.System, names []string) (properties []int, err error) {
	var valid []string
	for i, p := range sys.Properties {
		valid = append(valid, p.Name)
		if len(names) == 0 || p.Kind == vocab.Assertions || slices.Contains(names, p.Name) {
			properties = append(properties, i)
		}
	}
	for _, name := range names {
		if !slices.Contains(valid, name) {
			return nil, fault.Unknown("property", name, valid)
		}
	}
	return properties, nil
}

func (r *Result) addVerdicts(found *search.Result) {
	verdicts := map[search.Verdict]Verdict{search.Unknown: Unknown, search.Holds: Holds, search.Violated: Violated}
	r.Verdict = Unknown
	if r.Complete {
		r.Verdict = Holds
	}
	for _, f := range found.Findings {
		p := PropertyResult{Property: r.Model.Properties[f.Property], Verdict: verdicts[f.Verdict]}
		if p.Verdict == Violated || p.Verdict == Unknown && r.Verdict == Holds {
			r.Verdict = p.Verdict
		}
		r.Properties = append(r.Properties, p)
	}
}

func vacuities(sys *interp.System, found *search.Result) (list []Vacuity) {
	for p, moved := range found.Moved {
		if name := sys.Processes[p].Name; !moved {
			list = append(list, Vacuity{"idle-process", name, fmt.Sprintf("process %s never takes a step", name)})
		}
	}
	var busy []string
	for _, p := range found.Restless {
		busy = append(busy, sys.Processes[p].Name)
	}
	for _, f := range found.Findings {
		switch p := sys.Properties[f.Property]; {
		case f.Exercised && p.Kind == vocab.AtRest && f.Verdict == search.Holds && len(busy) > 0:
			list = append(list, Vacuity{"never-rests-again", p.Name, fmt.Sprintf(
				"%s is not looked at after some runs, because the system never comes to rest again (still busy: %s)", p.Name, strings.Join(busy, ", "))})
		case f.Exercised:
		case p.Kind == vocab.LeadsTo:
			list = append(list, Vacuity{"never-triggered", p.Name, fmt.Sprintf("%s holds only because its first condition never arises", p.Name)})
		case p.Kind == vocab.AtRest:
			list = append(list, Vacuity{"never-at-rest", p.Name, fmt.Sprintf("%s holds only because the system is never at rest", p.Name)})
		}
	}
	return list
}

func (b *build) coverage(covered []bool) (statements []Statement) {
	for i, s := range b.loaded.Statements {
		end := position(b.loaded.Position(s.End))
		end.Line = max(end.Line, s.EndLine)
		statements = append(statements, Statement{Start: position(b.loaded.Position(s.Start)), End: end, Function: s.Function, Ran: covered[i]})
	}
	slices.SortStableFunc(statements, func(a, b Statement) int {
		return cmp.Or(cmp.Compare(a.Start.File, b.Start.File), cmp.Compare(a.Start.Line, b.Start.Line), cmp.Compare(a.Start.Column, b.Start.Column))
	})
	return statements
}

// Count finds the least and greatest value of each model.Count counter, over the
// runs in which a Nap's timer fires only at rest. Of the options it uses the
// Config, the workers and the limits.
func (m *Model) Count(ctx context.Context, options Options) (_ *Counts, err error) {
	defer m.build.finish(&err)
	config, err := m.build.searchConfig(Options{
		Config: options.Config, Properties: []string{string(vocab.Assertions)}, Reduce: ReduceNone, SkipTraces: true,
		Workers: options.Workers, MaxStates: options.MaxStates, MaxMemory: options.MaxMemory, Progress: options.Progress,
	}, time.Now())
	if err != nil || !m.build.program.Counts() {
		return &Counts{}, err
	}
	config.Counting = true
	found, err := search.Run(ctx, config)
	if err != nil {
		return nil, err
	}
	if !found.Complete {
		if len(found.Traps) > 0 {
			return &Counts{Unknown: "the search was cut short: " + reached(found.Traps)}, nil
		}
		if found.Stopped == "" {
			return &Counts{Unknown: "an assertion fails"}, nil
		}
		return &Counts{Unknown: "the search was cut short: " + found.Stopped}, nil
	}
	if found.Counters == nil {
		return &Counts{Unknown: "no run comes to an end"}, nil
	}
	counts := &Counts{}
	for _, name := range slices.Sorted(maps.Keys(found.Counters)) {
		r := found.Counters[name]
		counts.Counters = append(counts.Counters, Counter{Name: name, Min: r.Min, Max: r.Max, Unbounded: r.Unbounded})
	}
	return counts, nil
}
