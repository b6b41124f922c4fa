package steps

import (
	"errors"

	"github.com/mc/mc/checker/internal/interp"
)

// tree is a root, or what follows a pause: its top in known and in flat, and where
// the interpreter begins.
type tree struct {
	node  int32
	entry int
	from  interp.Piece
	// after is the pause that it follows, unless that is a fork.
	after *pause
}

func (p *pause) tree(choice int) tree {
	t := tree{node: p.node + int32(choice), entry: p.entry + choice, from: interp.Piece{Pause: p.Pause, Choice: choice}}
	if p.Branches == 0 {
		t.after = p
	}
	return t
}

// lesson is the learning of one root's leaves in one state.
type lesson struct {
	*Cursor
	root  int
	state []uint64
	// whole, if it is not nil, collects the outcomes of the last pieces.
	whole *draft
	// branches counts those that have been interpreted, and interpreted is set if any piece has.
	branches    int
	interpreted bool
}

// Outcomes returns every branch of a process's step in a state, or nil if it sets Err.
func (c *Cursor) Outcomes(process int, state []uint64) []Outcome {
	l := lesson{Cursor: c, root: process, state: state, whole: &draft{}}
	if l.run() == 0 {
		return nil
	}
	return l.whole.outcomes
}

// miss fills in a state's way to its leaf, or to all the leaves beyond a fork. It
// returns the entry that the way ends in, or 0 if it sets Err.
func (c *Cursor) miss(root int, state []uint64) uint64 {
	if c.Err == nil && c.Halt != nil && c.Halt.Load() {
		c.Err = ErrNeedsRoom
	}
	if c.Err != nil {
		return 0
	}
	l := lesson{Cursor: c, root: root, state: state}
	return l.run()
}

func (l *lesson) run() uint64 {
	t := l.table
	t.mu.Lock()
	defer t.mu.Unlock()
	l.path = l.path[:0]
	before := l.machine.Spent
	entry := l.learn(tree{node: int32(l.root), entry: l.root})
	if l.interpreted {
		t.noteMiss(l.root, l.machine.Spent-before)
	}
	if l.Err == nil && (entry == 0 || t.known.size > maxKnownBytes) {
		t.needsRoom, l.Err = true, ErrNeedsRoom
	}
	if l.Err != nil {
		return 0
	}
	return entry
}

// learn finds the state's leaf in a tree, by interpreting if need be, and publishes
// the way to it once all that follows is there. It returns the entry that the way
// ends in, or 0 if it has set Err or needs room.
func (l *lesson) learn(in tree) (end uint64) {
	t, start := l.table, len(l.path)
	last := l.leafIn(in)
	scans := func() bool {
		return last != nil && last.pause != nil && last.pause.Branches == 0 && t.oneWindow(l.path[start:])
	}
	// Asking for more than is read repeats all that lies below, so it is done only where that is little.
	if in.after != nil && in.after.asking == undecided {
		in.after.asking = bySlots
		if scans() {
			in.after.asking = byWindows
		}
	}
	byWindow := in.after != nil && in.after.asking == byWindows
	for byWindow && scans() {
		before := len(l.path)
		next := l.leafIn(last.pause.tree(0))
		if next != nil && !t.oneWindow(l.path[start:min(before+1, len(l.path))]) {
			l.path = l.path[:before]
			break
		}
		last = next
	}
	if last == nil {
		return 0
	}
	var entry uint64
	if last.pause == nil {
		entry = l.finish(last)
		end = entry
	} else {
		entry, end = l.goOn(last.pause)
	}
	if entry == 0 || !t.publish(in.entry, l.state, l.path[start:], entry, byWindow) {
		return 0
	}
	l.path = l.path[:start]
	return end
}

// leafIn adds the state's way through a tree to the path. It returns nil if it sets Err.
func (l *lesson) leafIn(in tree) (end *leaf) {
	start := len(l.path)
	end, l.path = l.table.find(in.node, l.state, l.path)
	if end == nil {
		end = l.interpret(in)
		l.path = append(l.path[:start], l.reads...)
	}
	return end
}

func (l *lesson) finish(last *leaf) uint64 {
	if l.whole != nil {
		last.spell(l.whole)
	}
	if l.branches > interp.MaxBranches {
		l.table.mu.Unlock()
		defer l.table.mu.Lock()
		l.refuseBranches(l.root, l.state)
		return 0
	}
	return l.table.leafEntry(l.root, last, &l.draft)
}

// goOn learns what follows a pause. It returns the entry that leads there, and the
// one that the state's way ends in.
func (l *lesson) goOn(p *pause) (entry, end uint64) {
	f := &l.table.flat
	if !f.place(p) {
		return 0, 0
	}
	for i := range max(1, p.Branches) {
		end = follow(&f.entries[0], &l.state[0], f.entries[p.entry+i])
		if end == 0 || Summary(end)&forks != 0 || l.whole != nil {
			end = l.learn(p.tree(i))
		}
		if end == 0 {
			return 0, 0
		}
	}
	if p.Branches == 0 {
		return f.entries[p.entry], end
	}
	fork := uint64(p.entry-1)<<32 | uint64(filled|forks)
	return fork, fork
}

// interpret runs a piece, without the table's lock, and records it. It returns nil if it sets Err.
func (l *lesson) interpret(in tree) (end *leaf) {
	t := l.table
	outcomes, holds, paused := l.runUnlocked(in.from)
	l.interpreted, l.branches = true, l.branches+len(outcomes)
	l.draft.empty()
	switch {
	case errors.Is(l.Err, errForgotten):
		end, l.Err = t.missForgotten(l.reads), nil
	case l.Err != nil:
		return nil
	case paused.Text != "":
		end = t.known.pausedAt(l.root, paused)
	case l.root < l.processes:
		t.translate(&l.draft, l.root, outcomes)
		end = t.known.leafFor(l.root, &l.draft)
	default:
		end = &t.known.truths[bit(holds)]
	}
	if l.root >= l.processes {
		t.noteReads(l.root-l.processes, l.reads)
	}
	t.known.add(in.node, l.reads, end)
	if l.root >= l.processes || end.pause == nil && in.from.Text == "" {
		t.observe(l.root, l.reads, l.draft.outcomes)
	}
	return end
}

func (l *lesson) runUnlocked(from interp.Piece) (outcomes []interp.Outcome, holds bool, paused interp.Pause) {
	t := l.table
	t.mu.Unlock()
	defer t.mu.Lock()
	l.beginReading(l.state)
	if l.root >= l.processes {
		holds, paused, l.Err = l.machine.HoldsPiece(l.Cursor, t.conditions[l.root-l.processes], from)
	} else {
		outcomes, paused, l.Err = l.machine.StepPiece(l.Cursor, l.root, from, t.patience())
	}
	return outcomes, holds, paused
}

// patience is that of a step's first piece.
func (t *Table) patience() interp.Patience {
	if t.wholeSteps {
		return interp.Patience{Straight: interp.Never, Looping: interp.Never}
	}
	return interp.Patience{Straight: 8, Looping: 2}
}

// refuseBranches has the interpreter word the error for a step with too many branches.
func (c *Cursor) refuseBranches(process int, state []uint64) {
	c.beginReading(state)
	if _, c.Err = c.machine.Step(c, process); c.Err == nil {
		panic("a step has more branches in pieces than whole")
	}
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
