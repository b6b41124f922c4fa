package traces

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// How much is shown of a step: all of it under Verbose, plainly in a run, briefly in a story.

// merged makes one step of several, at the line of the one that leads.
func merged(steps []Step, lead int) Step {
	if len(steps) == 1 {
		return steps[0]
	}
	all := steps[lead]
	all.Changes, all.Reads, all.Rewrites, all.Logs, all.Choices, all.Focus, all.Inner = nil, nil, nil, nil, nil, nil, nil
	all.Locals = slices.Clone(all.Locals)
	var notes []string
	for _, s := range steps {
		if s.Note != "" && !slices.Contains(notes, s.Note) {
			notes = append(notes, s.Note)
		}
		for _, read := range s.Reads {
			if !slices.Contains(all.Reads, read) && slices.Contains(s.Focus, read.Name) {
				all.Reads = append(all.Reads, read)
			}
		}
		all.Rewrites = append(all.Rewrites, keep(s.Rewrites, func(v Value) bool { return slices.Contains(s.Focus, v.Name) })...)
		for _, local := range s.Locals {
			if local.Stale != nil && !slices.ContainsFunc(all.Locals, func(l Local) bool { return l.Name == local.Name }) {
				all.Locals = append(all.Locals, local)
			}
		}
		all.Changes = followedBy(all.Changes, s.Changes)
		all.Logs, all.Choices = append(all.Logs, s.Logs...), append(all.Choices, s.Choices...)
		all.Focus, all.Inner = append(all.Focus, s.Focus...), append(all.Inner, s.Inner...)
		all.Key, all.Timer, all.Optional = all.Key || s.Key, all.Timer || s.Timer, all.Optional || s.Optional
		all.Incidental = all.Incidental && s.Incidental
		all.WokenBy, all.Swallows = cmp.Or(all.WokenBy, s.WokenBy), cmp.Or(all.Swallows, s.Swallows)
	}
	all.Note = strings.Join(notes, "; ")
	return all
}

// followedBy adds later changes to earlier ones, and drops what comes back to where it was.
func followedBy(changes, later []Change) []Change {
	for _, c := range later {
		switch i := slices.IndexFunc(changes, func(earlier Change) bool { return earlier.Name == c.Name }); {
		case i < 0:
			changes = append(changes, c)
		case changes[i].From == c.To:
			changes = slices.Delete(changes, i, i+1)
		default:
			changes[i].To = c.To
		}
	}
	return changes
}

func keep[T any](list []T, wanted func(T) bool) (kept []T) {
	for _, item := range list {
		if wanted(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// plainly leaves out the insides of primitives, and the reads and locals that a note speaks for.
func plainly(s Step) Step {
	matters := func(name string) bool { return s.Key && slices.Contains(s.Focus, name) }
	// With neither a note nor a call to go by, the insides are all that there is.
	outer := func(name string) bool { return !slices.Contains(s.Inner, name) || s.Note == "" && s.Call == "" }
	s.Changes = keep(s.Changes, func(c Change) bool { return matters(c.Name) || outer(c.Name) })
	s.Reads = keep(s.Reads, func(v Value) bool { return !s.changes(v.Name) && (matters(v.Name) || s.Note == "" && outer(v.Name)) })
	s.Rewrites = keep(s.Rewrites, func(v Value) bool {
		return len(s.Changes) == 0 && (matters(v.Name) || s.Note == "" && outer(v.Name))
	})
	s.Locals = keep(s.Locals, s.needs)
	return s
}

// briefly keeps what the violation rests on. A step that only leads up to the story
// has its note, or failing that the least that makes sense of its line.
func briefly(s Step) Step {
	most := 3
	switch {
	case s.Key:
	case s.Note == "":
		most = 1
	default:
		most = 0
	}
	focus := s.Focus
	if len(focus) == 0 && s.Note == "" {
		for _, c := range plainly(s).Changes {
			focus = append(focus, c.Name)
		}
	}
	s.Changes = keep(s.Changes, func(c Change) bool { return slices.Contains(focus, c.Name) })
	s.Reads = keep(s.Reads, func(v Value) bool { return slices.Contains(focus, v.Name) && !s.changes(v.Name) })
	s.Changes = s.Changes[:min(most, len(s.Changes))]
	s.Reads = s.Reads[:min(most-len(s.Changes), len(s.Reads))]
	s.Rewrites = keep(s.Rewrites, func(v Value) bool { return s.Key && len(s.Changes) == 0 && slices.Contains(focus, v.Name) })
	s.Locals = keep(s.Locals, func(l Local) bool { return s.Key && s.needs(l) })
	return s
}

// needs reports whether a local adds to what is shown. A pointer does not, if the step
// names something that it points at.
func (s Step) needs(l Local) bool {
	target, points := strings.CutPrefix(l.Value, "&")
	named := slices.ContainsFunc(s.Reads, func(v Value) bool { return strings.HasPrefix(v.Name, target) }) ||
		slices.ContainsFunc(s.Changes, func(c Change) bool { return strings.HasPrefix(c.Name, target) })
	return l.Stale != nil || s.Note == "" && (!points || !named)
}

func (s Step) changes(name string) bool {
	return slices.ContainsFunc(s.Changes, func(c Change) bool { return c.Name == name })
}

// inputs words what a step read, the locals that it used and what it wrote in vain, a line for each kind.
func (s Step) inputs(verbose bool) (lines []string) {
	most := 4
	if verbose {
		most = len(s.Reads) + len(s.Locals)
	}
	if len(s.Reads) > 0 {
		lines = append(lines, "reads "+valueList(s.Reads, most))
	}
	var fresh []Value
	var stale []string
	for _, l := range s.Locals {
		if l.Stale == nil {
			fresh = append(fresh, Value{l.Name, l.Value})
			continue
		}
		stale = append(stale, fmt.Sprintf("uses %s = %s, from a read in step %d, but %s is now %s",
			l.Name, shownValue(l.Value), l.Stale.Step+1, l.Stale.Variable, shownValue(l.Stale.Now)))
	}
	if len(fresh) > 0 {
		lines = append(lines, "uses "+valueList(fresh, most))
	}
	lines = append(lines, stale...)
	if len(s.Rewrites) > 0 {
		lines = append(lines, "writes "+valueList(s.Rewrites, max(most, 4))+", with no change")
	}
	return lines
}

func valueList(values []Value, most int) string {
	var texts []string
	for _, v := range values[:min(most, len(values))] {
		texts = append(texts, v.Name+" = "+shownValue(v.Value))
	}
	if len(values) > most {
		texts = append(texts, fmt.Sprintf("and %d more", len(values)-most))
	}
	return strings.Join(texts, ", ")
}
