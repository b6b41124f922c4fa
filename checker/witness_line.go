package checker

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mc/mc/checker/internal/fault"
)

func (q *question) positionOf(statement int) Position {
	return position(q.build.loaded.Position(q.build.loaded.Statements[statement].Start))
}

// findFile returns the name that traces give a file, from that name, the end of it, or a
// longer path. A library's lines are marked only in the second build, which it turns to.
func (q *question) findFile(asked string) (string, error) {
	asked = filepath.ToSlash(filepath.Clean(asked))
	fits := func() (names []string, known map[string]bool) {
		known = map[string]bool{}
		for statement := range q.build.loaded.Statements {
			known[q.positionOf(statement).File] = true
		}
		if known[asked] {
			return []string{asked}, known
		}
		for _, name := range slices.Sorted(maps.Keys(known)) {
			if strings.HasSuffix(name, "/"+asked) || strings.HasSuffix(asked, "/"+name) {
				names = append(names, name)
			}
		}
		// Of pg/latch.go and latch.go, the longer fits the path model/pg/latch.go better.
		if i := slices.IndexFunc(names, func(name string) bool { return strings.Contains(name, "/") && len(name) < len(asked) }); i >= 0 {
			return names[i : i+1], known
		}
		return names, known
	}
	names, own := fits()
	if len(names) == 0 || strings.Contains(asked, "/") && !strings.Contains(names[0], "/") {
		marked, err := q.marked()
		if err != nil {
			return "", err
		}
		q.build = marked
		if err := q.configure(); err != nil {
			return "", err
		}
		names, _ = fits()
	}
	switch len(names) {
	case 0:
		return "", fault.Unknown("file", asked, slices.Sorted(maps.Keys(own)))
	case 1:
		return names[0], nil
	}
	return "", fault.New("%q could be %s; give more of its path", asked, strings.Join(names, " or "))
}

// statementsAt returns the statements that begin on a line, or else the one that goes on over it.
func (q *question) statementsAt(file string, line int) (statements []int, err error) {
	above, below, over := 0, 0, -1
	for i, s := range q.build.loaded.Statements {
		switch at := q.positionOf(i); {
		case at.File != file:
		case at.Line == line:
			statements = append(statements, i)
		case at.Line > line && (below == 0 || at.Line < below):
			below = at.Line
		case at.Line < line && at.Line >= above:
			above, over = at.Line, -1
			if q.build.loaded.Position(s.End).Line >= line {
				over = i
			}
		}
	}
	if len(statements) > 0 {
		return statements, nil
	} else if over >= 0 {
		return []int{over}, nil
	}
	var nearest []string
	for _, other := range []int{above, below} {
		if other > 0 {
			nearest = append(nearest, fmt.Sprint(other))
		}
	}
	return nil, fault.New("%s:%d has no statement that is part of the model; try line %s", file, line, strings.Join(nearest, " or "))
}
