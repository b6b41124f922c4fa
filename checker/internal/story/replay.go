package story

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/vocab"
	"github.com/mc/mc/checker/internal/walk"
	"github.com/mc/mc/traces"
)

// Replayed is how far a model follows a saved trace.
type Replayed struct {
	Trace *traces.Trace
	// Parted is the first saved step that it could not follow, or -1.
	Parted   int
	Violated bool
	Reason   string
	// Moves is the run, and Variable marks the cells whose reads are steps in it.
	Moves    []interp.Move
	Variable []bool
}

// An edit may add steps that do not change the story. A process may take this many
// to get back to it, and the system this many to come to rest at the end.
const mostDetour, mostEpilogue = 12, 500

// replayer matches saved steps by process, line text and effect, not by line
// number, so that a trace survives edits to the model.
type replayer struct {
	*Teller
	saved *traces.Trace
	// before and now hold the lines of the saved and the present sources.
	before, now map[string][]string
	moves       []interp.Move
}

// Replay runs a saved trace on a model, whose files are in sources. written, unless nil,
// marks cells that are known to be written.
func Replay(ctx context.Context, sys *interp.System, saved *traces.Trace, sources map[string]string, written []bool) (*Replayed, error) {
	variable := savedVariables(sys, saved)
	for cell, is := range written {
		variable[cell] = variable[cell] || is
	}
	walk.Discover(ctx, sys, variable)
	for {
		r := &replayer{Teller: NewTeller(sys, variable), saved: saved, before: lines(saved.Sources), now: lines(sources)}
		result, c := r.follow(ctx)
		if r.run.Err != nil || ctx.Err() != nil {
			return nil, cmp.Or(r.run.Err, ctx.Err())
		}
		first := walk.Begin(sys, sys.NewMachine(variable, false))
		if result.Parted < 0 {
			c = judge(first, c, saved, result)
		}
		if writesMore(first, c.Moves, variable) {
			continue
		}
		var err error
		result.Moves, result.Variable = c.Moves, variable
		result.Trace, err = Tell(ctx, sys, variable, c)
		return result, err
	}
}

func savedVariables(sys *interp.System, saved *traces.Trace) []bool {
	variable, cells := make([]bool, sys.Cells()), map[string]int{}
	for cell := range variable {
		if _, taken := cells[sys.CellName(cell)]; !taken || sys.IsMapEntries(cell) {
			cells[sys.CellName(cell)] = cell
		}
	}
	for _, v := range saved.Variables {
		if cell, ok := cells[v.Name]; ok {
			variable[cell] = true
		}
	}
	return variable
}

func writesMore(run *walk.Run, moves []interp.Move, variable []bool) bool {
	for _, move := range moves {
		for _, w := range run.Take(move).Writes {
			if cell := run.Sys.CellOf(w.Slot); cell >= 0 && !variable[cell] {
				variable[cell] = true
				return true
			}
		}
	}
	return false
}

func lines(sources map[string]string) map[string][]string {
	split := map[string][]string{}
	for name, text := range sources {
		split[name] = strings.Split(text, "\n")
	}
	return split
}

func lineText(sources map[string][]string, step traces.Site) string {
	if file := sources[step.File]; step.Line >= 1 && step.Line <= len(file) {
		code, _, _ := strings.Cut(file[step.Line-1], "//")
		return strings.Join(strings.Fields(code), " ")
	}
	return ""
}

func (r *replayer) follow(ctx context.Context) (*Replayed, walk.Counterexample) {
	result, c := &Replayed{Parted: -1}, walk.Counterexample{Property: NoProperty}
	loopAt := -1
	for i := 0; i < len(r.saved.Steps) && ctx.Err() == nil; i++ {
		if start := r.saved.LoopStart; start != nil && *start == i {
			loopAt = len(r.moves)
		}
		step := &r.saved.Steps[i]
		process := r.processNamed(step.Process)
		// A read may have stopped being a step, if nothing writes its cell any more.
		if process >= 0 && (r.match(process, step) || len(step.Changes) == 0 && r.hasPassed(process, i)) {
			continue
		}
		result.Parted, result.Reason, c.Moves = i, r.whyNot(process, step), r.moves
		return result, c
	}
	c.Moves = r.moves
	if loopAt >= 0 {
		c.Loop = len(r.moves) - loopAt
	}
	return result, c
}

// processNamed finds a saved process. One that is alone of its name has no index,
// which it gains or loses with the size.
func (r *replayer) processNamed(name string) int {
	for _, name := range []string{name, name + "[0]", strings.TrimSuffix(name, "[0]")} {
		if process := slices.Index(r.trace.Processes, name); process >= 0 {
			return process
		}
	}
	return -1
}

// match takes the saved step, after a detour if need be.
func (r *replayer) match(process int, want *traces.Step) bool {
	at, moves := r.Teller, slices.Clip(r.moves)
	if at.last != nil && at.last.Status == vocab.Failed {
		return false
	}
	branches := []int{}
	if start := at.run.Starts[process]; len(moves) == 0 && len(r.saved.Steps) == 1 && (start.Status == vocab.Failed || len(start.Violates) > 0) {
		branches = append(branches, interp.AtStart)
	}
	for range mostDetour {
		outcomes := at.run.Outcomes(process)
		for branch := range outcomes {
			branches = append(branches, branch)
		}
		for _, branch := range branches {
			next, move := at.clone(), interp.Move{Process: process, Branch: branch}
			if got := next.Take(move); got != nil && r.same(got, want) {
				r.Teller, r.moves = next, append(moves, move)
				return true
			}
		}
		if len(outcomes) != 1 || !outcomes[0].Ordinary() || outcomes[0].Status == vocab.Failed {
			return false
		}
		at, moves, branches = at.clone(), append(moves, interp.Move{Process: process}), branches[:0]
		// A detour that undoes or does what the story is about is a different story.
		if got := at.Take(interp.Move{Process: process}); got == nil || r.sameSite(got, want) || len(r.shared(got.Changes)) > 0 {
			return false
		}
	}
	return false
}

// hasPassed reports whether a process already stands at a later step of its own.
func (r *replayer) hasPassed(process, i int) bool {
	s := r.standing(process)
	here := &traces.Step{File: s.File, Line: s.Line, Function: s.Function, Call: s.Call}
	for _, later := range r.saved.Steps[i+1:] {
		if r.processNamed(later.Process) != process {
			continue
		}
		if r.sameSite(here, &later) || len(later.Changes) > 0 {
			return r.sameSite(here, &later) && !r.sameSite(here, &r.saved.Steps[i])
		}
	}
	return false
}

func (r *replayer) sameSite(got, want *traces.Step) bool {
	now, before := beginning(got), beginning(want)
	return now.Call == before.Call && lineText(r.now, now) == lineText(r.before, before)
}

// beginning is where a step's process stood. Steps are matched by that, not by the line that acts.
func beginning(step *traces.Step) traces.Site {
	if step.Begins != nil {
		return *step.Begins
	}
	return traces.Site{File: step.File, Line: step.Line, Call: step.Call}
}

func (r *replayer) same(got, want *traces.Step) bool {
	return got.Timer == want.Timer && got.Optional == want.Optional && slices.Equal(got.Choices, want.Choices) &&
		slices.Equal(r.shared(got.Changes), r.shared(want.Changes)) &&
		(r.sameSite(got, want) || len(r.shared(want.Changes)) > 0)
}

// shared keeps the changes to variables that both models have, in order of name.
func (r *replayer) shared(changes []traces.Change) []traces.Change {
	changes = slices.DeleteFunc(slices.Clone(changes), func(c traces.Change) bool {
		named := func(v traces.Variable) bool { return v.Name == c.Name }
		return !slices.ContainsFunc(r.saved.Variables, named) || !slices.ContainsFunc(r.trace.Variables, named)
	})
	slices.SortFunc(changes, func(a, b traces.Change) int { return strings.Compare(a.Name, b.Name) })
	return changes
}

func (r *replayer) whyNot(process int, want *traces.Step) string {
	if process < 0 {
		return "the model has no process " + want.Process
	}
	saved := fmt.Sprintf("the saved step (%s:%d) %s", want.File, want.Line, effect(want))
	s := r.standing(process)
	if r.last != nil && r.last.Status == vocab.Failed {
		return "the step before it now fails: " + r.last.Story.Failure
	} else if s.Status == traces.Finished {
		return fmt.Sprintf("%s has finished, whereas %s", s.Process, saved)
	}
	for branch, outcome := range r.run.Outcomes(process) {
		if outcome.Flags&vocab.Timer != 0 && !want.Timer {
			continue
		}
		if got := r.clone().Take(interp.Move{Process: process, Branch: branch}); got != nil {
			return fmt.Sprintf("%s now takes a step at %s:%d that %s, whereas %s", s.Process, got.File, got.Line, effect(got), saved)
		}
	}
	return fmt.Sprintf("%s is %s at %s:%d, whereas %s", s.Process, s.Status, s.File, s.Line, saved)
}

func effect(step *traces.Step) string {
	var parts []string
	for _, change := range step.Changes {
		parts = append(parts, change.Name+" to "+change.To)
	}
	text := "changes nothing"
	if len(parts) > 0 {
		text = "sets " + list(parts)
	}
	if step.Timer {
		text = "times out and " + text
	}
	if step.Note != "" {
		text += fmt.Sprintf(" (%q)", step.Note)
	}
	return text
}
