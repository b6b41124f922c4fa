package reduce

import (
	"math/bits"

	"github.com/mc/mc/checker/internal/steps"
	"github.com/mc/mc/checker/internal/vocab"
)

// exclude makes two strands rivals, if the last link of one and a link of the other take the same lock.
func (m *Merger) exclude(i, j, link int) bool {
	s, other := &m.strands[i], &m.strands[j]
	if !m.mayLock(s, s.last()) || !m.mayLock(other, link) || !m.blocks(s, s.last(), other, link) || !m.blocks(other, link, s, s.last()) {
		return false
	}
	if s.lock == noLock {
		s.lock = s.last()
	}
	if other.lock == noLock {
		other.lock = link
	}
	s.rivals, other.rivals = s.rivals|1<<j, other.rivals|1<<i
	for later := link + 1; later <= other.last(); later++ {
		if other.releases(later) && !m.Flaw.Is(PassRelease) {
			other.cut(later)
		}
	}
	return true
}

// mayLock reports whether a link may be the one at which a strand has rivals. With two
// such links, strands could deadlock where no state is stored. A wait without Fairly
// is owed no turn if it is blocked now and then, so under fairness that must show.
func (m *Merger) mayLock(s *strand, link int) bool {
	needs := vocab.Waited
	if m.fair() && !m.Flaw.Is(HideWeakLocks) {
		needs |= vocab.Fair
	}
	return (s.lock == noLock || s.lock == link || m.Flaw.Is(NestLocks)) && s.links[link].sole && s.links[link].flags&needs == needs
}

// blocks reports whether, after the holder's link, the waiter's is blocked. The slot
// that the link changes must be the last that the waiter reads, so that it is still
// blocked whatever else has changed. All that it reads is then held.
func (m *Merger) blocks(holder *strand, taking int, waiter *strand, waiting int) bool {
	state := m.mix(waiter, waiting, holder, taking)
	m.blockedReads, m.lastRead = zeroed(m.blockedReads, len(state)), zeroed(m.lastRead, len(state))
	step := m.cursor.Probe(waiter.process, state, m.blockedReads)
	if m.cursor.Err != nil || (step.Successors != 0 || step.Summary&steps.Notable != 0) && !m.Flaw.Is(TrustLocks) {
		return false
	}
	m.Table.Mark(m.lastRead, m.Table.LastRead(&step))
	for w, changed := range holder.footprint(taking).changed() {
		if changed&m.blockedReads[w]&^m.lastRead[w] != 0 && !m.Flaw.Is(ReadPastLock) {
			return false
		}
	}
	if holder.lock == noLock {
		clear(holder.held)
	}
	holder.held.include(m.blockedReads)
	return true
}

// widenWait adds, to what a Fairly step has read, all else that could block it.
func (m *Merger) widenWait(reads mask) {
	for _, wait := range m.waits {
		if reads.meets(wait.first) {
			reads.include(wait.all)
		}
	}
}

// showStarvation ends at their locks the strands that might take turns to keep a
// rival waiting for ever, as readers can a writer. Fairness owes that rival nothing,
// which it would seem to if the lock were free in every stored state.
func (m *Merger) showStarvation() {
	for i := range m.strands {
		waiter := &m.strands[i]
		if waiter.lock == noLock || waiter.lock > waiter.last() {
			continue
		}
		var holders uint64
		crowded := m.blockedUnseen(waiter)
		for rivals := waiter.rivals; rivals != 0; rivals &= rivals - 1 {
			j := bits.TrailingZeros64(rivals)
			switch rival := &m.strands[j]; {
			case rival.lock >= rival.last():
			case crowded || holders&^rival.rivals != 0 && !m.Flaw.Is(HideOverlaps):
				rival.cut(rival.lock)
			default:
				holders |= 1 << j
			}
		}
	}
}

// blockedUnseen reports whether anything but a rival's lock might block a waiter
// between two stored states.
func (m *Merger) blockedUnseen(waiter *strand) bool {
	copy(m.reads, waiter.footprint(waiter.lock).touched())
	m.widenWait(m.reads)
	for j := range m.strands {
		other := &m.strands[j]
		unseen := other.last()
		if waiter.rivals>>j&1 != 0 {
			unseen = min(unseen, other.lock)
		}
		for link := 0; link < unseen && other.process != waiter.process; link++ {
			if other.footprint(link).changed().meets(m.reads) {
				return true
			}
		}
	}
	return false
}
