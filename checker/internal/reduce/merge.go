package reduce

import (
	"slices"

	"github.com/mc/mc/checker/internal/steps"
	"github.com/mc/mc/checker/internal/vocab"
)

// Merger makes one thread's edges as long as they may be.
type Merger struct {
	*Reducer
	cursor *steps.Cursor

	strands []strand
	// watched holds the slots whose change ends a strand: those that are visible, and
	// those read by the processes that cannot move.
	watched, visible mask
	// views holds the goals, and then the conditions in asked. viewed is all that they read.
	views  []view
	asked  []int
	viewed mask
	waits  []waitMasks

	witnesses []witness
	// always holds the cells that are always dead, and blank every forgotten code.
	always, blank mask
	// survey is nil unless one is being taken.
	survey *survey

	// The masks are for one layout and one plan.
	epoch uint64
	plan  int
	// These are scratch space.
	reads, mixed, blockedReads, lastRead mask
}

// waitMasks is the Waits that have the same first slot.
type waitMasks struct{ first, all mask }

// NewMerger returns a merger that uses a cursor, and sets its Err.
func (r *Reducer) NewMerger(cursor *steps.Cursor) *Merger {
	return &Merger{Reducer: r, cursor: cursor, strands: make([]strand, 0, maxStrands)}
}

// Extend moves the successors of some states on, by the steps that can be merged.
// The conditions are those, besides the goals, that are looked at in every state.
func (m *Merger) Extend(states []uint64, conditions []int, out *steps.Successors) {
	if !m.Merging {
		return
	}
	m.refresh()
	m.layOutViews(conditions)
	words, from := m.Table.Words(), 0
	for i, end := range out.Ends {
		if n := int(end) - from; n > 0 && n <= maxStrands && m.cursor.Err == nil {
			m.growStrands(states[i*words:][:words])
			for k := 0; k < n && m.cursor.Err == nil; k++ {
				s := &m.strands[k]
				out.Edges[from+k] = s.links[s.last()].edge
				copy(out.States[(from+k)*words:], s.end())
			}
		}
		from = int(end)
	}
}

// growStrands grows a state's strands in turns, a link at a time, until all have ended.
func (m *Merger) growStrands(state []uint64) {
	m.watched, m.strands = append(m.watched[:0], m.visible...), m.strands[:0]
	m.openViews(state)
	for process := range m.Processes {
		step := m.probe(process, state)
		if step.Successors == 0 && !m.Flaw.Is(IgnoreBlocked) {
			m.widenWait(m.reads)
			m.watched.include(m.reads)
		}
		for branch := range step.Successors {
			m.strands = m.strands[:len(m.strands)+1]
			s := &m.strands[len(m.strands)-1]
			s.begin(process, state)
			s.add(&step, branch, m.reads, m.Flaw)
			m.settle(len(m.strands) - 1)
		}
	}
	for growing := true; growing && m.cursor.Err == nil; {
		growing = false
		for i := range m.strands {
			if m.strands[i].open && m.grow(&m.strands[i]) {
				m.settle(i)
				growing = true
			}
		}
	}
	if m.fair() {
		m.showStarvation()
	}
}

// refresh makes the masks again if the layout or the plan has changed.
func (m *Merger) refresh() {
	if epoch := m.Table.Epoch(); epoch != m.epoch || m.plan != m.plans {
		m.epoch, m.plan, m.views = epoch, m.plans, nil
		m.layOutOrder(m.Table.Words())
		m.layOutRules(m.Table.Words())
	}
}

func (m *Merger) layOutOrder(words int) {
	m.reads, m.visible, m.waits = zeroed(m.reads, words), zeroed(m.visible, words), m.waits[:0]
	for _, slot := range m.Order.Visible {
		m.Table.Mark(m.visible, slot)
	}
	for i, wait := range m.Order.Waits {
		if i == 0 || wait.First != m.Order.Waits[i-1].First {
			m.waits = append(m.waits, waitMasks{make(mask, words), make(mask, words)})
		}
		latest := m.waits[len(m.waits)-1]
		m.Table.Mark(latest.first, wait.First)
		m.Table.Mark(latest.all, wait.Slot)
	}
}

// probe looks up a step, and leaves what it reads in m.reads.
func (m *Merger) probe(process int, state []uint64) steps.Probed {
	for w := 0; w < len(m.reads); w++ { //nolint:intrange,modernize // a call to clear costs more than a few words do
		m.reads[w] = 0
	}
	return m.cursor.Probe(process, state, m.reads)
}

// grow adds a link to a strand, or else ends it.
func (m *Merger) grow(s *strand) bool {
	s.open = false
	if m.mustEnd(s) {
		return false
	}
	if len(s.links) == maxLinks {
		s.cutAtLoop()
		return false
	}
	step := m.probe(s.process, s.end())
	if !m.mayFollow(&step) {
		return false
	}
	s.add(&step, 0, m.reads, m.Flaw)
	s.open = true
	return true
}

// mustEnd reports whether the state after a strand's last link has to be stored.
func (m *Merger) mustEnd(s *strand) bool {
	changed := s.footprint(s.last()).changed()
	return changed.meets(m.watched) ||
		s.releases(s.last()) && !m.Flaw.Is(PassRelease) ||
		slices.Equal(s.end(), s.start) ||
		len(m.Order.Avoidable) > 0 && (m.mayAvoidFairStep(s.process, s.end()) || m.mayAvoidFairStep(s.process, s.before(s.last())))
}

func (m *Merger) mayAvoidFairStep(process int, state []uint64) bool {
	_, found := slices.BinarySearch(m.Order.Avoidable, m.cursor.Position(process, state))
	return found
}

// mayFollow reports whether a step is bound to come, has one outcome, and need not be looked at.
func (m *Merger) mayFollow(step *steps.Probed) bool {
	if step.Successors != 1 || step.Summary&steps.Notable != 0 && !m.Flaw.Is(MergeViolations) {
		return false
	}
	edge := step.Edge()
	return edge.Branch() == 0 && (edge.Flags()&^(vocab.Waited|vocab.Paused|vocab.Fair) == 0 || m.Flaw.Is(MergeOptional))
}

// settle compares a strand's new link with the other processes' strands.
func (m *Merger) settle(i int) {
	s := &m.strands[i]
	m.look(s)
	latest := s.footprint(s.last())
	for j := range m.strands {
		if other := &m.strands[j]; other.process != s.process && latest.conflicts(other.all) {
			m.settleWith(i, j)
		}
	}
}

// settleWith finds where another strand conflicts with a new link. Both end there, unless
// they only take the same lock, or one of them reads a change that makes no odds to it.
func (m *Merger) settleWith(i, j int) {
	s, other := &m.strands[i], &m.strands[j]
	latest, links := s.footprint(s.last()), len(other.links)
	if s.rivals>>j&1 != 0 {
		links = min(links, other.lock)
	}
	for link := range links {
		switch {
		case !latest.conflicts(other.footprint(link)):
			continue
		case m.exclude(i, j, link):
		case m.indifferent(other, link, s, s.last()):
			s.open = false
			continue
		case m.indifferent(s, s.last(), other, link):
			other.cut(link)
		default:
			s.open = false
			if !m.Flaw.Is(CutOnlyLater) {
				other.cut(link)
			}
		}
		return
	}
}

// mix returns the state in which one strand stands before a link, and another after one.
// No step so far may have changed what a step of the other touches, or it would not be a real one.
func (m *Merger) mix(a *strand, before int, b *strand, after int) []uint64 {
	m.mixed = append(m.mixed[:0], a.before(before)...)
	for w := range m.mixed {
		m.mixed[w] ^= b.start[w] ^ b.after(after)[w]
	}
	return m.mixed
}

// indifferent reports whether a link does just the same after another strand's, which changes
// something that it reads. The reader may then go on, if the writer ends there.
func (m *Merger) indifferent(reader *strand, reading int, writer *strand, writing int) bool {
	link, f := reader.links[reading], reader.footprint(reading)
	if !link.sole || !reader.open && reading == reader.last() || link.viewed && !m.Flaw.Is(ExcuseViews) || f.changed().meets(writer.footprint(writing).touched()) {
		return false
	}
	state := m.mix(reader, reading, writer, writing)
	step := m.probe(reader.process, state)
	if step.Successors != 1 || step.Summary&steps.Notable != 0 {
		return false
	}
	// The timer of a futile poll is neither owed nor a way out, so it may become either.
	const futile = vocab.Optional | vocab.Paused
	flags := step.Edge().Flags()
	if link.flags&futile == futile {
		flags = flags&^vocab.HeldUp | vocab.Optional
	}
	_, effect := step.Successor(0, len(state))
	for w, changed := range f.changed() {
		to, written := effect.Apply(w, state[w])
		if state[w]^to != changed && !m.Flaw.Is(AssumeIndifference) {
			return false
		}
		m.reads[w] = (m.reads[w] | written) &^ f.touched()[w]
	}
	return flags == link.flags && (m.Flaw.Is(DropLateReads) || m.claim(reader, reading, writer, m.reads))
}

// claim makes a link count as touching the slots that it comes to only after the writer's
// change. It fails if a third process changes one, since the link might then differ after all.
func (m *Merger) claim(reader *strand, reading int, writer *strand, slots mask) bool {
	for i := range m.strands {
		if third := &m.strands[i]; third.process != reader.process && third.process != writer.process && third.all.changed().meets(slots) {
			return false
		}
	}
	reader.footprint(reading).touched().include(slots)
	reader.all.touched().include(slots)
	return true
}
