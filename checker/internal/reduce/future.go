package reduce

import (
	"slices"

	"github.com/mc/mc/checker/internal/steps"
)

// touches is a set of slots read and slots written, and whether a guard is broken.
type touches []uint64

const breaksGuard = 0

func readBit(slot int32) int  { return 2 + 2*int(slot) }
func writeBit(slot int32) int { return 3 + 2*int(slot) }

func (r *Reducer) newTouches() touches { return make(touches, writeBit(int32(r.slots))/64+1) }

func (t touches) add(bit int) { t[bit>>6] |= 1 << (bit & 63) }

func (t touches) include(other touches) (grew bool) {
	for i, word := range other {
		grew = grew || word&^t[i] != 0
		t[i] |= word
	}
	return grew
}

func (t touches) meets(other touches) bool {
	for i, word := range other {
		if word&t[i] != 0 {
			return true
		}
	}
	return false
}

// guard is a lock with the values that it has while some process holds it, and
// all that a process can touch, from each position, for as long as that lasts.
// The guard with a negative slot always holds.
type guard struct {
	slot    int32
	values  []bool
	holders []int

	futures []touches
	before  [][]int32
	// changed lists the positions whose futures have grown since it was cleared.
	changed []int32
	permits []*permit
}

func (g *guard) admits(v steps.Value) bool {
	return v.Slot != g.slot || int(v.Code) < len(g.values) && g.values[v.Code]
}

func (r *Reducer) future(g *guard, position int32) touches {
	for int(position) >= len(g.futures) {
		g.futures, g.before = append(g.futures, r.newTouches()), append(g.before, nil)
	}
	return g.futures[position]
}

// absorb adds a step to the futures of its position, and of all that lead there.
func (r *Reducer) absorb(g *guard, s *Sketch) {
	own, possible := r.newTouches(), true
	for _, read := range s.Reads {
		// What is read on the way to the lock is read whatever the lock's value.
		if own.add(readBit(read.Slot)); !g.admits(read) {
			possible = false
			break
		}
	}
	if len(s.Writes) == 0 && r.flaw == IgnoreBlocked {
		return
	}
	if possible {
		for _, w := range s.Writes {
			if own.add(writeBit(w.Slot)); !g.admits(w) && r.flaw != IgnoreRelease {
				own.add(breaksGuard)
			}
		}
		for _, next := range s.Next {
			if r.flaw == IgnoreFuture {
				break
			}
			if own.include(r.future(g, next)); !slices.Contains(g.before[next], s.Position) {
				g.before[next] = append(g.before[next], s.Position)
			}
		}
	}
	if !r.future(g, s.Position).include(own) {
		return
	}
	from := len(g.changed)
	for g.changed = append(g.changed, s.Position); from < len(g.changed); from++ {
		position := g.changed[from]
		for _, earlier := range g.before[position] {
			if g.futures[earlier].include(g.futures[position]) {
				g.changed = append(g.changed, earlier)
			}
		}
	}
}

// findGuards gives each process, for each lock, the values that its waits leave there.
func (r *Reducer) findGuards(sketches []Sketch) []*guard {
	guards := []*guard{{slot: -1}}
	held := make([][][]bool, r.slots)
	for i := range sketches {
		for _, v := range r.acquired(&sketches[i]) {
			if !r.Locks[v.Slot] {
				continue
			}
			if held[v.Slot] == nil {
				held[v.Slot] = make([][]bool, r.processes)
			}
			values := &held[v.Slot][sketches[i].Process]
			*values = append(*values, make([]bool, max(0, int(v.Code)+1-len(*values)))...)
			(*values)[v.Code] = true
		}
	}
	for slot, byProcess := range held {
		for process, values := range byProcess {
			// A lock that is "held" with its first value is more likely a flag being reset.
			if len(values) == 0 || values[0] || len(guards) == maxGuards {
				continue
			}
			i := slices.IndexFunc(guards, func(g *guard) bool { return int(g.slot) == slot && slices.Equal(g.values, values) })
			if i < 0 {
				i, guards = len(guards), append(guards, &guard{slot: int32(slot), values: values})
			}
			guards[i].holders = append(guards[i].holders, process)
		}
	}
	return guards
}

const maxGuards = 256
