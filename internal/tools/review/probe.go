package review

import (
	"slices"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/postgres/csource"
)

// coverage says, for each file of the tree and each line on which statements start,
// whether some of them ran and whether some did not.
type coverage map[string]map[int]lineState

type lineState uint8

const (
	someRan lineState = 1 << iota
	someDidNot
)

func newCoverage(statements []checker.Statement) coverage {
	c := coverage{}
	for _, s := range statements {
		if !isC(s.Start.File) {
			continue
		}
		if c[s.Start.File] == nil {
			c[s.Start.File] = map[int]lineState{}
		}
		state := someDidNot
		if s.Ran {
			state = someRan
		}
		c[s.Start.File][s.Start.Line] |= state
	}
	return c
}

// probe tells from a search's coverage whether a statement of the C ran.
type probe struct {
	side side
	file string
	// spans are tried in order, and the first in which the program has a statement decides.
	// With none, the statement is not part of the program, as under an #ifdef.
	spans []span
}

// span is a statement's lines. Coverage knows only lines, so all that starts on them must
// have run: an operand on a line of its own, and any other statement that shares one.
type span struct {
	first, last int
	// partly is true if it is enough that anything has.
	partly bool
}

func newProbe(s side, d *csource.Definition, statement *csource.Statement) probe {
	p := probe{side: s, file: d.File}
	add := func(t *csource.Statement) { p.spans = append(p.spans, span{first: t.Line(), last: t.EndLine()}) }
	at := slices.Index(d.Statements, statement)
	switch statement.Kind {
	case csource.Passive:
		p.spans = []span{{first: d.Line(), last: d.EndLine(), partly: true}}
	case csource.Marker:
		// It has been passed if what it leads to has run.
		for _, next := range d.Statements[at+1:] {
			if next.Kind == csource.Directive || statement.Word() == "else" && !next.Within(statement) {
				break
			}
			if acts(next) {
				add(next)
			}
		}
		if p.spans == nil && statement.Parent != nil {
			return newProbe(s, d, statement.Parent)
		} else if p.spans == nil {
			return newProbe(s, d, d.Statements[0])
		}
	default:
		add(statement)
	}
	return p
}

func acts(s *csource.Statement) bool {
	return s.Kind != csource.Passive && s.Kind != csource.Marker && s.Kind != csource.Directive
}

func (p probe) ran(c coverage) bool {
	for _, span := range p.spans {
		var state lineState
		for line := span.first; line <= span.last; line++ {
			state |= c[p.file][line]
		}
		if state != 0 {
			return state == someRan || state&someRan != 0 && span.partly
		}
	}
	return false
}
