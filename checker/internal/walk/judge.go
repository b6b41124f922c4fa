package walk

import (
	"slices"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/vocab"
)

// Counterexample is a run that is said to violate a property.
type Counterexample struct {
	Property int
	Moves    []interp.Move
	// Loop is the number of moves, at the end, that make a cycle.
	Loop int
}

// Verdict is what a replay makes of a counterexample.
type Verdict struct {
	Violates bool
	// Why says what is missing, if it does not.
	Why string
	// Since is the number of moves after which a LeadsTo is left waiting.
	Since int
	// Stuck lists the processes that never get past an Await.
	Stuck []int
}

// Judge replays a counterexample from a run's state, which is left at its end.
// Safety properties must break at the very end.
func Judge(r *Run, c Counterexample) Verdict {
	p := r.Sys.Properties[c.Property]
	var loopKey string
	var last *interp.Outcome
	since, dues := -1, newDues(len(r.next))
	for i := 0; ; i++ {
		if c.Loop > 0 && i == len(c.Moves)-c.Loop {
			loopKey = r.State.Key()
		}
		if p.Kind.OfFairRuns() {
			since = pending(r, p, i, since)
		}
		if i == len(c.Moves) {
			break
		}
		if last != nil && last.Status == vocab.Failed || r.Outcome(c.Moves[i]) == nil {
			return Verdict{Why: "one of its steps is not possible"}
		}
		if i >= len(c.Moves)-c.Loop {
			dues.step(r, c.Moves[i])
		}
		last = r.Take(c.Moves[i])
	}
	if c.Loop > 0 && loopKey != r.State.Key() {
		return Verdict{Why: "its cycle does not come back to the same state"}
	}
	switch {
	case p.Kind == vocab.Settles && since < len(c.Moves)-c.Loop:
		return Verdict{Why: "the condition comes to be true for good"}
	case p.Kind == vocab.Settles:
		return judgeFair(r, c, 0, dues)
	case p.Kind.OfFairRuns():
		return judgeFair(r, c, since, dues)
	case p.Kind == vocab.NoSpin:
		return Verdict{Violates: c.Loop > 0 && dues.spins(), Why: "a process waits on the way round"}
	case p.Kind.OfWaysOut():
		return judgeDeadEnd(r, p)
	case p.Kind.OfSteps():
		return Verdict{Violates: last != nil && r.StepBreaks(c.Property, last), Why: "its last step does not fail"}
	}
	v := Verdict{Violates: r.Breaks(c.Property), Why: "the property is true in its last state"}
	if p.Kind == vocab.Deadlock {
		v.Stuck, v.Why = r.awaiting(), "no process is left blocked"
	}
	return v
}

func (r *Run) awaiting() (processes []int) {
	for p := range r.next {
		if interp.Awaits(r.Outcomes(p)) {
			processes = append(processes, p)
		}
	}
	return processes
}

// pending returns since when the property's goal has been owed, or -1. For a
// Settles it returns when the goal was last false.
func pending(r *Run, p interp.Property, now, since int) int {
	goal, _ := r.Holds(p.Condition)
	switch {
	case p.Kind == vocab.Settles && goal:
		return since
	case p.Kind == vocab.Settles:
		return now
	case goal:
		return -1
	}
	triggered := now == 0
	if p.Kind == vocab.LeadsTo {
		triggered, _ = r.Holds(p.Trigger)
	}
	if since < 0 && triggered {
		return now
	}
	return since
}

// dues tracks fairness round a cycle.
type dues struct {
	excused, ableFairly, movedFairly []bool
	// flags is the union of the steps', and movers the processes that take them.
	flags  vocab.Flags
	movers []int
}

func newDues(processes int) *dues {
	return &dues{excused: make([]bool, processes), ableFairly: make([]bool, processes), movedFairly: make([]bool, processes)}
}

func obliges(o interp.Outcome) bool { return o.Possible() && o.Flags&vocab.Optional == 0 }

func (d *dues) step(r *Run, move interp.Move) {
	for p := range d.excused {
		outcomes := r.Outcomes(p)
		d.excused[p] = d.excused[p] || p == move.Process || !slices.ContainsFunc(outcomes, obliges)
		otherwise := slices.ContainsFunc(outcomes, func(o interp.Outcome) bool { return obliges(o) && o.Flags&vocab.Fair == 0 })
		branch := slices.ContainsFunc(outcomes, func(o interp.Outcome) bool { return obliges(o) && o.Flags&vocab.FairBranch != 0 })
		d.ableFairly[p] = d.ableFairly[p] || branch || slices.ContainsFunc(outcomes, obliges) && !otherwise
	}
	flags := r.Outcome(move).Flags
	d.movedFairly[move.Process] = d.movedFairly[move.Process] || flags&vocab.Fair != 0
	d.flags |= flags
	if !slices.Contains(d.movers, move.Process) {
		d.movers = append(d.movers, move.Process)
	}
}

func (d *dues) spins() bool {
	return d.flags&vocab.Pausing == 0 && (d.flags&vocab.Waited == 0 || len(d.movers) == 1)
}

func judgeFair(r *Run, c Counterexample, since int, d *dues) Verdict {
	if since < 0 || since > len(c.Moves)-c.Loop {
		return Verdict{Why: "what the property waits for comes about"}
	}
	for p, process := range r.Sys.Processes {
		if c.Loop == 0 && slices.ContainsFunc(r.Outcomes(p), obliges) {
			return Verdict{Why: "it does not end there, because " + process.Name + " can go on"}
		}
		if c.Loop > 0 && (!d.excused[p] || d.ableFairly[p] && !d.movedFairly[p]) {
			return Verdict{Why: "its cycle is not fair to " + process.Name + ", which could move"}
		}
	}
	return Verdict{Violates: true, Since: since}
}

// judgeDeadEnd looks for a way out without Maybe steps. A dead end too large to
// explore here is taken to be one.
func judgeDeadEnd(r *Run, p interp.Property) Verdict {
	const mostStates = 5000
	stuck, seen := r.awaiting(), map[string]bool{r.State.Key(): true}
	for queue := []*Run{r.Clone()}; len(queue) > 0 && len(seen) < mostStates; queue = queue[1:] {
		at := queue[0]
		stuck = slices.DeleteFunc(stuck, func(process int) bool { return !interp.Awaits(at.Outcomes(process)) })
		if p.Kind == vocab.NeverStuck && len(stuck) == 0 {
			return Verdict{Why: "every blocked process can get past its wait"}
		}
		if p.Kind == vocab.Recoverable {
			if recovered, _ := at.Holds(p.Condition); recovered {
				return Verdict{Why: "the system can recover from its last state"}
			}
		}
		for _, move := range at.Moves(nil) {
			next := at.Clone()
			if outcome := next.Take(move); outcome != nil && outcome.Flags&vocab.NoCure == 0 && !seen[next.State.Key()] {
				seen[next.State.Key()], queue = true, append(queue, next)
			}
		}
	}
	return Verdict{Violates: true, Stuck: stuck}
}
