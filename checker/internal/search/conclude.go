package search

import (
	"slices"

	"github.com/mc/mc/checker/internal/graph"
	"github.com/mc/mc/checker/internal/reduce"
	"github.com/mc/mc/checker/internal/steps"
	"github.com/mc/mc/checker/internal/vocab"
	"github.com/mc/mc/checker/internal/walk"
)

// conclude turns the end of a search into verdicts and counterexamples.
func (s *search) conclude(stopped string) (*Result, error) {
	r := &Result{Variable: s.variable, Moved: s.table.Moved, Reduced: s.Merged > 0 || s.forgets(), Remarks: s.remarks, Covered: slices.Clone(s.Sys.Covered)}
	s.clock.lap(Searching)
	s.table.Covered(r.Covered)
	r.Progress = Progress{States: int64(s.states.Len()), Transitions: s.Transitions, Depth: len(s.Levels) - 2}
	if s.exhausted() {
		r.Depth--
	}
	if s.reducer != nil && !s.reducer.Merging && !s.forgets() {
		r.Remarks = append(r.Remarks, "few steps of this model commute, so it was searched without reduction")
	}
	if s.overStates() {
		r.States = s.MaxStates
	}
	r.Stopped = stopped
	if stopped != "" && !s.outgrown {
		r.Stopped += s.growing() + s.furtherWith(stopped)
	}
	// A failed step has no successor, so what lies beyond it is unknown.
	failed := slices.ContainsFunc(s.goals.all, func(g goal) bool { return g.kind == vocab.Assertions && s.FoundAt[g.index] != notFound })
	failed = failed || len(s.Traps) > 0
	r.Traps = s.Traps
	r.Complete = s.exhausted() && stopped == "" && !failed
	s.states.DropTable()
	for _, g := range s.goals.all {
		f := Finding{Property: g.property, Exercised: s.Exercised[g.index]}
		switch found := s.FoundAt[g.index] != notFound; {
		case g.kind == vocab.Sometimes && found && stopped == "" && !failed:
			f.Verdict = Holds
		case g.kind == vocab.Sometimes && r.Complete, g.kind != vocab.Sometimes && found:
			f.Verdict = Violated
		case r.Complete && !g.kind.IsLiveness():
			f.Verdict = Holds
		}
		r.Findings = append(r.Findings, f)
	}
	if r.Complete && s.graph != nil {
		if err := s.analyse(r); err != nil {
			return nil, err
		}
	} else if r.Complete && slices.ContainsFunc(s.goals.all, func(g goal) bool { return g.kind.IsLiveness() }) {
		r.Complete, r.Stopped = false, "this store keeps no edges, so it cannot decide liveness properties"
	}
	if s.Strict && s.graph == nil && s.goals.include(vocab.AtRest) {
		r.Remarks = append(r.Remarks, "this store keeps no edges, so --strict could not look for states that never come to rest")
	}
	s.clock.lap(Analysing)
	err := s.traceSafety(r)
	r.Profile, r.Spent, r.StateBytes = s.profile(stopped != ""), s.clock.spent, 8*s.table.Words()
	return r, err
}

func (s *search) traceSafety(r *Result) (err error) {
	for _, g := range s.goals.all {
		f := &r.Findings[g.index]
		if f.Verdict != Violated || g.kind == vocab.Sometimes || g.kind.IsLiveness() || s.SkipTraces {
			continue
		}
		if s.garbled {
			r.Remarks = append(r.Remarks, "there was no room left to work out the counterexamples")
			return nil
		}
		if f.Run, err = s.trace(g); err != nil {
			return err
		}
		f.Untraced = f.Run == nil
	}
	return nil
}

// analyse decides the liveness properties, or the counters, on the complete graph.
func (s *search) analyse(r *Result) error {
	lassos := make([]*graph.Lasso, len(s.goals.all))
	var err error
	// Each question takes all the threads, and memory of its own, so they take turns.
	for _, question := range s.questions(r, lassos) {
		if err == nil {
			err = question()
		}
	}
	if err != nil {
		r.Complete, r.Stopped = false, err.Error()
		if s.ctx.Err() != nil {
			r.Stopped = s.interruption().Error()
		}
		if s.Checkpoint.Path != "" {
			if err := s.save(); err != nil {
				return err
			}
		}
	}
	for _, g := range s.goals.all {
		f, lasso := &r.Findings[g.index], lassos[g.index]
		switch {
		case !g.kind.IsLiveness():
		case lasso == nil && err == nil:
			f.Verdict = Holds
		case lasso != nil:
			f.Verdict = Violated
			if !s.SkipTraces {
				f.Run = &walk.Counterexample{Property: g.property}
				if err := s.spellOut(f.Run, lasso); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// questions returns the analyses to run, which are independent of one another.
func (s *search) questions(r *Result, lassos []*graph.Lasso) (questions []func() error) {
	fact := func(condition int) int { return slices.Index(s.goals.facts, condition) } // -1 means FromStart, or Unblocked
	var responding, escaping, escapes, settling, settled []int
	var responses []graph.Response
	for _, g := range s.goals.all {
		switch {
		case g.kind == vocab.Settles:
			settling, settled = append(settling, g.index), append(settled, fact(g.condition))
		case g.kind.OfFairRuns():
			r.Findings[g.index].Exercised = g.kind == vocab.Eventually || s.graph.Ever(fact(g.trigger))
			responding, responses = append(responding, g.index), append(responses, graph.Response{Trigger: fact(g.trigger), Goal: fact(g.condition)})
		case g.kind.OfWaysOut():
			escaping, escapes = append(escaping, g.index), append(escapes, fact(g.condition))
		case g.kind == vocab.NoSpin:
			questions = append(questions, func() (err error) {
				lassos[g.index], err = s.graph.Spin(s.ctx)
				return err
			})
		}
	}
	// Each of these answers for several properties.
	ask := func(indexes []int, question func() ([]*graph.Lasso, error)) {
		if len(indexes) == 0 {
			return
		}
		questions = append(questions, func() error {
			found, err := question()
			for i, index := range indexes {
				lassos[index] = found[i]
			}
			return err
		})
	}
	ask(escaping, func() ([]*graph.Lasso, error) { return s.graph.Reaches(s.ctx, escapes) })
	ask(responding, func() ([]*graph.Lasso, error) { return s.graph.LeadsTo(s.ctx, responses) })
	ask(settling, func() ([]*graph.Lasso, error) { return s.graph.Settles(s.ctx, settled) })
	if slices.ContainsFunc(s.goals.all, func(g goal) bool { return g.kind == vocab.AtRest && r.Findings[g.index].Verdict == Holds }) {
		questions = append(questions, func() (err error) {
			r.Restless, err = s.graph.Restless(s.ctx)
			return err
		})
	}
	if s.Counting {
		questions = append(questions, func() error { return s.totalCounters(r) })
	}
	return questions
}

func (s *search) totalCounters(r *Result) error {
	var before []string // counted before the first steps, and so in every run
	for _, start := range s.starts {
		before = append(before, start.Counts...)
	}
	first := s.events.number(&steps.Rare{Counts: before})
	names, weights := s.events.weights()
	ranges, err := s.graph.Ranges(s.ctx, weights)
	if err != nil || len(ranges) < len(names) {
		return err
	}
	r.Counters = map[string]graph.Range{}
	for i, counter := range ranges {
		counter.Min += weights[i][first]
		if !counter.Unbounded {
			counter.Max += weights[i][first]
		}
		r.Counters[names[i]] = counter
	}
	return nil
}

// spellOut turns a lasso's edges into the steps that they stand for.
func (s *search) spellOut(c *walk.Counterexample, lasso *graph.Lasso) error {
	for i, hop := range slices.Concat(lasso.Stem, lasso.Cycle) {
		out, err := s.successors(int(hop.State))
		if err != nil {
			return err
		}
		before := len(c.Moves)
		c.Moves = out.Edges[hop.Edge].Moves(c.Moves)
		if i >= len(lasso.Stem) {
			c.Loop += len(c.Moves) - before
		}
	}
	if s.forgets() && !s.Flaw.Is(reduce.LeaveLoopOpen) {
		walk.CloseLoop(walk.Begin(s.Sys, s.Sys.NewMachine(s.variable, false)), c)
	}
	return nil
}
