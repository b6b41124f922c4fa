// Package cascade is a chain of subscribers that each apply a change and pass it
// on, a benchmark with wide states: ten cells for each subscriber.
//
// The publisher goes through 4*versions changes again and again. Given its place
// among them, a state is fixed by where each process stands and how full each
// inbox is, so there are 48 * versions * 9^(n-1) states.
package cascade

import "github.com/mc/mc/model"

const (
	rows     = 4
	capacity = 2
)

type change struct{ row, version int }

type subscriber struct {
	table       [rows]int
	inbox       [capacity]change
	head, count int
}

// Model runs a publisher and n subscribers.
func Model() {
	n := model.Int("n", 3, "subscribers")
	versions := model.Int("versions", 3, "values that a row goes through")
	model.Require(n >= 1 && versions >= 2, "n must be at least 1, and versions at least 2")
	var published [rows]int
	chain := make([]subscriber, n)

	model.Process("publisher", func() {
		for row := 0; ; row = (row + 1) % rows {
			c := change{row: row}
			model.Atomic(func() {
				c.version = (published[row] + 1) % versions
				published[row] = c.version
			})
			chain[0].send(c)
		}
	})
	for i := range n {
		s := &chain[i]
		model.Process("subscriber", func() {
			for {
				c := s.receive()
				model.Atomic(func() {
					model.Assert(c.version == (s.table[c.row]+1)%versions, "a change was lost or repeated")
					s.table[c.row] = c.version
				})
				if i < n-1 {
					chain[i+1].send(c)
				}
			}
		})
	}
}

func (s *subscriber) send(c change) {
	model.Atomic(func() {
		model.Await(func() bool { return s.count < capacity })
		s.inbox[(s.head+s.count)%capacity] = c
		s.count++
	})
}

func (s *subscriber) receive() (c change) {
	model.Atomic(func() {
		model.Await(func() bool { return s.count > 0 })
		c, s.inbox[s.head] = s.inbox[s.head], change{}
		s.head = (s.head + 1) % capacity
		s.count--
	})
	return c
}
