// Package story turns a run into a trace, and finds the few steps that explain it.
//
// A run is replayed on the plain interpreter as the search saw it, to check that it
// is a counterexample; with narration, to learn what to say about each step
// (tell.go); and under an interp.Tracker, to see what each step reads and where its
// values come from (observe.go). Three things then pick the key steps, and none knows
// any model:
//
//   - Dependence. The violation's weight flows back through the values and branches
//     that led to it, and fades as it goes (weigh.go, and package cause).
//   - Experiment. The run is played again with one thing different, to see whether it
//     still goes wrong (rehearse.go): with two racing steps in the other order
//     (race.go), or with an overwritten wakeup put back (wakeup.go).
//   - The steps that need not have happened: faults and commands.
//
// The weights are a heuristic. What a sentence says of an experiment is a fact about
// one run that was really played. All the work is bounded by counts of steps, not by
// time, so the same run always has the same story.
package story
