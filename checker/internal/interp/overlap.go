package interp

import (
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/mc/mc/checker/internal/code"
	"github.com/mc/mc/checker/internal/fault"
)

// A section under a shared lock runs as one step, although other processes may be in
// such sections at the same time. That hides no run if at most one of its actions
// races with theirs, since all the others can be moved next to that one. An action is
// one access to shared state, or one nested Atomic. Two race if they belong to
// different processes, touch the same cell, and one of them writes it.
//
// Every distinct step is interpreted at least once, so the machines of a system
// together see every section that the search runs, and keep what each touches.

// anyObject stands for all the objects that processes have made shared.
const anyObject = -1

// access is a read or a write in a section's nth action.
type access struct {
	action, cell int
	write        bool
}

// section is a call of model.Overlapping.
type section struct {
	process  int
	lock     string
	place    Place
	accesses []access
	// depth is that of its frame, and nestedAt that of a nested Atomic's, or 0.
	depth, nestedAt int
	actions         int
}

// overlaps holds the distinct sections that have been run to their end.
type overlaps struct {
	sync.Mutex
	seen     map[string]bool
	sections []*section
	// users holds, for the reads and the writes of each cell, one section for each process.
	users map[access][]*section
	// refusal is kept, so that it also ends any later search of the same system.
	refusal string
	at      Place
}

func newOverlaps() *overlaps {
	return &overlaps{seen: map[string]bool{}, users: map[access][]*section{}}
}

func (m *Machine) beginSection(lock string) {
	m.requireProcess()
	m.piece.goOnToEnd()
	m.sections = append(m.sections, &section{process: m.self, lock: lock, place: m.place(), depth: len(m.frames)})
}

// nestInSections makes the rest of the innermost call one action.
func (m *Machine) nestInSections() {
	for _, s := range m.sections {
		if s.nestedAt == 0 {
			s.nestedAt = len(m.frames)
			s.actions++
		}
	}
}

func (m *Machine) touchInSections(p code.Value, size int, write bool) {
	if m.quiet > 0 || !m.isShared(p) {
		return
	}
	for _, s := range m.sections {
		if s.nestedAt == 0 {
			s.actions++
		}
		for i := range size {
			a := access{action: s.actions, cell: anyObject, write: write}
			if p.Kind == code.Static {
				a.cell = m.sys.plainCell(p.Offset() + i)
			}
			s.accesses = append(s.accesses, a)
		}
	}
}

// leaveSections is told of the end of each call inside a section.
func (m *Machine) leaveSections(depth int) {
	for _, s := range m.sections {
		if s.nestedAt == depth {
			s.nestedAt = 0
		}
	}
	last := len(m.sections) - 1
	if ended := m.sections[last]; ended.depth == depth {
		m.sections = m.sections[:last]
		m.sys.overlaps.add(ended, m.sys)
	}
}

func (o *overlaps) add(s *section, sys *System) {
	key := fmt.Sprint(s.process, s.place.Position, s.accesses)
	o.Lock()
	defer o.Unlock()
	if !o.seen[key] && o.refusal == "" {
		o.seen[key] = true
		o.sections = append(o.sections, s)
		suspects := []*section{s}
		if o.addUser(s) {
			suspects = o.sections
		}
		for i := 0; i < len(suspects) && o.refusal == ""; i++ {
			o.refusal, o.at = o.judge(suspects[i], sys), suspects[i].place
		}
	}
	if o.refusal != "" {
		panic(fault.At(o.at.Position, "%s", o.refusal))
	}
}

// addUser reports whether the section's process uses any cell in a new way.
func (o *overlaps) addUser(s *section) (isNew bool) {
	for _, a := range s.accesses {
		use := access{cell: a.cell, write: a.write}
		if !slices.ContainsFunc(o.users[use], func(user *section) bool { return user.process == s.process }) {
			o.users[use], isNew = append(o.users[use], s), true
		}
	}
	return isNew
}

// judge returns why a section cannot be one step, or "".
func (o *overlaps) judge(s *section, sys *System) string {
	racing := 0
	for _, a := range s.accesses {
		rival := o.rivalFor(a, s.process)
		if rival == nil {
			continue
		}
		if racing != 0 && racing != a.action {
			name := "an object that a process has made shared"
			if a.cell != anyObject {
				name = sys.CellName(a.cell)
			}
			return fmt.Sprintf("this section holds %s in shared mode and races on %s with the one that %s runs at %s:%d, "+
				"so it cannot be one step: take the lock exclusively, or acquire and release it in steps of their own",
				s.lock, name, sys.Processes[rival.process].Name, filepath.Base(rival.place.Position.Filename), rival.place.Position.Line)
		}
		racing = a.action
	}
	return ""
}

func (o *overlaps) rivalFor(a access, process int) *section {
	rivals := o.users[access{cell: a.cell, write: true}]
	if a.write {
		rivals = slices.Concat(rivals, o.users[access{cell: a.cell}])
	}
	if i := slices.IndexFunc(rivals, func(rival *section) bool { return rival.process != process }); i >= 0 {
		return rivals[i]
	}
	return nil
}
