// Package search explores a model's states breadth first, a level at a time, on all cores.
//
// Threads race within a level, so nothing is decided until it ends: what has been found by
// then is the same whatever their number. Assumptions (that a cell is never written, that steps
// commute) are checked at the same points, and the search starts again without one that has
// proved wrong.
//
// Four loops are nested. From the outside in, they go over:
//
//	attempts  each with its own choice of slots for a state (search.go, restart.go, splitting.go)
//	plans     of the reduction, each of which empties the store (reduction.go, trial.go)
//	levels    after each of which the findings go into the ledger (explore.go)
//	rounds    which end when a worker needs room or the monitor asks for a pause (rounds.go)
//
// During a round the workers share a space (space.go) and see nothing else. Between rounds one
// thread has everything to itself: only then do arrays move, limits apply and checkpoints get written.
//
// At the end, conclude.go turns the ledger into verdicts and puts the questions of liveness to
// the graph, and trace.go finds the way to each violation.
package search
