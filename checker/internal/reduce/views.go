package reduce

import "slices"

// view is a property's conditions, as one state's strands must treat them. A link that
// changes a condition's value ends its strand. One that only changes what it reads may
// go on, but then counts as reading all of that itself: so only one strand at a time
// does this unseen, and the value in between is the one that was looked up.
type view struct {
	conditions []int
	// reads is what they have read in this state and along its strands or, for a goal,
	// all that they are known to read anywhere.
	reads mask
	// values has a bit for each condition in the stored state, once known is set.
	values uint
	known  bool
}

// layOutViews makes a view of each goal, and of each of some other conditions.
func (m *Merger) layOutViews(conditions []int) {
	if m.views != nil && slices.Equal(conditions, m.asked) {
		return
	}
	words := m.Table.Words()
	m.views, m.asked = []view{}, slices.Clone(conditions)
	for goal, conditions := range m.Goals {
		m.views = append(m.views, view{conditions: conditions, reads: make(mask, words)})
		for _, sight := range m.Order.Sights {
			if int(sight.Goal) == goal {
				m.Table.Mark(m.views[goal].reads, sight.Slot)
			}
		}
	}
	for i := range conditions {
		m.views = append(m.views, view{conditions: m.asked[i : i+1], reads: make(mask, words)})
	}
}

// openViews begins a stored state. A goal is looked up only if a link comes near it.
func (m *Merger) openViews(state []uint64) {
	m.viewed = zeroed(m.viewed, len(state))
	for i := range m.views {
		v := &m.views[i]
		v.known = i >= len(m.Goals) || m.Flaw.Is(ReorderGoals)
		if v.known {
			clear(v.reads)
			v.values = m.evaluate(v, state, v.reads)
		}
		m.viewed.include(v.reads)
	}
}

func (m *Merger) evaluate(v *view, state []uint64, reads mask) (values uint) {
	for i, condition := range v.conditions {
		if m.cursor.ProbeCondition(condition, state, reads) {
			values |= 1 << i
		}
	}
	return values
}

// look shows a strand's new link to the views.
func (m *Merger) look(s *strand) {
	latest := s.footprint(s.last())
	if !latest.changed().meets(m.viewed) || m.Flaw.Is(IgnoreConditions) {
		return
	}
	for i := range m.views {
		v := &m.views[i]
		if !latest.changed().meets(v.reads) {
			continue
		}
		// What a goal reads beyond the plan must not outlast this state.
		reads := v.reads
		if i < len(m.Goals) && !m.Flaw.Is(ReorderGoals) {
			reads = m.reads
		}
		if !v.known {
			v.values, v.known = m.evaluate(v, s.start, reads), true
		}
		if m.evaluate(v, s.end(), reads) != v.values {
			s.open = false
			return
		}
		m.viewed.include(v.reads)
		if !m.Flaw.Is(CombineChanges) {
			s.links[s.last()].viewed = true
			latest.touched().include(v.reads)
			s.all.touched().include(v.reads)
		}
	}
}
