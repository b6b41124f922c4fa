//go:build !purego && !race

package steps

// nextLevel is that of level_portable.go in two thirds of the instructions, so more of its loads overlap.
//
//go:noescape
func nextLevel(entries, states *uint64, inside uint64, found, origins *uint64) (still uint64)
