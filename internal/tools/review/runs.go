package review

import (
	"context"
	"slices"

	"github.com/mc/mc/checker"
)

// Working out a run can cost several times its search, and every release has faults that
// no review tells. So a search leaves its runs out, unless any violation would be a
// regression. One that turns out to be needed is found by a second search.

func (o Outcome) hasViolation() bool {
	return slices.ContainsFunc(o.Properties, func(p Property) bool { return p.Verdict == checker.Violated })
}

func (p Property) lacksRun() bool {
	return p.Verdict == checker.Violated && p.Trace == nil && p.Kind != "sometimes"
}

// wantsRun reports whether a property lacks a run that the conclusion uses, given the other side's verdict.
func (p Property) wantsRun(s side, other checker.Verdict) bool {
	switch {
	case !p.lacksRun():
		return false
	case other == checker.Violated:
		// Only their runs tell one failed assertion from another.
		return p.Kind == "assertions"
	}
	return s == head || other == checker.Holds
}

// addRuns gives the outcomes of a scenario's two sides the runs that they lack.
func (r *Review) addRuns(ctx context.Context, asked [2]request, found *[2]searched) error {
	for _, s := range sides {
		properties, again := found[s].Outcome.Properties, asked[s]
		for _, p := range properties {
			if p.wantsRun(s, found[head-s].Outcome.property(p.Name).Verdict) {
				again.only = append(again.only, p.Name)
			}
		}
		if again.only == nil || again.traced {
			continue
		}
		again.traced = true
		told, err := r.searchSide(ctx, again)
		if err != nil {
			return err
		}
		for i, p := range properties {
			properties[i].Trace = told.Outcome.property(p.Name).Trace
		}
	}
	return nil
}
