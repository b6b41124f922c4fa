package reduce

import (
	"encoding/binary"
	"slices"

	"github.com/mc/mc/checker/internal/steps"
)

// Flaw leaves out one condition of soundness, so that tests can show that they
// would notice.
type Flaw int

// The flaws.
const (
	Sound         Flaw = iota
	IgnoreVisible      // merge steps that a property can see
	IgnoreBlocked      // forget what blocked processes are waiting on
	IgnoreFuture       // look only at the others' next steps
	IgnoreRelease      // assume that only its holder releases a lock
	IgnoreRestart      // forget that another process may restart this one
	MergeOptional      // merge Maybe steps, timers and Fairly steps
	ArriveEarly        // merge a step that leads to where a Fairly step can be dodged
	SkipChecking       // never check later steps against the plan
	Flaws
)

// Reducer is the knowledge, and the plan that was last made from it.
type Reducer struct {
	Knowledge
	seen             map[string]bool
	slots, processes int
	flaw             Flaw

	// The plan rests on the first sketches and visible slots, and never changes.
	planned, plannedVisible int
	owners                  []int         // by position; negative if it has no sketch
	lateOwners              map[int32]int // of the positions met since
	guards                  []*guard
	// assumed holds each guard's futures as they were planned.
	assumed   [][]touches
	classes   map[string]steps.Class
	mergeable []bool
	// dodgeable marks the positions with both a Fairly step and another.
	dodgeable  map[int32]bool
	absorbed   int
	violations bool
}

// permit is a steps.Permit with what it rests on.
type permit struct {
	steps.Permit
	sketch Sketch
	// conflicts is what no other process may touch first.
	conflicts touches
	// refuted is set once the knowledge contradicts the permit.
	refuted bool
}

// New returns a reducer that merges nothing until Plan is called.
func New(slots, processes int, watches []bool, flaw Flaw) *Reducer {
	return &Reducer{Knowledge: Knowledge{Watches: watches}, seen: map[string]bool{}, slots: slots, processes: processes, flaw: flaw}
}

// Suspend merges nothing until the next Plan. The table must then be told.
func (r *Reducer) Suspend() { r.mergeable = nil }

// Plan makes a new plan from all that is known. The table must then be told.
func (r *Reducer) Plan() { r.plan(len(r.Sketches), len(r.Visible)) }

func (r *Reducer) plan(sketches, visible int) {
	r.planned, r.plannedVisible, r.absorbed, r.violations = sketches, visible, sketches, false
	known := r.Sketches[:sketches]
	r.lateOwners, r.dodgeable = map[int32]int{}, dodgeable(known)
	r.owners, r.guards, r.assumed, r.classes = nil, r.findGuards(known), nil, map[string]steps.Class{}
	for _, s := range known {
		for int(s.Position) >= len(r.owners) {
			r.owners = append(r.owners, -1)
		}
		r.owners[s.Position] = s.Process
	}
	for _, g := range r.guards {
		for i := range slices.Backward(known) {
			r.absorb(g, &known[i])
			g.changed = g.changed[:0]
		}
		futures := make([]touches, len(r.owners))
		for position := range futures {
			futures[position] = slices.Clone(r.future(g, int32(position)))
		}
		r.assumed = append(r.assumed, futures)
	}
	r.mergeable = make([]bool, len(r.owners))
	for _, s := range known {
		r.mergeable[s.Position] = r.mergeable[s.Position] || len(r.classify(s)) > 0
	}
}

// dodgeable finds where a process may take a Fairly step or another one. Arriving
// there early could make the Fairly step possible in states where, in the real run,
// it never is, and so rule out a run that is fair.
func dodgeable(sketches []Sketch) map[int32]bool {
	fair, both := map[int32]bool{}, map[int32]bool{}
	for _, s := range sketches {
		if s.Fair {
			fair[s.Position] = true
		}
	}
	for _, s := range sketches {
		if s.Unfair && fair[s.Position] {
			both[s.Position] = true
		}
	}
	return both
}

// MayMergeAt reports whether a planned step from this position has a permit.
func (r *Reducer) MayMergeAt(position int32) bool {
	return int(position) < len(r.mergeable) && r.mergeable[position]
}

// Classify returns a step's permits under the plan.
func (r *Reducer) Classify(step steps.Step) steps.Class {
	if !r.MayMergeAt(step.Position) {
		return nil
	}
	return r.classify(r.sketch(step))
}

func (r *Reducer) classify(s Sketch) steps.Class {
	if !s.Plain || r.dodgeable[s.Next[0]] && r.flaw != ArriveEarly || r.isVisible(&s, r.Visible[:r.plannedVisible]) {
		return nil
	}
	conflicts := r.conflicts(&s)
	key := binary.AppendUvarint(nil, uint64(s.Process))
	for _, word := range conflicts {
		key = binary.AppendUvarint(key, word)
	}
	class, ok := r.classes[string(key)]
	if ok {
		return class
	}
	unguarded := -1
	for i, g := range r.guards {
		if i > 0 && !slices.Contains(g.holders, s.Process) {
			continue
		}
		watches, harmless := r.watch(r.assumed[i], s.Process, conflicts)
		if i == 0 {
			unguarded = harmless
		} else if harmless <= unguarded {
			continue
		}
		if slices.ContainsFunc(watches, func(w steps.Watch) bool { return !slices.Contains(w.Harmless, true) }) {
			continue
		}
		p := &permit{Permit: steps.Permit{Guard: g.slot, Values: g.values, Watch: watches}, sketch: s, conflicts: conflicts}
		for position := range g.futures {
			r.check(g, p, int32(position))
		}
		g.permits, class = append(g.permits, p), append(class, &p.Permit)
	}
	r.classes[string(key)] = class
	return class
}

func (r *Reducer) isVisible(s *Sketch, visible []Sight) bool {
	return r.flaw != IgnoreVisible && slices.ContainsFunc(visible, func(sight Sight) bool {
		return slices.ContainsFunc(s.Writes, func(w steps.Value) bool { return w.Slot == sight.Slot })
	})
}

func (r *Reducer) conflicts(s *Sketch) touches {
	t := r.newTouches()
	t.add(breaksGuard)
	for _, read := range s.Reads {
		if int(read.Slot) != 1+s.Process || r.flaw != IgnoreRestart {
			t.add(writeBit(read.Slot))
		}
	}
	for _, w := range s.Writes {
		if int(w.Slot) != 1+s.Process || r.flaw != IgnoreRestart {
			t.add(readBit(w.Slot))
			t.add(writeBit(w.Slot))
		}
	}
	return t
}

// watch lists the other processes that might conflict, the likeliest first, and
// counts the harmless positions.
func (r *Reducer) watch(futures []touches, process int, conflicts touches) (watches []steps.Watch, total int) {
	harmless, all, safe := make([]bool, len(r.owners)), make([]int, r.processes), make([]int, r.processes)
	for position, owner := range r.owners {
		if owner < 0 || owner == process {
			continue
		}
		if all[owner]++; !futures[position].meets(conflicts) {
			harmless[position] = true
			safe[owner]++
			total++
		}
	}
	for other := range r.processes {
		switch {
		case other == process, safe[other] == all[other] && all[other] > 0:
		case safe[other] == 0:
			return []steps.Watch{{Process: other}}, total
		default:
			watches = append(watches, steps.Watch{Process: other, Harmless: harmless})
		}
	}
	slices.SortStableFunc(watches, func(a, b steps.Watch) int { return safe[a.Process]*all[b.Process] - safe[b.Process]*all[a.Process] })
	return watches, total
}

// check refutes a permit if it lets a process stand at a position that may now conflict.
func (r *Reducer) check(g *guard, p *permit, position int32) {
	if p.refuted || !g.futures[position].meets(p.conflicts) {
		return
	}
	owner := r.ownerOf(position)
	if owner < 0 || owner == p.sketch.Process {
		return
	}
	i := slices.IndexFunc(p.Watch, func(w steps.Watch) bool { return w.Process == owner })
	p.refuted = i < 0 || int(position) < len(p.Watch[i].Harmless) && p.Watch[i].Harmless[position]
}

// Stands checks what has been observed since it was last called, and reports
// whether every permit that has been used is still right.
func (r *Reducer) Stands() bool {
	if r.flaw == SkipChecking {
		return true
	}
	fresh := r.Sketches[r.absorbed:]
	r.absorbed = len(r.Sketches)
	for _, s := range fresh {
		r.noteOwner(s.Position, s.Process)
	}
	if len(fresh) > 0 && len(dodgeable(r.Sketches)) > len(r.dodgeable) {
		r.violations = true
	}
	for _, g := range r.guards {
		for i := range fresh {
			r.absorb(g, &fresh[i])
		}
		slices.Sort(g.changed)
		g.changed = slices.Compact(g.changed)
		for _, p := range g.permits {
			for _, position := range g.changed {
				r.check(g, p, position)
			}
			if p.Used.Load() && (p.refuted || r.isVisible(&p.sketch, r.Visible[r.plannedVisible:])) {
				r.violations = true
			}
		}
		g.changed = g.changed[:0]
	}
	return !r.violations
}

func (r *Reducer) ownerOf(position int32) int {
	if owner, ok := r.lateOwners[position]; ok {
		return owner
	}
	if int(position) < len(r.owners) {
		return r.owners[position]
	}
	return -1
}

func (r *Reducer) noteOwner(position int32, process int) {
	if r.ownerOf(position) < 0 {
		r.lateOwners[position] = process
	}
}

// Saved is a reducer as a checkpoint keeps it.
type Saved struct {
	Knowledge
	Planned, PlannedVisible int
	Used                    []UsedPermit
}

// UsedPermit names a permit by a step that has it, and its place in the step's class.
type UsedPermit struct {
	Sketch Sketch
	Index  int
}

// Save returns the reducer's state.
func (r *Reducer) Save() *Saved {
	saved := &Saved{Knowledge: r.Knowledge, Planned: r.planned, PlannedVisible: r.plannedVisible}
	for _, g := range r.guards {
		for _, p := range g.permits {
			if p.Used.Load() {
				saved.Used = append(saved.Used, UsedPermit{p.sketch, slices.Index(r.classify(p.sketch), &p.Permit)})
			}
		}
	}
	return saved
}

// Restore puts a new reducer in a saved state.
func (r *Reducer) Restore(saved *Saved) {
	r.Knowledge = saved.Knowledge
	for i := range r.Sketches {
		r.seen[r.Sketches[i].key()] = true
	}
	r.plan(saved.Planned, saved.PlannedVisible)
	for _, used := range saved.Used {
		r.classify(used.Sketch)[used.Index].Used.Store(true)
	}
}
