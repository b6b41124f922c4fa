package drift

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
)

// The kinds of drift, as Finding.Rule.
const (
	changed    = "changed"
	moved      = "moved"
	vanished   = "vanished"
	appeared   = "appeared"
	unrecorded = "unrecorded"
	misnamed   = "misnamed"
	newCaller  = "new-caller"
)

// Finding is what became of one mirrored function, or a new caller of a primitive.
type Finding struct {
	// Suite is the C file, and Name the function's key.
	Suite, Name string
	// Rule is the kind of drift, or empty if there is none.
	Rule string
	// Message is a line on what happened, and Detail says what to reread.
	Message, Detail string
	Place           Place
}

// Drifted reports whether somebody has to act on the finding.
func (f Finding) Drifted() bool { return f.Rule != "" }

// Place is a line of a file on disk.
type Place struct {
	File string
	Line int
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// Comparison is a tree held against one release.
type Comparison struct {
	// Release is the name of that release, or empty if the lock has none.
	Release string
	// Findings has one for each mirrored function, and then those on new callers.
	Findings []Finding

	failures int
}

// Compare holds the tree against the release of its own name, or else against
// the one that it differs from least. It never mixes releases: a function that
// went back to an older release's text has changed.
func (s *Survey) Compare() Comparison {
	var best *Comparison
	for _, r := range s.lock.Releases {
		if !slices.ContainsFunc(s.mirrors, func(m Mirror) bool { return m.isRecordedIn(r) }) {
			continue // it was recorded for other models
		}
		c := s.compareWith(r)
		if r.Name == s.tree.Release {
			return c
		}
		if best == nil || c.failures <= best.failures {
			best = &c
		}
	}
	if best == nil {
		return s.compareWith(Release{})
	}
	return *best
}

func (s *Survey) compareWith(r Release) Comparison {
	c := Comparison{Release: r.Name}
	for _, m := range s.mirrors {
		c.Findings = append(c.Findings, s.compareFunction(m, r))
	}
	c.Findings = append(c.Findings, s.newCallers(r)...)
	for _, found := range c.Findings {
		if found.Drifted() {
			c.failures++
		}
	}
	return c
}

func (s *Survey) compareFunction(m Mirror, r Release) Finding {
	c := Finding{Suite: m.File, Name: m.Key(), Place: m.Places[0]}
	was, recorded := r.Functions[m.Key()]
	d, found := s.locate(m, was)
	if found {
		c.Place = s.tree.place(d.path, d.Line)
	}
	switch problem := s.misnamed(m); {
	case problem != "":
		c.Rule, c.Message, c.Place = misnamed, problem, m.Places[0]
	case !recorded:
		c.Rule, c.Message = unrecorded, "has no digest for "+cmp.Or(r.Name, s.tree.Release)
	case was.Absent && found:
		c.Rule, c.Message = appeared, "was not in "+r.Name
	case was.Absent:
		return c
	case !found:
		c.Rule, c.Message = vanished, fmt.Sprintf("is not in this tree; %s has it in %s", r.Name, was.Path)
		if twin, ok := s.renamed(was); ok {
			c.Rule, c.Message, c.Place = moved, "is now called "+twin.Name, s.tree.place(twin.path, twin.Line)
		}
	case d.Digest() != was.Digest:
		c.Rule, c.Message = changed, "differs from "+r.Name
		if d.path != was.Path {
			c.Message += ", and has moved from " + was.Path
		}
	case d.path != was.Path:
		c.Rule, c.Message = moved, "has moved, unchanged, from "+was.Path
	default:
		return c
	}
	if c.Rule != misnamed {
		c.Message = m.Function + " " + c.Message
	}
	for _, place := range m.Places {
		c.Detail += fmt.Sprintf("reread %s\n", place)
	}
	return c
}

// renamed finds a function of the same file that differs from was only in its name.
func (s *Survey) renamed(was Record) (definition, bool) {
	for _, d := range s.all {
		if d.path == was.Path && d.Digest() == was.Digest {
			return d, true
		}
	}
	return definition{}, false
}

// newCallers reports the functions that no model mirrors and that call a primitive
// which they did not call in r.
func (s *Survey) newCallers(r Release) []Finding {
	const suite = "new callers"
	if len(r.Callers) == 0 {
		return nil
	}
	mirrored := map[definition]bool{}
	for _, m := range s.mirrors {
		if d, found := s.locate(m, r.Functions[m.Key()]); found {
			mirrored[d] = true
		}
	}
	var findings []Finding
	for _, d := range s.watched {
		var calls []string
		for _, primitive := range s.primitives {
			// A primitive that r does not know is reported as unrecorded.
			known, surveyed := r.Callers[primitive]
			if surveyed && !mirrored[d] && !slices.Contains(known, d.key()) && d.Calls(primitive) > 0 {
				calls = append(calls, primitive)
			}
		}
		if calls != nil {
			findings = append(findings, Finding{
				Suite: suite, Name: d.key(), Rule: newCaller,
				Place:   s.tree.place(d.path, d.Calls(calls[0])),
				Message: fmt.Sprintf("%s calls %s, which it does not in %s, and no model mirrors it", d.Name, strings.Join(calls, ", "), r.Name),
				Detail:  s.neighbours(d),
			})
		}
	}
	if findings == nil && len(s.watched) > 0 {
		findings = []Finding{{Suite: suite, Name: "no new callers of the modelled primitives"}}
	}
	return findings
}

// neighbours points at the models of the functions that call d, where it most likely belongs.
func (s *Survey) neighbours(d definition) string {
	var text strings.Builder
	for _, m := range s.mirrors {
		if m.File != path.Base(d.path) {
			continue
		}
		if caller, found := s.locate(m, Record{}); found && caller.Calls(d.Name) > 0 {
			fmt.Fprintf(&text, "%s calls it: reread %s\n", m.Function, m.Places[0])
		}
	}
	return text.String()
}
