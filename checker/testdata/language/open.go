// Package open asserts what mc does where Go leaves the choice open.
package open

import (
	"fmt"
	"slices"

	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

func expect(got any, want string) {
	model.Assert(fmt.Sprint(got) == want, fmt.Sprint(got, " is not ", want))
}

func keys[K comparable](all ...K) (ranged []K) {
	m := map[K]bool{}
	for _, k := range all {
		m[k] = true
	}
	for k := range m {
		ranged = append(ranged, k)
	}
	return ranged
}

func Model() {
	finished := false
	properties.Sometimes("finished", func() bool { return finished })
	model.Process("alone", func() {
		expect(^uint(0), "18446744073709551615")
		expect(cap(append([]int{1, 2}, 3)), "3")
		expect(cap(append([]byte(nil), "abc"...)), "3")
		expect(cap([]byte("abc"))+cap([]rune("abc")), "6")

		expect(keys(3, -1, 2), "[-1 2 3]")
		expect(keys[uint64](1<<63, 1), "[1 9223372036854775808]")
		expect(keys("b", "ab", "a"), "[a ab b]")
		expect(keys(true, false), "[false true]")
		expect(keys([2]int{2, 1}, [2]int{1, 3}, [2]int{1, 2}), "[[1 2] [1 3] [2 1]]")

		var seen []int
		m := map[int]bool{2: true, 4: true, 6: true}
		for k := range m {
			seen = append(seen, k)
			m[1], m[5] = true, true
			delete(m, 4)
		}
		expect(seen, "[2 6]")

		ties := []int{3, 2, 1, 0}
		slices.SortFunc(ties, func(a, b int) int { return a/2 - b/2 })
		expect(ties, "[1 0 3 2]")

		n := 1
		next := func() int { n++; return n }
		expect([]int{n, next(), n}, "[1 2 2]")
		expect(fmt.Sprintf("%p", new(int)) == fmt.Sprintf("%p", new(int)), "true")
		finished = true
	})
}
