// Package reduce makes the search store fewer states, and changes no verdict.
// docs/reduction.md has the arguments in full.
//
// It merges steps. In each stored state every process is run on alone, in turns,
// and the steps that it takes make a strand. A strand ends at the first step that
// conflicts with another strand, so every step but its last commutes with all that
// the others can do before they reach the ends of theirs. Only the ends are stored.
// This is the Cartesian reduction of Gueta, Flanagan, Yahav and Sagiv ("Cartesian
// Partial-Order Reduction", 2007). It looks at the slots that the steps really
// touch in that state, so it assumes nothing and needs no second attempt.
//
// Two strands that take the same lock would both end there. If each is seen to keep
// the other waiting, they are rivals instead: they cannot both be past the lock, so
// what they do there is not compared, and each ends where it lets the other in.
//
// A property of fair runs needs more: steps that commute may still, in another
// order, pass through a state that meets a goal or in which a lock is free. The
// slots whose changes must keep their order are learned (order.go), and the search
// starts again if it finds more of them.
//
// It also forgets dead cells. Random runs (survey.go) suggest when a cell will be
// written before it is next read, and in such states it is given a code that means
// "forgotten" (dead.go). The table never hands that code to the interpreter, so a
// wrong guess cannot go unnoticed, and costs only a new start.
package reduce
