//go:build !amd64 || purego || race

package steps

import "math/bits"

// nextLevel takes the entries in a mask, which is not empty, past their nodes. It returns
// those that are still at a node.
func nextLevel(entries, states *uint64, inside uint64, found, origins *uint64) (still uint64) {
	for ; inside != 0; inside &= inside - 1 {
		i := uint64(bits.TrailingZeros64(inside))
		e := child(entries, at(states, firstWordOf(*at(origins, i))), *at(found, i))
		*at(found, i) = e
		still |= nonZero(e&maskBits) << (i & 63)
	}
	return still
}
