// Package graph keeps the edges of a state space, and decides on them what single
// states cannot: liveness, and the ranges of event counters.
//
// The search records the edges of one level in plain arrays (record.go). When the level ends they
// are packed to two or three bytes each (packed.go, packer.go), and the arrays serve for the next.
//
// Each question comes down to strongly connected components. A depth-first search finds those,
// but it jumps about in memory. So sweeps come first (sweep.go): they go from the last level to
// the first, and close each state whose answer follows from its successors'. Depth-first searches
// (components.go) get what is left, one on each core (together.go).
//
// States are numbered in whatever order the threads found them, and a sweep may close more or
// fewer of them, but neither changes an answer. Each state's edges are in a fixed order, and every
// run reported here comes from a breadth-first search along them (paths.go). Nothing recurses.
package graph
