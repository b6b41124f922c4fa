package search

import (
	"errors"
	"math/rand/v2"

	"github.com/mc/mc/checker/internal/steps"
	"github.com/mc/mc/checker/internal/walk"
)

// A process keeps its speed for a spell of about this many steps.
const spell = 40

// stroll is a random run that is taken between two levels of a search.
type stroll struct {
	*worker
	search *search
	random *rand.Rand
	speeds walk.Speeds
	// codes is the state, in a form that outlasts a change of layout, and packed the same in the present layout.
	codes  []uint32
	packed []uint64
	// over is set where there is no way on. Faults are left for the search to meet in order.
	over bool
}

func (s *search) newStroll(random *rand.Rand) *stroll {
	return &stroll{
		worker: s.workers[0], search: s, random: random, speeds: make(walk.Speeds, len(s.Sys.Processes)),
		codes: make([]uint32, s.table.Slots()), packed: make([]uint64, s.table.Words()),
	}
}

// advance takes an edge, merged or not. visit, if it is not nil, is first shown the
// edge's place in the worker's successors, which is negative if there are none.
func (r *stroll) advance(merged bool, visit func(taken int)) error {
	r.speeds.Vary(r.random, spell)
	for luck := r.random.Uint32(); ; {
		r.cursor.Err = nil
		r.expandStates(r.packed)
		if merged {
			r.extend(len(r.Levels))
		}
		if r.cursor.Err == nil && r.out.Summaries[0]&steps.Surprises != 0 {
			r.checkAssumptions(0)
		}
		taken := r.speeds.Pick(luck, len(r.out.Edges), func(i int) int { return r.out.Edges[i].Process() })
		if r.cursor.Err == nil && visit != nil {
			visit(taken)
		}
		if !errors.Is(r.cursor.Err, steps.ErrNeedsRoom) {
			r.over = r.cursor.Err != nil || taken < 0
			if !r.over {
				r.table.Move(r.codes, r.packed, r.out.States[taken*len(r.packed):])
			}
			return nil
		}
		if err := r.search.widen(); err != nil {
			return err
		}
		r.packed = r.table.Pack(r.codes)
	}
}
